"""Dismay at a card is no order to take it back."""

import pytest

MOVE = "five of hearts on six of spades"


@pytest.mark.parametrize("gap", [1.0, 4.0])
@pytest.mark.parametrize("words", ["nope", "oh no", "nah", "uh oh", "no no", "no thanks"])
def test_an_exclamation_leaves_a_deal_standing(s, words, gap):
    s.speak("deal", gap, words, 4.0)
    assert s.moves == ["deal"]


@pytest.mark.parametrize("words", ["nope", "oh no"])
@pytest.mark.parametrize("command", ["deal", MOVE])
def test_an_exclamation_asks_however_often_the_answer_was_yes(s, command, words):
    for _ in range(3):
        s.say(command, words)
        assert (len(s.moves), s.view.reply.text) == (1, "Did you mean “Undo”?")
        s.say("yes")
        assert s.moves == []


def test_nope_still_answers_a_question(s):
    s.say("deal", "oh no", "nope")
    assert s.moves == ["deal"] and "yes" not in [button.key for button in s.view.toolbar]


@pytest.mark.parametrize("words", ["no", "oops", "undo", "oh no undo that"])
@pytest.mark.parametrize("command", ["deal", MOVE])
def test_an_order_undoes_at_once(s, command, words):
    s.say(command)
    assert s.moves
    s.say(words)
    assert s.moves == []
