"""A win: the whole pack spins out into a wreath under falling gold, and then all is still again."""

from math import atan2, cos, degrees, pi, sin, tau
from random import Random

import pygame
from pygame import Rect, Surface, Vector2

from patience_app.game.cards import ACE, KING, Card
from patience_app.ui.table.card_art import card_image
from patience_app.ui.table.motion import eased
from patience_app.ui.table.table_layout import TableLayout
from patience_app.ui.table.table_view import felt
from patience_app.ui.widgets.look import Look

_CARDS = [Card(rank, suit) for suit in "CDSH" for rank in range(ACE, KING + 1)]  # Black and red by turns.
_GAP, _FLIGHT, _SHOWER = 0.07, 0.8, 7.0  # Seconds.
_FLAKES = 140


class Celebration:
    def __init__(self, now: float) -> None:
        self._began = now
        self._landed: dict[Card, Surface] = {}
        self._landed_as: object = None
        self.moving = True

    def draw(self, surface: Surface, look: Look, area: Rect, layout: TableLayout, now: float) -> None:
        age = _SHOWER if look.still else now - self._began
        self.moving = age < _SHOWER
        if self._landed_as != (area, look.pack):
            self._landed, self._landed_as = {}, (area, look.pack)
        surface.set_clip(area)
        surface.blit(felt(surface.size, look.palette), area, area)

        # Kings leave first, from the tops of the piles.
        flown = {
            card: eased((age - _GAP * (4 * (KING - card.rank) + n // KING)) / _FLIGHT)
            for n, card in enumerate(_CARDS)
        }
        for card in {card.suit: card for card in _CARDS if flown[card] == 0}.values():
            surface.blit(card_image(card, layout.width, look.pack), layout.home(card.suit))
        for card in sorted((card for card in _CARDS if flown[card]), key=lambda card: flown[card] < 1):
            self._draw_card(surface, look, area, layout, card, flown[card])
        if self.moving:
            _draw_flakes(surface, look, area, age)
        surface.set_clip(None)

    def _draw_card(
        self, surface: Surface, look: Look, area: Rect, layout: TableLayout, card: Card, flown: float
    ) -> None:
        final_scale = min(1.0, area.height / 5.2 / layout.size[1])
        margin = layout.size[1] * final_scale * 0.62
        across, down = min(area.width / 2 - margin, area.height * 0.72), area.height / 2 - margin
        turn = tau * (_CARDS.index(card) + 0.5) / len(_CARDS) - pi
        place = Vector2(area.center) + Vector2(across * cos(turn), down * sin(turn))
        outwards = degrees(atan2(across * sin(turn), down * cos(turn)))
        image = self._landed.get(card) or pygame.transform.rotozoom(
            card_image(card, layout.width, look.pack), (270 - outwards) * flown, 1 + (final_scale - 1) * flown
        )
        if flown == 1:
            self._landed[card] = image
        centre = Vector2(layout.home(card.suit).center).lerp(place, flown)
        surface.blit(image, image.get_rect(center=centre))


def _draw_flakes(surface: Surface, look: Look, area: Rect, age: float) -> None:
    chance, size = Random(0), area.height / 110
    for _ in range(_FLAKES):
        x, delay, fall, phase = (
            chance.random(),
            chance.uniform(0, 3),
            chance.uniform(2.5, 3.8),
            chance.random() * tau,
        )
        colour = chance.choice((look.palette.accent, look.palette.accent, look.palette.text))
        centre = Vector2(
            area.x + x * area.width + 3 * size * sin(2 * age + phase),
            area.y + area.height * (age - delay) / fall,
        )
        spin = degrees(phase + 2 * age)
        corners = (Vector2(size, 0), Vector2(0, size * sin(4 * age + phase)))
        pygame.draw.polygon(
            surface, colour, [centre + side * corner.rotate(spin) for side in (1, -1) for corner in corners]
        )
