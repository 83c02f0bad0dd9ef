from random import Random

import pytest

from grammar_learner.examples import UNKNOWN, Hypothesis, Utterance
from patience_app.game.moves import DEAL, parse_move
from patience_app.teaching.lessons import LAPSE_LONG
from patience_app.turns.pairing.grounds import STALE_AFTER
from tests.support.lessons import Player
from tests.support.stored import holding
from tests.support.tables import table_of

HEART_ACE = table_of("2C | AH", "3C | 2S", "4C | 9S", "KC", "KH", "KS", "KD", stock="2H")


@pytest.mark.parametrize("who", ["new", "blank", "seasoned"])
@pytest.mark.parametrize("words", ["zorblat", "give the pot a stir"])
def test_a_new_phrase_takes_one_correction_and_one_confirmation(request, who, words):
    player = request.getfixturevalue(who)
    assert [player.mean(words, "deal") for _ in range(3)][1:] == ["ask deal", "execute deal"]


@pytest.mark.parametrize("who", ["new", "seasoned"])
@pytest.mark.parametrize(
    ("words", "move"),
    [
        ("up", "deal"),
        ("ace of spades", "deal"),
        ("next card", "AS>F"),
        ("flip", "AS>F"),
        ("bank the ace of spades", "AS>F"),
        ("wibble", "5H>2"),
    ],
)
def test_that_is_enough_even_against_the_starter_or_an_old_habit(request, who, words, move):
    player = request.getfixturevalue(who)
    done = [player.mean(words, move) for _ in range(4)]
    assert done[2:] == [f"execute {move}"] * 2


@pytest.mark.parametrize("who", ["new", "seasoned"])
def test_a_word_that_changes_its_meaning_carries_over_to_other_cards(request, who):
    player = request.getfixturevalue(who)
    spade_ace = table_of("2C | AS", "3C | AC", "4C | 9S", "KC", "KH", "KS", "KD", stock="2H")
    fives = table_of("2C | 5S", "3C | 6H", "4C | 5C", "KC", "KH", "KS", "KD", stock="2H")
    for _ in range(2):
        player.mean("ace of clubs up", "AS>F", spade_ace)
    assert player.mean("ace of clubs up", "AS>F", spade_ace) == "execute AS>F"
    assert player.mean("five of clubs on six of hearts", "5S>2", fives) in ("execute 5S>2", "ask 5S>2")


def test_a_new_word_for_the_foundation_carries_over(seasoned):
    for _ in range(2):
        seasoned.mean("ace of spades bye", "AS>F")
    assert seasoned.mean("ace of hearts bye", "AH>F", HEART_ACE) == "execute AH>F"


def test_the_next_move_teaches_only_words_that_are_still_waiting(new):
    new.say("alpha")
    new.now += STALE_AFTER + 1
    new.click("deal")
    new.say("bravo")
    new.dialogue.dismiss()
    new.click("deal")
    new.say("charlie")
    new.say("delta")
    new.click("deal")
    assert [new.say(word) for word in ("alpha", "bravo", "charlie", "delta")] == ["ignore"] * 3 + ["ask deal"]


def test_undoing_a_spoken_move_withdraws_its_lesson_and_the_next_move_teaches(new):
    assert new.say("five of hearts on six of spades") == "execute 5H>2"
    assert new.stored == ["five of hearts on six of spades"]
    new.dialogue.undo()
    assert new.stored == []
    new.click("9C>5")
    assert new.mean("five of hearts on six of spades", None).startswith("ask")
    assert parse_move("9C>5") in new.decision.moves


def test_the_mark_for_unknown_speech_never_comes_to_mean_anything(new):
    for _ in range(6):
        decision = new.dialogue.hear(Utterance((Hypothesis((UNKNOWN,), "restricted"),)))
        assert decision.action != "execute"
        new.click("deal")
        new.tutor.catch_up()


def test_a_confirmed_phrase_does_not_settle_a_true_ambiguity(new):
    fives = table_of("2C | 5H", "3C | 6S", "4C | 5D", "KC", "KH", "KS", "KD", stock="2H")
    assert [new.mean("red five on black six", "5H>2", fives)[:3] for _ in range(3)] == ["ask"] * 3


def test_turning_the_question_down_cancels_the_lesson(new):
    new.mean("lovely", "deal")
    assert new.mean("lovely", None) == "ask deal"
    assert (new.mean("lovely", None), new.stored) == ("ignore", [])


@pytest.mark.parametrize("click", ["deal", "5H>2"])
def test_talk_before_an_unrelated_click_spoils_nothing_and_never_reaches_the_disk(home, click):
    with Player(seasoned=True) as player:
        for _ in range(2):
            player.sit_at()
            player.say("grandma phoned about the nine of clubs")
            player.dialogue.dismiss() if player.dialogue.question else None
            player.click(click)
        assert not player.mean("grandma phoned about the nine of clubs", None).startswith("execute")
        assert player.mean("nine of clubs on ten of hearts", "9C>5") == "execute 9C>5"
        player.tutor.catch_up()
    assert holding(home, b"grandma") == []
    assert holding(home, b"hearts")


def test_a_visitor_who_chats_through_a_game_played_by_hand_teaches_nothing(new):
    remarks = [
        "yes dear",
        "i am going to the shops",
        "lovely",
        "is it raining",
        "more tea",
        "oh well",
        "mind the cat",
    ]
    rng = Random(1)
    for remark in remarks + rng.choices(remarks, k=12):
        assert not new.say(remark).startswith("execute")
        new.dialogue.play(rng.choice([DEAL, DEAL, *new.dialogue.game.table.legal_moves()]))
    assert new.stored == []
    assert not new.mean("don't put the five of hearts on the six of spades", None).startswith("execute")
    assert new.mean("nine of clubs on ten of hearts", "9C>5") == "execute 9C>5"


def test_talk_in_one_breath_with_a_command_is_not_stored(new):
    assert new.say("the doctor rang about those results so put the ace of spades up") == "execute AS>F"
    assert new.stored == ["ace of spades up"]


def test_a_remark_before_a_deal_lapses_while_the_player_keeps_to_their_own_phrase(seasoned):
    seasoned.mean("who is at the door", "deal")
    for _ in range(LAPSE_LONG):
        seasoned.mean("deal", "deal")
    assert seasoned.mean("who is at the door", None) == "ignore"


def test_a_rare_phrase_that_lapsed_is_still_learned(seasoned):
    done = []
    for _ in range(4):
        done.append(seasoned.mean("give the old wheel a spin", "deal"))
        for _ in range(LAPSE_LONG):
            seasoned.mean("deal", "deal")
    assert done[2:] == ["ask deal", "execute deal"]


@pytest.mark.parametrize("model", [None, b"", b"PK\x03\x04 not a model"])
def test_lessons_outlast_a_restart_and_a_damaged_model(model):
    with Player(blank=True) as player:
        for _ in range(3):
            player.mean("zorblat", "deal")
        player.tutor.catch_up()
        if model is not None:
            player.profile.save_model(model)
    with Player(blank=True) as player:
        assert player.tutor.ready
        assert player.say("zorblat") == "execute deal"


def test_a_forgotten_word_leaves_the_model_and_the_disk(home):
    with Player() as player:
        for _ in range(3):
            player.mean("zorblat", "deal")
        assert player.tutor.forget_word("Zorblat") == 3
        assert player.mean("zorblat", None) == "ignore"
    assert holding(home, b"zorblat") == []
