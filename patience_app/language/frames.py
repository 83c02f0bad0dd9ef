"""Moves as the action frames of van de Loo et al. (2012): their 13 tags, and four for the other games."""

from grammar_learner.frames import OUTSIDE, Concept, Frame, FrameType, Schema, Slot
from patience_app.game import moves
from patience_app.game.cards import KING, SUITS, Card
from patience_app.game.moves import MOST_COLUMNS, Move
from patience_app.game.places import PileKind
from patience_app.game.table import Table

SUIT = Concept("suit", ("c", "d", "h", "s"), {"red": ("d", "h"), "black": ("c", "s")})
VALUE = Concept("value", tuple(str(rank) for rank in range(1, KING + 1)))
_NUMBERS = tuple(str(number) for number in range(1, MOST_COLUMNS + 1))
COLUMN = Concept("column", _NUMBERS, {"left": _NUMBERS[:3], "right": _NUMBERS[4:]}, generic=0.1)
PILE = Concept("foundation", ("1", "2", "3", "4"), generic=1.0)
HAND = Concept("hand", ("1",), generic=1.0)
EMPTY_PILE = Concept("foundationempty", ("1",), generic=1.0)
EMPTY_COLUMN = Concept("columnempty", ("1",), generic=1.0)
CELL = Concept("cell", _NUMBERS, generic=1.0)
PAIR = Concept("pair", ("1",), generic=1.0)

# One schema serves every game, so that a word which is taught in one works in all. A marked slot has a word
# order of its own, or a game in which a card needs no place would teach the rest to act on half a sentence.
MOVECARD = FrameType(
    "movecard",
    (
        Slot("from_suit", "I_FS", SUIT, 1.0, "from"),
        Slot("from_value", "I_FV", VALUE, 1.0, "from"),
        Slot("from_foundation", "I_FF", PILE, 0.1, "from"),
        Slot("from_column", "I_FC", COLUMN, 0.3, "from"),
        Slot("from_hand", "I_FH", HAND, 0.3, "from"),
        Slot("from_cell", "I_FCL", CELL, 0.1, "from"),
        Slot("to_suit", "I_TS", SUIT, 0.7, "to"),
        Slot("to_value", "I_TV", VALUE, 0.7, "to"),
        Slot("to_pair", "I_TP", PAIR, 0.2, "to", marked=True),
        Slot("to_waste", "I_TH", HAND, 0.2, "to", marked=True),
        Slot("to_cell", "I_TCL", CELL, 1.0, "to", marked=True),
        Slot("to_foundation", "I_TF", PILE, 1.0, "to", marked=True),
        Slot("to_foundationempty", "I_TFE", EMPTY_PILE, 0.05, "to"),
        Slot("to_column", "I_TC", COLUMN, 0.3, "to"),
        Slot("to_columnempty", "I_TCE", EMPTY_COLUMN, 1.0, "to", marked=True),
    ),
)
DEALCARD = FrameType("dealcard", tag="I_DC")
SCHEMA = Schema((MOVECARD, DEALCARD))
TAGS = (*(slot.tag for slot in MOVECARD.slots), DEALCARD.tag, OUTSIDE)
PAPER_TAGS = tuple(tag for tag in TAGS if tag not in ("I_FCL", "I_TP", "I_TH", "I_TCL"))
PLACES = ("to_foundation", "to_columnempty", "to_cell")  # Nobody names a card or a number beside these.
_CONTROL = "control:"
_VALUES = {(slot.name, value) for slot in MOVECARD.slots for value in slot.concept.values}


def action_frame(table: Table, move: Move) -> Frame:
    """All that can be said of a move about to be made on this table, legal or not."""
    card, target, pairs = move.card, table.target(move), table.rules.pairs
    if card is None:
        return Frame(DEALCARD.name)
    up, source = move.to == moves.FOUNDATION and not move.partner, table.kind_of(card)
    return Frame.of(
        MOVECARD.name,
        from_suit=card.suit.lower(),
        from_value=card.rank,
        from_foundation=_pile(card) if source is PileKind.FOUNDATION else None,
        from_column=table.column_of(card) if source is PileKind.COLUMN else None,
        from_hand=1 if source is PileKind.WASTE or (source is None and card in table.stock) else None,
        from_cell=table.number_of(card, PileKind.CELL) if source is PileKind.CELL else None,
        to_suit=target.suit.lower() if target else None,
        to_value=target.rank if target else None,
        to_pair=1 if pairs else None,
        to_waste=1
        if move.to == moves.WASTE or (pairs and move.partner in table.waste + table.stock)
        else None,
        to_cell=1 if move.to == moves.CELL else None,
        to_foundation=_pile(card) if up else None,
        to_foundationempty=1 if up and not (target or pairs) else None,
        to_column=move.column,
        to_columnempty=1 if move.column and not target else None,
    )


def action_frames(table: Table, move: Move) -> list[Frame]:
    """A pair may be said either way round."""
    other = [move._replace(card=move.partner, partner=move.card)] if move.partner else []
    return [action_frame(table, one) for one in (move, *other)]


def family(frame: Frame) -> str:
    """Empty for the usual command, which has a card and a place."""
    return next((slot for slot in ("to_pair", "to_waste") if slot in frame.slots), "")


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
