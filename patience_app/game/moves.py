"""Moves, and their notation: "deal", "5H>3" (to column 3), "5H>F", "5H>C", "5H>W" and "8S+5H" (a pair)."""

from typing import NamedTuple

from patience_app.errors import PatienceError
from patience_app.game.cards import Card, parse_card

# Where a card can be sent, besides a column, which goes by its number.
FOUNDATION, CELL, WASTE = 0, -1, -2
MOST_COLUMNS = 10

_NAMES = {FOUNDATION: "F", CELL: "C", WASTE: "W"} | {n: str(n) for n in range(1, MOST_COLUMNS + 1)}
_PLACES = {name: place for place, name in _NAMES.items()}


class Move(NamedTuple):
    """A card goes somewhere, with any that lie on it. `DEAL` has no card."""

    card: Card | None
    to: int = FOUNDATION
    partner: Card | None = None  # It goes too. Make these with `pair`.

    @property
    def column(self) -> int | None:
        return self.to if self.to > 0 else None

    @property
    def cards(self) -> tuple[Card, ...]:
        return tuple(filter(None, (self.card, self.partner)))

    def __str__(self) -> str:
        if self.partner:
            return f"{self.card}+{self.partner}"
        return "deal" if self.card is None else f"{self.card}>{_NAMES[self.to]}"


DEAL = Move(None)


def pair(one: Card, other: Card) -> Move:
    """The same move, whichever card comes first."""
    return Move(max(one, other), FOUNDATION, min(one, other))


def parse_move(text: str) -> Move:
    card, arrow, place = (part.strip() for part in text.upper().partition(">"))
    if card == "DEAL" and not arrow:
        return DEAL
    if "+" in card and not arrow:
        return pair(*map(parse_card, card.split("+", 1)))
    if place not in _PLACES:
        raise PatienceError(
            f"{text[:20]!r} is not a move. Write deal, 5H>3 (a column), 5H>F (foundation), "
            "5H>C (cell), 5H>W (waste) or 8S+5H (a pair)."
        )
    return Move(parse_card(card), _PLACES[place])
