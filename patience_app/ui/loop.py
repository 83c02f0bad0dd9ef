"""The game's loop, which outlives any one bad frame: the player may be unable to start it again."""

import gc
import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

import pygame

from patience_app.logs import keeping_log
from patience_app.session.session import Session
from patience_app.session.view import View
from patience_app.ui import sounds
from patience_app.ui.background import in_background
from patience_app.ui.inputs import Inputs
from patience_app.ui.scene import Scene
from patience_app.ui.window import density, open_window, show
from patience_app.understanding.understand import Understood

MOST_FAILURES = 10  # Frames in a row. After that, carrying on is no use.
MISHAP = "Something went wrong, but you can play on. `patience doctor` says where the log is."

_BUSY_RATE, _STILL_RATE, _RESTING_RATE = 60, 30, 10  # Turns of the loop in a second.
_RESTS_AFTER = 2.0  # Seconds with no speech, input or move.
_REDRAW_EVENTS = (pygame.WINDOWEXPOSED, pygame.WINDOWSIZECHANGED)
_PRESSES = (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP, pygame.KEYDOWN, pygame.KEYUP, pygame.TEXTINPUT)

_log = logging.getLogger(__name__)


def run(session: Session, each_frame: Callable[[], bool] = lambda: True, watching: bool = False) -> None:
    """Plays until the player quits or closes the window, or until `each_frame` returns False.

    Someone who is only `watching` can do nothing but leave, with Escape.
    """
    with open_window("Patience") as window:
        Loop(window, session, watching).run(each_frame)


class Loop:
    def __init__(self, window: pygame.Window, session: Session, watching: bool = False) -> None:
        self._window, self._session, self._watching = window, session, watching
        self._clock = pygame.Clock()
        self._sounded = session.view.reply.serial
        self._stirred = time.monotonic()
        self._set_the_scene()
        session.draw_with(self._draw)

    def follow(self, shown: View) -> None:
        """Take over from a first picture. Presses made on it count, unless their meaning has changed."""
        view = self._session.view
        if view.screen or view.settings.switch or (view.game, view.settings) != (shown.game, shown.settings):
            pygame.event.clear(_PRESSES)

    def run(self, each_frame: Callable[[], bool]) -> None:
        failures = 0
        with keeping_log(), _sparing_the_collector(), self._session.deciding_with(self._decide):
            while each_frame():
                try:
                    if not self._turn():
                        return
                    failures = 0
                except Exception:
                    if (failures := failures + 1) >= MOST_FAILURES:
                        raise
                    _log.exception("A frame failed")
                    self._session.recover()
                    self._session.warn(MISHAP)
                    self._set_the_scene()

    def _set_the_scene(self) -> None:
        self._shown, self._shown_at = self._session.view, time.monotonic()
        self._scene = Scene(self._shown, self._window.get_surface().size)
        self._inputs = Inputs(self._session, self._scene)

    def _turn(self) -> bool:
        """False once it is time to leave."""
        session, scene = self._session, self._scene
        events = pygame.event.get()
        if not all(map(self._handle, events)):
            return False
        session.tick()
        self._inputs.tick(time.monotonic())
        view = session.view
        if view.closed:
            return False
        self._show(view)
        sounded, self._sounded = self._sounded, view.reply.serial
        if view.reply.serial != sounded and view.settings.sound:
            sounds.play(view.reply.tone)
        busy = scene.moving or scene.table.hand.offset
        if busy or events or view.reply.serial != sounded or not session.at_rest:
            self._stirred = time.monotonic()
        resting = time.monotonic() - self._stirred > _RESTS_AFTER
        self._clock.tick(_BUSY_RATE if busy else _RESTING_RATE if resting else _STILL_RATE)
        return True

    def _handle(self, event: pygame.Event) -> bool:
        if event.type == pygame.QUIT:
            return False
        if event.type == pygame.WINDOWCLOSE:
            return not (self._watching or self._session.may_close())
        if event.type in _REDRAW_EVENTS:
            self._scene.damage()
        if self._watching:
            return not (event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE)
        if event.type == pygame.MOUSEBUTTONDOWN:
            # After a stall, clicks come in a bunch. Each must meet the table that the last one left.
            self._draw()
        self._inputs.handle(event, time.monotonic(), density(self._window))
        return True

    def _draw(self) -> None:
        self._show(self._session.view)

    def _decide(self, job: Callable[[], Understood]) -> Understood:
        return in_background(
            job, self._draw_meanwhile, lambda: self._shown_at + 1 / _BUSY_RATE - time.monotonic()
        )

    def _draw_meanwhile(self) -> None:
        """The session is half-way through an action, so the last view stays up, and input stays queued."""
        pygame.event.pump()
        self._show(replace(self._shown, microphone=self._session.listen_meanwhile()))

    def _show(self, view: View) -> None:
        show(self._window, self._scene, view)
        self._shown, self._shown_at = view, time.monotonic()


@contextmanager
def _sparing_the_collector() -> Iterator[None]:
    """A full collection takes several frames if it has to look through all that was imported."""
    gc.freeze()
    try:
        yield
    finally:
        gc.unfreeze()
