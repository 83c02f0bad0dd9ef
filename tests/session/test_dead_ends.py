"""A player with no hands, whose sounds are no words to the recogniser, always has a way on."""

import pytest

from grammar_learner.examples import RESTRICTED, UNKNOWN, Hypothesis, Utterance
from patience_app.session.switches.sound_scanning import PACE
from patience_app.speech.audio import read_audio
from patience_app.speech.events import Level
from patience_app.speech.heard import OPEN, Heard
from patience_app.speech.hearing import Hearing
from patience_app.speech.transcriber import Transcriber
from patience_app.storage.profiles import create_profile
from patience_app.storage.roster import profile_names
from tests.support.shared import shared
from tests.support.speech import espoken, silence
from tests.support.strangers import heard, turns


def _takes(person):
    """A real person's takes of one word that is not English."""
    deals = [turn for turn in turns(f"people/{person}") if str(turn.move) == "deal"]
    return [turn.said for turn in deals if turn.transcript == deals[0].transcript]


def _choose_sound(s, *takes):
    s.press("settings", "scanning", "switch_sound")
    for take in takes or ["mwah"] * 3:
        if s.screen == "switch_sound":
            s.say(take) if isinstance(take, str) else (s.hear(*heard(take)), s.wait(4))
    assert (s.screen, s.stored()) == ("keep_sound", [])
    s.press("yes", "back", "back")


def _try_waking(s, takes):
    for take in takes:
        if s.view.asleep:
            s.hear(*heard(take))
            s.wait(2)


@pytest.mark.parametrize("person", ["mandarin-5", "mandarin-6", "arabic-5", "arabic-6"])
def test_a_sound_wakes_it_only_once_it_has_been_chosen(sit, person):
    s, takes = sit(), _takes(person)
    s.say("go to sleep")
    _try_waking(s, takes)
    assert s.view.asleep
    s.press("wake")
    _choose_sound(s, *takes[:-4])
    s = sit()
    s.say("go to sleep")
    assert "own words" in s.view.reply.text
    _try_waking(s, takes[-4:])
    assert (s.view.asleep, s.moves) == (False, [])


def test_any_word_of_their_own_wakes_it_but_only_twice_running(s):
    s.teach_deal("twist")
    s.say("go to sleep", "twist", "it is raining", "twist", "deal", "deal", "deal")
    assert s.view.asleep
    s.say("twist", "twist")
    assert (s.view.asleep, s.moves) == (False, ["deal"] * 2)


@pytest.mark.parametrize("slurred", ["way gub", "waig ub", "wake ub"])
def test_a_slurred_voice_wakes_it_with_nothing_taught(s, model_folder, slurred):
    s.say("go to sleep")
    hearing = Hearing(model_folder)
    hearing.expect(s.listener.expected)
    for pace in (90, 110):
        audio = espoken(slurred, pace)
        s.hear(hearing.hear(audio), audio)
        s.wait(3)
    assert not s.view.asleep


def _with_a_guessed_at_voice(s):
    for move in ("AS>F", "5H>3", "TS>5"):
        s.hear(
            Utterance((Hypothesis(("ba", "da", move, "go"), OPEN), Hypothesis((UNKNOWN,), RESTRICTED))), b"  "
        )
        s.wait(4)
        s.move(move)
    s.press("new_words", "keep_all", "yes", "sleep")
    assert (s.view.asleep, s.view.screen.title) == (False, "How will you wake me?")


def test_a_voice_that_is_guessed_at_chooses_how_to_wake_it_before_it_first_sleeps(s):
    _with_a_guessed_at_voice(s)
    s.say("mwah", "mwah", "mwah")
    s.press("yes")
    assert s.view.asleep
    s.say("mwah", "mwah")
    assert not s.view.asleep


def test_or_shows_once_that_the_wake_phrase_is_understood(sit):
    s = sit()
    _with_a_guessed_at_voice(s)
    assert [button.key for button in s.view.screen.buttons] == ["sleep_anyway", "back"]
    s.say("wake up")
    s = sit()
    s.press("sleep")
    assert s.view.asleep


def test_a_restart_does_not_wake_a_game_that_slept_anyway(sit):
    s = sit()
    _with_a_guessed_at_voice(s)
    s.press("sleep_anyway")
    s = sit()
    s.session.sleep_on()
    assert s.view.asleep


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


def test_the_chosen_sound_reaches_any_button_but_never_agrees_to_erasing(s):
    create_profile("Kim")
    _choose_sound(s)
    s.say("mwah", "mwah")
    _take_by_sound(s, "menu", "more", "profiles", "player Kim", "delete")
    lit = set()
    for _ in range(12):
        s.wait(PACE / 2)
        lit.add(s.view.focus)
    assert (s.screen, lit) == ("delete", {"no"})
    s.say("mwah")
    assert (s.screen, profile_names()) == ("profile", ["Kim", "Player"])


def test_the_sound_moves_no_card_and_a_command_ends_its_scanning(s):
    _choose_sound(s)
    s.say("mwah", "mwah")
    assert s.view.focus == "menu"
    s.say("deal", "mwah")
    assert (s.moves, s.screen, s.view.focus) == (["deal"], None, None)


def test_the_sound_can_be_given_up(s):
    _choose_sound(s)
    s.press("settings", "scanning", "switch_sound", "forget", "yes", "back", "back")
    s.say("mwah", "mwah", "mwah")
    assert (s.stored(), s.view.focus) == ([], None)


def test_own_control_words_go_on_working_in_a_new_profile(sit):
    s = sit(welcome=True)
    s.press("guide", "teach_controls", *["skip"] * 2)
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
