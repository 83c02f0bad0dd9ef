"""Whatever screen is left open, a visitor's one word, or a room with nobody playing, does no harm."""

from dataclasses import replace
from functools import cache
from random import Random

import pytest
import soundfile

from patience_app.speech.audio import read_audio
from patience_app.speech.heard import Heard
from patience_app.speech.transcriber import Transcriber
from tests.support.screens import ROUTES, belongings, on_the_way, take
from tests.support.shared import shared
from tests.support.speech import espoken
from tests.support.strangers import hearing, recognised

TEN_MINUTES = 600
SHARE = 30  # Pieces of the room's sound.
WORDS = ("Hello?", "Right.", "Okay.", "Hmm.")


@cache
def _takes(word):
    return [recognised(espoken(word, pace)) for pace in (130, 145, 160, 175)]


@cache
def _room():
    file, transcriber = shared("replays/people/room.ogg"), Transcriber(hearing())
    seconds = soundfile.info(file).duration
    parts = (read_audio(file, start, min(start + 60, seconds)) for start in range(0, int(seconds), 60))
    events = (event for part in parts for event in transcriber.feed(part))
    return [event for event in events if isinstance(event, Heard)]


def _awake_and_asleep(s, home):
    """A study cannot be put to sleep before it has consent, nor while it is paused."""
    for asleep in (False, True):
        if asleep:
            s.press("sleep")
        before, was_asleep = belongings(s, home), s.view.asleep
        yield
        assert s.view.asleep == was_asleep
        assert belongings(s, home) == before


def _repeat(home, place, route, other=0):
    word = WORDS[Random(route).randrange(len(WORDS)) - other]
    rng = Random(route + word)
    with on_the_way(place, route) as (s, last):
        take(s, last)
        s.wait(16)  # The last move has stood.
        for _ in _awake_and_asleep(s, home):
            end = s.now + TEN_MINUTES
            while s.now < end:
                s.hear(*rng.choice(_takes(word)))
                s.wait(rng.uniform(2, 12), step=2)


@pytest.mark.parametrize(("place", "route"), ROUTES)
def test_one_word_repeated_for_ten_minutes(home, place, route):
    _repeat(home, place, route)


@pytest.mark.slow
@pytest.mark.parametrize("other", range(1, len(WORDS)))
@pytest.mark.parametrize("route", [route for _, route in ROUTES if "guide" in route or "'" in route])
def test_each_other_word_where_any_words_may_be_an_answer(home, route, other):
    _repeat(home, "home", route, other)


@pytest.mark.slow
@pytest.mark.xdist_group("long")  # One worker, so that the room is recognised once.
@pytest.mark.parametrize(("place", "route"), ROUTES)
def test_a_room_with_nobody_playing(home, place, route):
    with on_the_way(place, route) as (s, last):
        take(s, last)
        s.wait(16)
        for _ in _awake_and_asleep(s, home):
            # The table hears it all. Between them the screens do too, several times over.
            first = Random(route + str(s.view.asleep)).randrange(len(_room()) - SHARE) if route else 0
            pieces = _room()[first : first + SHARE if route else None]
            start = s.now - pieces[0].began
            for heard in pieces:
                s.wait(start + heard.began - s.now, step=2)
                s.now = start + heard.ended
                s.report(replace(heard, began=start + heard.began, ended=s.now))
            s.wait(20)
