"""Finding cards in the window, and playing in a real one with a real mouse and keyboard."""

import time
from dataclasses import replace

import pygame

from patience_app.game.deals import numbered_game
from patience_app.game.games.klondike import Klondike
from patience_app.session.settings import Settings
from patience_app.ui import loop
from patience_app.ui.scene import Scene, regions
from patience_app.ui.table.table_layout import TableLayout
from patience_app.ui.widgets.look import Look
from tests.support.speech import TIMEOUT

SIZE = (1280, 800)


def drawn(view, size=(800, 600)):
    """A scene and its picture, once everything has come to rest."""
    surface = pygame.Surface(size, depth=32)
    scene = Scene(view, size)
    scene.draw(surface, view, 0.0)
    scene.draw(surface, view, 60.0)
    return scene, surface


def layout_of(size, table):
    return TableLayout(regions(Look.of(Settings(), size), size)[1], table)


def card_point(size, table, card):
    """On the card's index, which is never covered. None is the stock."""
    layout = layout_of(size, table)
    rect = layout.rect(card) if card else layout.stock
    return rect.centerx, rect.top + layout.px(0.15)


def place_point(size, table, move):
    """Where the move lands."""
    return layout_of(size, table).target(move).center


def place_window(desk, size=SIZE):
    """Does what a window manager would, so that screen and window coordinates are the same."""
    found = desk.xdotool("search", "--sync", "--onlyvisible", "--class", ".")
    desk.xdotool(
        "windowmove", found, 0, 0, "windowsize", "--sync", found, *size, "windowfocus", "--sync", found
    )


def window_rect(desk):
    found = desk.xdotool("search", "--sync", "--onlyvisible", "--class", "patience").split()[-1]
    shape = dict(line.split("=") for line in desk.xdotool("getwindowgeometry", "--shell", found).split())
    return pygame.Rect([int(shape[name]) for name in ("X", "Y", "WIDTH", "HEIGHT")])


def point_at_the_stock(desk):
    """Returns a function that reads the pixels across the waste."""
    window = window_rect(desk)
    layout = layout_of(window.size, numbered_game(Klondike(), 1).table)
    desk.xdotool("mousemove", *layout.stock.move(window.topleft).center)
    return lambda: desk.pixels(*layout.waste.move(window.topleft).midleft, layout.waste.width)


def until(condition):
    """For a script: lets the window run until the condition holds."""
    deadline = time.monotonic() + TIMEOUT
    while not condition():
        assert time.monotonic() < deadline, "The window never got there"
        yield
    yield  # One more frame, so that it is drawn too.


def run_script(desk, monkeypatch, session, script):
    """Runs the real window on the desk's screen, with one step of the script for each frame."""
    for name in ("DISPLAY", "SDL_VIDEODRIVER"):
        monkeypatch.setenv(name, desk.environment[name])
    pygame.display.quit()
    ended = object()
    try:
        loop.run(session, lambda: next(script, ended) is not ended)
    except AssertionError as failure:
        failure.add_note(
            f"After {list(map(str, session.view.game.moves))}: {replace(session.view, game=None)}"
        )
        raise
    finally:
        pygame.display.quit()
