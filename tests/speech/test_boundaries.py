"""Whole recordings streamed through the transcriber, at full speed."""

from functools import reduce
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grammar_learner.examples import RESTRICTED, split_words
from patience_app.speech.audio import BYTES_PER_SECOND, RATE, read_audio, to_audio, to_samples
from patience_app.speech.events import Level, Lull, NothingHeard, Partial, SpeechBegan
from patience_app.speech.heard import OPEN, Heard, join
from patience_app.speech.hearing import Hearing
from patience_app.speech.transcriber import LONGEST_UTTERANCE, Transcriber
from tests.support.shared import shared
from tests.support.speech import clip, hiss, mixed, recording, silence, trimmed

COMMANDS = ["red five on black six", "next card", "ace of spades to the foundation"]
HALVES = ["ten of spades", "on the jack of diamonds"]


@pytest.fixture(scope="module")
def hearing(model_folder):
    hearing = Hearing(model_folder)
    hearing.expect([split_words(text) for text in [*COMMANDS, " ".join(HALVES)]])
    return hearing


def only(kind, events):
    return [event for event in events if isinstance(event, kind)]


def said(heard):
    return " ".join(next(guess.words for guess in heard.utterance.hypotheses if guess.source == RESTRICTED))


def seconds(audio):
    return len(audio) / BYTES_PER_SECOND


