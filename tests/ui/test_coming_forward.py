"""Waking on Windows, with a stand-in that does as SDL's WIN_RaiseWindow does."""

import os
from types import SimpleNamespace

import pytest

from patience_app.system.placement import Area, Placement
from patience_app.ui.window import has_display
from patience_app.ui.window_placing import Placing

FORCE = "SDL_HINT_FORCE_RAISEWINDOW"


class Window(SimpleNamespace):
    restorations = 0

    def focus(self):
        if os.environ.get(FORCE) == "1":
            self.focused, self.maximised = True, False
            self.restorations += 1

    def maximize(self):
        self.maximised = True


@pytest.mark.parametrize("maximised", [False, True])
def test_a_covered_window_is_raised_as_it_was_and_one_in_front_is_left_alone(monkeypatch, maximised):
    monkeypatch.setattr("patience_app.ui.window_placing.sys", SimpleNamespace(platform="win32"))
    monkeypatch.delenv(FORCE, raising=False)
    has_display()
    window = Window(focused=False, maximised=maximised)
    placing = Placing(window, Placement(Area(0, 0, 800, 600), maximised))
    for _ in range(2):
        placing.come_forward()
        assert (window.focused, window.maximised, window.restorations) == (True, maximised, 1)
