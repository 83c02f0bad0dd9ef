"""A player with no hands, and none of the game's words, teaches seven and works everything with them."""

import re
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

from benchmarks import no_hands
from benchmarks.own_controls import commands_in
from grammar_learner.examples import Example
from patience_app.language.frames import action_frame
from patience_app.session.view import ShownMove
from patience_app.speech.hearing import Hearing
from patience_app.teaching.lessons import Lesson
from patience_app.turns.events import Moved, Said
from patience_app.understanding.decide import decide
from patience_app.understanding.decision import Action, Decision
from patience_app.understanding.situation import Situation
from tests.support.screens import AT_HOME, on_the_way, take
from tests.support.shared import shared
from tests.support.sitting import OWN, deck_showing
from tests.support.speech import espoken
from tests.support.strangers import heard, recognised, remarks


def _answer_twice(s, words):
    s.say(*(word for word in words for _ in range(2)))


def _own(s, *controls):
    s.say(*(OWN[control] for control in controls))


def _bring_within_reach(s, key):
    """As the screen says. It gives the control that now presses the button."""
    for _ in range(12):
        screen = s.view.screen
        buttons = {button.key: button for button in screen.buttons}
        if key in buttons and key in OWN and not (key == "yes" and "one at a time" in screen.text):
            return [key]
        if key in buttons and buttons[key].number in (1, 2, 3):
            return [str(buttons[key].number)]
        if key == screen.buttons[-1].key and "“undo” to leave" in screen.text:
            return ["undo"]
        if "one at a time" in screen.text and key == "yes":
            return ["3", "1", "2"]
        assert "numbers on" in screen.text or "For the buttons" in screen.text, f"{screen.name}: {key}"
        _own(s, "no" if "“no” to move" in screen.text else "wake")
    pytest.fail(f"{key} never has a number")


def _press(s, *keys):
    for key in keys:
        _own(s, *_bring_within_reach(s, key))


def test_any_sound_twice_leads_from_the_welcome_to_controls_that_a_kill_does_not_lose(sit):
    s = sit(welcome=True)
    assert "any one sound twice" in s.view.screen.text
    s.say("ugh", "is it on", "ugh")
    assert s.view.screen.title == "Say “yes” your way"
    _answer_twice(s, list(OWN.values())[:2])
    assert s.stored() == []
    s.say("wum", "mind the cat", "wum")
    _answer_twice(s, list(OWN.values())[3:])
    assert s.stored() == [word for word in OWN.values() for _ in range(2)]
    assert isinstance(s.view.screen.extras[0], ShownMove)
    _own(s, "wake")
    _press(s, "stop_teaching")
    assert (s.screen, sit(welcome=True).screen) == (None, None)


def test_a_visitors_hello_stores_nothing_and_leaves_the_welcome_for_the_player(sit):
    s = sit(welcome=True)
    s.say(*["hello"] * 8)
    assert s.view.screen.title == "Teaching is paused"
    s.say("ugh", "ugh")
    assert s.view.screen.title == "Say “yes” your way"
    s = sit(welcome=True)
    assert (s.screen, s.stored(), s.profile.sessions()) == ("welcome", [], [])


def test_every_button_of_every_screen_comes_within_reach():
    # The guided session, and the numbered moves, have tests of their own.
    routes = [
        route
        for route in AT_HOME
        if route and not re.search("'|guide|practise|show_moves|keeps_audio", route)
    ]
    with on_the_way("home", "") as (s, _):
        s.teach_first_controls()
        for route in routes:
            for step in route.split(","):
                take(s, step)
            opened = s.view.screen
            # A guarded question's numbers are its code, so "go to sleep" is taken from the menu.
            for key in {button.key: 0 for button in opened.buttons if button.key != "more"}:
                if (opened.name, key) != ("quit", "sleep"):
                    _bring_within_reach(s, key)
            for _ in range(8):
                _own(s, *["undo" if s.screen != "switch_sound" else "1"] * bool(s.screen))
            assert s.screen is None, route


def test_the_menu_leads_to_settings_sleep_and_a_guarded_question(s):
    s.teach_first_controls()
    assert s.view.toolbar[-1].value == "wake up"
    _own(s, "wake")
    _press(s, "settings", "look", "high_contrast")
    assert s.view.settings.high_contrast
    _own(s, "undo", "undo")
    _press(s, "sleep")
    assert s.view.asleep
    _own(s, "wake", "wake")
    _press(s, "quit")
    _own(s, "yes")
    assert not s.view.closed
    _press(s, "yes")
    assert s.view.closed


def test_a_guided_session_is_begun_skipped_checked_and_left(s):
    s.teach_first_controls()
    _own(s, "wake")
    _press(s, "guide", "resume_teaching")
    s.say("ugh")
    _press(s, "skip", "check")
    s.say("zig zag")
    _press(s, "stop_teaching", "start")
    assert s.screen == "new_words"
    _own(s, "no")
    assert s.screen is None


def test_any_move_can_be_shown_and_teaches_the_words_that_wait(s):
    s.teach_first_controls()
    s.say("zig zag")
    _own(s, "wake", "1")
    last = s.view.choices[-1]
    assert last.number == 5
    _own(s, "no", "2")
    assert s.view.game.moves[-1] == last.move
    s.press("new_words")
    assert "zig zag" in s.view.screen.title


