"""A real window on a virtual screen, played with real mouse and key events."""

import os
import re
import subprocess
import sys
import time
from pathlib import Path

import pygame
import pytest

from patience_app.game.cards import format_deck
from patience_app.game.game import Game
from patience_app.game.games.klondike import Klondike
from patience_app.game.moves import DEAL, FOUNDATION, Move, parse_move
from patience_app.session.launch import Launch
from patience_app.session.session import Session
from patience_app.storage.profiles import open_profile, read_profile, throwaway_profile
from patience_app.storage.roster import current_profile
from patience_app.ui.widgets.palette import ORDINARY
from tests.support.sitting import EASY_DECK, deck_showing
from tests.support.speech import TIMEOUT, wait_for
from tests.support.window import SIZE, card_point, drawn, place_point, place_window, run_script, until

GAME = Game.dealt(Klondike(), deck_showing("AH 2S 3D 4C KS 9H 9D"))


def test_the_program_is_played_by_clicks_and_drags_at_two_sizes(desk):
    program = desk.start("play", "--trace", "--profile", "Anna", "--deck", format_deck(GAME.deck))
    assert program.next_line() == {"action": "listening"}
    game = GAME

    def saved():
        with read_profile("Anna") as profile:
            return profile.load_game()

    for size, way, text in (
        (SIZE, "click", "AH>F"),
        (SIZE, "drag", "KS>1"),
        (SIZE, "click", "deal"),
        ((800, 600), "drag", "2S>3"),
        ((800, 600), "drag", "3D>4"),  # A run.
        ((800, 600), "click", "AH>4"),  # Back from the foundation.
    ):
        place_window(desk, size)
        move = parse_move(text)
        start, end = card_point(size, game.table, move.card), place_point(size, game.table, move)
        if move == DEAL:
            desk.xdotool("mousemove", *start, "click", 1)
        elif way == "click":
            desk.xdotool("mousemove", *start, "click", 1, "mousemove", *end, "click", 1)
        else:
            desk.xdotool("mousemove", *start, "mousedown", 1, "mousemove", *end, "mouseup", 1)
        game = game.play(move)
        wait_for(lambda game=game: saved() == game)
    program.stop()
    assert "Traceback" not in program.errors


def test_the_keyboard_plays_types_and_quits(desk, monkeypatch):
    def script():
        place_window(desk)
        for keys, expected in (
            (["key", "Tab"], lambda view: view.focus == parse_move("AH>F")),
            (["key", "Return"], lambda view: view.game.moves == (parse_move("AH>F"),)),
            (["key", "ctrl+z"], lambda view: not view.game.moves),
            (["key", "ctrl+d"], lambda view: view.game.moves == (DEAL,)),
            (["type", "two of spades on three of diamondz\bs\r"], lambda view: len(view.game.moves) == 2),
            (["key", "ctrl+l"], lambda view: view.choices),
            (["key", "1"], lambda view: view.game.moves[1:] == (parse_move("2S>3"), parse_move("AH>F"))),
            (["key", "Escape"], lambda view: view.screen and view.screen.name == "menu"),
            (["type", "quit\r"], lambda view: view.screen.name == "quit"),
            (["type", "yes close patience\r"], lambda view: False),
        ):
            desk.xdotool(*keys)
            yield from until(lambda expected=expected: expected(session.view))

    with Session(throwaway_profile(), Launch(game=GAME, welcome=False, background=False)) as session:
        run_script(desk, monkeypatch, session, script())
        assert session.view.closed


