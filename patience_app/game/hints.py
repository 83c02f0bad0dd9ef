"""Help with the cards: hints, dead ends, and moves that need no thought."""

from collections.abc import Sequence
from itertools import accumulate

from patience_app.game.game import Game
from patience_app.game.move_priors import likely_moves
from patience_app.game.moves import DEAL, Move
from patience_app.game.outlook import outlook
from patience_app.game.places import PileKind
from patience_app.game.runs import going_up
from patience_app.game.search import search
from patience_app.game.table import Table

_NEARBY = 300  # Positions. So few can be tried after every move.

# A new search might set out another way, so hints that did not keep to one plan could go round in a circle.
_plan: dict[Table, Move] = {}


def hint(game: Game) -> Move | None:
    """The next move of a win, or else of a way to get further than ever. None in a game that is lost."""
    global _plan
    plan = _plan
    if game.table not in plan:
        moves = _way_on(game)
        _plan = plan = dict(zip(accumulate(moves, Table.play, initial=game.table), moves, strict=False))
    return plan.get(game.table)


def _way_on(game: Game) -> Sequence[Move]:
    winnable, moves = outlook(game)
    if winnable is None:
        # Against the best so far, or putting back a card just taken from a foundation would count.
        end, *before = (game.rules.position(t).distance() for t in (game.play_all(moves).table, *game.tables))
        return moves if end < min(before) else ()
    return moves if winnable else ()


def no_useful_move(table: Table) -> bool:
    """True only when it is certain that no dealing or rearranging leads to progress."""
    start = table.rules.progress(table)
    found = search(start, _NEARBY, nearer_than=start.distance())
    return found.exhausted and not (found.moves or table.won)


def safe_move(table: Table) -> Move | None:
    """A move to a foundation that cannot spoil the game."""
    return next((Move(card) for card in going_up(table) if table.rules.is_safe(table, card)), None)


def must_deal(table: Table) -> bool:
    """No card has a likely move, and one can be turned without going round again."""
    return bool(table.stock and table.rules.of_kind[PileKind.WASTE]) and likely_moves(table) == {DEAL}


def finishing_moves(table: Table) -> list[Move] | None:
    """The rest of the game, once no card is face down and dealing and sending cards up will win it."""
    if table.face_down or not table.rules.builds_suits:
        return None
    moves: list[Move] = []
    dealt_from: set[tuple[int, int]] = set()
    while not table.won:
        if cards := going_up(table):
            moves.append(Move(cards[0]))
        elif (piles := (len(table.stock), len(table.waste))) not in dealt_from and not table.obstacle(DEAL):
            dealt_from.add(piles)
            moves.append(DEAL)
        else:
            return None
        table = table.play(moves[-1])
    return moves
