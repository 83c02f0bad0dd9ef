"""Runs of moves that a player asks for in one go, with any deals that bring a seen card up again."""

from functools import lru_cache

from patience_app.game.cards import Card
from patience_app.game.move_priors import distinct, is_useful
from patience_app.game.moves import DEAL, Move
from patience_app.game.table import Table


def going_up(table: Table) -> list[Card]:
    """The cards that can go to a foundation by themselves, lowest first."""
    return sorted(pile.top for pile in table.piles if pile.top and not table.obstacle(Move(pile.top)))


def all_up(table: Table) -> list[Move]:
    """Every card that can go to its foundation, lowest first, with those that this frees."""
    moves = []
    while ready := going_up(table):
        moves.append(Move(ready[0]))
        table = table.play(moves[-1])
    return moves


def deals_until_a_move(table: Table) -> list[Move]:
    """Until the waste's card can be used, or else to the end of the stock. With no waste, it is one deal."""
    deals = []
    while not table.obstacle(DEAL):
        deals.append(DEAL)
        before, table = table, table.play(DEAL)
        if before.stock and not (table.stock and table.waste):
            break
        if table.waste and any(table.waste[-1] in (m.card, table.target(m)) for m in table.legal_moves()):
            break
    return deals


@lru_cache(maxsize=8)
def moves_further_on(table: Table, stock_seen: bool) -> dict[Move, int]:
    """Each with the deals that come before it. Whatever is in the waste has been seen."""
    seen, found = {*table.waste[:-1], *(table.stock if stock_seen else ())}, dict[Move, int]()
    states = {len(table.waste)}
    while seen and table.rules.turns_waste_over and not table.obstacle(DEAL):
        table = table.play(DEAL)
        if len(table.waste) in states:
            break
        states.add(len(table.waste))
        if table.waste and (card := table.waste[-1]) in seen:
            own = (move for move in table.moves_of(card) if is_useful(table, move))
            found |= {move: len(states) - 1 for move in distinct(table, own) if move not in found}
    return found
