"""What is said of the last turn, and answers to a question, in ordinary words."""

import pytest

from grammar_learner.caution import Caution
from patience_app.game.game import Game
from patience_app.game.games.klondike import Klondike
from tests.support.sitting import deck_showing

TWO_FIVES = deck_showing("5H 6S KC 5D KH QC 9S")


def test_one_undo_takes_back_one_utterance_and_redo_brings_it_back(s):
    s.say("deal", "ace up and five on six", "undo")
    assert s.moves == ["deal"]
    s.say("redo", "deal three times", "undo two")
    assert s.moves == ["deal"]


def test_a_count_or_a_second_move_may_follow_a_lull(s):
    s.go_on(s.lull_after("deal"), "three times")
    s.wait(4)
    assert s.moves == ["deal"] * 3
    s.say("undo")
    assert s.moves == []


@pytest.mark.parametrize("gap", [None, 0.4, 1.5])
@pytest.mark.parametrize("words", ["never mind", "cancel", "wait", "no"])
def test_a_move_that_is_called_off_leaves_no_move_and_no_lesson(s, words, gap):
    s.speak_on("ace of spades to the foundation", gap, words)
    assert (s.moves, s.lessons) == ([], [])


def test_references_follow_the_last_turn_and_teach_nothing(s):
    s.say("deal", "put that on the eight")
    assert (s.actions[-1], s.moves) == ("refuse", ["deal"])
    s.say("put that on the king", "ace up", "and the two", "hint")
    hint = s.until(lambda: s.view.hint)
    s.say("do it")
    assert s.moves == ["deal", "QH>7", "AS>F", "2S>F", str(hint)]
    assert s.lessons == ["deal", "ace up", "and the two"]


def test_oops_undoes_only_just_after_a_move_and_talk_does_not_stop_a_no(s):
    s.say("ace up", "oops", "no", "five on six", "what a pity", "no", "deal")
    assert s.moves == ["deal"]
    s.wait(60)
    s.say("oops")
    assert s.moves == ["deal"]


@pytest.mark.parametrize(
    ("answer", "move"),
    [
        ("hearts", "5H>2"),
        ("the diamond", "5D>2"),
        ("the one on the left", "5H>2"),
        ("the one on the right", "5D>2"),
    ],
)
def test_a_question_is_answered_by_description(s, answer, move):
    s.session.start(s.view.game.dealt(Klondike(), TWO_FIVES))
    s.say("red five on black six", answer)
    assert s.moves == [move]


def test_the_first_one_and_then_the_other_one(s):
    s.session.start(s.view.game.dealt(Klondike(), TWO_FIVES))
    s.say("red five on black six")
    first, second = (str(choice.move) for choice in s.view.choices)
    s.say("the first one")
    assert s.moves == [first]
    s.say("no the other one")
    assert s.moves == [second]


def test_a_lone_king_is_not_offered_another_gap(s):
    s.session.start(s.view.game.dealt(Klondike(), deck_showing("AS AH 5H 6S KC 5D 9S")))
    s.move("AS>F", "KC>1", "AH>F", str(s.view.game.table.column(2).hidden[0]) + ">F")
    s.say("five")
    assert {str(choice.move)[0] for choice in s.view.choices if choice.move.card} == {"5"}


@pytest.mark.parametrize("words", ["do it", "yes do it", "go ahead", "go on", "um yes"])
def test_agreeing_answers_the_question_and_not_the_card_just_dealt(s, words):
    s.say("deal")
    s.session.app.player.dialogue.caution = Caution.CAREFUL
    s.say("the five of hearts perchance on the wibble")
    assert [str(choice.move) for choice in s.view.choices] == ["5H>4"]
    s.session.app.player.dialogue.caution = Caution.NORMAL
    s.say(words)
    assert s.moves == ["deal", "5H>4"]


@pytest.mark.parametrize(
    ("words", "moves"),
    [("just a second", []), ("one second", []), ("right", []), ("the one in column four", ["5D>2"])],
)
def test_only_a_description_picks_an_option(s, words, moves):
    s.session.start(Game.dealt(Klondike(), TWO_FIVES))
    s.say("five on six")
    s.say(words)
    assert s.moves == moves


def test_a_remark_that_is_met_with_yeah_is_not_stored(s):
    s.say("my pin is five to six")
    s.say("yeah")
    s.wait(60)
    s.say("deal")
    assert "pin" not in str(s.stored())
