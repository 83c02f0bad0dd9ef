"""Moves of cards that have been seen in the stock, and that dealing would bring up again."""

from functools import lru_cache

from patience_app.game.likely import distinct, is_useful
from patience_app.game.moves import DEAL, Move
from patience_app.game.table import Table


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
