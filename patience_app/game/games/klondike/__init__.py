"""Klondike: seven columns, a stock, and four foundations."""

from collections.abc import Sequence
from itertools import pairwise

from patience_app.game import obstacles
from patience_app.game.cards import KING, Card, Deck
from patience_app.game.games.klondike import solver
from patience_app.game.moves import Move
from patience_app.game.obstacles import Obstacle
from patience_app.game.places import PileKind, Place, foundations
from patience_app.game.rules import Rule, Rules
from patience_app.game.search import Position
from patience_app.game.suits import is_safe
from patience_app.game.table import Table
from patience_app.messages import tr, tr_later, tr_plural

_GOES_UP, _COMES_DOWN, _WASTE_TO_COLUMN, _UNCOVERED = 10, -15, 5, 5
_TURNING_OVER = {1: (0, -100), 3: (2, -20)}  # By the draw: how often it is free, and what it then costs.


class Klondike(Rules):
    name, title, order = "klondike", tr_later("Klondike"), 0
    draws = (1, 3)
    places = (
        Place(PileKind.STOCK, 0),
        Place(PileKind.WASTE, 1),
        *(Place(PileKind.COLUMN, n, 1, hidden=n, shown=1) for n in range(7)),
        *foundations(3),
    )

    def reach(self, kind: PileKind, shown: Deck) -> int:
        return len(shown) if kind is PileKind.COLUMN else 1

    def landing_obstacle(self, table: Table, move: Move, run: Deck, top: Card | None) -> Obstacle | None:
        if move.column and top is None and run[0].rank != KING:
            return obstacles.NOT_A_KING
        return super().landing_obstacle(table, move, run, top)

    def is_won(self, table: Table) -> bool:
        return sum(table.foundations) == len(self.pack)

    def is_safe(self, table: Table, card: Card) -> bool:
        # Taking from the waste in draw three changes which cards come up on the next pass.
        return is_safe(card, table.foundations) and (self.draw == 1 or card not in table.waste)

    def score(self, tables: Sequence[Table]) -> int:
        total, (free, cost) = 0, _TURNING_OVER[self.draw]
        for before, after in pairwise(tables):
            if len(after.stock) > len(before.stock):
                points, free = (0, free - 1) if free else (cost, 0)
            else:
                points = _points(before, after)
            total = max(0, total + points)
        return total

    def position(self, table: Table) -> Position:
        return solver.SolverPosition.of(table, puts_off=True)

    def progress(self, table: Table) -> Position:
        return solver.SolverPosition.of(table)

    def quick_win(self, table: Table, limit: int) -> list[Move] | None:
        return solver.solve(table, limit // 8)  # It wins soon, or seldom at all.

    def help(self) -> Sequence[Rule]:
        winning = tr(
            "To win, move every card up to the four foundations: one for each suit, from ace to king."
        )
        columns = tr(
            "In the seven columns, a card goes on one that is one higher and of the other colour. "
            "Cards on it go along, and a hidden card turns up once it is free."
        )
        gaps = tr("Only a king, with any cards on it, may go to an empty column.")
        dealing = tr_plural(
            "Deal a card from the stock to the waste, where the top card can be played. "
            "Go through the stock as often as you like.",
            "Deal {count} cards from the stock to the waste, where the top card can be played. "
            "Go through the stock as often as you like.",
            self.draw,
        )
        return (
            Rule(tr("Foundations"), winning, "2H", "AH"),
            Rule(tr("Columns"), columns, "? 6S 5H", "7D"),
            Rule(tr("Empty columns"), gaps, "KC", ""),
            Rule(tr("Stock and waste"), dealing, "?", "9D"),
        )


def _points(before: Table, after: Table) -> int:
    if risen := sum(after.foundations) - sum(before.foundations):
        points = _GOES_UP if risen > 0 else _COMES_DOWN
    else:
        points = _WASTE_TO_COLUMN if len(after.waste) < len(before.waste) else 0
    return points + _UNCOVERED * (before.face_down - after.face_down)
