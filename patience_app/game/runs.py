"""Runs of moves that a player asks for in one go."""

from patience_app.game.moves import DEAL, FOUNDATION, Move
from patience_app.game.table import Table


def all_up(table: Table) -> list[Move]:
    """Every card that can go to its foundation, lowest first, with those that this frees."""
    moves = []
    while ready := [move.card for move in table.legal_moves() if move.card and move.to == FOUNDATION]:
        moves.append(Move(min(ready)))
        table = table.play(moves[-1])
    return moves


def deals_until_a_move(table: Table) -> list[Move]:
    """Until the waste's card can be played, or else to the end of the stock."""
    deals = []
    while not table.obstacle(DEAL):
        deals.append(DEAL)
        table = table.play(DEAL)
        if table.waste and (not table.stock or any(m.card == table.waste[-1] for m in table.legal_moves())):
            break
    return deals
