"""The real program on a virtual screen: at login, twice over, with early clicks, and when it cannot start."""

import os
import shutil
import subprocess
import sys
import time

import pygame
import pytest
from click.testing import CliRunner

from patience_app.cli import faults
from patience_app.cli.main import main
from patience_app.game.cards import format_deck
from patience_app.game.game import Game
from patience_app.game.games.klondike import Klondike
from patience_app.game.moves import DEAL, parse_move
from patience_app.pack_files import PACKS, own_packs
from patience_app.session.launch import Launch
from patience_app.session.session import Session
from patience_app.session.view import View
from patience_app.storage.profiles import open_profile, read_profile, throwaway_profile
from patience_app.system import placement
from patience_app.system.launcher_command import game_command
from patience_app.system.placement import Area, Placement
from patience_app.ui import fault_window
from patience_app.ui.loop import Loop
from patience_app.ui.opening import Opening
from patience_app.ui.widgets.palette import ORDINARY
from patience_app.ui.window import open_window
from patience_app.ui.window_placing import Placing
from tests.support.faults import plant as plant
from tests.support.faults import taken_log
from tests.support.sitting import DECK, Sitting
from tests.support.speech import TIMEOUT, wait_for
from tests.support.window import card_point, place_point, until, window_rect

LISTENING = {"action": "listening"}
GAME, SIZE = Game.dealt(Klondike(), DECK), (800, 600)


@pytest.fixture
def window(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    pygame.display.quit()
    with open_window("Patience", Placement(Area(0, 0, *SIZE))) as window:
        yield window
    pygame.display.quit()


def click(point):
    for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
        pygame.event.post(pygame.Event(kind, pos=point, button=pygame.BUTTON_LEFT))


def key(code, mod=0, repeats=1):
    for kind in (*[pygame.KEYDOWN] * repeats, pygame.KEYUP):
        pygame.event.post(pygame.Event(kind, key=code, mod=mod, unicode=""))


def run(loop, script):
    loop.run(lambda: next(script, False) is not False)


def press_keys(desk, *keys):
    desk.xdotool("search", "--sync", "--onlyvisible", "--class", "patience", "windowfocus", "--sync")
    desk.xdotool(*keys)


def stored(name="Player"):
    with read_profile(name) as profile:
        return profile.settings(), [str(move) for move in profile.load_game().moves]


# The first picture


def opened(window, session, act, shown=GAME):
    opening = Opening(window, View(shown, session.view.settings), True, lambda game: True)
    act()
    opening.play_during(lambda: None)
    loop = Loop(window, session)
    loop.follow(opening)
    return opening, loop


@pytest.fixture
def session():
    with Session(throwaway_profile(), Launch(game=GAME, welcome=False, background=False)) as session:
        yield session


def test_nothing_overtakes_a_key_that_had_to_wait_for_the_session(window, session):
    def act():
        click(card_point(SIZE, GAME.table, None))
        key(pygame.K_z, pygame.KMOD_CTRL)
        click(card_point(SIZE, GAME.table, move.card))
        click(place_point(SIZE, GAME.table, move))

    move = parse_move("5H>3")
    opening, loop = opened(window, session, act)
    assert opening.moves == [DEAL]
    run(loop, iter([None]))
    assert session.view.game.moves == (move,)


def test_a_card_chosen_on_the_first_picture_is_still_in_the_hand(window, session):
    move, start = parse_move("5H>3"), card_point(SIZE, GAME.table, parse_move("5H>3").card)
    _, loop = opened(
        window, session, lambda: pygame.event.post(pygame.Event(pygame.MOUSEBUTTONDOWN, pos=start, button=1))
    )
    for kind in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONUP):
        pygame.event.post(pygame.Event(kind, pos=place_point(SIZE, GAME.table, move), button=1))
    run(loop, iter([None]))
    assert session.view.game.moves == (move,)


def test_a_click_that_bounces_on_the_first_picture_and_again_after_it_deals_once(
    window, session, monkeypatch
):
    monkeypatch.setattr("patience_app.ui.opening.Opening.play_during", lambda self, _: self._turn())
    monkeypatch.setattr("time.monotonic", lambda: 100.0)
    stock = card_point(SIZE, GAME.table, None)
    _, loop = opened(window, session, lambda: (click(stock), click(stock)))
    click(stock)
    run(loop, iter([None]))
    assert session.view.game.moves == (DEAL,)


