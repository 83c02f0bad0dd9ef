"""Where each card and pile lies, for a table of any size."""

from typing import NamedTuple

from pygame import Rect

from patience_app.game.cards import SUITS, Card
from patience_app.game.moves import COLUMNS, FOUNDATION, Move
from patience_app.game.table import Table
from patience_app.ui.card_art import INDEX_BAND, card_size
from patience_app.ui.shapes import Point

# Piles besides the columns, which go by their numbers, and FOUNDATION.
STOCK, WASTE, CARRIED = -1, -2, -3

# In card widths. The height leaves room for every index of the longest column: six hidden and thirteen shown.
_TABLE_WIDTH, _TABLE_HEIGHT = 7.9, 6.3
_WIDEST_PITCH = 1.3
_MARGIN, _NUMBER_BAND = 0.14, 0.42
_HIDDEN_STEPS = (0.04, 0.14)  # Tightest and loosest.
_SHOWN_STEPS = (INDEX_BAND, 0.4)
_FAN = 0.36


class Spot(NamedTuple):
    x: int
    y: int
    face_up: bool
    pile: int


class TableLayout:
    def __init__(self, area: Rect, table: Table) -> None:
        self.area, self.table = area, table
        self.width = int(min(area.width / _TABLE_WIDTH, area.height / _TABLE_HEIGHT))
        self.size = card_size(self.width)
        self._pitch = min(self.width * _WIDEST_PITCH, area.width / (len(COLUMNS) + 0.1))
        top = area.top + self.px(_MARGIN)
        self.stock, self.waste = self._place(1, top), self._place(2, top)
        self.foundations = {suit: self._place(4 + n, top) for n, suit in enumerate(SUITS)}
        self.columns = {n: self._place(n, self.stock.bottom + self.px(_NUMBER_BAND)) for n in COLUMNS}
        # Every card, in the order of painting.
        self.spots = self._top_row()
        for number in COLUMNS:
            self.spots |= self._column(number)

    def px(self, widths: float) -> int:
        return max(1, round(widths * self.width))

    def rect(self, card: Card) -> Rect:
        return Rect(self.spots[card][:2], self.size)

    def run(self, card: Card) -> tuple[Card, ...]:
        """The card and those that lie on it."""
        number = self.table.column_of(card)
        shown = self.table.column(number).shown if number else (card,)
        return shown[shown.index(card) :]

    def source(self, card: Card | None) -> Rect:
        """What a move picks up: a run of cards, or the stock."""
        return self.rect(card).union(self.rect(self.run(card)[-1])) if card else self.stock

    def target(self, move: Move) -> Rect:
        """The card or the empty place that a move lands on."""
        if move.card is None:
            return self.stock
        if move.to == FOUNDATION:
            return self.foundations[move.card.suit]
        top = self.table.top(move.to)
        return self.rect(top) if top else self.columns[move.to]

    def card_at(self, point: Point) -> Card | None:
        """The card that would be picked up there."""
        card = next((card for card in reversed(self.spots) if self.rect(card).collidepoint(point)), None)
        if card and self.spots[card].pile == WASTE:
            return self.table.waste[-1]
        return card if card in self.table.within_reach() else None

    def landing_areas(self) -> dict[int, Rect]:
        """Generous, for unsteady hands: a column's whole lane, and any foundation for any suit."""
        spare = round(self._pitch) - self.width
        lanes = {
            number: Rect(place.topleft, (self.width, self.area.bottom - place.top)).inflate(spare, 0)
            for number, place in self.columns.items()
        }
        return lanes | {FOUNDATION: self.foundations[SUITS[0]].union(self.foundations[SUITS[-1]])}

    def _place(self, number: int, top: int) -> Rect:
        return Rect((round(self.area.centerx + (number - 4) * self._pitch - self.width / 2), top), self.size)

    def _top_row(self) -> dict[Card, Spot]:
        table = self.table
        spots = {card: Spot(*self.stock.topleft, False, STOCK) for card in reversed(table.stock)}
        squared = max(0, len(table.waste) - table.draw)
        for n, card in enumerate(table.waste):
            spots[card] = Spot(self.waste.x + max(0, n - squared) * self.px(_FAN), self.waste.y, True, WASTE)
        for suit, reached in zip(SUITS, table.foundations, strict=True):
            spot = Spot(*self.foundations[suit].topleft, True, FOUNDATION)
            spots |= {Card(rank, suit): spot for rank in range(1, reached + 1)}
        return spots

    def _column(self, number: int) -> dict[Card, Spot]:
        """A long column closes up its hidden cards, then its shown ones, then runs off the table's edge."""
        (hidden, shown), place = self.table.column(number), self.columns[number]
        room = (self.area.bottom - place.bottom) / self.width - _MARGIN
        covered = len(shown) - 1
        hidden_step = _within(_HIDDEN_STEPS, (room - covered * _SHOWN_STEPS[1]) / max(1, len(hidden)))
        shown_step = _within(_SHOWN_STEPS, (room - len(hidden) * hidden_step) / max(1, covered))
        spots, y = {}, place.y
        for card in (*hidden, *shown):
            spots[card] = Spot(place.x, y, card in shown, number)
            y += self.px(shown_step if card in shown else hidden_step)
        return spots


def _within(limits: tuple[float, float], wanted: float) -> float:
    return min(max(wanted, limits[0]), limits[1])
