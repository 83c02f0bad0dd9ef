"""The window goes on being drawn while speech is decided on. Each decision here waits for its frames."""

import threading

import pygame
import pytest

from patience_app.background import in_background
from patience_app.speech.events import Level
from patience_app.turns import dialogue
from patience_app.ui import loop
from patience_app.ui.window import show
from patience_app.understanding.decide import decide
from tests.support.sitting import Sitting
from tests.support.speech import TIMEOUT
from tests.support.window import until

ACE_UP, FIVE_ON_SIX = "ace of spades to the foundation", "five of hearts on six of spades"


@pytest.fixture
def s(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    pygame.display.quit()
    sitting = Sitting(unaided=True)
    with sitting.session:
        yield sitting
    pygame.display.quit()


def play(s, script):
    loop.run(s.session, lambda: next(script, False) is not False)


def say(s, words):
    s.listener.events += [s.heard(words), Level(s.now + 4, 0.0, False)]
    s.now += 4


def frames_during_a_decision(s, monkeypatch, meanwhile, moves):
    """The views that are drawn while the ace is being decided on. `meanwhile` follows the first."""
    begun, released, views = threading.Event(), threading.Event(), []

    def held_up(*arguments):
        begun.set()
        assert released.wait(TIMEOUT), "No frames were drawn"
        return decide(*arguments)

    def watched(window, scene, view):
        show(window, scene, view)
        if begun.is_set() and not released.is_set():
            views.append(view)
            if len(views) == 1:
                meanwhile()
            elif len(views) == 3:
                released.set()

    def script():
        yield
        say(s, ACE_UP)
        yield from until(lambda: len(s.moves) == moves)

    monkeypatch.setattr(dialogue, "decide", held_up)
    monkeypatch.setattr(loop, "show", watched)
    play(s, script())
    return views


def test_the_table_stays_up_and_the_meter_moves_during_a_decision(s, monkeypatch):
    before = s.view.game
    views = frames_during_a_decision(
        s, monkeypatch, lambda: s.listener.events.append(Level(s.now, 1.0, False)), moves=1
    )
    assert [(view.game, view.microphone.level) for view in views] == [(before, 0), (before, 1), (before, 1)]
    assert s.moves == ["AS>F"]


def test_a_key_pressed_during_a_decision_takes_effect_after_it(s, monkeypatch):
    deal = pygame.Event(pygame.KEYDOWN, key=pygame.K_d, mod=pygame.KMOD_CTRL, unicode="")
    frames_during_a_decision(s, monkeypatch, lambda: pygame.event.post(deal), moves=2)
    assert s.moves == ["AS>F", "deal"]


def test_speech_during_a_decision_is_played_after_it(s, monkeypatch):
    frames_during_a_decision(s, monkeypatch, lambda: say(s, FIVE_ON_SIX), moves=2)
    assert s.moves == ["AS>F", "5H>3"]


def test_only_an_open_window_decides_on_another_thread(s, monkeypatch):
    threads = []

    def noted(*arguments):
        threads.append(threading.current_thread())
        return decide(*arguments)

    def on_this_thread(words):
        threads.clear()
        s.say(words)
        return {thread is threading.current_thread() for thread in threads}

    def script():
        yield
        assert on_this_thread(FIVE_ON_SIX) == {False}

    monkeypatch.setattr(dialogue, "decide", noted)
    assert on_this_thread(ACE_UP) == {True}
    play(s, script())
    assert on_this_thread("deal") == {True}
    assert s.moves == ["AS>F", "5H>3", "deal"]


def test_a_result_does_not_wait_for_the_next_frame():
    drawn = threading.Event()
    assert in_background(lambda: drawn.wait(TIMEOUT), drawn.set, lambda: 1e6 if drawn.is_set() else 0.0)


def test_a_job_that_fails_raises_in_its_caller():
    with pytest.raises(ZeroDivisionError):
        in_background(lambda: 1 / 0, lambda: None, lambda: TIMEOUT)


def test_a_frame_that_fails_leaves_no_job_running():
    failing, done = threading.Event(), []

    def draw():
        failing.set()
        raise KeyError

    with pytest.raises(KeyError):
        in_background(lambda: done.append(failing.wait(TIMEOUT)), draw, lambda: 0.0)
    assert done == [True]