@pytest.mark.parametrize("options", [[], ["--deal=7"]])
def test_a_move_on_the_first_picture_outlives_a_kill(options, monkeypatch):
    with open_profile("Player") as profile:
        profile.set_setting("welcomed", True)
        profile.save_game(GAME.play(DEAL))
    script = f"""
import os, pygame
from patience_app.cli.main import main
from patience_app.ui.opening import Opening

def killed(self, job):
    for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
        pygame.event.post(pygame.Event(kind, pos=self.scene.table.layout.stock.center, button=1))
    self._turn()
    os.kill(os.getpid(), 9)

Opening.play_during = killed
main(["play", "--model=none", *{options}])
"""
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    assert subprocess.run([sys.executable, "-c", script], timeout=TIMEOUT).returncode in (-9, 9)
    monkeypatch.setattr(Loop, "run", lambda *_: None)
    pygame.display.quit()
    for _ in range(2):  # It is made once only.
        assert CliRunner().invoke(main, ["--model", "none"], catch_exceptions=False).exit_code == 0
        with read_profile("Player") as profile:
            game = profile.load_game()
        assert (game.number, len(game.moves)) == ((7, 1) if options else (None, 2))


def test_clicks_on_a_table_that_proves_to_be_another_are_not_played(window, session):
    other = GAME.play(DEAL)
    opening, loop = opened(window, session, lambda: click(card_point(SIZE, other.table, None)), other)
    run(loop, iter([None]))
    assert (opening.moves, list(session.view.game.moves)) == ([DEAL], [])


# At rest


@pytest.mark.parametrize("way", ["key", "click", "scanning", "voice"])
@pytest.mark.parametrize("welcome", [False, True])
def test_a_resting_game_wakes_in_one_go_and_does_nothing_else(window, way, welcome):
    def script():
        if way != "scanning":
            key(pygame.K_TAB, pygame.KMOD_ALT)  # On the way to another window.
        yield
        assert s.view.asleep
        if way == "voice":
            s.say("wake up")
        elif way == "click":
            click(card_point(SIZE, GAME.table, None))
        else:
            key(pygame.K_SPACE, repeats=9)
        yield
        assert (s.view.asleep, s.screen, s.moves) == (False, "welcome" if welcome else None, [])
        assert s.view.settings.switch == (way == "scanning")

    s = Sitting(welcome=welcome)
    with s.session:
        if way == "scanning":
            s.session.keys.start_scanning()
        loop = Loop(window, s.session)
        loop.rest()
        s.say("deal", "start playing")
        assert s.view.asleep
        run(loop, script())


def test_the_login_command_starts_at_rest_and_a_second_start_wakes_that_game(desk, monkeypatch, home):
    def start(*options):
        elsewhere = {"PATIENCE_HOME": str(home / "wrong"), "PATIENCE_MODEL": str(home / "wrong")}
        with monkeypatch.context() as patch:
            patch.setenv("PATIENCE_MODEL", desk.environment["PATIENCE_MODEL"])
            words = game_command(None, *options)
        with monkeypatch.context() as patch:
            patch.setattr(type(desk), "environment", desk.environment | elsewhere)
            return desk.start(*words[words.index("play") :])

    first = start("--resting", "--trace", f"--deck={format_deck(DECK)}")
    assert first.next_line() == LISTENING
    desk.say("deal")
    assert first.next_line()["action"] == "ignore"
    second = start()
    assert second.wait() == 1
    assert "brought to the front" in second.errors
    press_keys(desk, "type", "deal\r")
    assert first.next_line()["moves"] == ["deal"]
    assert stored()[1] == ["deal"] and not (home / "wrong").exists()


# The window


def test_the_window_is_resized_and_moved_by_its_words_and_comes_back_so(desk):
    placement.remember(Placement(Area(3000, 100, 1000, 700)))  # On a monitor that has gone.
    program = desk.start("play", "--trace")
    assert window_rect(desk) == (300, 150, 1000, 700)
    assert program.next_line() == LISTENING
    press_keys(desk, "type", "settings\rthis computer\rsmaller window\rmove the window\rfurther left\r")
    wait_for(lambda: window_rect(desk) == (165, 195, 870, 609))
    program.stop()
    desk.start("play", "--trace")
    assert window_rect(desk) == (165, 195, 870, 609)


