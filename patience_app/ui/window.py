"""The window. It imports no session, so that a table can be shown while the rest loads."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files

import pygame

from patience_app.errors import PatienceError
from patience_app.session.view import View
from patience_app.system import IDENTITY
from patience_app.system.placement import Area, Placement, Screens
from patience_app.ui.scene import Scene
from patience_app.ui.widgets.look import SMALLEST_WINDOW


def has_display() -> bool:
    os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")
    # A click that only brings the window forward is still a press of the switch.
    os.environ.setdefault("SDL_MOUSE_FOCUS_CLICKTHROUGH", "1")
    # Windows otherwise refuses to raise the window of a program that is in the background.
    os.environ.setdefault("SDL_HINT_FORCE_RAISEWINDOW", "1")
    # The game may first have to say what closing would lose.
    os.environ.setdefault("SDL_QUIT_ON_LAST_WINDOW_CLOSE", "0")
    # By this a desktop gives the window its launcher's icon and name.
    os.environ["SDL_VIDEO_X11_WMCLASS"] = os.environ["SDL_VIDEO_WAYLAND_WMCLASS"] = IDENTITY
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


def screens() -> Screens:
    """PatienceError if there are none."""
    describe_display()
    sizes = pygame.display.get_desktop_sizes()
    areas = [_screen(n, size) for n, size in enumerate(sizes)] if sizes[1:] else [Area(0, 0, *sizes[0])]
    return Screens(areas, SMALLEST_WINDOW)


def _screen(number: int, size: tuple[int, int]) -> Area:
    """pygame does not say where a screen lies, but SDL will centre a hidden window on it."""
    centred = pygame.WINDOWPOS_CENTERED | number
    probe = pygame.Window(size=(2, 2), position=(centred, centred), hidden=True)
    try:
        return Area(*probe.position, 2, 2).around_centre(*size)
    finally:
        probe.destroy()


def in_sight(wanted: Placement | None) -> Placement:
    """A monitor may have gone since it was chosen."""
    return wanted._replace(area=screens().in_sight(wanted.area)) if wanted else Placement(screens().usual())


@contextmanager
def open_window(
    title: str, placement: Placement | None = None, full_screen: bool = False
) -> Iterator[pygame.Window]:
    describe_display()
    if pygame.display.get_driver() == "x11":
        # Otherwise SDL loads OpenGL just to copy our pixels, which is slow to start and large.
        os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
    area, maximised = placement or in_sight(None)
    window = pygame.Window(
        title,
        (area.width, area.height),
        (area.x, area.y),
        resizable=True,
        allow_high_dpi=True,
        maximized=maximised,
        fullscreen_desktop=full_screen,
    )
    try:
        window.minimum_size = SMALLEST_WINDOW
        if pygame.display.get_driver() == "x11" and not (maximised or full_screen):
            # It was the title bar that was put there, so the window would creep down with each start.
            window.position = area.x, area.y
        window.set_icon(_icon())
        pygame.key.set_repeat(500, 60)
        pygame.key.start_text_input()
        yield window
    finally:
        window.destroy()


def show(window: pygame.Window, scene: Scene, view: View) -> None:
    if scene.draw(window.get_surface(), view, time.monotonic(), density(window)):
        window.flip()


def computers_languages() -> list[str]:
    """The user's favourite comes first."""
    return [locale["language"].lower() for locale in pygame.system.get_pref_locales()]


def density(window: pygame.Window) -> float:
    """Pixels to a point. The mouse is reported in points."""
    return window.get_surface().width / window.size[0]


def _icon() -> pygame.Surface:
    with (files("patience_assets") / "icon" / "patience.svg").open("rb") as drawing:
        return pygame.image.load_sized_svg(drawing, (64, 64))
