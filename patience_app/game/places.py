"""The places on a table where piles lie."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from patience_app.game.cards import SUITS


class PileKind(Enum):
    STOCK = auto()
    WASTE = auto()
    FOUNDATION = auto()
    CELL = auto()
    COLUMN = auto()  # Its cards are fanned downwards, and it has a number.
    SLOT = auto()  # For one card, which others may overlap.


class Place(NamedTuple):
    kind: PileKind
    x: float  # In columns from the left, for a right-handed player.
    y: float = 0.0  # In the heights of a card, from the top.
    hidden: int = 0  # The cards that it is dealt face down,
    shown: int = 0  # and then face up. The stock takes what is left.
    suit: str = ""  # Of a foundation that is built up in one.


def foundations(x: float) -> list[Place]:
    """One for each suit, from `x` rightwards."""
    return [Place(PileKind.FOUNDATION, x + n, suit=suit) for n, suit in enumerate(SUITS)]


def overlaps(over: Place, under: Place) -> bool:
    return over.kind is under.kind is PileKind.SLOT and abs(over.x - under.x) < 1 and 0 < over.y - under.y < 1


def positions(places: Sequence[Place], left_handed: bool) -> list[float]:
    """How far across each lies, so that what is drawn and what "left" means agree.

    For the left hand, the piles around the columns change sides, and those of one kind keep their order.
    """
    found, last = [place.x for place in places], max(place.x for place in places)
    for kind in set(PileKind) - {PileKind.COLUMN, PileKind.SLOT} if left_handed else ():
        own = [n for n, place in enumerate(places) if place.kind is kind]
        for n, opposite in zip(own, reversed(own), strict=True):
            found[n] = last - places[opposite].x
    return found
