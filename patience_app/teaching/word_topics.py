"""The things that a player has words for: ranks, suits, places and controls."""

from enum import StrEnum
from typing import NamedTuple

from grammar_learner.frames import Frame
from patience_app.language import frames
from patience_app.language.controls import NUMBERS, RUN_CONTROLS
from patience_app.language.pack import Language
from patience_app.language.wording import describe_frame, rank_name, suit_name
from patience_app.messages import tr


class Group(StrEnum):
    RANKS = "ranks"
    SUITS = "suits"
    PLACES = "places"
    CONTROLS = "controls"


class Sense(NamedTuple):
    group: Group
    value: str


DEALING = Sense(Group.CONTROLS, "deal")
FOUNDATION, GAP, WASTE, CELL, PAIR = (
    Sense(Group.PLACES, place) for place in ("foundation", "gap", "waste", "cell", "pair")
)
FIRST_NUMBERS = NUMBERS[:3]
FIRST_CONTROLS = ("yes", "no", *FIRST_NUMBERS, "undo", "wake")  # Every screen can be worked with these.
GUIDED_CONTROLS = (
    *FIRST_CONTROLS,
    *("show_moves", "hint", "cancel", "menu", "back", "more", "sleep", *NUMBERS[3:], *RUN_CONTROLS),
)
# Every player needs a way to say these. The waste, the columns and other controls are a matter of taste.
ESSENTIAL = (
    *(Sense(Group.RANKS, rank) for rank in frames.VALUE.values),
    *(Sense(Group.SUITS, suit) for suit in frames.SUIT.values),
    FOUNDATION,
    GAP,
    DEALING,
    *(Sense(Group.CONTROLS, name) for name in sorted(GUIDED_CONTROLS, key=NUMBERS.__contains__)),
)


def sense_of(concept: str, value: str) -> Sense | None:
    """The one that a value of the learner's concept is, if any."""
    match concept:
        case frames.VALUE.name if value in frames.VALUE.values:
            return Sense(Group.RANKS, value)
        case frames.SUIT.name if value in frames.SUIT.values:
            return Sense(Group.SUITS, value)
        case frames.COLUMN.name if value in frames.COLUMN.values:
            return Sense(Group.PLACES, value)
        case frames.PILE.name | frames.EMPTY_PILE.name:
            return FOUNDATION
    places = {
        frames.EMPTY_COLUMN.name: GAP,
        frames.HAND.name: WASTE,
        frames.CELL.name: CELL,
        frames.PAIR.name: PAIR,
    }
    return places.get(concept)


def roles(frame: Frame) -> dict[str, Sense]:
    """What a command for it may name, by the part that each plays, so that two frames can be compared."""
    if not frame.filled:
        return {"whole": Sense(Group.CONTROLS, frames.control_name(frame) or DEALING.value)}
    slots = frame.slots
    marked = [slot for slot in frames.PLACES if slot in slots]
    return {
        slot.name: sense
        for slot in frames.MOVECARD.slots
        if slot.name in slots
        and (slot.phrase == "from" or not marked or slot.name in marked)
        and (sense := sense_of(slot.concept.name, slots[slot.name]))
    }


def senses_in(frame: Frame) -> list[Sense]:
    return list(dict.fromkeys(roles(frame).values()))


def is_phrase(sense: Sense) -> bool:
    """Whether it is said as a whole utterance, rather than as a word in a move."""
    return sense.group is Group.CONTROLS


def frame_name(frame: Frame, language: Language) -> str:
    """What a lesson meant. One that is garbled can still be shown, and so erased."""
    if not frame.filled:
        return sense_name(senses_in(frame)[0], language)
    return describe_frame(frame) if _names_a_card(frame) else tr("a move that cannot be read")


def _names_a_card(frame: Frame) -> bool:
    slots = frame.slots
    paired = all((f"{end}_suit" in slots) == (f"{end}_value" in slots) for end in ("from", "to"))
    return frames.is_move(frame) and paired and "from_suit" in slots


def sense_name(sense: Sense, language: Language) -> str:
    match sense:
        case Group.RANKS, rank:
            return rank_name(int(rank))
        case Group.SUITS, suit:
            return suit_name(suit)
        case Group.PLACES, "foundation":
            return tr("the foundation")
        case Group.PLACES, "gap":
            return tr("an empty column")
        case Group.PLACES, "waste":
            return tr("the waste card")
        case Group.PLACES, "cell":
            return tr("a cell")
        case Group.PLACES, "pair":
            return tr("a pair")
        case Group.PLACES, column:
            return tr("column {number}", number=language.controls.get(column, [column])[0])
        case _, "deal":
            return tr("deal")
        case _, number if number in NUMBERS:
            return tr("number {number}", number=language.phrase(number))
    return language.controls.get(sense.value, [sense.value.replace("_", " ")])[0]
