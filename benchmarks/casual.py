"""A casual player's utterances for each win, and how soon "can I still win?" is answered in their games.

    python -m benchmarks.casual words [DEALS]
    python -m benchmarks.casual chances GAME [DEALS] [--outside]

The player sees only the face-up cards, plans nothing and never undoes. Their commands are typed.
"""

import shutil
import subprocess
import time
from collections import Counter
from collections.abc import Iterator
from random import Random

import click

from benchmarks.difficulty import priority
from patience_app.game.cards import format_deck
from patience_app.game.catalogue import rules_of
from patience_app.game.deals import numbered_game, winnable_deals
from patience_app.game.game import Game
from patience_app.game.move_priors import likely_moves, move_prior
from patience_app.game.moves import DEAL, Move
from patience_app.game.outlook import outlook
from patience_app.game.places import PileKind
from patience_app.game.runs import all_up, moves_further_on
from patience_app.game.table import Table
from patience_app.language.wording import describe
from patience_app.session.launch import Launch
from patience_app.session.session import Session
from patience_app.storage.profiles import throwaway_profile

main = click.Group(help=__doc__)


class Player:
    """They know of no way to say less until the game offers it, and then use it only if they `take_tips`."""

    def __init__(self, take_tips: bool) -> None:
        self._now, self._take_tips, self._known, self.said = 0.0, take_tips, set[str](), 0
        launch = Launch(welcome=False, background=False)
        self._session = Session(throwaway_profile(), launch, clock=lambda: self._now)

    def wins(self, game: Game) -> bool:
        self._session.start(game)
        met = set()
        while not (table := self._session.view.game.table).won and table not in met:
            met.add(table)
            self._say(self._words(self._session.view.game))
        return table.won

    def _words(self, game: Game) -> str:
        table = game.table
        move = max(table.legal_moves(), key=lambda move: priority(table, move), default=DEAL)
        if move.card and not move.to and "all_up" in self._known and len(all_up(table)) > 1:
            return "all up"
        if move != DEAL:
            return describe(table, move)
        if "seen_card" in self._known and game.stock_seen:
            return next((describe(table, move) for move in moves_further_on(table, True)), "deal")
        return "deal until something can move" if "deal_until" in self._known else "deal"

    def _say(self, words: str) -> None:
        session = self._session
        session.type(words)
        self.said += 1
        if session.view.choices:
            session.type("one")
            self.said += 1
        while (game := session.view.game) and (self._tick() or session.view.game is not game):
            pass
        if self._take_tips and (tip := session.view.tip) and tip.key not in self._known:
            self._known.add(tip.key)
            if tip.key.endswith(" True"):
                self._say(tip.text.split("“")[1].split("”")[0])

    def _tick(self) -> None:
        self._now += 1.0
        self._session.tick()


@main.command()
@click.argument("deals", default=40)
@click.option("--draw", default=1)
def words(deals: int, draw: int) -> None:
    """One new profile plays them all. Only deals that are won both ways are counted."""
    players, said, wins = (Player(False), Player(True)), Counter[int](), 0
    for number in list(winnable_deals(rules_of(draw=draw)))[:deals]:
        before = [player.said for player in players]
        if all([player.wins(numbered_game(rules_of(draw=draw), number)) for player in players]):  # noqa: C419
            wins += 1
            said.update({n: player.said - before[n] for n, player in enumerate(players)})
    click.echo(f"{wins} wins: {said[0] / wins:.0f} utterances without tips, and {said[1] / wins:.0f} with")
    click.echo(f"Ratio: {said[1] / said[0]:.2f}")


def positions(kind: str, deals: int) -> Iterator[Game]:
    """Four from each game, in which likely moves are made at random until none is new."""
    for number in range(1, deals + 1):
        game, rng = numbered_game(rules_of(kind), 5000 + number), Random(number)
        met = {game.table}
        while len(game.moves) < 150 and not game.table.won:
            table = game.table
            moves = [move for move in sorted(likely_moves(table), key=str) if table.play(move) not in met]
            if not moves:
                break
            game = game.play(rng.choices(moves, [_taste(table, move) for move in moves])[0])
            met.add(game.table)
        yield from (game.back_to(rng.randint(0, len(game.moves))) for _ in range(4))


def _taste(table: Table, move: Move) -> float:
    return move_prior(table, move) ** 3 if move.card else 0.1


def outside_says(table: Table) -> bool:
    """Whether Freecell Solver wins it."""
    homes = " ".join(
        f"{pile.top.suit}-{str(pile.top)[0]}" for pile in table.of_kind(PileKind.FOUNDATION) if pile.top
    )
    cells = " ".join(str(pile.top or "-") for pile in table.of_kind(PileKind.CELL))
    lines = [
        f"Foundations: {homes}",
        f"Freecells: {cells}",
        *(f": {format_deck(p.shown)}" for p in table.columns),
    ]
    done = subprocess.run(["fc-solve", "-"], input="\n".join(lines) + "\n", capture_output=True, text=True)
    assert "solveable" in done.stdout or "could not solve" in done.stdout, done
    return "is solveable" in done.stdout


@main.command()
@click.argument("kind")
@click.argument("deals", default=50)
@click.option("--outside", is_flag=True, help="Check FreeCell's answers with Debian's freecell-solver-bin.")
def chances(kind: str, deals: int, outside: bool) -> None:
    if outside and not shutil.which("fc-solve"):
        raise click.ClickException("There is no fc-solve. Install freecell-solver-bin.")
    counts, longest = Counter[str](), 0.0
    for game in positions(kind, deals):
        began = time.process_time()
        answer = outlook(game).winnable
        longest = max(longest, took := time.process_time() - began)
        counts.update(["positions", {True: "yes", False: "no", None: "can't tell"}[answer]])
        counts["yes or no within 2 s"] += answer is not None and took < 2
        if outside and answer is not None and not game.table.won:
            counts["agreed" if answer == outside_says(game.table) else "DISAGREED"] += 1
    click.echo(", ".join(f"{name} {count}" for name, count in counts.items()) + f"; longest {longest:.1f} s")


if __name__ == "__main__":
    main()
