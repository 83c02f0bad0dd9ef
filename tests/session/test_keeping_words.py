"""What reaches the disk, and when."""

import pytest

from patience_app.turns.dialogue import JUST_NOW
from tests.support.sitting import deck_showing
from tests.support.stored import holding


def test_a_remark_is_not_stored_however_often_the_same_move_follows_it(s, home):
    for _ in range(6):
        s.say("lovely")
        s.move("deal")
    assert "execute" not in s.actions
    s.close()
    assert holding(home, b"lovely") == []


def test_a_remark_that_names_the_card_then_moved_is_not_stored(s, home):
    s.say("five of hearts on six of spades", "ten of spades on jack of diamonds")
    s.say("grandma likes the ace of spades")
    s.move("AS>F")
    s.say("deal", "deal")
    s.close()
    assert holding(home, b"grandma") == []
    assert holding(home, b"diamonds")


def test_a_played_command_is_stored_only_once_it_has_stood(s, home):
    s.say("five of hearts on six of spades", "undo", "cancel", "ten on jack")
    assert holding(home, b"hearts") == holding(home, b"jack") == []
    s.wait(JUST_NOW)
    assert s.stored() == ["ten on jack"]
    assert holding(home, b"hearts") == []


def test_a_one_word_answer_amid_talk_moves_the_card_but_vouches_for_nothing(sit):
    s = sit(deck_showing("5H 6S 6C KC KH QC 9S"))
    s.say("lovely weather today", "red five on black six", "a pot of tea", "one")
    s.close()
    assert s.stored() == []


def test_a_phrase_shown_once_in_each_sitting_is_offered_on_leaving_and_learned(sit):
    played = []
    for _ in range(3):
        s = sit()
        s.say("wotcha")
        played.append(s.moves == ["deal"])
        if not played[-1]:
            s.move("deal")
            s.say(*["deal"] * 12, "quit")
            assert "new words" in s.view.screen.text
            s.say("new words", "yes")
    assert played[-1]


def test_each_phrase_is_kept_or_dropped_with_one_word(s, home):
    for said in ("wotcha", "my pin is secret"):
        s.say(said)
        s.move("deal")
    s.say("new words")
    assert s.view.screen.title == "Keep “my pin is secret” for deal?"
    s.say("no", "yes")
    assert (s.screen, s.stored()) == (None, ["wotcha"])
    s.close()
    assert holding(home, b"secret") == []


@pytest.mark.parametrize("meanwhile", [lambda s: s.say("is the kettle on"), lambda s: s.wait(61)])
def test_a_yes_keeps_nothing_amid_talk_or_once_the_question_is_left(s, meanwhile):
    s.say("wotcha")
    s.move("deal")
    s.say("new words")
    meanwhile(s)
    s.say("yes")
    assert s.stored() == []


def test_a_phrase_shown_twice_can_be_kept_from_the_table(s):
    for shown in range(2):
        assert "new_words" not in [button.key for button in s.view.toolbar], shown
        s.say("wotcha")
        s.move("deal")
    s.press(s.view.toolbar[-1].key, "yes")
    s.say("wotcha")
    assert s.moves == ["deal"] * 3


@pytest.mark.parametrize("shown", [False, True])
def test_closing_the_window_offers_new_words_once(s, shown):
    if shown:
        s.say("wotcha")
        s.move("deal")
        assert (s.session.may_close(), s.screen) == (False, "quit")
    assert s.session.may_close()
