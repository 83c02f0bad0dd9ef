"""The game's loop, which outlives any one bad frame: the player may be unable to start it again."""

import gc
import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

import pygame

from patience_app.background import in_background
from patience_app.logs import keeping_log
from patience_app.messages import tr, tr_later
from patience_app.session.session import Session
from patience_app.session.view import View
from patience_app.ui import sounds
from patience_app.ui.input.inputs import Inputs
from patience_app.ui.input.presses import Presses
from patience_app.ui.opening import PRESSES, REDRAW_EVENTS, Opening
from patience_app.ui.scene import Scene
from patience_app.ui.window import density, open_window, show
from patience_app.ui.window_placing import Placing
from patience_app.understanding.decision import Decision

MOST_FAILURES = 10  # Frames in a row. After that, carrying on is no use.
MISHAP = tr_later("Something went wrong, but you can play on.")

_BUSY_RATE, _STILL_RATE, _RESTING_RATE = 60, 30, 10  # Turns of the loop in a second.
_RESTS_AFTER = 2.0  # Seconds with no speech, input or move.
_SHORTCUT = pygame.KMOD_CTRL | pygame.KMOD_ALT | pygame.KMOD_GUI

_log = logging.getLogger(__name__)


def run(session: Session, each_frame: Callable[[], bool] = lambda: True, watching: bool = False) -> None:
    """Plays until the player quits or closes the window, or until `each_frame` returns False.

    Someone who is only `watching` can do nothing but leave, with Escape.
    """
    with open_window("Patience") as window:
        Loop(window, session, watching).run(each_frame)


class Loop:
    def __init__(
        self, window: pygame.Window, session: Session, watching: bool = False, placing: Placing | None = None
    ) -> None:
        self._window, self._session, self._watching = window, session, watching
        self._placing = placing or Placing(window)
        self._clock = pygame.Clock()
        self._sounded = session.view.reply.serial
        self._stirred = time.monotonic()
        self._early_events: list[pygame.Event] = []
        self._resting = False  # Asleep since it started.
        self._presses = Presses()
        self._set_the_scene()
        session.draw_with(self._draw)

    def follow(self, opening: Opening) -> None:
        """Take over from the first picture. What was done on it counts, unless its meaning has changed."""
        view, shown = self._session.view, opening.first
        self._early_events = [*opening.events, *pygame.event.get()]
        same_table = (view.game, view.settings) == (shown.game, shown.settings)
        if view.screen or view.settings.switch or not same_table:
            self._early_events = [event for event in self._early_events if event.type not in PRESSES]
        if same_table:
            self._presses = opening.presses
            for move in opening.moves:
                self._session.move(move)
            self._set_the_scene(opening.scene)  # A card may be in the hand.

    def rest(self) -> None:
        """Sleep until woken. Nobody has read how, so any key or click will do it too."""
        self._session.press("sleep")
        self._resting, self._sounded = True, self._session.view.reply.serial

    def wake(self) -> None:
        """For a player who has started the game again, not knowing that it was open."""
        if self._session.view.asleep:
            self._session.press("wake")
        self._placing.come_forward()

    def run(self, each_frame: Callable[[], bool]) -> None:
        failures = 0
        with keeping_log(), _sparing_the_collector(), self._session.deciding_with(self._decide):
            while each_frame():
                try:
                    if not self._turn():
                        break
                    failures = 0
                except Exception:
                    if (failures := failures + 1) >= MOST_FAILURES:
                        raise
                    _log.exception("A frame failed")
                    self._session.recover()
                    self._session.warn(tr(MISHAP))
                    self._set_the_scene()
        self._placing.take_note()

    def _set_the_scene(self, scene: Scene | None = None) -> None:
        self._shown, self._shown_at = self._session.view, time.monotonic()
        self._scene = scene or Scene(self._shown, self._window.get_surface().size)
        self._inputs = Inputs(self._session, self._scene, self._presses, self._takes)

    def _turn(self) -> bool:
        """False once it is time to leave."""
        session, scene = self._session, self._scene
        events, self._early_events = [*self._early_events, *pygame.event.get()], []
        if not all(map(self._handle, events)):
            return False
        session.tick()
        self._inputs.tick(time.monotonic())
        view = session.view
        if view.closed:
            return False
        if self._shown.asleep and not view.asleep:
            self._placing.come_forward()  # A voice cannot bring it out from behind other windows.
        self._resting &= view.asleep
        self._placing.tick(view.settings.full_screen)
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
        if event.type in REDRAW_EVENTS:
            self._scene.damage()
        self._placing.notice(event)
        if self._watching:
            return not (event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE)
        if event.type == pygame.MOUSEBUTTONDOWN:
            # After a stall, clicks come in a bunch. Each must meet the table that the last one left.
            self._draw()
        self._inputs.handle(event, time.monotonic(), density(self._window))
        return True

    def _takes(self, event: pygame.Event) -> bool:
        """The presses that are for the window."""
        view = self._session.view
        # While scanning, every key is the switch. A shortcut is on its way to another window.
        if view.settings.switch or getattr(event, "mod", 0) & _SHORTCUT:
            return False
        if getattr(event, "key", None) == pygame.K_F11:
            self._session.step_setting("full_screen")
        elif self._resting and view.asleep:
            self.wake()
        else:
            return False
        return True

    def _draw(self) -> None:
        self._show(self._session.view)

    def _decide(self, job: Callable[[], Decision]) -> Decision:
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