def test_a_player_with_the_stock_words_keeps_the_usual_screens(s):
    s.press("guide", "begin")
    s.say("yes", "no", "one", "two", "three", "undo", "wake up", "stop teaching", "wake up")
    assert (s.screen, len(s.stored())) == (None, 7)
    s.say("menu")
    assert (s.view.screen.text, s.view.screen.buttons[0].key) == ("", "new_game")


@pytest.fixture
def asked(sit):
    return sit(deck_showing("2H 3S 3C KC KH QC 9S"))


@pytest.mark.parametrize("wake", ["mama", "coo"])
def test_a_word_that_is_a_rank_too_picks_just_after_it_was_taught(asked, wake):
    s, table = asked, asked.view.game.table
    s.press("guide", "begin")
    for word in (OWN | {"wake": wake}).values():
        for pace in (130, 150, 140):
            title = s.view.screen.title
            s.hear(*recognised(espoken(word, pace)))
            s.wait(4)
            if s.view.screen.title != title:
                break
    s.press("stop_teaching")
    for move in (move for move in table.legal_moves() if move.card):
        said, audio = recognised(espoken(f"doo on {move.to}", 140))
        s.session.app.player.tutor.learn(Lesson(Example(said, action_frame(table, move)), audio))
    s.session.type("two of hearts on a black three")
    second = s.view.choices[1].move
    s.hear(*recognised(espoken("doo", 160)))
    s.wait(4)
    assert next(iter(s.decisions[-1].ranked.chances)).control == "2"
    # The recogniser spells "coo" as it does "doo", and it is so alike that the answer may need repeating.
    assert list(s.view.game.moves) == [second] or (wake == "coo" and s.view.choices[1].move == second)


def test_an_unclear_answer_leaves_the_question_standing(asked, monkeypatch):
    asked.say("two of hearts on a black three")
    choices, menu = asked.view.choices, Decision(Action.ASK, ("doo",), ("O",), control="menu")
    monkeypatch.setattr(asked.session.conversation, "glance", lambda said: menu)
    asked.session.type("menu")
    assert (asked.view.choices, asked.view.reply.text) == (choices, "Which move? Say its number.")


@pytest.mark.slow
def test_corrections_that_the_voice_and_the_lessons_bear_out_are_stored_and_remarks_are_not(s):
    tutor, talk = s.session.app.player.tutor, iter(remarks())
    commands = [one for one in commands_in(shared("replays/people/arabic-1.jsonl")) if one[1].card]
    for table, move, clip in commands[:14]:
        tutor.learn(Lesson(Example(heard(clip)[0], action_frame(table, move)), heard(clip)[1]))
    tutor.catch_up()
    for n, (table, move, clip) in enumerate(commands[14:26]):
        said, audio = heard(clip if n % 4 else next(talk))
        pairing, decision = s.session.app.player.dialogue.pairing, decide(tutor, Situation(table), said)
        # As if each had been missed, and then shown.
        pairing.follow(Said(said, audio, replace(decision, action=Action.IGNORE, moves=())))
        pairing.follow(Moved(SimpleNamespace(moves=(), table=table), move, "mouse", None))
        tutor.catch_up()
    own = {" ".join(heard(clip)[0].words) for _, _, clip in commands[:26]}
    assert set(s.stored()) <= own and len(s.stored()) >= 14 + 4, len(s.stored())


@pytest.mark.slow
def test_a_real_person_teaches_it_alone_and_plays_after_a_kill(home, model_folder):
    words, strangers = shared("speech/words/arabic-1.jsonl"), shared("replays/people/bystanders.jsonl")
    result = no_hands.simulate(Hearing(model_folder), words, strangers, Path(home))
    assert result["utterances"] <= 48 and result["remarks"] >= 8
    assert (result["remarks stored"], result["wrong"]) == (0, 0)
    assert result["played"] >= 45
    assert result["undo"] and result["sleep"] and result["wake"]


def test_a_visitors_hello_is_not_stored_by_their_stop_or_by_the_players_later_answers(sit):
    s = sit(welcome=True)
    s.say(*["hello"] * 4, "stop")
    assert s.stored() == []
    s = sit(welcome=True, name="Another")
    s.say(*["hello"] * 4)
    _answer_twice(s, list(OWN.values())[1:])
    assert s.view.screen.title == "Say “yes” your way"
    assert "hello" not in s.stored() != []


def test_teaching_that_was_cut_short_goes_on_at_the_next_start_and_after_a_pause(sit):
    s = sit(welcome=True)
    s.say("ugh", "ugh")
    _answer_twice(s, list(OWN.values())[:2])
    s.press("pause_teaching")
    s.say("ugh", "ugh")
    _answer_twice(s, list(OWN.values())[2:4])
    s.close()
    assert sit(welcome=True).view.screen.title == "Say “three” your way"


def test_the_wake_word_reaches_new_words_from_the_question_about_quitting(s):
    s.teach_first_controls()
    s.say("zig zag")
    s.move("deal")
    s.press("quit")
    assert "For your new words, say “wake up”." in s.view.screen.text
    _own(s, "wake")
    assert s.screen == "new_words"


def test_new_words_are_not_kept_amid_talk_or_by_one_press_of_one_switch(s):
    s.say("my pin is four two")
    s.move("5H>3")
    s.say("what a nice day it is", "new words", "yes")
    assert (s.screen, s.stored()) == ("new_words", [])
    s.session.keys.start_scanning()
    s.scan_to("yes")
    assert (s.screen, s.stored()) == ("keep_words", [])
