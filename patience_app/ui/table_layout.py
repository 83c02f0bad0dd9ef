"""Where each card and pile lies, for a table of any size."""

from math import ceil, floor
from typing import NamedTuple

from pygame import Rect

from patience_app.game.cards import ACE, SUITS, Card
from patience_app.game.moves import COLUMNS, FOUNDATION, Move
from patience_app.game.places import top_row
from patience_app.game.table import Column, Table
from patience_app.ui.card_art import HEIGHT, INDEX_BAND, WIDTH, card_size
from patience_app.ui.shapes import Point

# Piles besides the columns, which go by their numbers, and FOUNDATION.
STOCK, WASTE, CARRIED = -1, -2, -3

# In card widths. The height suits all but long columns, for which the cards give way.
_TABLE_WIDTH, _TABLE_HEIGHT = 7.6, 5.0
_GIVING_WAY = 0.3  # The step by which that height grows, so that the cards seldom change size.
_WIDEST_PITCH = 1.3
_MARGIN, _NUMBER_BAND = 0.1, 0.38
_HIDDEN_STEPS = (0.04, 0.16)  # Tightest and loosest.
_LOOSEST_SHOWN = 0.5
_BAND_STEP = 0.029  # Large print comes in a few sizes only, since each is drawn anew.
_FAN = 0.36
BADGE_HEIGHT = 0.72  # Room for one is kept under the last index of each column.


class Style(NamedTuple):
    band: float = INDEX_BAND  # The height of an index where there is room.
    left_handed: bool = False


USUAL_STYLE = Style()


def card_width(size: Point) -> int:
    """On a table of this size, unless a column is long."""
    return int(min(size[0] / _TABLE_WIDTH, size[1] / _TABLE_HEIGHT))


def table_width(height: int) -> int:
    """The width beyond which the cards would grow no larger."""
    return ceil(height / _TABLE_HEIGHT * _TABLE_WIDTH)


class Spot(NamedTuple):
    x: int
    y: int
    face_up: bool
    pile: int


