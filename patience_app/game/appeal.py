"""How likely a player is to want a legal move, before they have said a word."""

from patience_app.game.cards import ACE
from patience_app.game.moves import FOUNDATION, Move
from patience_app.game.table import Table


def appeal(table: Table, move: Move) -> float:
    """Only mildly lower for moves that seldom help, so that a true ambiguity still draws a question."""
    assert move.card
    if move.card.rank == ACE and move.to != FOUNDATION:
        return 0.3
    if move.to == FOUNDATION or table.waste[-1:] == (move.card,):
        return 1.0
    source = table.column_of(move.card)
    if source is None:
        return 0.25
    column = table.column(source)
    uncovers = column.shown[0] == move.card and (column.hidden or table.top(move.to))
    return 1.0 if uncovers else 0.3


def is_useful(table: Table, move: Move) -> bool:
    """Whether it sends a card up, plays the waste's, or frees what lies under a column's run."""
    return appeal(table, move) == 1


def is_pointless(table: Table, move: Move) -> bool:
    """Whether it takes a whole column to another gap, an ace to a column, or a card off its foundation."""
    if move.card is None or move.to == FOUNDATION:
        return False
    whole_column = any(not column.hidden and column.shown[:1] == (move.card,) for column in table.columns)
    comes_down = table.foundation_top(move.card.suit) == move.card
    return comes_down or move.card.rank == ACE or (whole_column and table.top(move.to) is None)