def test_f11_held_down_changes_full_screen_once_and_the_place_is_kept(window):
    def script():
        key(pygame.K_F11, repeats=2)
        yield from until(lambda: window.size == pygame.display.get_desktop_sizes()[0])
        assert stored()[0]["full_screen"]
        settled = time.monotonic() + 0.4  # Or it would be the same press.
        yield from until(lambda: time.monotonic() > settled)
        key(pygame.K_F11)
        yield from until(lambda: window.size == SIZE)

    s, kept = Sitting(), []
    with s.session:
        run(
            Loop(
                window, s.session, placing=Placing(window, Placement(Area(0, 0, *SIZE)), False, kept.append)
            ),
            script(),
        )
    assert kept == []


def test_the_first_picture_fills_the_screen_for_a_player_who_chose_that(monkeypatch):
    with open_profile("Player") as profile:
        profile.set_setting("full_screen", True)
    sizes, flip = set(), pygame.Window.flip

    class WatchedWindow(pygame.Window):
        def flip(self):
            sizes.add(self.get_surface().size)
            flip(self)

    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setattr(pygame, "Window", WatchedWindow)
    monkeypatch.setattr(Loop, "run", lambda *_: None)
    pygame.display.quit()
    assert CliRunner().invoke(main, ["--model", "none"], catch_exceptions=False).exit_code == 0
    assert sizes == {pygame.display.get_desktop_sizes()[0]}


# Faults


def closed_by(desk, program, *press):
    """The fault's window is known by its plain ground, where the table has felt."""
    ground = bytes.fromhex(ORDINARY.panel[1:])[::-1]
    wait_for(lambda: desk.pixels(150, 800)[:3] == ground)
    press_keys(desk, "mousemove", 800, 500)
    assert program.process.poll() is None
    wait_for(lambda: desk.xdotool(*press, "sleep", 0.4) or program.process.poll() is not None)
    return program.wait()


@pytest.fixture
def patient(monkeypatch):
    """As from a launcher, so that only a press closes the window."""
    monkeypatch.setenv("PATIENCE_LAUNCHED", "yes")


def test_a_folder_that_cannot_be_used_is_printed_and_shown_until_a_key(desk, patient, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("PATIENCE_HOME", str(tmp_path / "file" / "home"))
    program = desk.start("adapt")
    assert closed_by(desk, program, "key", "a") == 1
    assert "Check the path" in program.errors


def test_a_failing_import_is_printed_logged_and_shown_until_a_click(desk, patient, plant):
    plant("sys.modules['numpy'] = None")
    traced = desk.start("--trace")
    assert traced.wait() == 1  # With no window to close.
    program = desk.start()
    assert closed_by(desk, program, "click", 1) == 1
    assert "numpy" in program.errors
    assert "ModuleNotFoundError" in taken_log()


def test_after_a_typed_command_the_window_closes_by_itself(desk, plant):
    plant(
        "from patience_app.cli import faults, game_window\n"
        "faults.SHOWN_AFTER_COMMAND, game_window.glimpse = 0.1, None"
    )
    assert desk.start().wait() == 1
    assert "TypeError" in taken_log()


def test_without_the_drawing_library_the_systems_own_box_is_used(plant, tmp_path):
    plant("sys.modules['pygame'] = None")
    box = tmp_path / "zenity"
    box.write_text(f'#!/bin/sh\necho "$@" > {tmp_path}/shown\n')
    box.chmod(0o755)
    command, environment = [sys.executable, "-m", "patience_app.cli"], os.environ | {"PATH": str(tmp_path)}
    assert subprocess.run(command, env=environment, capture_output=True, timeout=TIMEOUT).returncode == 1
    assert "missing or damaged (pygame)" in (tmp_path / "shown").read_text()
    assert "ModuleNotFoundError" in taken_log()


def test_giving_up_on_restarts_is_shown_unless_it_is_traced(monkeypatch):
    shown = []
    monkeypatch.setattr(fault_window, "show_until_closed", lambda title, *_: shown.append(title))
    for options in (["--trace"], []):
        with pytest.raises(SystemExit, match="1"):
            faults.give_up_restarting(["play", "--lang=en", *options])
    assert shown == ["Patience keeps crashing"]


def test_a_faulty_catalogue_of_the_players_own_does_not_stop_the_start(desk):
    shutil.copytree(PACKS / "nl", own_packs() / "nl")
    (own_packs() / "nl" / "messages.po").write_text("Not a catalogue")
    with open_profile("Player") as profile:
        profile.set_setting("language", "nl")
    program = desk.start("play", "--trace")
    assert program.next_line() == LISTENING
    program.stop()
    assert stored()[0]["language"] == "nl"