class TableLayout:
    def __init__(self, area: Rect, table: Table, style: Style = USUAL_STYLE) -> None:
        self.area, self.table, self.style = area, table, style
        full = card_width(area.size)
        needed = _MARGIN + HEIGHT / WIDTH + _NUMBER_BAND + max(map(_least_height, table.columns))
        # A little is added for whole pixels.
        self.width = min(full, int(area.height / (ceil((needed + 0.06) / _GIVING_WAY) * _GIVING_WAY)))
        self.size = card_size(self.width)
        # The columns stay where they are under the pointer, even when the cards give way.
        self.pitch = min(full * _WIDEST_PITCH, area.width / (len(COLUMNS) + 0.1))
        top, row = area.top + self.px(_MARGIN), top_row(style.left_handed)
        self.stock, self.waste = self._place(row.stock, top), self._place(row.waste, top)
        self.foundations = {suit: self._place(place, top) for suit, place in row.foundations.items()}
        self.columns = {n: self._place(n, self.stock.bottom + self.px(_NUMBER_BAND)) for n in COLUMNS}
        self._bands: dict[int, float] = {}
        # Every card, in the order of painting.
        self.spots = self._top_row()
        for number in COLUMNS:
            self.spots |= self._column(number)

    def px(self, widths: float) -> int:
        return max(1, round(widths * self.width))

    def rect(self, card: Card) -> Rect:
        return Rect(self.spots[card][:2], self.size)

    def band(self, card: Card) -> float:
        """The height of its index, in card widths. Large print is smaller in a crowded column."""
        return self._bands.get(self.spots[card].pile, self.style.band)

    def index(self, card: Card) -> Rect:
        """Its rank and suit, which nothing may be drawn over."""
        rect = self.rect(card).inflate(-2 * int(0.04 * self.width), 0)
        top = int(0.035 * self.width)
        return Rect(rect.x, rect.y + top, rect.width, self.px(self.band(card)) - top)

    def face(self, card: Card) -> Point:
        """A point on an uncovered card that is in view, and well clear of its index."""
        index = self.index(card)
        return index.centerx, min(index.bottom + self.px(0.4), self.area.bottom - 1)

    def indices(self) -> list[Rect]:
        """All that are in view, with the upside-down ones at the foot of an ordinary card."""
        found = []
        for card in {spot[:2]: card for card, spot in self.spots.items() if spot.face_up}.values():
            found.append(index := self.index(card))
            if self.style.band == INDEX_BAND and len(self.run(card)) == 1:
                rect = self.rect(card)
                found.append(index.move_to(bottom=rect.bottom - (index.top - rect.top)))
        return [index.clip(self.area) for index in found if index.colliderect(self.area)]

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
        spare = round(self.pitch) - self.width
        lanes = {
            number: Rect(place.topleft, (self.width, self.area.bottom - place.top)).inflate(spare, 0)
            for number, place in self.columns.items()
        }
        return lanes | {FOUNDATION: self.foundations[SUITS[0]].union(self.foundations[SUITS[-1]])}

    def _place(self, number: int, top: int) -> Rect:
        return Rect((round(self.area.centerx + (number - 4) * self.pitch - self.width / 2), top), self.size)

    def _top_row(self) -> dict[Card, Spot]:
        table = self.table
        spots = {card: Spot(*self.stock.topleft, False, STOCK) for card in reversed(table.stock)}
        squared = max(0, len(table.waste) - table.draw)
        fan = min(self.px(max(_FAN, self.style.band)), int(self.pitch / 2))
        # Ranks are on the left of a card, so the fan opens to the right for either hand.
        left = self.waste.x - self.style.left_handed * fan * max(0, len(table.waste) - squared - 1)
        for n, card in enumerate(table.waste):
            spots[card] = Spot(left + max(0, n - squared) * fan, self.waste.y, True, WASTE)
        for suit, reached in zip(SUITS, table.foundations, strict=True):
            spot = Spot(*self.foundations[suit].topleft, True, FOUNDATION)
            spots |= {Card(rank, suit): spot for rank in range(1, reached + 1)}
        return spots

    def _column(self, number: int) -> dict[Card, Spot]:
        """A long column closes up its hidden cards, then its shown ones, then runs off the table's edge."""
        (hidden, shown), place = self.table.column(number), self.columns[number]
        room = (self.area.bottom - place.top) / self.width
        share = (room - 0.06 - len(hidden) * _HIDDEN_STEPS[0] - _badge_room(shown)) / max(1, len(shown))
        band = INDEX_BAND + max(0, floor((share - INDEX_BAND) / _BAND_STEP)) * _BAND_STEP
        self._bands[number] = band = min(band, self.style.band)
        room -= HEIGHT / WIDTH + _MARGIN
        covered, loosest = len(shown) - 1, max(band, _LOOSEST_SHOWN)
        hidden_step = _within(_HIDDEN_STEPS, (room - covered * loosest) / max(1, len(hidden)))
        shown_step = _within((band, loosest), (room - len(hidden) * hidden_step) / max(1, covered))
        spots, y = {}, float(place.y)
        for card in (*hidden, *shown):
            spots[card] = Spot(place.x, round(y), card in shown, number)
            y += self.width * (shown_step if card in shown else hidden_step)
        return spots


def _least_height(column: Column) -> float:
    return len(column.hidden) * _HIDDEN_STEPS[0] + len(column.shown) * INDEX_BAND + _badge_room(column.shown)


def _badge_room(shown: tuple[Card, ...]) -> float:
    return BADGE_HEIGHT if shown and shown[-1].rank != ACE else 0.0


def _within(limits: tuple[float, float], wanted: float) -> float:
    return min(max(wanted, limits[0]), limits[1])
