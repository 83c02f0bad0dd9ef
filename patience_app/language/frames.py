"""Moves as the action frames of van de Loo et al. (2012), with their 13 tags."""

from grammar_learner.frames import OUTSIDE, Concept, Frame, FrameType, Schema, Slot
from patience_app.game.cards import KING, SUITS, Card
from patience_app.game.moves import COLUMNS, FOUNDATION, Move
from patience_app.game.table import Table

SUIT = Concept("suit", ("c", "d", "h", "s"), {"red": ("d", "h"), "black": ("c", "s")})
VALUE = Concept("value", tuple(str(rank) for rank in range(1, KING + 1)))
COLUMN = Concept(
    "column", tuple(map(str, COLUMNS)), {"left": ("1", "2", "3"), "right": ("5", "6", "7")}, generic=0.1
)
PILE = Concept("foundation", ("1", "2", "3", "4"), generic=1.0)
HAND = Concept("hand", ("1",), generic=1.0)
EMPTY_PILE = Concept("foundationempty", ("1",), generic=1.0)
EMPTY_COLUMN = Concept("columnempty", ("1",), generic=1.0)

MOVECARD = FrameType(
    "movecard",
    (
        Slot("from_suit", "I_FS", SUIT, 1.0, "from"),
        Slot("from_value", "I_FV", VALUE, 1.0, "from"),
        Slot("from_foundation", "I_FF", PILE, 0.1, "from"),
        Slot("from_column", "I_FC", COLUMN, 0.3, "from"),
        Slot("from_hand", "I_FH", HAND, 0.3, "from"),
        Slot("to_suit", "I_TS", SUIT, 0.7, "to"),
        Slot("to_value", "I_TV", VALUE, 0.7, "to"),
        Slot("to_foundation", "I_TF", PILE, 1.0, "to", marked=True),
        Slot("to_foundationempty", "I_TFE", EMPTY_PILE, 0.05, "to"),
        Slot("to_column", "I_TC", COLUMN, 0.3, "to"),
        Slot("to_columnempty", "I_TCE", EMPTY_COLUMN, 1.0, "to", marked=True),
    ),
)
DEALCARD = FrameType("dealcard", tag="I_DC")
SCHEMA = Schema((MOVECARD, DEALCARD))
TAGS = (*(slot.tag for slot in MOVECARD.slots), DEALCARD.tag, OUTSIDE)
_CONTROL = "control:"
_VALUES = {(slot.name, value) for slot in MOVECARD.slots for value in slot.concept.values}


def action_frame(table: Table, move: Move) -> Frame:
    """All that can be said of a move about to be made on this table, legal or not."""
    card, target = move.card, table.target(move)
    if card is None:
        return Frame(DEALCARD.name)
    up = move.to == FOUNDATION
    return Frame.of(
        MOVECARD.name,
        from_suit=card.suit.lower(),
        from_value=card.rank,
        from_foundation=_pile(card) if table.foundation_top(card.suit) == card else None,
        from_column=table.column_of(card),
        from_hand=1 if table.waste[-1:] == (card,) else None,
        to_suit=target.suit.lower() if target else None,
        to_value=target.rank if target else None,
        to_foundation=_pile(card) if up else None,
        to_foundationempty=1 if up and not target else None,
        to_column=None if up else move.to,
        to_columnempty=1 if not up and not target else None,
    )


def is_move(frame: Frame) -> bool:
    """False for a control, and for a stored frame that is garbled, which SQLite cannot tell."""
    return frame.name in (MOVECARD.name, DEALCARD.name) and _VALUES.issuperset(frame.filled)


def control_frame(name: str) -> Frame:
    """A control, such as undo, is learned as a frame with no slots."""
    return Frame(_CONTROL + name)


def control_name(frame: Frame) -> str | None:
    return frame.name.removeprefix(_CONTROL) if frame.name.startswith(_CONTROL) else None


def _pile(card: Card) -> int:
    return SUITS.index(card.suit) + 1
