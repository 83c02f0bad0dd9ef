import pytest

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
