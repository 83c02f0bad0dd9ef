"""Where each card and pile lies, for any game, on a table of any size."""

from math import ceil, floor
from typing import NamedTuple

from pygame import Rect

from patience_app.game.cards import Card
from patience_app.game.moves import CELL, FOUNDATION, WASTE, Move, pair
from patience_app.game.places import PileKind, Place, positions
from patience_app.game.rules import Rules
from patience_app.game.table import Pile, Table
from patience_app.ui.table.card_art import HEIGHT, INDEX_BAND, WIDTH, card_size
from patience_app.ui.widgets.shapes import Point

CARRIED = -1  # In place of a pile.
USUAL_ACROSS = 7

# In card widths. The height suits all but long columns, for which the cards give way.
_SIDES, _TABLE_HEIGHT, _CARD = 0.6, 5.0, HEIGHT / WIDTH
_GIVING_WAY = 0.3  # The step by which that height grows, so that the cards seldom change size.
_TALLEST = 11.0  # Smaller cards could not be read. A longer column lists its first cards on tags instead.
_WIDEST_PITCH = 1.3
_MARGIN, _NUMBER_BAND = 0.1, 0.38
_HIDDEN_STEPS = (0.04, 0.16)  # Tightest and loosest.
_LOOSEST_SHOWN = 0.5
_BAND_STEP = 0.029  # Large print comes in a few sizes only, since each is drawn anew.
_FAN = 0.36
BADGE_HEIGHT = 0.72  # Room for one is kept under the last index of each column.
_KINDS = {FOUNDATION: PileKind.FOUNDATION, CELL: PileKind.CELL, WASTE: PileKind.WASTE}


class Style(NamedTuple):
    band: float = INDEX_BAND  # The height of an index where there is room.
    left_handed: bool = False


USUAL_STYLE = Style()


def across(rules: Rules) -> float:
    """How many cards wide its table is."""
    return max(place.x for place in rules.places) + 1


def card_width(size: Point, columns: float = USUAL_ACROSS) -> int:
    """On a table of this size, unless a column is long."""
    return int(min(size[0] / (columns + _SIDES), size[1] / _TABLE_HEIGHT))


def table_width(height: int, columns: float = USUAL_ACROSS) -> int:
    """The width beyond which the cards would grow no larger."""
    return ceil(height / _TABLE_HEIGHT * (columns + _SIDES))


class Spot(NamedTuple):
    x: int
    y: int
    face_up: bool
    pile: int


