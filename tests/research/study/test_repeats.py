"""A command that is said twice and answered once must not take the move that later words asked for."""

import pytest


@pytest.fixture
def s(start):
    """The learner reads "next card" as a deal, and has never heard "wibble"."""
    return start(blank=False).agree()


def test_a_deal_asked_for_in_new_words_is_not_paired_with_a_stale_repeat(s):
    s.say("next card", "next card")
    s.wizard("d")
    s.say("wibble")
    s.wizard("d")
    assert s.pairs() == [("next card", "deal"), ("next card", ""), ("wibble", "deal")]
    assert s.lessons == ["next card", "wibble"]


def test_nor_with_a_repeat_that_came_after_the_deal_and_was_passed_over(s):
    s.say("next card")
    s.wizard("d")
    s.say("next card", "wibble")
    s.wizard("d")
    assert [move for _, move in s.pairs()] == ["deal", "", "deal"]


def test_nor_with_a_repeat_when_it_is_asked_for_afresh(s):
    s.say("next card", "deal", "next card")
    s.wizard("d")
    s.say("next card")
    s.wizard("d")
    assert [move for _, move in s.pairs()] == ["deal", "", "", "deal"]


def test_a_wizard_who_deals_twice_answers_both(s):
    s.say("next card", "next card")
    s.wizard("d", "d")
    assert s.pairs() == [("next card", "deal")] * 2


def test_a_wizard_who_is_behind_may_still_answer_a_repeat(s):
    s.say("next card", "next card")
    s.wizard("d")
    s.say("five of hearts on six of spades")
    s.wizard("d", "5H>3")
    assert [move for _, move in s.pairs()] == ["deal", "deal", "5H>3"]


def test_a_remark_on_the_heels_of_a_second_deal_does_not_take_it(s):
    s.say("next card")
    s.wizard("d")
    s.wait(1.0)
    s.speak("next card", 2.9, "nice weather", 4.0)
    s.wizard("d")
    assert s.pairs() == [("next card", "deal")] * 2 + [("nice weather", "")]


def test_a_repeat_never_teaches_some_other_move(s):
    s.say(*["five of hearts on six of spades"] * 2)
    s.wizard("5H>3", "AS>F")
    assert [move for _, move in s.pairs()] == ["5H>3", ""]
