"""Commands over other people's talk, streamed through the transcriber."""

import numpy as np
import pytest

from grammar_learner.examples import RESTRICTED, split_words
from patience_app.speech.audio import BYTES_PER_SECOND, to_audio, to_samples
from patience_app.speech.events import SpeechBegan
from patience_app.speech.heard import Heard
from patience_app.speech.hearing import Hearing
from patience_app.speech.transcriber import LONGEST_UTTERANCE, Transcriber
from patience_app.teaching.lessons import words_of
from tests.support.speech import clip, hiss, mixed, recording, trimmed

COMMANDS = ["red five on black six", "next card", "ten of spades"]


@pytest.fixture(scope="module")
def hearing(model_folder):
    hearing = Hearing(model_folder, None)
    hearing.expect([split_words(text) for text in COMMANDS])
    return hearing


def quieter(audio, decibels):
    return to_audio(to_samples(audio) * 10 ** (-decibels / 20))


def television(seconds, decibels=20):
    talk = trimmed("do you want tea for two") + trimmed("banana sandwich")
    return quieter(talk * 20, decibels)[: round(seconds) * BYTES_PER_SECOND]


def heard_in(transcriber, *tracks):
    audio = mixed(*tracks)
    events = transcriber.feed(mixed(audio, hiss(len(audio) / BYTES_PER_SECOND, 0.0003)))
    return [event for event in events if isinstance(event, Heard)]


def words(pieces):
    return [" ".join(piece.utterance.best(RESTRICTED).words) for piece in pieces]


def test_each_command_is_cut_out_of_the_talk_around_it(hearing):
    commands = list(map(trimmed, COMMANDS))
    pieces = heard_in(Transcriber(hearing), recording(*(x for c in commands for x in (2, c))), television(13))
    assert words(pieces) == COMMANDS
    assert not {"want", "tea", "banana", "sandwich"} & words_of(piece.utterance for piece in pieces)
    ends = np.cumsum([2 + len(command) / BYTES_PER_SECOND for command in commands])
    for piece, command, end in zip(pieces, commands, ends, strict=True):
        assert piece.ended == pytest.approx(end, abs=0.25)
        assert np.count_nonzero(to_samples(piece.audio)) * 2 < len(command) + 0.35 * BYTES_PER_SECOND


def test_talk_that_never_pauses_is_no_longer_listened_to_but_the_player_is(hearing):
    transcriber, talk = Transcriber(hearing), television(LONGEST_UTTERANCE + 12)
    learned = round(LONGEST_UTTERANCE + 2) * BYTES_PER_SECOND
    transcriber.feed(talk[:learned])
    assert not any(isinstance(event, SpeechBegan) for event in transcriber.feed(talk[learned:]))
    assert words(heard_in(transcriber, recording(1, "next card"), television(4))) == ["next card"]


def test_a_player_who_tires_in_a_quiet_room_is_still_heard(hearing):
    transcriber, soft = Transcriber(hearing), quieter(clip("next card"), 22)
    (loud,) = heard_in(transcriber, recording(1, "ten of spades", 1))
    transcriber.talk.attend(loud.level)
    assert words(heard_in(transcriber, recording(soft, 1, soft, 1))) == ["next card"] * 2


def test_a_soft_voice_that_is_known_is_not_taken_for_talk_after_a_shout(hearing):
    transcriber, soft = Transcriber(hearing), quieter(trimmed("red five on black six"), 22)
    (first,) = heard_in(transcriber, recording(1, soft, 1))
    transcriber.talk.attend(first.level)
    pieces = heard_in(transcriber, recording(trimmed("no"), soft, 1))
    assert " ".join(words(pieces)).endswith("black six")


def test_a_player_who_talks_without_a_pause_is_heard_again_after_one(hearing):
    transcriber = Transcriber(hearing)
    pieces = heard_in(transcriber, recording(1, television(LONGEST_UTTERANCE + 9, 0), 1.5, "next card", 1))
    assert words(pieces)[-1] == "next card"


def test_trying_again_and_again_from_farther_off_gets_through_once_the_talk_has_stopped(hearing):
    transcriber, soft = Transcriber(hearing), quieter(clip("ace of spades to the foundation"), 22)
    (loud,) = heard_in(transcriber, recording(3, "next card"), television(8))
    transcriber.talk.attend(loud.level)
    assert heard_in(transcriber, recording(*[1.5, soft] * 8, 1))