class TableLayout:
    def __init__(self, area: Rect, table: Table, style: Style = USUAL_STYLE) -> None:
        self.area, self.table, self.style = area, table, style
        rules, wide = table.rules, across(table.rules)
        full = card_width(area.size, wide)
        # A little is added for whole pixels.
        needed = 0.06 + max(map(_least_depth, rules.places, table.piles))
        self.width = min(full, int(area.height / min(_TALLEST, ceil(needed / _GIVING_WAY) * _GIVING_WAY)))
        self.size = card_size(self.width)
        # The columns stay where they are under the pointer, even when the cards give way.
        self.pitch = min(full * _WIDEST_PITCH, area.width / (wide + 0.1))
        if rules.of_kind[PileKind.SLOT]:  # Or a card would not be seen to lie on its neighbours.
            self.pitch = min(self.pitch, self.width * 1.12)
        left = area.centerx - (wide - 1) / 2 * self.pitch - self.width / 2
        self.places = [
            Rect((round(left + x * self.pitch), area.top + round(_depth(place) * self.width)), self.size)
            for place, x in zip(rules.places, positions(rules.places, style.left_handed), strict=True)
        ]
        self.columns = {n: self.places[index] for n, index in enumerate(rules.of_kind[PileKind.COLUMN], 1)}
        self.stock, self.waste = self._all_of(PileKind.STOCK), self._all_of(PileKind.WASTE)
        self.tags: dict[Card, Point] = {}  # The size of each card that is shown only by its name.
        self._bands: dict[int, float] = {}
        self.spots: dict[Card, Spot] = {}  # Every card, in the order of painting.
        for index in sorted(range(len(rules.places)), key=lambda index: rules.places[index].y):
            is_column = rules.places[index].kind is PileKind.COLUMN
            self.spots |= self._column(index) if is_column else self._squared(index)

    def px(self, widths: float) -> int:
        return max(1, round(widths * self.width))

    def rect(self, card: Card) -> Rect:
        return Rect(self.spots[card][:2], self.tags.get(card, self.size))

    def band(self, card: Card) -> float:
        """The height of its index, in card widths. Large print is smaller in a crowded column."""
        return self._bands.get(self.spots[card].pile, self.style.band)

    def index(self, card: Card) -> Rect:
        """Its rank and suit, which nothing may be drawn over."""
        if card in self.tags:
            return self.rect(card)
        rect = self.rect(card).inflate(-2 * int(0.04 * self.width), 0)
        top = int(0.035 * self.width)
        return Rect(rect.x, rect.y + top, rect.width, self.px(self.band(card)) - top)

    def face(self, card: Card) -> Point:
        """A point on an uncovered card that is in view, and well clear of its index."""
        index = self.index(card)
        return index.centerx, min(index.bottom + self.px(0.4), self.area.bottom - 1)

    def indices(self) -> list[Rect]:
        """All that are in view, with the upside-down ones at the foot of an ordinary card."""
        found, table = [], self.table
        for card in {spot[:2]: card for card, spot in self.spots.items() if spot.face_up}.values():
            found.append(index := self.index(card))
            whole = len(table.run(card)) == 1 and not table.is_overlapped(self.spots[card].pile)
            if self.style.band == INDEX_BAND and whole:
                rect = self.rect(card)
                found.append(index.move_to(bottom=rect.bottom - (index.top - rect.top)))
        return [index.clip(self.area) for index in found if index.colliderect(self.area)]

    @property
    def dealt_from(self) -> Spot:
        if stock := self.table.rules.of_kind[PileKind.STOCK]:
            return Spot(*self.stock.topleft, False, stock[0])
        return Spot(self.area.centerx - self.width // 2, self.area.bottom, False, CARRIED)

    def home(self, suit: str) -> Rect:
        """Where a suit's cards end up."""
        rules = self.table.rules
        ends = (*rules.of_kind[PileKind.FOUNDATION], *rules.of_kind[PileKind.WASTE])
        return self.places[next(index for index in ends if rules.places[index].suit in suit)]

    def source(self, card: Card | None) -> Rect:
        """What a move picks up: a run of cards, or the stock."""
        return self.rect(card).union(self.rect(self.table.run(card)[-1])) if card else self.stock

    def target(self, move: Move) -> Rect:
        """The card or the empty place that a move lands on."""
        top, index = self.table.target(move), self.table.destination(move)
        return self.rect(top) if top else self.stock if index is None else self.places[index]

    def card_at(self, point: Point) -> Card | None:
        """The card that would be picked up there."""
        card = next((card for card in reversed(self.spots) if self.rect(card).collidepoint(point)), None)
        if card in self.table.waste:
            card = self.table.waste[-1]
        return card if card in self.table.within_reach() else None

    def landing_areas(self, card: Card) -> dict[Move, Rect]:
        """Generous, for unsteady hands: a column's whole lane, and any foundation or cell for any other."""
        spare, rules = round(self.pitch) - self.width, self.table.rules
        areas = {
            number: Rect(place.topleft, (self.width, self.area.bottom - place.top)).inflate(spare, 0)
            for number, place in self.columns.items()
        }
        areas |= {to: self._all_of(kind) for to, kind in _KINDS.items()}
        others = [other for other in self.table.within_reach() if rules.pairs and other != card]
        return {Move(card, to): areas[to] for to in rules.goals} | {
            pair(card, o): self.rect(o) for o in others
        }

    def _all_of(self, kind: PileKind) -> Rect:
        """It has no size in a game with no such place."""
        rects = [self.places[index] for index in self.table.rules.of_kind[kind]] or [Rect()]
        return rects[0].unionall(rects[1:])

    def _squared(self, index: int) -> dict[Card, Spot]:
        """Only the cards that were last drawn are fanned out."""
        (hidden, shown), place, rules = self.table.piles[index], self.places[index], self.table.rules
        fanned = min(len(shown), rules.draw if rules.places[index].kind is PileKind.WASTE else 1)
        fan, squared = min(self.px(max(_FAN, self.style.band)), int(self.pitch / 2)), len(shown) - fanned
        # Ranks are on the left of a card, so the fan opens to the right for either hand.
        left = place.x - self.style.left_handed * fan * max(0, fanned - 1)
        if (
            rules.pairs and rules.places[index].kind is PileKind.FOUNDATION
        ):  # Or its top card would look free.
            hidden, shown = shown, ()
        spots = {card: Spot(*place.topleft, False, index) for card in hidden}
        return spots | {
            c: Spot(left + max(0, n - squared) * fan, place.y, True, index) for n, c in enumerate(shown)
        }

    def _column(self, index: int) -> dict[Card, Spot]:
        """A long column closes up its hidden cards, then its shown ones, and then puts the first on tags."""
        (hidden, shown), place = self.table.piles[index], self.places[index]
        room = (self.area.bottom - place.top) / self.width - 0.04 - _CARD
        covered, closed = len(shown) - 1, len(hidden) * _HIDDEN_STEPS[0]
        share = min(
            (room - closed) / max(1, covered), (room - closed + _CARD - BADGE_HEIGHT) / max(1, len(shown))
        )
        band = INDEX_BAND + max(0, floor((share - INDEX_BAND) / _BAND_STEP)) * _BAND_STEP
        self._bands[index] = band = min(band, self.style.band)
        loosest = max(band, _LOOSEST_SHOWN)
        hidden_step = _within(_HIDDEN_STEPS, (room - covered * loosest) / max(1, len(hidden)))
        shown_step = _within((band, loosest), (room - len(hidden) * hidden_step) / max(1, covered))
        # Two tags share a row, so each row saves one index.
        rows = min(covered // 2, max(0, ceil(covered - (room - closed) / INDEX_BAND)))
        spots, y = {}, float(place.y)
        for card in hidden:
            spots[card], y = Spot(place.x, round(y), False, index), y + self.width * hidden_step
        if rows > 0:
            spare = room + _CARD - INDEX_BAND - closed - (covered - 2 * rows) * INDEX_BAND
            size = int(self.pitch / 2), int(self.width * min(INDEX_BAND, spare / rows))
            for n, card in enumerate(shown[: 2 * rows]):
                self.tags[card] = size
                spots[card] = Spot(
                    place.centerx + (n % 2 - 1) * size[0], round(y) + n // 2 * size[1], True, index
                )
            y += rows * size[1]
        for card in shown[2 * max(0, rows) :]:
            spots[card], y = Spot(place.x, round(y), True, index), y + self.width * shown_step
        return spots


def _depth(place: Place) -> float:
    """From the table's top edge to that of the place."""
    return _MARGIN + place.y * _CARD + _NUMBER_BAND * (place.kind is PileKind.COLUMN)


def _least_depth(place: Place, pile: Pile) -> float:
    """To the foot of its last card."""
    fan = len(pile.hidden) * _HIDDEN_STEPS[0] + max(0, len(pile.shown) - 1) * INDEX_BAND
    return _depth(place) + fan * (place.kind is PileKind.COLUMN) + _CARD


def _within(limits: tuple[float, float], wanted: float) -> float:
    return min(max(wanted, limits[0]), limits[1])
