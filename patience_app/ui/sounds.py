"""Optional sound cues: short, pure, high chimes, with nothing in them for a recogniser to take for speech."""

import logging
from array import array
from functools import cache
from math import exp, sin, tau

import pygame

from patience_app.session.view import Tone

RATE = 22_050
_STEP, _RING = 0.08, 0.2  # Seconds between notes, and the length of each.
# In hertz. Rising asks, and falling refuses.
NOTES = {
    Tone.PLAYED: (1568,),
    Tone.ASKED: (1319, 1760),
    Tone.REFUSED: (1397, 1047),
    Tone.WON: (1047, 1319, 1568, 2093, 1568, 2093),
}


def chime(tone: Tone) -> bytes:
    """Mono 16-bit samples at `RATE`."""
    notes = NOTES[tone]
    samples = [0.0] * round(RATE * (_STEP * len(notes) + _RING))
    for n, pitch in enumerate(notes):
        for i in range(round(RATE * _RING)):
            time = i / RATE
            samples[round(n * _STEP * RATE) + i] += (
                min(1.0, time / 0.005) * exp(-28 * time) * sin(tau * pitch * time)
            )
    return array("h", (round(6000 * sample) for sample in samples)).tobytes()


def play(tone: Tone) -> None:
    if tone not in NOTES:
        return
    try:
        # Opened on first use: an open mixer costs CPU even in silence.
        pygame.mixer.init(RATE, -16, 1, allowedchanges=0)
        _sound(tone).play()
    except pygame.error as error:
        # Every cue is also on the screen, so a computer with no speaker loses nothing.
        logging.getLogger(__name__).info("No sound: %s", error)


@cache
def _sound(tone: Tone) -> pygame.mixer.Sound:
    return pygame.mixer.Sound(buffer=chime(tone))
