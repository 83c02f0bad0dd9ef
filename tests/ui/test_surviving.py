"""Bugs are planted in the running game, which must go on without anybody's hands."""

import logging
import os
import signal
import subprocess
import sys

import psutil
import pygame
import pytest

from grammar_learner.examples import Utterance
from patience_app import logs
from patience_app.cli import guardian
from patience_app.folders import log_file
from patience_app.game.cards import format_deck
from patience_app.game.game import Game
from patience_app.game.games.klondike import Klondike
from patience_app.game.moves import DEAL
from patience_app.session.launch import Launch
from patience_app.session.session import Session
from patience_app.speech.events import Level
from patience_app.speech.heard import Heard
from patience_app.storage.profiles import open_profile, read_profile
from patience_app.turns.dialogue import Dialogue
from patience_app.ui import loop
from patience_app.ui.scene import Scene
from tests.support.faults import plant as plant
from tests.support.faults import taken_log
from tests.support.sitting import DECK, Sitting
from tests.support.speech import TIMEOUT, wait_for
from tests.support.window import place_window, point_at_the_stock, until


@pytest.fixture
def in_a_window(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    pygame.display.quit()
    yield lambda session, script: loop.run(session, lambda: next(script, False) is not False)
    pygame.display.quit()


def saved_moves():
    with read_profile("Player") as profile:
        return [str(move) for move in profile.load_game().moves]


@pytest.mark.parametrize(("owner", "name"), [(Scene, "_lay_out"), (Dialogue, "_decide"), (Dialogue, "_show")])
def test_after_an_error_in_a_frame_the_next_command_is_played(in_a_window, monkeypatch, owner, name):
    def fail(*_):
        patch.undo()
        raise KeyError("zanzi" + "bar")

    def say(words):
        sitting.listener.events += [Heard(Utterance.typed(words), bytes(3200), 0, 1), Level(9, 0, False)]

    def script():
        yield
        patch.setattr(owner, name, fail)
        say("five of hearts on six of spades")
        yield from until(lambda: sitting.view.notice)
        assert sitting.view.notice.text == loop.MISHAP
        say("ace of spades to the foundation")
        yield from until(lambda: sitting.moves[-1:] == ["AS>F"])
        assert sitting.view.notice is None

    sitting = Sitting()
    with sitting.session, monkeypatch.context() as patch:
        in_a_window(sitting.session, script())
        assert saved_moves() == sitting.moves
    log = taken_log()
    assert "KeyError" in log
    assert "in fail" in log
    assert "zanzibar" not in log


@pytest.mark.parametrize("failure", ["1 / 0", "os.abort()"])
def test_a_training_that_fails_or_dies_holds_up_no_command(in_a_window, plant, failure):
    plant(
        "if '--multiprocessing-fork' in sys.orig_argv:\n"
        "    import grammar_learner.training, resource\n"
        "    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))\n"
        f"    grammar_learner.training.train = lambda *_: {failure}"
    )

    def script():
        yield from until(lambda: session.ready)
        session.type("banana sandwich")
        session.move(DEAL)
        session.type("ace of spades to the foundation")
        yield from until(lambda: len(session.view.game.moves) == 2 and session.view.notice)
        assert "could not be learned" in session.view.notice.text

    with Session(open_profile("Player"), Launch(game=Game.dealt(Klondike(), DECK), welcome=False)) as session:
        in_a_window(session, script())
    assert "Training failed" in taken_log()


def test_after_a_native_crash_the_game_comes_back_as_it_was_and_after_being_told_to_stop_it_does_not(desk):
    program = desk.start("play", "--trace", "--deck", format_deck(DECK))
    assert program.next_line() == {"action": "listening"}
    desk.say("ace of spades to the foundation")
    assert program.next_line()["moves"] == ["AS>F"]
    place_window(desk)
    desk.xdotool("type", "go to sleep\r")
    assert program.next_line()["control"] == "sleep"
    desk.say("deal")
    assert program.next_line()["action"] == "ignore"
    psutil.Process(program.process.pid).rlimit(psutil.RLIMIT_CORE, (0, 0))
    program.process.send_signal(signal.SIGSEGV)
    try:
        assert program.next_line() == {"action": "listening"}
        desk.say("deal")
        assert program.next_line()["action"] == "ignore"
        place_window(desk)
        desk.xdotool("type", "wake up\rdeal\r")
        assert program.next_line()["control"] == "wake"
        assert program.next_line()["moves"] == ["deal"]
        assert saved_moves() == ["AS>F", "deal"]
    finally:
        os.kill(int(desk.xdotool("search", "--class", ".", "getwindowpid")), signal.SIGTERM)
    assert program.output_ends()  # No process is left that could write to it.
    assert "Segmentation fault" in taken_log()


def test_a_game_that_cannot_draw_is_started_a_few_times_and_then_gives_up(plant, monkeypatch):
    plant("if 'play' in sys.orig_argv:\n    from patience_app.ui import loop\n    loop.show = None")
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    command = [sys.executable, "-m", "patience_app.cli", "play", "--model", "none"]
    errors = subprocess.run(command, capture_output=True, text=True, timeout=TIMEOUT).stderr
    assert "Patience keeps crashing" in errors
    assert taken_log().count("The game crashed") == 1 + guardian.MOST_RESTARTS


def test_a_click_is_played_before_the_learner_loads_and_is_saved_once(desk, plant, tmp_path):
    plant(
        "import time\n"
        "def hold(event, details):\n"
        "    while event == 'import' and details[0] in ('numpy', 'sqlite_utils')"
        f" and not os.path.exists({str(tmp_path / 'go')!r}):\n"
        "        time.sleep(0.01)\n"
        "sys.addaudithook(hold)"
    )
    program = desk.start("play", "--trace")
    wait_for(desk.shows_anything)
    waste = point_at_the_stock(desk)
    before = waste()
    desk.xdotool("click", 1)
    wait_for(lambda: waste() != before)
    (tmp_path / "go").touch()
    program.next_line()
    assert saved_moves() == ["deal"]


def test_forgetting_is_announced_before_it_holds_up_the_window():
    sitting, drawn = Sitting(), []
    with sitting.session:
        sitting.say("ace of spades to the foundation")
        sitting.session.draw_with(lambda: drawn.append((sitting.view.reply.text, len(sitting.lessons))))
        sitting.press("words", "forget_last", "yes")
        assert (drawn, sitting.lessons) == ([("Forgetting…", 1)], [])


def test_the_log_is_private_and_bounded_and_may_be_unwritable(home, monkeypatch):
    monkeypatch.setattr(logs, "MOST_BYTES", 1000)
    log = logging.getLogger("patience_app.anything")
    with logs.keeping_log():
        assert not log_file().parent.exists()
        for _ in range(200):
            log.warning("Again")
    assert sum(file.stat().st_size for file in log_file().parent.iterdir()) <= 2000
    assert log_file().parent.stat().st_mode & 0o077 == 0

    monkeypatch.setenv("PATIENCE_HOME", str(log_file()))
    with logs.keeping_log():
        log.warning("There is no folder for this")
