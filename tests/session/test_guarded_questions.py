import pytest

from patience_app.session.protected_questions import OPEN_FOR
from patience_app.storage.profiles import create_profile
from patience_app.storage.roster import profile_names
from tests.support.sitting import DECK


@pytest.fixture
def deleting(s):
    create_profile("Kim")
    s.say("change profile", "one", "delete")
    assert s.screen == "delete"
    return s


@pytest.mark.parametrize(
    "talk",
    [
        ["yeah"] * 5,
        ["one"],
        ["yes", "yes please"],
        ["one", "two", "three"],
        ["three", "two", "one"],
        ["three", "one", "is it raining", "two"],
    ],
)
def test_talk_does_not_answer(deleting, talk):
    deleting.say(*talk)
    assert profile_names() == ["Kim", "Player"]


@pytest.mark.parametrize(
    "answer",
    [
        lambda s: s.say("yes erase it for good"),
        lambda s: s.say("three", "one", "two"),
        lambda s: s.say("yes", "one", "three", "one", "two"),
        lambda s: s.session.type("yes"),
        lambda s: s.press("yes"),
        lambda s: (s.session.keys.start_scanning(), s.scan_to("yes", "yes", "yes")),
    ],
)
def test_the_player_can_answer_in_many_ways(deleting, answer):
    answer(deleting)
    assert profile_names() == ["Player"]


def test_a_question_that_is_left_takes_its_safe_answer(deleting):
    deleting.wait(OPEN_FOR + 1)
    assert deleting.screen == "profile"
    deleting.say("yes erase it for good")
    assert profile_names() == ["Kim", "Player"]


@pytest.mark.parametrize(("away", "back"), [("help", "back"), ("go to sleep", "wake up")])
def test_it_does_not_lie_in_wait(deleting, away, back):
    deleting.say(away, back)
    assert deleting.screen == "profile"


def test_quitting_offers_rest_and_says_that_reopening_needs_hands(s):
    s.say("exit", "won", "yeah")
    assert not s.view.closed
    assert "hands" in s.view.screen.text
    s.say("go to sleep")
    assert s.view.asleep
    s.say("wake up", "quit", "yes close patience")
    assert s.view.closed


def test_a_stray_word_does_not_start_keeping_audio(s):
    s.say("settings", "voice", "keep audio", "four", "yeah")
    assert not s.view.settings.keeps_audio
    s.say("yes keep it for good")
    assert s.view.settings.keeps_audio


def test_overheard_words_do_not_become_a_name(s):
    s.say("change profile", "new profile", "the tumour has grown", "one", "yeah")
    assert profile_names() == ["Player"]


@pytest.mark.parametrize("control", ["new game", "restart"])
def test_an_abandoned_game_can_be_returned_to_even_after_closing(sit, control):
    s = sit()
    s.move("AS>F", "deal")
    s.say(control, "yeah")
    assert s.moves == []
    assert "previous game" in s.view.reply.text
    s = sit(None)
    s.say("previous game")
    assert (s.view.game.deck, s.moves) == (DECK, ["AS>F", "deal"])
    assert s.profile.statistics().played == 0
