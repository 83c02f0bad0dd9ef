"""One line of text, with a caret, a selection, the clipboard and an undo of its own."""

import re
import sys
import unicodedata
from contextlib import suppress
from typing import NamedTuple

import pygame
from pygame import Event, Rect, Surface

from patience_app.ui.input.keyboard import shortcut_key
from patience_app.ui.widgets.blocks import Block, Piece, Target, boxed
from patience_app.ui.widgets.look import Look
from patience_app.ui.widgets.text import line_height, text_image, text_width

SHORTCUT = pygame.KMOD_CTRL | pygame.KMOD_META
_MAC = sys.platform == "darwin"


def is_shortcut(event: Event) -> bool:
    """Windows reports AltGr, which types letters, as Ctrl with Alt."""
    return bool(event.mod & SHORTCUT) and not event.mod & pygame.KMOD_ALT


class _State(NamedTuple):
    text: str
    caret: int
    anchor: int  # The selection's other end.


class LineEditor:
    def __init__(self, text: str, longest: int) -> None:
        self._state, self._longest = _State(text, len(text), len(text)), longest
        self._done: list[_State] = []
        self._undone: list[_State] = []
        self._typing = False  # A word that is typed is undone as a whole.
        self._first = 0  # The first letter in view.
        self._drawn = Rect(0, 0, 0, 0), 0  # Where, and at what size.

    @property
    def text(self) -> str:
        return self._state.text

    @property
    def selection(self) -> tuple[int, int]:
        return min(self._state[1:]), max(self._state[1:])

    def handle(self, event: Event) -> None:
        if event.type == pygame.TEXTINPUT:
            self._put(event.text, typing=True)
        elif event.type == pygame.KEYDOWN and not (is_shortcut(event) and self._shortcut(event)):
            self._key(event)

    def select_all(self) -> None:
        self._go(0)
        self._go(len(self.text), selecting=True)

    def point(self, x: float, selecting: bool = False) -> None:
        """The mouse was pressed here, or dragged to here."""
        rect, size = self._drawn
        place = self._first
        if x < rect.left:
            self._go(self._step(place, -1), selecting)
            return
        while place < len(self.text):
            after = self._step(place, 1)
            if (self._x(place, size) + self._x(after, size)) / 2 > min(x, rect.right + size) - rect.left:
                break
            place = after
        self._go(place, selecting)

    def select_word(self) -> None:
        caret = self._state.caret
        for word in re.finditer(r"\S+", self.text):
            if word.start() <= caret <= word.end():
                self._go(word.start())
                self._go(word.end(), selecting=True)

    def block(self, look: Look, width: int, target: Target) -> Block:
        palette, size, padding = look.palette, look.em, (look.px(0.5), look.px(0.35))

        def paint(surface: Surface, rect: Rect) -> None:
            self._drawn = rect, size
            shown = self._in_view(rect.width - size, size)
            start, end = (self._x(min(place, self._first + len(shown)), size) for place in self.selection)
            image, inside = text_image(shown, size, palette.text), Rect(0, 0, *rect.size)
            surface.blit(image, rect, inside)
            chosen = Rect(start, 0, end - start, rect.height).clip(inside)
            surface.fill(palette.focus, chosen.move(rect.topleft))
            surface.blit(text_image(shown, size, palette.dark), chosen.move(rect.topleft), chosen)
            caret = rect.x + self._x(self._state.caret, size), rect.y, look.px(0.1), rect.height
            surface.fill(palette.accent, caret)

        inner = Rect(0, 0, width - 2 * padding[0], line_height(size))
        face = Block(*inner.size, (Piece(inner, paint, self.text),))
        return boxed(face, look, padding, palette.dark, palette.focus, target)

    def _in_view(self, room: int, size: int) -> str:
        """It scrolls no further than the caret needs."""
        caret, most = self._state.caret, room * 5 // size
        self._first = max(min(self._first, max(0, caret - 4)), caret - most)
        while self._x(caret, size) > room and self._first < caret:
            self._first += 1
        return self.text[self._first :][:most]

    def _x(self, place: int, size: int) -> int:
        return text_width(self.text[self._first : place], size)

    def _shortcut(self, event: Event) -> bool:
        match shortcut_key(event):
            case pygame.K_a:
                self.select_all()
            case pygame.K_c | pygame.K_INSERT:
                self._copy()
            case pygame.K_x:
                self._cut()
            case pygame.K_v:
                self._paste()
            case pygame.K_z if not event.mod & pygame.KMOD_SHIFT:
                self._travel(self._done, self._undone)
            case pygame.K_y | pygame.K_z:
                self._travel(self._undone, self._done)
            case _:
                return False
        return True

    def _key(self, event: Event) -> None:
        shift, (start, end) = bool(event.mod & pygame.KMOD_SHIFT), self.selection
        way = -1 if event.key in (pygame.K_LEFT, pygame.K_BACKSPACE) else 1
        match event.key:
            case pygame.K_HOME | pygame.K_END:
                self._go(0 if event.key == pygame.K_HOME else len(self.text), shift)
            case pygame.K_LEFT | pygame.K_RIGHT if start < end and not (shift or event.mod & SHORTCUT):
                self._go(start if way < 0 else end)
            case pygame.K_LEFT | pygame.K_RIGHT:
                self._go(self._reach(way, event.mod), shift)
            case pygame.K_INSERT if shift:
                self._paste()
            case pygame.K_DELETE if shift and start < end:
                self._cut()
            case pygame.K_BACKSPACE | pygame.K_DELETE:
                start, end = (start, end) if start < end else sorted((start, self._reach(way, event.mod)))
                self._replace(start, end, "")

    def _reach(self, way: int, mod: int) -> int:
        """The next letter, the next word, or with a Mac's Command key the line's end."""
        text, caret, _ = self._state
        if _MAC and mod & pygame.KMOD_META:
            return 0 if way < 0 else len(text)
        if not mod & (pygame.KMOD_ALT if _MAC else pygame.KMOD_CTRL):
            return self._step(caret, way)
        words = list(re.finditer(r"\S+", text))
        if way < 0:
            return max((word.start() for word in words if word.start() < caret), default=0)
        return min((word.end() for word in words if word.end() > caret), default=len(text))

    def _step(self, place: int, way: int) -> int:
        """An accent goes with its letter."""
        place = min(max(place + way, 0), len(self.text))
        while 0 < place < len(self.text) and unicodedata.category(self.text[place]).startswith("M"):
            place += way
        return place

    def _go(self, place: int, selecting: bool = False) -> None:
        self._state = _State(self.text, place, self._state.anchor if selecting else place)
        self._typing = False

    def _put(self, text: str, typing: bool = False) -> None:
        start, end = self.selection
        line = re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+", " ", text)
        self._replace(start, end, line[: max(0, self._longest - len(self.text) + end - start)], typing)

    def _replace(self, start: int, end: int, text: str, typing: bool = False) -> None:
        if start == end and not text:
            return
        if not (typing and self._typing) or text.isspace():
            self._done.append(self._state)
        self._undone.clear()
        caret = start + len(text)
        self._state, self._typing = _State(self.text[:start] + text + self.text[end:], caret, caret), typing

    def _travel(self, source: list[_State], sink: list[_State]) -> None:
        if source:
            sink.append(self._state)
            self._state, self._typing = source.pop(), False

    def _copy(self) -> bool:
        """False if there is no selection, or no clipboard."""
        with suppress(pygame.error):
            if chosen := self.text[slice(*self.selection)]:
                pygame.scrap.put_text(chosen)
                return True
        return False

    def _cut(self) -> None:
        if self._copy():
            self._put("")

    def _paste(self) -> None:
        with suppress(pygame.error, UnicodeError):
            if text := pygame.scrap.get_text().strip("\r\n"):
                self._put(text)
