"""An utterance's waveform, with its neighbours, the moves that were made, and a cursor."""

from dataclasses import dataclass

import numpy as np
import pygame
from pygame import Rect, Surface

from patience_app.research.review.review import Surroundings
from patience_app.speech.audio import to_samples
from patience_app.ui.widgets.look import Look
from patience_app.ui.widgets.shapes import box
from patience_app.ui.widgets.text import line_height, text_image, text_width

_QUIET = 0.02  # Of full scale. Anything softer is not blown up to fill the height.


@dataclass(frozen=True)
class Waveform:
    around: Surroundings
    rect: Rect

    def x(self, time: float) -> int:
        share = (time - self.around.start) / (self.around.end - self.around.start)
        return self.rect.left + round(min(max(share, 0.0), 1.0) * (self.rect.width - 1))

    def time(self, x: float) -> float:
        share = min(max((x - self.rect.left) / (self.rect.width - 1), 0.0), 1.0)
        return min(self.around.start + share * (self.around.end - self.around.start), self.around.end)

    def draw(
        self, surface: Surface, look: Look, own: tuple[float, float], handles: bool, faded: bool
    ) -> None:
        """`own` is where the utterance's ends are, or are being dragged to."""
        palette, rect = look.palette, self.rect
        size = min(look.px(0.75), rect.height // 7)
        band = line_height(size)
        box(surface, rect.inflate(look.px(0.3), look.px(0.3)), look.px(0.3), palette.dark)
        left, right = map(self.x, own)
        surface.fill(palette.raised, (left, rect.top, right - left, rect.height))
        self._trace(
            surface, rect.inflate(0, -2 * band), (left, right), palette.quiet if faded else palette.accent
        )
        for start, end, spoken in self.around.neighbours:
            place = Rect(self.x(start), rect.top, max(1, self.x(end) - self.x(start) - 2), band)
            surface.fill(palette.hover, place)
            words = ("(excluded) " if spoken.excluded else "") + (spoken.transcript[:100] or "(a sound)")
            surface.blit(text_image(f" {words}", size, palette.text), place, Rect((0, 0), place.size))
        length = text_image(f" {own[1] - own[0]:.2f} s", size, palette.text)
        surface.blit(length, (left + look.px(0.3), rect.top), Rect(0, 0, max(0, right - left - size), band))
        self._moves(surface, look, size)
        for x in (left, right) if handles else ():
            surface.fill(palette.text, (x - 1, rect.top, 2, rect.height))
            grip = Rect(0, 0, look.px(0.5), rect.height // 3).move_to(center=(x, rect.centery))
            box(surface, grip, grip.width, palette.text, palette.dark, 1)

    def draw_line(self, surface: Surface, time: float, colour: str) -> None:
        surface.fill(colour, (self.x(time) - 1, self.rect.top, 2, self.rect.height))

    def _trace(self, surface: Surface, rect: Rect, own: tuple[int, int], colour: str) -> None:
        levels = np.abs(to_samples(self.around.audio))
        peaks = np.maximum.reduceat(levels, np.arange(rect.width) * len(levels) // rect.width)
        # The root shows soft consonants, which are what a cut must not lose.
        heights = np.sqrt(peaks / max(float(peaks.max()), _QUIET)) * rect.height / 2
        dim = pygame.Color(colour).grayscale().lerp("black", 0.35)
        for x, height in enumerate(heights.round().astype(int).tolist(), rect.left):
            ink = colour if own[0] <= x <= own[1] else dim
            surface.fill(ink, (x, rect.centery - height, 1, 2 * height + 1))

    def _moves(self, surface: Surface, look: Look, size: int) -> None:
        free = self.rect.left
        for moved, own in self.around.moves:
            x, colour = self.x(moved.time), look.palette.good if own else look.palette.quiet
            top = self.rect.bottom - line_height(size)
            surface.fill(colour, (x - 1, top, 2, line_height(size)))
            label = f" {moved.move}{', undone' if moved.undone else ''} "
            width = text_width(label, size, own)
            left = x if x + width <= self.rect.right else x - width
            if left >= free:
                surface.blit(text_image(label, size, colour, own), (left, top))
                free = left + width
