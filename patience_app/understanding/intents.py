"""What a speaker may have wanted, as values that every way of reading their words can agree on."""

from typing import NamedTuple

from grammar_learner.gate import ReadingKind
from patience_app.game.cards import Card
from patience_app.game.moves import DEAL, Move


class Intent(NamedTuple):
    kind: ReadingKind
    moves: tuple[Move, ...] = ()
    control: str | None = None
    times: int = 1
    number: int | None = None  # For a control that takes one.
    answer: str = ""  # To a question about the table.
    about: Card | None = None  # The card that the answer tells of.
    takes_back: bool = False  # The moves replace the last one.
    only_asks: bool = False


TALK, MUSING, ILLEGAL = Intent(ReadingKind.TALK), Intent(ReadingKind.MUSING), Intent(ReadingKind.ILLEGAL)


def to_play(*moves: Move) -> Intent:
    return Intent(ReadingKind.WHOLE if set(moves) == {DEAL} else ReadingKind.COMMAND, moves)


def to_work(control: str, times: int = 1) -> Intent:
    return Intent(ReadingKind.CONTROL, control=control, times=times)
