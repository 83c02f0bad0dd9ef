"""Keep the window at the size and in the place that the player chose."""

import sys
import time
from collections.abc import Callable

import pygame

from patience_app.system.placement import Area, Placement, WindowChange
from patience_app.ui.window import screens

_SETTLED_AFTER = 0.5  # Seconds. Dragging, or maximising, is reported as several changes.


class Placing:
    def __init__(
        self,
        window: pygame.Window,
        placement: Placement | None = None,
        full_screen: bool = False,
        remember: Callable[[Placement], None] = lambda _: None,
    ) -> None:
        """`placement` and `full_screen` are what the window was opened with."""
        self._window, self._remember = window, remember
        self._placement = placement or Placement(screens().usual())
        self._full_screen, self._maximised, self._minimised = full_screen, self._placement.maximised, False
        self._changed_at: float | None = None
        self._by_us = False

    def notice(self, event: pygame.Event) -> None:
        match event.type:
            case pygame.WINDOWMINIMIZED:
                self._minimised = True
            case pygame.WINDOWRESTORED if self._minimised:
                self._minimised = False
            case pygame.WINDOWMAXIMIZED | pygame.WINDOWRESTORED if not self._full_screen:
                self._maximised, self._minimised = event.type == pygame.WINDOWMAXIMIZED, False
            case pygame.WINDOWMOVED | pygame.WINDOWSIZECHANGED:
                pass
            case _:
                return
        self._changed_at = time.monotonic()

    def tick(self, full_screen: bool) -> None:
        """Call it for every frame, with the player's setting."""
        if self._changed_at is not None and time.monotonic() - self._changed_at > _SETTLED_AFTER:
            self.take_note()
        self._fill_screen(full_screen)

    def take_note(self) -> None:
        """Remember what has been done to the window by hand."""
        if self._changed_at is not None and not (self._full_screen or self._minimised):
            kept, area = self._placement.area, Area(*self._window.position, *self._window.size)
            if not self._by_us:
                self._keep(Placement(kept if self._maximised else area, self._maximised))
            elif area != kept and not self._maximised:
                self._window.position = kept.x, kept.y  # Its title bar has come back, and pushed it down.
        self._changed_at, self._by_us = None, False

    def adjust(self, change: WindowChange) -> bool:
        """False if it can go no further. Otherwise it is an ordinary window from now on."""
        self.take_note()
        before, filling = self._placement.area, self._full_screen or self._maximised
        if filling and change is WindowChange.BIGGER:
            return False
        now = screens()
        area = (
            now.in_sight(before)
            if filling and change is WindowChange.SMALLER
            else now.changed(before, change)
        )
        if area == before and not (filling and change is WindowChange.SMALLER):
            return False
        self._keep(Placement(area))
        self._place()
        return True

    def come_forward(self) -> None:
        if self._minimised:
            self._window.restore()
        elif sys.platform == "win32" and self._window.focused:
            return  # It is in front already, and would only flicker.
        self._window.focus()
        if self._maximised and not self._full_screen:
            self._window.maximize()  # On Windows, SDL restores a window as it raises it.

    def _fill_screen(self, wanted: bool) -> None:
        if wanted == self._full_screen:
            return
        self.take_note()
        if wanted:
            self._full_screen = True
            self._window.set_fullscreen(desktop=True)
        else:
            self._place()

    def _place(self) -> None:
        """Desktops differ in what they make of a window that leaves full screen, so it is all said again."""
        (area, maximised), window = self._placement, self._window
        if self._full_screen:
            window.set_windowed()
        if self._maximised or self._minimised:
            window.restore()
        window.size, window.position = (area.width, area.height), (area.x, area.y)
        if maximised:
            window.maximize()
        self._full_screen, self._maximised = False, maximised
        self._changed_at, self._by_us = time.monotonic(), True

    def _keep(self, placement: Placement) -> None:
        if placement != self._placement:
            self._placement = placement
            self._remember(placement)
