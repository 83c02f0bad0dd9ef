"""Where the window is and how big. It belongs to the computer, so all its players share it."""

import json
from collections.abc import Sequence
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from patience_app.folders import data_folder
from patience_app.storage.files import private_folder, write_text

_GROWTH = 1.15
_STEPS = 8  # Moves to cross a screen.
_TITLE_BAR, _TASK_BAR = 40, 50  # Points kept free for them, since SDL is not asked where they are.


class Area(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    def overlap(self, other: "Area") -> int:
        across = min(self.x + self.width, other.x + other.width) - max(self.x, other.x)
        down = min(self.y + self.height, other.y + other.height) - max(self.y, other.y)
        return max(0, across) * max(0, down)

    def around_centre(self, width: int, height: int) -> "Area":
        return Area(self.x + (self.width - width) // 2, self.y + (self.height - height) // 2, width, height)


class Placement(NamedTuple):
    area: Area  # What it returns to when it is neither maximised nor full screen.
    maximised: bool = False


class WindowChange(StrEnum):
    """Each is the name of its control."""

    BIGGER = "bigger_window"
    SMALLER = "smaller_window"
    LEFT = "window_left"
    RIGHT = "window_right"
    UP = "window_up"
    DOWN = "window_down"
    CENTRE = "window_centre"
    NEXT_SCREEN = "next_screen"


_DIRECTIONS = {
    WindowChange.LEFT: (-1, 0),
    WindowChange.RIGHT: (1, 0),
    WindowChange.UP: (0, -1),
    WindowChange.DOWN: (0, 1),
}


class Screens:
    """The monitors that there are now, with the main one first."""

    def __init__(self, areas: Sequence[Area], smallest: tuple[int, int]) -> None:
        self._areas, self._smallest = list(areas), smallest

    def usual(self) -> Area:
        screen = self._areas[0]
        height = max(self._smallest[1], round(screen.height * 0.85))
        width = max(self._smallest[0], min(round(screen.width * 0.9), round(height * 1.6)))
        return self.in_sight(screen.around_centre(width, height))

    def in_sight(self, area: Area) -> Area:
        """As it is if a screen shows all of it. Otherwise it is brought onto one."""
        screen = self._under(area)
        if not area.overlap(screen):
            area = screen.around_centre(area.width, area.height)
        large_enough = area.width >= self._smallest[0] and area.height >= self._smallest[1]
        whole = area.overlap(screen) == area.width * area.height
        return area if whole and large_enough else self._within(area, screen)

    def changed(self, area: Area, change: WindowChange) -> Area:
        screen = self._under(area)
        if change in _DIRECTIONS:
            across, down = _DIRECTIONS[change]
            moved = area._replace(
                x=area.x + across * screen.width // _STEPS, y=area.y + down * screen.height // _STEPS
            )
            kept = self._within(moved, screen)
            # A window that a hand left in a margin is not to go the wrong way.
            gained = (kept.x - area.x) * across + (kept.y - area.y) * down
            return kept if gained > 0 else area
        if change in (WindowChange.BIGGER, WindowChange.SMALLER):
            factor = _GROWTH if change is WindowChange.BIGGER else 1 / _GROWTH
            width = max(self._smallest[0], round(area.width * factor))
            height = max(self._smallest[1], round(area.height * factor))
            return self._within(area.around_centre(width, height), screen)
        if change is WindowChange.NEXT_SCREEN:
            if len(self._areas) == 1:
                return area
            screen = self._areas[(self._areas.index(screen) + 1) % len(self._areas)]
        return self._within(screen.around_centre(area.width, area.height), screen)

    def _under(self, area: Area) -> Area:
        return max(self._areas, key=area.overlap)

    def _within(self, area: Area, screen: Area) -> Area:
        """On a screen that is too small, the top left corner is what stays in sight."""
        top, bottom = screen.y + _TITLE_BAR, screen.y + screen.height - _TASK_BAR
        width = max(self._smallest[0], min(area.width, screen.width))
        height = max(self._smallest[1], min(area.height, bottom - top))
        highest = max(screen.y, min(top, screen.y + screen.height - height))
        x = max(screen.x, min(area.x, screen.x + screen.width - width))
        return Area(x, max(highest, min(area.y, bottom - height)), width, height)


def remembered() -> Placement | None:
    with suppress(OSError, ValueError, TypeError, LookupError):
        stored = json.loads(_file().read_bytes())
        area = Area(*(stored[name] for name in Area._fields))
        if all(type(number) is int for number in area):
            return Placement(area, stored.get("maximised") is True)
    return None


def remember(placement: Placement) -> None:
    with suppress(OSError):  # A full disk is reported for what matters more.
        private_folder(_file().parent)
        write_text(_file(), json.dumps(placement.area._asdict() | {"maximised": placement.maximised}))


def _file() -> Path:
    return data_folder() / "window.json"
