"""Keyboards other than the English one."""

import subprocess

import pygame
import pytest
from pygame import Event

from patience_app.game.cards import format_deck
from patience_app.research.windows.line_editor import LineEditor
from patience_app.storage.profiles import read_profile
from patience_app.ui.input.keyboard import digit, shortcut_key
from tests.support.sitting import DECK
from tests.support.speech import need_tools, wait_for
from tests.support.window import place_window

CONTROL, D, L, ONE = 37, 40, 46, 10  # As X numbers the keys, by their places.


def key(place, text, mod=0):
    return Event(pygame.KEYDOWN, scancode=place, key=ord(text), unicode=text, mod=mod)


@pytest.mark.parametrize("layout", ["ru", "gr", "fr"])
def test_the_real_window_takes_shortcuts_and_numbers(desk, layout):
    need_tools("setxkbmap")
    desk.xdotool("key", CONTROL)  # The server would otherwise change layouts at the first press.
    subprocess.run(["setxkbmap", layout], env=desk.environment, check=True)
    program = desk.start("play", "--trace", "--profile", "Ann", "--deck", format_deck(DECK))
    assert program.next_line() == {"action": "listening"}
    place_window(desk)

    def moves():
        with read_profile("Ann") as profile:
            return [str(move) for move in game.moves] if (game := profile.load_game()) else []

    desk.xdotool("key", f"{CONTROL}+{D}")
    wait_for(lambda: moves() == ["deal"])
    desk.xdotool("key", f"{CONTROL}+{L}", "sleep", 0.3, "key", ONE)
    wait_for(lambda: len(moves()) == 2)


@pytest.mark.parametrize(
    ("place", "text", "meant"),
    [
        (pygame.KSCAN_T, "е", "t"),  # noqa: RUF001
        (pygame.KSCAN_Q, ";", "q"),  # Greek.
        (pygame.KSCAN_W, "z", "z"),  # French, as are the next two.
        (pygame.KSCAN_M, ",", ","),
        (pygame.KSCAN_1, "&", "1"),
        (pygame.KSCAN_Z, ";", ";"),  # Dvorak.
    ],
)
def test_a_key_goes_by_its_place_only_if_it_must(place, text, meant):
    assert chr(shortcut_key(key(place, text))) == meant


def test_a_sign_that_takes_shift_is_no_digit():
    assert digit(key(pygame.KSCAN_1, "!", pygame.KMOD_LSHIFT)) == ""
    assert digit(key(pygame.KSCAN_1, "1", pygame.KMOD_LSHIFT)) == "1"
    assert digit(key(pygame.KSCAN_2, "é", pygame.KMOD_NUM)) == "2"


def test_a_text_field_takes_russian_shortcuts():
    editor = LineEditor("да", 20)
    editor.handle(key(pygame.KSCAN_A, "ф", pygame.KMOD_LCTRL))
    editor.handle(Event(pygame.TEXTINPUT, text="нет"))
    assert editor.text == "нет"
