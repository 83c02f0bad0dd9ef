"""A switch player's wait for each move of whole games.

    python -m benchmarks.scanning [REPLAY...]

The games are the solver's wins, or those of the replays given. They are played through a real session. The
baseline is a flat scan, with every toolbar button a stop, whose light stays where it is if it can.
"""

from collections.abc import Sequence
from pathlib import Path
from random import Random

import click
from tabulate import tabulate

from patience_app.game.deals import new_game
from patience_app.game.game import Game
from patience_app.game.games.klondike import Klondike
from patience_app.game.games.klondike.solver import solve
from patience_app.game.move_priors import is_pointless
from patience_app.game.moves import DEAL, FOUNDATION, Move
from patience_app.research.replay.script import read_replay
from patience_app.session.launch import Launch
from patience_app.session.session import Session
from patience_app.storage.profiles import throwaway_profile

BUTTONS = ["undo", "redo", "hint", "show_moves", "menu"]
DEALS = 12

Games = list[tuple[Game, list[Move]]]
Waits = list[tuple[int, float]]  # Steps and seconds for each move.


def solved(draw: int) -> Games:
    games = (new_game(Klondike(draw), True, Random(seed)) for seed in range(DEALS))
    return [(game, moves) for game in games if (moves := solve(game.table, 20_000))]


def replayed(paths: Sequence[Path]) -> Games:
    games: Games = []
    for step in (step for path in paths for step in read_replay(path)):
        if isinstance(step, Game):
            games.append((step, []))
        else:
            games[-1][1].extend(step.moves)
    return games


def flat(games: Games) -> Waits:
    waits = []
    for game, moves in games:
        table, lit = game.table, None
        for move in moves:
            legal = table.legal_moves()
            stops = (
                sorted(legal, key=lambda m: (is_pointless(table, m), m == DEAL, m.to != FOUNDATION)) + BUTTONS
            )
            steps = (stops.index(move) - (stops.index(lit) if lit in stops else 0)) % len(stops)
            waits.append((steps, steps * 1.5))
            table, lit = table.play(move), move
    return waits


def scanned(games: Games) -> Waits:
    waits, now = [], [0.0]
    with Session(
        throwaway_profile(), Launch(welcome=False, unaided=True, background=False), clock=lambda: now[0]
    ) as session:
        session.keys.start_scanning()
        for game, moves in games:
            session.start(game)
            for move in moves:
                session.tick()
                steps, began = 0, now[0]
                while (lit := session.view.focus) != move:
                    now[0] += 0.75
                    session.tick()
                    steps += session.view.focus != lit
                waits.append((steps, now[0] - began))
                now[0] += 0.5
                made = len(session.view.game.moves)
                session.keys.switch()
                assert len(session.view.game.moves) == made + 1
    return waits


def count(games: Games) -> dict[str, float]:
    """The moves, and the waits for them all."""
    (steps, seconds), (flat_steps, flat_seconds) = (
        map(sum, zip(*waits(games), strict=True)) for waits in (scanned, flat)
    )
    return {
        "moves": sum(len(moves) for _, moves in games),
        "steps": steps,
        "seconds": seconds,
        "flat steps": flat_steps,
        "flat seconds": flat_seconds,
    }


@click.command(help=__doc__)
@click.argument("replays", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
def main(replays: Sequence[Path]) -> None:
    sets = {f"solver, draw {draw}": solved(draw) for draw in (1, 3)}
    if replays:
        sets["replays"] = replayed(replays)
    rows = []
    for name, games in sets.items():
        found = count(games)
        each = [found[steps] / found["moves"] for steps in ("flat steps", "steps")]
        ratios = [found[wait] / found[f"flat {wait}"] for wait in ("steps", "seconds")]
        rows.append((name, found["moves"], *each, *ratios))
    heads = "games", "moves", "flat steps", "steps", "ratio", "ratio in seconds"
    click.echo(tabulate(rows, heads, floatfmt=".2f"))


if __name__ == "__main__":
    main()
