"""The first picture. The mouse plays on it while the rest of the program loads."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from math import inf
from typing import TypeVar

import pygame

from patience_app.game.game import Game
from patience_app.game.moves import Move
from patience_app.session.view import View
from patience_app.ui.input.presses import Press, Presses
from patience_app.ui.scene import Scene, place_of
from patience_app.ui.window import density, show

T = TypeVar("T")

PRESSES = (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP, pygame.KEYDOWN, pygame.KEYUP, pygame.TEXTINPUT)
REDRAW_EVENTS = (pygame.WINDOWEXPOSED, pygame.WINDOWSIZECHANGED)
_FRAME = 1 / 40  # Seconds. Drawing takes its time from loading.
_MOUSE = (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP, pygame.MOUSEMOTION)


class Opening:
    """The session is to be given `moves` and then `events`, which is the order that they were made in.

    The first press that needs the session, such as a key, ends the playing, so that nothing overtakes it.
    """

    def __init__(
        self,
        window: pygame.Window,
        view: View,
        playable: bool,
        keep: Callable[[Game], bool],
        made: Sequence[Move] = (),
    ) -> None:
        """A move is shown only once `keep` has made it safe. `made` are those that an earlier start kept."""
        self.first, view = view, replace(view, game=view.game.play_all(made))
        self.scene = Scene(view, window.get_surface().size)
        self.presses = Presses()
        self.moves = list(made)  # An illegal one is among them, for the session to say why.
        self.events: list[pygame.Event] = []
        self._window, self._view, self._playing, self._keep = window, view, playable, keep
        self._drawn_at = -inf
        self._draw()

    def play_during(self, job: Callable[[], T]) -> T:
        """The job has a thread of its own. Cards then land, since what follows holds up the window."""
        self._turn()
        from patience_app.background import giving_way, in_background

        with giving_way():
            outcome = in_background(job, self._turn, self._next_frame_in, "loading")
        while self.scene.moving and not self.scene.table.hand.offset:
            time.sleep(max(0.0, self._next_frame_in()))
            self._draw()
        return outcome

    def _next_frame_in(self) -> float:
        return self._drawn_at + (_FRAME if self.scene.moving else _FRAME / 3) - time.monotonic()

    def _turn(self) -> None:
        for event in pygame.event.get():
            if event.type in REDRAW_EVENTS:
                self.scene.damage()
            if not (self._playing and event.type in _MOUSE and self._plays(event)):
                self.events.append(event)
                self._playing &= event.type not in (*PRESSES, pygame.WINDOWCLOSE, pygame.QUIT)
        self._draw()

    def _plays(self, event: pygame.Event) -> bool:
        table, scale = self.scene.table, density(self._window)
        point = round(event.pos[0] * scale), round(event.pos[1] * scale)
        now, view = time.monotonic(), self._view
        self.presses.follow(event, now)
        if event.type == pygame.MOUSEMOTION:
            table.hand.drag(table.layout, point)
            return True
        if event.button != pygame.BUTTON_LEFT:
            return False
        if event.type == pygame.MOUSEBUTTONDOWN:
            self._draw()  # Each click must meet the table that the last one left.
            if not table.layout.area.collidepoint(point):
                return False
            meaning = table.hand.meaning(table.layout, point, place_of(view), view.settings.bounce)
            if self.presses.judge(event, now, meaning) is Press.MEANT:
                table.hand.press(table.layout, point)
        elif move := table.hand.release(table.layout, now):
            self.moves.append(move)
            if not view.game.table.obstacle(move):
                self._playing = self._keep(game := view.game.play(move))
                self._view = replace(view, game=game) if self._playing else view
        return True

    def _draw(self) -> None:
        self._drawn_at = time.monotonic()
        show(self._window, self.scene, self._view)