def whispered(audio):
    """The same broad spectrum at each moment, with noise in place of the voice's pitch."""
    window = np.hanning(128)
    samples, whisper = to_samples(audio), np.zeros(len(audio) // 2)
    rng = np.random.default_rng(0)
    for start in range(0, len(samples) - 128, 32):
        spectrum = np.abs(np.fft.rfft(samples[start : start + 128] * window))
        whisper[start : start + 128] += np.fft.irfft(spectrum * np.exp(2j * np.pi * rng.random(65))) * window
    return to_audio(whisper)


ROOMS = {
    "silent": lambda audio: audio,
    "noisy": lambda audio: mixed(audio, hiss(seconds(audio), 0.015)),
    "quiet speaker": lambda audio: mixed(to_audio(to_samples(audio) / 30), hiss(seconds(audio), 0.0001)),
    "offset": lambda audio: to_audio(to_samples(audio) + 0.1),
    "whisper": whispered,
}


@pytest.mark.parametrize("room", ROOMS)
def test_each_command_is_one_utterance_with_its_true_times(hearing, room):
    audio, times = silence(1), []
    for command in COMMANDS:
        times.append((seconds(audio), seconds(audio + trimmed(command))))
        audio += trimmed(command) + silence(1)

    heard = only(Heard, Transcriber(hearing).feed(ROOMS[room](audio)))

    assert [said(each) for each in heard] == COMMANDS
    assert np.array([(each.began, each.ended) for each in heard]) == pytest.approx(np.array(times), abs=0.2)
    assert all(len(each.utterance.sound) == len(each.audio) // 320 for each in heard)


@pytest.mark.parametrize("closing", [0.2, 0.3, 1.0])
def test_an_utterance_closes_the_set_time_after_speech_stops(hearing, closing):
    events = Transcriber(hearing, closing).feed(recording(0.5, trimmed("next card"), 2))
    (heard,) = only(Heard, events)
    closed = only(Level, events[events.index(heard) :])[0].time
    assert closed - heard.ended == pytest.approx(closing, abs=0.08)


def test_partial_words_grow_and_never_come_twice(hearing):
    events = Transcriber(hearing).feed(recording(0.5, COMMANDS[0], 1))
    partials, (heard,) = only(Partial, events), only(Heard, events)

    assert partials[0].time < heard.ended - 0.5
    assert said(partials[0]) in ("red", "red five")
    assert said(partials[-1]).startswith("red five on")
    assert [guess.source for guess in partials[-1].utterance.hypotheses] == [OPEN, RESTRICTED]
    assert all(before.utterance != after.utterance for before, after in pairwise(partials))


def test_a_lull_has_the_final_words_before_the_utterance_closes(hearing):
    events = Transcriber(hearing).feed(recording(0.5, trimmed("next card"), 1))
    (lull,), (heard,) = only(Lull, events), only(Heard, events)
    assert lull.heard is heard
    assert said(heard) == "next card"
    assert only(Level, events[events.index(lull) :])[0].time - heard.ended <= 0.201


def test_speech_after_a_lull_is_heard_whole_and_a_habit_of_such_gaps_is_learned(hearing):
    transcriber, lulls = Transcriber(hearing), []
    for _ in range(4):
        events = transcriber.feed(recording(0.5, trimmed(HALVES[0]), 0.2, trimmed(HALVES[1]), 0.5))
        assert [said(heard) for heard in only(Heard, events)] == [" ".join(HALVES)]
        lulls.append([said(lull.heard) for lull in only(Lull, events)])
    assert lulls[0] == [HALVES[0]]
    assert HALVES[0] not in lulls[-1]


def test_a_pause_gives_pieces_that_join_into_the_command(hearing):
    pieces = only(
        Heard, Transcriber(hearing).feed(recording(1, trimmed(HALVES[0]), 3, trimmed(HALVES[1]), 1))
    )
    assert pieces[1].began - pieces[0].ended == pytest.approx(3, abs=0.15)
    assert said(reduce(join, pieces)) == " ".join(HALVES)


def test_the_players_talk_without_a_pause_is_cut_at_the_longest_length_and_loses_no_audio(hearing):
    talk = trimmed("do you want tea for two") * 12
    transcriber = Transcriber(hearing)
    transcriber.talk.attend(only(Heard, transcriber.feed(recording(1, "next card", 1)))[0].level)
    first, second = only(Heard, transcriber.feed(recording(talk, 1)))
    assert first.ended - first.began == pytest.approx(LONGEST_UTTERANCE, abs=0.15)
    assert seconds(first.audio + second.audio) > seconds(talk)


@pytest.mark.parametrize("level", [0, 0.0002, 0.05])
def test_a_steady_room_never_wakes_the_recognisers(level):
    events = Transcriber(None).feed(hiss(60, level))
    assert events == only(Level, events)
    assert events[-1].time == pytest.approx(60)


def test_a_fan_that_starts_gives_no_words_and_commands_are_heard_over_it(hearing):
    hum = sum(np.sin(2 * np.pi * 100 * n * np.arange(12 * RATE) / RATE) for n in range(1, 8)) / 300
    fan = mixed(to_audio(hum), hiss(12))
    events = Transcriber(hearing).feed(silence(1) + mixed(fan, recording(8, "next card")))
    assert len(only(NothingHeard, events)) == 1
    assert [said(heard) for heard in only(Heard, events)] == ["next card"]


def test_knocks_and_rustles_give_no_words(hearing):
    knock = to_audio(to_samples(hiss(0.3, 0.2)) * np.exp(-np.arange(4800) / 600))
    events = Transcriber(hearing).feed(recording(1, knock, 1, hiss(0.6), 1))
    assert len(only(NothingHeard, events)) == len(only(SpeechBegan, events)) == 2


def test_a_minute_of_a_real_kitchen_gives_no_words(hearing):
    assert not only(Heard, Transcriber(hearing).feed(read_audio(shared("speech/kitchen.flac")) + silence(1)))


def test_a_command_cut_off_by_a_fault_leaves_nothing_behind(hearing):
    transcriber = Transcriber(hearing)
    assert only(Partial, transcriber.feed(recording(0.5, clip(COMMANDS[2])[:40_001])))
    assert only(NothingHeard, transcriber.interrupt())
    (heard,) = only(Heard, transcriber.feed(recording(0.5, trimmed("next card"), 1), time=100))
    assert said(heard) == "next card"
    assert heard.began == pytest.approx(100.5, abs=0.1)


@settings(max_examples=8)
@given(st.integers(101, 20_000))
def test_the_size_of_the_chunks_makes_no_difference(hearing, size):
    audio = recording(0.5, "next card", 0.6)
    whole, transcriber = Transcriber(hearing).feed(audio), Transcriber(hearing)
    chunks = [audio[start : start + size] for start in range(0, len(audio), size)]
    assert [event for chunk in chunks for event in transcriber.feed(chunk)] == whole
