"""How likely a player is to want a legal move, before they have said a word."""

from patience_app.game.moves import FOUNDATION, Move
from patience_app.game.table import Table


def appeal(table: Table, move: Move) -> float:
    """Only mildly lower for moves that seldom help, so that a true ambiguity still draws a question."""
    assert move.card
    if move.to == FOUNDATION or table.waste[-1:] == (move.card,):
        return 1.0
    source = table.column_of(move.card)
    if source is None:
        return 0.25
    column = table.column(source)
    uncovers = column.shown[0] == move.card and (column.hidden or table.top(move.to))
    return 1.0 if uncovers else 0.3
