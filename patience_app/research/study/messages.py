"""What the game and the console tell each other, as JSON. Live audio goes beside it in binary frames."""

from enum import StrEnum
from typing import Annotated, Literal

from msgspec import Meta, Struct, json

from patience_app.game.catalogue import read_deal
from patience_app.game.game import Game
from patience_app.game.moves import parse_move
from patience_app.research.study.remarks import LONGEST_NOTE
from patience_app.research.study.visit import Mark

LARGEST_ORDER = 1024  # Bytes.

_Move = Annotated[
    str, Meta(pattern=r"^(deal|[A2-9TJQK][CDHS][1-8]?(>([1-9FCW]|10)|\+[A2-9TJQK][CDHS][1-8]?))\Z")
]


class Charge(StrEnum):
    """Who makes the moves."""

    WIZARD = "wizard"
    LEARNER = "learner"


class _Message(Struct, frozen=True, tag=True, forbid_unknown_fields=True):
    pass


class Line(_Message, frozen=True):
    """One utterance, and what came of it."""

    id: int
    words: str
    outcome: str


class Snapshot(_Message, frozen=True):
    """All that the console shows. Each is complete, so one is enough after reconnecting."""

    table: int  # Rises with each change. An order that names another table is not carried out.
    deck: str
    draw: Annotated[int, Meta(ge=1, le=3)]
    number: int | None
    moves: tuple[_Move, ...]
    title: str
    status: str  # Whether sound is being recorded or shared, and if not, why.
    live: bool
    charge: Charge
    showing: str  # What the participant has before them: a screen, or the game's last reply.
    hearing: str  # The words of an utterance that has not ended.
    lines: tuple[Line, ...]  # Oldest first.
    suggestions: tuple[_Move, ...]
    note: str  # Why the last order was not carried out.
    notes: int | None = None  # How many the wizard has written. None while none can be kept.
    may_debrief: bool = False
    ended: str = ""  # Why, in the last snapshot of all.
    kind: str | None = None  # Of game.

    def game(self) -> Game:
        return read_deal(self.kind, self.deck, self.draw, self.number).play_all(map(parse_move, self.moves))


# In an order, `said` is the id of a line. None leaves the choice to the game.


class MakeMove(_Message, frozen=True):
    table: int
    move: _Move
    said: int | None = None


class Press(_Message, frozen=True):
    table: int
    control: Literal["undo", "redo", "new_game"]


class SetMark(_Message, frozen=True):
    mark: Mark
    said: int | None = None


class PairLast(_Message, frozen=True):
    """Pair the last move with this utterance instead, or with none."""

    table: int
    said: int | None


class Join(_Message, frozen=True):
    """This utterance is the rest of the one before it."""

    said: int | None = None


class HandTo(_Message, frozen=True):
    charge: Charge


class AddNote(_Message, frozen=True):
    text: Annotated[str, Meta(max_length=LONGEST_NOTE)]
    said: int | None = None  # With none it is about the visit, at this moment.


class ShowDebrief(_Message, frozen=True):
    """End the visit by telling the participant of the wizard."""


Order = MakeMove | Press | SetMark | PairLast | Join | HandTo | AddNote | ShowDebrief

read_order = json.Decoder[Order](Order).decode
read_scene = json.Decoder(Snapshot).decode


def as_text(message: Snapshot | Order) -> str:
    return json.encode(message).decode()
