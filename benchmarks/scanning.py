"""A switch player's wait for each move of whole games: `python -m benchmarks.scanning [REPLAY...]`.

The games are the solver's wins, or those of the replays given. They are played through a real session. The
baseline is a flat scan, with every toolbar button a stop, whose light stays where it is if it can.
"""

import sys
from pathlib import Path
from random import Random
from statistics import mean

from tabulate import tabulate

from patience_app.game.deals import new_game
from patience_app.game.game import Game
from patience_app.game.games.klondike import Klondike
from patience_app.game.games.klondike.solver import solve
from patience_app.game.move_priors import is_pointless
from patience_app.game.moves import DEAL, FOUNDATION
from patience_app.research.replay.script import read_replay
from patience_app.session.launch import Launch
from patience_app.session.session import Session
from patience_app.storage.profiles import throwaway_profile

BUTTONS = ["undo", "redo", "hint", "show_moves", "menu"]


def solved(count, draw):
    games = (new_game(Klondike(draw), True, Random(seed)) for seed in range(count))
    return [(game, moves) for game in games if (moves := solve(game.table, 20_000))]


def replayed(paths):
    games = []
    for step in (step for path in paths for step in read_replay(path)):
        if isinstance(step, Game):
            games.append((step, []))
        else:
            games[-1][1].extend(step.moves)
    return games


def flat(games):
    """Steps and seconds for each move."""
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


def scanned(games):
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


def main():
    sets = {"solver, draw 1": solved(12, 1), "solver, draw 3": solved(12, 3)}
    if sys.argv[1:]:
        sets["replays"] = replayed(map(Path, sys.argv[1:]))
    rows = []
    for name, games in sets.items():
        before, after = (
            [mean(part) for part in zip(*waits(games), strict=True)] for waits in (flat, scanned)
        )
        moves = sum(len(moves) for _, moves in games)
        rows.append((name, moves, before[0], after[0], after[0] / before[0], after[1] / before[1]))
    print(
        tabulate(rows, ("games", "moves", "flat steps", "steps", "ratio", "ratio in seconds"), floatfmt=".2f")
    )


if __name__ == "__main__":
    main()
