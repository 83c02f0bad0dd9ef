"""Whether a game can still be won, and the last point at which it could."""

from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from patience_app.game.deals import read_solution, winnable_deals
from patience_app.game.game import Game
from patience_app.game.moves import Move
from patience_app.game.search import search
from patience_app.game.table import Table

QUICK, THOROUGH = 20_000, 100_000  # Positions. They are counted, not timed, so that every computer agrees.


class Outlook(NamedTuple):
    winnable: bool | None  # False only once every position has been tried. None if that would take too long.
    moves: tuple[Move, ...] = ()  # To the win, or else as far as the search could see.


def outlook(game: Game, limit: int = THOROUGH) -> Outlook:
    return _listed(game) or _searched(game.table, limit)


def last_winnable(game: Game) -> int | None:
    """How many moves had been made at the last table that is known to lead to a win."""
    if outlook(game).winnable:
        return len(game.moves)
    # A table that can be won comes only from another, so the moves can be halved.
    good, bad = -1, len(game.moves)
    while bad - good > 1:
        middle = (good + bad + 1) // 2 if good >= 0 else 0
        earlier = game.back_to(middle)
        good, bad = (
            (middle, bad) if outlook(earlier, QUICK if middle else THOROUGH).winnable else (good, middle)
        )
    return good if good >= 0 else None


@lru_cache(maxsize=32)
def _searched(table: Table, limit: int) -> Outlook:
    if moves := table.rules.quick_win(table, QUICK):
        return Outlook(True, tuple(moves))
    found = search(table.rules.position(table), limit)
    return Outlook(True if found.wins else False if found.exhausted else None, tuple(found.moves))


def _listed(game: Game) -> Outlook | None:
    """The rest of the deal's known solution, if the player has kept to it."""
    solution = winnable_deals(game.rules).get(game.number or 0)
    moves = read_solution(game.tables[0], solution) if solution else []
    tables = list(accumulate(moves, Table.play, initial=game.tables[0]))
    return Outlook(True, tuple(moves[tables.index(game.table) :])) if moves and game.table in tables else None
