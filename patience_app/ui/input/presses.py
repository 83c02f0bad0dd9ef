"""Which presses were meant. Every window asks here, for every key, switch and mouse button."""

from dataclasses import dataclass
from enum import Enum, auto
from math import dist, inf

import pygame
from pygame import Event

from patience_app.session.settings import Settings
from patience_app.session.view import ONWARD

CONTACT_BOUNCE = 0.08  # Seconds. No hand lets go and presses again so quickly.
AIM = 16  # Points. A pointer that strays less than this is only trembling.
DOWN, UP = (pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN), (pygame.KEYUP, pygame.MOUSEBUTTONUP)
# People hold these down in the ordinary way, and press them to reach other keys or windows.
MODIFIERS = {
    *(pygame.K_LSHIFT, pygame.K_RSHIFT, pygame.K_LCTRL, pygame.K_RCTRL, pygame.K_CAPSLOCK),
    *(pygame.K_LALT, pygame.K_RALT, pygame.K_LGUI, pygame.K_RGUI, pygame.K_MODE),
}


@dataclass(frozen=True)
class Aim:
    """What a press would take, and where. With neither, it means the same wherever it is made."""

    target: object = None
    place: object = None
    gap: float = Settings.bounce  # Seconds after letting go in which pressing again is the same press.
    switch: str = ""  # Keys and buttons that share this name are one switch.
    steady: bool = False  # The target does the same whatever question has come or gone beside it.


TYPING = Aim(gap=0.0)  # Letters come doubled, and a dictation program sends them with no gap at all.
STEPPING = Aim(gap=CONTACT_BOUNCE)  # It only moves a mark, and is done in quick runs.


class Press(Enum):
    MEANT = auto()
    HELD = auto()  # A key is repeating.
    DOUBLED = auto()  # A bounce, a tremor, or the second half of a double click.
    UNAIMED = auto()  # The last press over again, but something else has come to lie under it.


class Presses:
    def __init__(self) -> None:
        self._down: set[object] = set()
        self._contact: object = None  # That of the latest press.
        self._meant = Aim()  # By the latest press that counted.
        self._touched_at = -inf  # When that contact last closed or opened.
        self._closed: object = None  # Its key or button.
        self._spot: tuple[float, float] | None = None  # Where it was, until the pointer leaves there.

    def follow(self, event: Event, now: float) -> None:
        """Call it for every event that is not given to `judge`."""
        if event.type in UP:
            self._down.discard(_part(event))
            if _part(event) == self._closed:
                self._touched_at = now
                if event.type == pygame.MOUSEBUTTONUP and not self._is_at(event):
                    self._spot = event.pos  # A slip with the button down is no new aim.
        elif event.type == pygame.MOUSEMOTION and not self._is_at(event):
            self._spot = None

    def judge(self, event: Event, now: float, meaning: Aim) -> Press:
        """For a key or button that goes down."""
        part, is_key = _part(event), event.type == pygame.KEYDOWN
        if is_key and part in self._down:
            return Press.HELD
        self._down.add(part)
        if is_key and event.key in MODIFIERS and not meaning.switch:
            return Press.MEANT
        contact, last = meaning.switch or part, self._meant
        # While the switch is first pressed it may not yet be known as one.
        same = contact == self._contact or part == self._closed
        aimed = not same or not (is_key or self._is_at(event))
        moved_on, other = meaning.place != last.place, meaning.target != last.target
        soon = same and now - self._touched_at < meaning.gap
        self._contact, self._closed, self._touched_at = contact, part, now
        if soon and not (aimed and other and not moved_on):
            return Press.DOUBLED
        goes_on = not other and (meaning.steady or meaning.target in ONWARD)
        if not aimed and meaning.place is not None and (moved_on or other) and not goes_on:
            return Press.UNAIMED
        self._meant, self._spot = meaning, None if is_key else event.pos
        return Press.MEANT

    def _is_at(self, event: Event) -> bool:
        return self._spot is not None and dist(self._spot, event.pos) <= AIM


def _part(event: Event) -> tuple[str, int]:
    return ("key", event.key) if hasattr(event, "key") else ("button", event.button)
