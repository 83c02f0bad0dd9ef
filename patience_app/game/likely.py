"""The legal moves in the order in which a player is likely to want them."""

from patience_app.game.appeal import is_pointless
from patience_app.game.cards import SUITS
from patience_app.game.moves import COLUMNS, DEAL, FOUNDATION, Move
from patience_app.game.table import Table


def likeliest_first(table: Table) -> tuple[Move, ...]:
    return tuple(sorted(table.legal_moves(), key=lambda move: _rank(table, move)))


def is_likely(table: Table, move: Move) -> bool:
    """Whether it deals, sends a card up, brings one into play, or frees one to go up."""
    if move.card is None or move.to == FOUNDATION:
        return True
    spare_gap = table.top(move.to) is None and any(table.top(n) is None for n in COLUMNS if n < move.to)
    if spare_gap or is_pointless(table, move):
        return False
    source = table.column_of(move.card)
    shown = table.column(source).shown if source else (move.card,)
    freed = shown[shown.index(move.card) - 1]
    return move.card == shown[0] or freed.rank == table.foundations[SUITS.index(freed.suit)] + 1


def _rank(table: Table, move: Move) -> tuple[bool, bool, bool, int]:
    source = table.column_of(move.card) if move.card else None
    uncovers = source and table.column(source).shown[0] == move.card and len(table.column(source).hidden)
    return not is_likely(table, move), move == DEAL, move.to != FOUNDATION, -(uncovers or 0)
