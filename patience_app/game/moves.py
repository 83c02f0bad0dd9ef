"""Moves, and their notation: "deal", "5H>3" (to column 3) and "5H>F" (to its foundation)."""

from typing import NamedTuple

from patience_app.errors import PatienceError
from patience_app.game.cards import Card, parse_card

COLUMNS = range(1, 8)
FOUNDATION = 0


class Move(NamedTuple):
    """A card, with any lying on it, goes to a column or to its foundation. `DEAL` has no card."""

    card: Card | None
    to: int = FOUNDATION

    def __str__(self) -> str:
        return "deal" if self.card is None else f"{self.card}>{self.to or 'F'}"


DEAL = Move(None)
_PLACES = {"F": FOUNDATION} | {str(number): number for number in COLUMNS}


def parse_move(text: str) -> Move:
    card, arrow, place = (part.strip() for part in text.upper().partition(">"))
    if card == "DEAL" and not arrow:
        return DEAL
    if place not in _PLACES:
        raise PatienceError(
            f"{text[:20]!r} is not a move. Write deal, 5H>3 (columns are 1 to 7) or 5H>F (foundation)."
        )
    return Move(parse_card(card), _PLACES[place])
