"""The window. It imports no session, so that a table can be shown while the rest loads."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager

import pygame

from patience_app.errors import PatienceError
from patience_app.game.cards import ACE, Card
from patience_app.session.settings import Settings
from patience_app.session.view import View
from patience_app.ui.card_art import card_image
from patience_app.ui.look import SMALLEST_WINDOW, Look
from patience_app.ui.scene import Scene


def has_display() -> bool:
    os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")
    # A click that only brings the window forward is still a press of the switch.
    os.environ.setdefault("SDL_MOUSE_FOCUS_CLICKTHROUGH", "1")
    # The game may first have to say what closing would lose.
    os.environ.setdefault("SDL_QUIT_ON_LAST_WINDOW_CLOSE", "0")
    try:
        pygame.display.init()
    except pygame.error:
        return False
    # With no screen, SDL falls back on a driver that shows nothing. That will do only if it was asked for.
    return pygame.display.get_driver() not in ("offscreen", "dummy") or "SDL_VIDEODRIVER" in os.environ


def describe_display() -> str:
    """PatienceError if there is none."""
    if not has_display():
        raise PatienceError(
            "There is no display to open the window on. Start Patience from a desktop, or connect with "
            "`ssh -X`. `patience demo` and `patience replay` work without one."
        )
    return "{} by {}, through {}".format(*pygame.display.get_desktop_sizes()[0], pygame.display.get_driver())


@contextmanager
def open_window(title: str) -> Iterator[pygame.Window]:
    describe_display()
    if pygame.display.get_driver() == "x11":
        # Otherwise SDL loads OpenGL just to copy our pixels, which is slow to start and large.
        os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
    desktop = pygame.display.get_desktop_sizes()[0]
    height = max(SMALLEST_WINDOW[1], round(desktop[1] * 0.85))
    width = max(SMALLEST_WINDOW[0], min(round(desktop[0] * 0.9), round(height * 1.6)))
    window = pygame.Window(title, (width, height), resizable=True, allow_high_dpi=True)
    try:
        window.minimum_size = SMALLEST_WINDOW
        window.set_icon(_icon())
        pygame.key.set_repeat(500, 60)
        pygame.key.start_text_input()
        yield window
    finally:
        window.destroy()


def show(window: pygame.Window, scene: Scene, view: View) -> None:
    if scene.draw(window.get_surface(), view, time.monotonic(), density(window)):
        window.flip()


def density(window: pygame.Window) -> float:
    """Pixels to a point. The mouse is reported in points."""
    return window.get_surface().width / window.size[0]


def _icon() -> pygame.Surface:
    icon = pygame.Surface((64, 64), pygame.SRCALPHA)
    ace = card_image(Card(ACE, "H"), 45, Look.of(Settings(), SMALLEST_WINDOW).pack)
    icon.blit(ace, ace.get_rect(center=(32, 32)))
    return icon
