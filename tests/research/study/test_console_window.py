import pygame
import pytest

from patience_app.research.study.console import Console
from patience_app.research.study.link import LOOPBACK, ConsoleEnd
from patience_app.research.windows.console import ConsoleInputs
from tests.support.speech import wait_for
from tests.support.study import console_picture
from tests.support.window import drawn

SIZES = [(800, 600), (1920, 1080)]


@pytest.fixture
def busy(s):
    s.say("red on black")
    s.wizard("5H>3")
    s.say("a very long remark about the weather " * 5, "flip")
    return s


def texts(scene):
    return " ".join(piece.text for piece in scene.pieces if piece.text)


def test_the_console_shows_everything_inside_any_window(busy):
    for size in SIZES:
        scene, surface = console_picture(busy.seen, size)
        assert all(surface.get_rect().contains(piece.rect) for piece in scene.pieces)
        assert all(words in texts(scene) for words in ("P1 · visit 1", "Recording", "flip", "Hand over"))
        assert {1, "d", "h"} <= {piece.target for piece in scene.pieces}

    busy.console.step(-1)
    busy.console.step(-5)
    assert "red on black" in texts(console_picture(busy.seen, SIZES[0])[0])


def test_the_console_says_when_it_has_no_link(s):
    s.link.close()
    s.until(lambda: s.end.contact.trouble)
    shown = texts(console_picture(s.console.look(), SIZES[0])[0])
    assert "game" in shown and "Recording" not in shown


def test_the_participant_always_sees_whether_they_are_recorded(start):
    s = start()
    for said, sign in [
        ((), "Not recording"),
        (("start recording", "yes i give my consent"), "Recording"),
        (("menu",), "Recording"),
    ]:
        s.say(*said)
        scene, surface = drawn(s.view)
        assert sign in [piece.text for piece in scene.pieces]
        assert all(surface.get_rect().contains(piece.rect) for piece in scene.pieces)


@pytest.mark.parametrize("withdraws", [False, True])
def test_the_console_says_when_the_visit_has_ended(busy, withdraws):
    if withdraws:
        busy.say("pause recording", "erase my data", "yes erase it for good")
    with ConsoleEnd(LOOPBACK, busy.link.port, busy.link.code, len) as end:
        wait_for(lambda: end.contact.scene)
        busy.close()
        wait_for(lambda: end.contact.trouble)
        shown = texts(console_picture(Console(end).look(), SIZES[0])[0])
    assert "The visit has ended" in shown and "Trying again" not in shown and "Deal" not in shown
    assert ("withdrawn" in shown, "flip" in shown) == (withdraws, not withdraws)


def write_note(s, text):
    def press(key):
        for kind in (pygame.KEYDOWN, pygame.KEYUP):
            inputs.handle(pygame.Event(kind, key=key, mod=0, unicode=""))
            if kind == pygame.KEYDOWN and key != pygame.K_RETURN:
                inputs.handle(pygame.Event(pygame.TEXTINPUT, text=chr(key)))

    scene = console_picture(s.console.look(), SIZES[0])[0]
    inputs = ConsoleInputs(s.console, scene)
    for key in (*map(ord, f"w{text}"), pygame.K_RETURN):
        press(key)
    return scene


def test_the_wizards_notes_are_kept_and_typing_one_plays_nothing(s):
    s.say("red", "on black")
    s.select("on black")
    write_note(s, "tired and hoarse")
    s.await_order()
    s.wizard("j")
    s.speak("put the", 0.5)
    write_note(s, "dog")
    s.await_order()
    s.say("ace up")
    assert s.pairs() == [("red on black", ""), ("put the ace up", "")] and s.moves == []
    assert [(note.text, note.said) for note in s.visit().notes] == [("tired and hoarse", 1), ("dog", None)]
    assert s.seen.keys["w"] == "Write note (2)" and "hoarse" not in repr(s.view)

    s.link.close()
    s.until(lambda: s.end.contact.trouble)
    assert write_note(s, "unsent").note.text == "unsent"


def test_a_key_that_bounces_deals_once(s):
    scene = console_picture(s.console.look(), SIZES[0])[0]
    inputs = ConsoleInputs(s.console, scene, iter([1.0, 1.1, 1.13, 1.15]).__next__)
    dealt = []
    s.console.press = dealt.append
    for kind in (pygame.KEYDOWN, pygame.KEYUP) * 2:
        inputs.handle(pygame.Event(kind, key=pygame.K_d, mod=0, unicode="d"))
    assert dealt == ["d"]


def test_no_note_is_taken_before_consent(start):
    assert "w" not in start().seen.keys
