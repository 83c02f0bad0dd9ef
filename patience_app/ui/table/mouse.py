"""The mouse on the table: a click, two clicks or a drag becomes a move."""

from math import dist, inf

from pygame import Rect

from patience_app.game.cards import Card
from patience_app.game.moves import CELL, DEAL, FOUNDATION, Move
from patience_app.game.obstacles import ALREADY_THERE
from patience_app.game.places import PileKind
from patience_app.game.table import Table
from patience_app.ui.input.presses import CONTACT_BOUNCE, Aim
from patience_app.ui.table.table_layout import TableLayout
from patience_app.ui.widgets.shapes import Point

_DOUBLE_CLICK = 0.6  # Seconds.
_FOLLOW_THROUGH = 3.0  # Seconds in which a click where a card has just gone was meant to send it there.
_SLIP = 0.15  # In card widths. An unsteady click that slips less than this is still a click.


class Hand:
    """A move it returns may be illegal, so that the game can say why."""

    def __init__(self) -> None:
        self.chosen: Card | None = None
        self.offset: Point | None = None  # How far the chosen card has been dragged.
        self._pressed: tuple[Point, Card | None] | None = None
        self._chosen_at = 0.0
        self._sent: tuple[Rect | None, float] = None, -inf  # Where one click sent a card, and when.

    def let_go(self) -> None:
        self.chosen = self.offset = self._pressed = None

    def meaning(self, layout: TableLayout, point: Point, place: object, gap: float) -> Aim:
        """A second click on the chosen card is the one doubled press that means something."""
        card = layout.card_at(point)
        target = DEAL if layout.stock.collidepoint(point) else card
        return Aim(target, place, CONTACT_BOUNCE if card and card == self.chosen else gap)

    def press(self, layout: TableLayout, point: Point) -> None:
        self._pressed = point, layout.card_at(point)

    def drag(self, layout: TableLayout, point: Point) -> None:
        if self._pressed is None:
            return
        start, card = self._pressed
        if card and (self.offset or dist(start, point) > layout.px(_SLIP)):
            self.chosen, self.offset = card, (point[0] - start[0], point[1] - start[1])

    def release(self, layout: TableLayout, now: float) -> Move | None:
        pressed, chosen, offset = self._pressed, self.chosen, self.offset
        if pressed is None:
            return None
        self.let_go()
        (sent, sent_at), self._sent = self._sent, (None, -inf)
        if chosen and offset:
            return self._drop(layout, chosen, offset)
        point, card = pressed
        if layout.stock.collidepoint(point):
            return DEAL
        if sent and sent.collidepoint(point) and now - sent_at < _FOLLOW_THROUGH:
            return None
        table, areas = layout.table, layout.landing_areas(chosen) if chosen else {}
        aimed = next((move for move in reversed(areas) if areas[move].collidepoint(point)), None)
        if chosen and card == chosen:
            if now - self._chosen_at >= _DOUBLE_CLICK:
                return None
            if not layout.table.obstacle(up := Move(chosen, FOUNDATION)):
                return up
        moves = [move for move in table.legal_moves() if card in move.cards]
        # A wrong target that could itself be moved is more likely a change of mind. Any could go to a cell.
        tempting = any(move.to != CELL for move in moves)
        if (
            aimed
            and card != chosen
            and not _goes_home(table, aimed)
            and not (tempting and table.obstacle(aimed))
        ):
            return aimed
        # Bringing a card back down is seldom meant, so it still takes two clicks.
        if card and len(moves) == 1 and table.kind_of(card) is not PileKind.FOUNDATION:
            self._sent = layout.landing_areas(card)[moves[0]], now
            return moves[0]
        self.chosen, self._chosen_at = card, now
        return None

    def _drop(self, layout: TableLayout, card: Card, offset: Point) -> Move | None:
        held = layout.rect(card).move(offset)
        cover = {m: (part := area.clip(held)).w * part.h for m, area in layout.landing_areas(card).items()}
        moves = sorted((move for move in cover if cover[move]), key=cover.__getitem__, reverse=True)
        if not moves or _goes_home(layout.table, moves[0]):
            # Hardly moved: it was meant as a click.
            self.chosen = card if held.colliderect(layout.rect(card)) else None
            return None
        return next((move for move in moves if not layout.table.obstacle(move)), moves[0])


def _goes_home(table: Table, move: Move) -> bool:
    return table.obstacle(move) == ALREADY_THERE
