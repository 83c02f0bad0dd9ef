"""Which shortcut a key stands for, whatever the keyboard's layout."""

import pygame
from pygame import Event

_LETTERS = {pygame.KSCAN_A + n: pygame.K_a + n for n in range(26)}
_DIGITS = {pygame.KSCAN_1 + n: ord(digit) for n, digit in enumerate("1234567890")}
_OTHER_SCRIPTS = range(0x370, 0x10000)  # From Greek on.
_GREEK_Q = (pygame.KSCAN_Q, pygame.K_SEMICOLON)


def shortcut_key(event: Event) -> int:
    """A Latin letter is itself, wherever it lies. Other letters, and the row of digits, go by their place."""
    place, key = getattr(event, "scancode", 0), int(event.key)
    if key in _OTHER_SCRIPTS or (place, key) == _GREEK_Q:
        key = _LETTERS.get(place, key)
    return _DIGITS.get(place, key)


def digit(event: Event) -> str:
    """The digit that it types or, as a French keyboard needs Shift for that, the one that it bears."""
    text, place = getattr(event, "unicode", ""), getattr(event, "scancode", 0)
    if text.isdecimal():
        return text
    modified = place in _DIGITS and event.mod & ~(pygame.KMOD_NUM | pygame.KMOD_CAPS)
    return chr(_DIGITS[place]) if place in _DIGITS and not modified else ""