def test_a_button_and_a_numbered_move_can_be_clicked(desk, monkeypatch):
    def script():
        place_window(desk)
        button = next(piece for piece in drawn(session.view, SIZE)[0].pieces if piece.target == "show_moves")
        desk.xdotool("mousemove", *button.rect.center, "click", 1)
        yield from until(lambda: session.view.choices)
        # The label of a move to a foundation lies in the middle of it.
        settled = time.monotonic() + 0.5  # Nobody answers a question sooner.
        yield from until(lambda: time.monotonic() > settled)
        desk.xdotool("mousemove", *place_point(SIZE, GAME.table, parse_move("AH>F")), "click", 1)
        yield from until(lambda: session.view.game.moves)

    with Session(throwaway_profile(), Launch(game=GAME, welcome=False, background=False)) as session:
        run_script(desk, monkeypatch, session, script())
        assert session.view.game.moves == (parse_move("AH>F"),)


def test_one_switch_alone_goes_from_first_launch_to_a_win_a_setting_and_quitting(desk, monkeypatch):
    """The test turns the scanning clock, so that a slow machine cannot miss its moment."""
    now, focus_drawn = 0.0, []
    flip = pygame.Window.flip

    class WatchedWindow(pygame.Window):
        def flip(self):
            lit = pygame.mask.from_threshold(self.get_surface(), ORDINARY.focus, (1, 1, 1, 255))
            focus_drawn.append(lit.count() > 1000)
            flip(self)

    def press():
        before = session.view
        desk.xdotool("key", "space")
        yield from until(lambda: session.view != before)
        yield from [None] * 5
        settled = time.monotonic() + 0.4  # The guard against a bounce on release keeps real time.
        yield from until(lambda: time.monotonic() > settled)

    def take(*wanted):
        nonlocal now
        for target in wanted:
            now += 0.4  # So that the press is no bounce.
            yield
            for _ in until(lambda target=target: session.view.focus == target):
                if session.view.focus != target:
                    now += session.view.settings.pace
                yield
            assert focus_drawn[-1]
            yield from press()

    def script():
        nonlocal now
        place_window(desk, (800, 600))
        assert session.view.screen.name == "welcome"
        yield from press()
        now += 0.4
        yield
        yield from press()
        yield from take("start")
        while any(column.hidden for column in session.view.game.table.columns):
            lowest = min(filter(None, map(session.view.game.table.top, range(1, 8))))
            yield from take(Move(lowest, FOUNDATION))
        for _ in until(lambda: session.view.screen):
            now += 0.2  # The rest finishes by itself.
            yield
        assert session.view.screen.name == "won"
        yield from take("menu", "settings", "look", "four_colours", "back", "back", "quit", *["yes"] * 3)

    monkeypatch.setattr(pygame, "Window", WatchedWindow)
    monkeypatch.setattr("patience_app.ui.loop._STILL_RATE", 300)  # Each step of the scan takes some frames.
    with Session(
        open_profile(current_profile()), Launch(game=Game.dealt(Klondike(), EASY_DECK)), clock=lambda: now
    ) as session:
        run_script(desk, monkeypatch, session, script())
        assert session.view.closed
    with read_profile(current_profile()) as profile:
        assert profile.statistics().won == 1
        assert profile.settings()["four_colours"] is True


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems always have a display")
def test_with_no_display_the_program_says_what_to_do(tmp_path):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR", "SDL_VIDEODRIVER")
    result = subprocess.run(
        [Path(sys.executable).with_name("patience"), "--model", tmp_path / "absent"],
        env={name: value for name, value in os.environ.items() if name not in hidden},
        capture_output=True,
        text=True,
        timeout=TIMEOUT,
    )
    assert (result.returncode, result.stdout) == (1, "")
    assert "no display" in result.stderr
    assert "Traceback" not in result.stderr


def test_the_demo_learns_in_the_window_and_ends_by_itself(desk, home):
    command = [Path(sys.executable).with_name("patience"), "demo", "--speed", "100"]
    output = subprocess.check_output(command, env=desk.environment, text=True, timeout=3 * TIMEOUT)
    tally = re.fullmatch(r"Played with no help: (\d+) of the last 10 commands.\n", output)
    assert int(tally[1]) >= 7
    assert list(home.iterdir()) == []
