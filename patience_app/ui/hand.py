"""The mouse on the table: a click, two clicks or a drag becomes a move."""

from math import dist, inf

from patience_app.game.cards import Card
from patience_app.game.moves import DEAL, FOUNDATION, Move
from patience_app.ui.presses import CONTACT_BOUNCE, Meaning
from patience_app.ui.shapes import Point
from patience_app.ui.table_layout import TableLayout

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
        self._sent: tuple[Move | None, float] = None, -inf  # By one click, and when.

    def let_go(self) -> None:
        self.chosen = self.offset = self._pressed = None

    def meaning(self, layout: TableLayout, point: Point, place: object, gap: float) -> Meaning:
        """A second click on the chosen card is the one doubled press that means something."""
        card = layout.card_at(point)
        target = DEAL if layout.stock.collidepoint(point) else card
        return Meaning(target, place, CONTACT_BOUNCE if card and card == self.chosen else gap)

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
        areas = layout.landing_areas()
        to = next((to for to in areas if areas[to].collidepoint(point)), None)
        if sent and to == sent.to and now - sent_at < _FOLLOW_THROUGH:
            return None
        if chosen and card == chosen:
            if now - self._chosen_at >= _DOUBLE_CLICK:
                return None
            if not layout.table.obstacle(up := Move(chosen, FOUNDATION)):
                return up
        elif chosen and to is not None and to != layout.spots[chosen].pile:
            move, legal = Move(chosen, to), layout.table.legal_moves()
            # A wrong target that could itself be moved is more likely a change of mind.
            if move in legal or not (card and any(other.card == card for other in legal)):
                return move
        moves = [move for move in layout.table.legal_moves() if card and move.card == card]
        # Bringing a card back down is seldom meant, so it still takes two clicks.
        if card and len(moves) == 1 and card != layout.table.foundation_top(card.suit):
            self._sent = moves[0], now
            return moves[0]
        self.chosen, self._chosen_at = card, now
        return None

    def _drop(self, layout: TableLayout, card: Card, offset: Point) -> Move | None:
        held, home = layout.rect(card).move(offset), layout.spots[card].pile
        cover = {to: (part := area.clip(held)).w * part.h for to, area in layout.landing_areas().items()}
        touched = sorted((to for to in cover if cover[to]), key=cover.__getitem__, reverse=True)
        if not touched or touched[0] == home:
            # Hardly moved: it was meant as a click.
            self.chosen = card if held.colliderect(layout.rect(card)) else None
            return None
        moves = [Move(card, to) for to in touched]
        return next((move for move in moves if not layout.table.obstacle(move)), moves[0])
