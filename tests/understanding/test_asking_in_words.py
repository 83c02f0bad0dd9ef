"""Controls, settings and questions about the table, in ordinary words."""

import pytest

from patience_app.game.cards import FULL_DECK
from patience_app.language.wording import card_name
from tests.support.sitting import RUN_DECK, Sitting


@pytest.mark.parametrize(
    ("words", "control", "times"),
    [
        *(
            ("undo please", "undo", 1),
            ("um undo", "undo", 1),
            ("undo three", "undo", 3),
            ("i'm stuck", "hint", 1),
        ),
        *(("new game please", "new_game", 1), ("new deal", "new_game", 1), ("play again", "new_game", 1)),
    ],
)
def test_controls_in_any_wording(decide, words, control, times):
    decision = decide(words)
    assert (decision.action, decision.control, decision.times) == ("control", control, times)


def test_no_answer_gives_away_a_hidden_card(decide):
    visible = {card_name(RUN_DECK[n * (n + 1) // 2 - 1]) for n in range(1, 8)}
    questions = [
        "read the table",
        "what's in column seven",
        "what's on the waste",
        "what's on the foundations",
    ]
    told = " ".join(decide(question).text for question in questions)
    assert {name for name in map(card_name, FULL_DECK) if name in told} == visible
    face_down, in_stock = (
        decide(f"where is the {card}").text for card in ("three of spades", "queen of hearts")
    )
    assert face_down.replace("three of spades", "queen of hearts") == in_stock != ""


def test_a_screen_takes_any_wording_and_says_what_it_would_understand():
    s = Sitting(RUN_DECK, welcome=True)
    s.say("what a lovely day")
    assert "“Start playing”" in s.view.reply.text
    s.say(
        "okay let's play",
        "please go to sleep",
        "wake up wake up",
        "open the settings please",
        "can you go back",
    )
    assert (s.screen, s.view.asleep, s.actions[1:]) == (None, False, ["control"] * 5)
    s.close()


def test_a_question_about_what_can_go_up_is_answered(decide):
    assert decide("can anything go up").text.startswith("You can play: ace of spades to the foundation;")


def test_settings_and_screens_are_asked_for_in_ordinary_words(s):
    s.say("turn on auto play", "could you switch the clock on", "switch to draw three")
    settings = s.view.settings
    assert (settings.auto_play, settings.clock, settings.draw) == (True, True, 3)
    s.say("turn off auto play", "one card draw", "three card draw")
    assert (s.view.settings.auto_play, s.view.settings.draw, "deal" in s.moves) == (False, 3, False)
    s.say("open the settings", "um open the rules please")
    assert s.screen == "rules"
    s.say("go back", "back to the game")
    assert s.screen is None


@pytest.mark.parametrize(("words", "number"), [("seventeen", 17), ("six hundred and twenty three", 623)])
def test_a_deal_is_asked_for_by_its_number(s, words, number):
    s.say(f"deal number {words}", "play this deal")
    assert s.view.game.number == number
