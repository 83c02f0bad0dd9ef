"""The processor time of one decision in the worst Spider positions, against Klondike's median.

    python -m benchmarks.deciding

Every table is new to the program, so nothing is cached. The commands are typed, on a new profile.
"""

import time
from collections.abc import Iterator
from contextlib import closing
from statistics import median

import click

from grammar_learner.examples import Utterance
from patience_app.game.cards import KING
from patience_app.game.catalogue import rules_of
from patience_app.game.deals import numbered_game, read_solution, winnable_deals
from patience_app.game.places import PileKind
from patience_app.game.table import Pile, Table
from patience_app.language.pack import load_language
from patience_app.language.wording import card_name
from patience_app.research.replay.player import table_offer
from patience_app.storage.profiles import throwaway_profile
from patience_app.teaching.tutor import Tutor
from patience_app.understanding.decide import decide
from patience_app.understanding.situation import Situation


def along_wins(kind: str) -> Iterator[Table]:
    for number, solution in list(winnable_deals(rules_of(kind)).items())[:2]:
        game = numbered_game(rules_of(kind), number)
        yield from tuple(game.play_all(read_solution(game.table, solution)).tables)[:-1:3]


def long_runs(kind: str, runs: int) -> Iterator[Table]:
    """Columns of one suit from the king down, beside empty ones. These have the most moves of all."""
    rules = rules_of(kind)
    for length in range(KING - 3, KING):
        columns = [Pile((), rules.pack[n * KING :][:KING][::-1][:length]) for n in range(runs)]
        laid = dict(zip(rules.of_kind[PileKind.COLUMN], columns, strict=False))
        yield Table(rules, tuple(laid.get(index, Pile()) for index in range(len(rules.places))))


def cost(tutor: Tutor, table: Table) -> float:
    move = next((move for move in table.legal_moves() if move.card), None)
    target = move and table.target(move)
    words = f"{card_name(move.card)} to " if move and move.card else "deal"
    place = "the foundation" if move and not move.to else card_name(target) if target else "an empty column"
    said, situation = (
        Utterance.typed(words + place * bool(move)),
        Situation(table, table_offer(tutor.language)),
    )
    began = time.process_time()
    decide(tutor, situation, said)
    return time.process_time() - began


@click.command(help=__doc__)
def main() -> None:
    with throwaway_profile() as profile, closing(Tutor(profile, load_language("en"))) as tutor:
        tutor.catch_up()
        usual = median(cost(tutor, table) for table in along_wins("klondike"))
        click.echo(f"Klondike's median: {1000 * usual:.1f} ms")
        for kind in ("spider", "spider-2", "spider-4"):
            played = [cost(tutor, table) for table in along_wins(kind)]
            worst = max(median(cost(tutor, table) for table in long_runs(kind, runs)) for runs in range(2, 9))
            click.echo(f"{kind}: in play {median(played) / usual:.1f}x, at worst {worst / usual:.1f}x")


if __name__ == "__main__":
    main()
