"""A player with no hands, whose sounds are no words to the recogniser, always has a way on."""

import pytest

from patience_app.session.sound_scanning import PACE
from patience_app.speech.audio import read_audio
from patience_app.speech.events import Level
from patience_app.speech.heard import Heard
from patience_app.speech.hearing import Hearing
from patience_app.speech.transcriber import Transcriber
from patience_app.storage.profiles import create_profile, profile_names
from tests.support.speech import silence
from tests.support.strangers import heard, shared, turns


def _takes(person):
    """A real person's takes of one word that is not English."""
    deals = [turn for turn in turns(f"people/{person}") if str(turn.move) == "deal"]
    return [turn.said for turn in deals if turn.transcript == deals[0].transcript]


@pytest.mark.parametrize("person", ["mandarin-5", "mandarin-6", "arabic-5", "arabic-6"])
def test_persistent_tries_wake_it(s, person):
    s.say("go to sleep")
    for take in _takes(person)[:6]:
        if s.view.asleep:
            s.hear(*heard(take))
            s.wait(2)
    assert (s.view.asleep, s.moves, s.stored()) == (False, [], [])


def test_a_meeting_does_not_wake_it(s, model_folder):
    s.say("go to sleep")
    talk = read_audio(shared("speech/conversation.flac")) + silence(1)
    pieces = [event for event in Transcriber(Hearing(model_folder)).feed(talk) if isinstance(event, Heard)]
    for piece in pieces:
        s.hear(piece.utterance, piece.audio)
    assert pieces and s.view.asleep


def _take_by_sound(s, *keys):
    for key in keys:
        for _ in range(40):
            s.wait(PACE / 2)
            if s.view.focus == key:
                break
        s.speak("mwah")


def test_one_sound_reaches_any_button_and_answers_a_guarded_question(s):
    create_profile("Kim")
    s.say("mwah", "mwah", "mwah")
    assert "same sound" in s.view.reply.text
    _take_by_sound(s, "menu", "more", "profiles", "player Kim", "delete", "yes", "yes")
    assert profile_names() == ["Kim", "Player"]
    _take_by_sound(s, "yes")
    assert profile_names() == ["Player"]


def test_trying_again_and_again_moves_no_card_and_a_command_ends_it(s):
    s.say("mwah", "mwah", "mwah", "deal", "mwah")
    assert (s.moves, s.screen, s.view.focus) == (["deal"], None, None)


def test_own_control_words_go_on_working_in_a_new_profile(sit):
    s = sit(welcome=True)
    s.press("guide", "teach_controls", *["skip"] * 3)
    s.say("ugh", "ugh", "stop teaching")
    s.press("profiles", "new_profile", "save")
    assert (s.view.player, s.screen) == ("Player 2", "welcome")
    s.say("ugh")
    assert (s.screen, s.decisions[-1].control) == (None, "start")


def test_speech_that_was_held_up_is_not_played(s):
    s.speak("ace up")
    late = s.heard("deal")
    s.now += 60
    s.report(late, Level(s.now, 0.0, False))
    s.wait(5)
    assert s.moves == ["AS>F"]
