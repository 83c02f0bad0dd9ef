"""How far across the table each pile lies, so that what is drawn and what "left" means agree."""

from typing import NamedTuple

from patience_app.game.cards import SUITS, Card
from patience_app.game.moves import FOUNDATION, Move
from patience_app.game.table import Table


class TopRow(NamedTuple):
    """The column that each pile lies above. Columns count from the left for either hand."""

    stock: int
    waste: int
    foundations: dict[str, int]


def top_row(left_handed: bool) -> TopRow:
    stock, waste, first = (7, 6, 1) if left_handed else (1, 2, 4)
    return TopRow(stock, waste, {suit: first + n for n, suit in enumerate(SUITS)})


def comes_from(table: Table, card: Card | None, left_handed: bool) -> int:
    """For a card within reach, or None for the stock."""
    row = top_row(left_handed)
    if card is None:
        return row.stock
    return table.column_of(card) or (row.waste if card in table.waste else row.foundations[card.suit])


def goes_to(move: Move, left_handed: bool) -> int:
    row = top_row(left_handed)
    if move.card is None:
        return row.waste
    return row.foundations[move.card.suit] if move.to == FOUNDATION else move.to
