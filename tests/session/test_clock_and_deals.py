from datetime import date

import pytest

from patience_app.game.deals import Difficulty, deal_of_the_day, winnable_deals
from patience_app.game.games.klondike import Klondike
from tests.support.sitting import EASY_DECK, deck_showing


def choose(s, page, *keys):
    s.press("settings", page, *keys, "back", "back")
    return s


def pass_time(s, seconds):
    for _ in range(seconds):
        s.now += 1
        s.session.tick()


def told(s):
    s.press("statistics")
    text = s.view.screen.text.removeprefix("Klondike.").strip()
    s.press("back")
    return text


def test_the_clock_runs_from_the_first_move_and_only_at_the_table(sit):
    s = sit()
    assert (s.view.seconds, s.view.score) == (None, None)
    assert told(s) == ""
    choose(s, "rules", "clock", "score")
    pass_time(s, 5)
    s.move("AS>F")
    pass_time(s, 61)
    for away, back in (("menu", "back"), ("sleep", "wake")):
        s.press(away)
        pass_time(s, 9)
        s.press(back)
    s.now += 3600  # The lid was shut.
    s.session.tick()
    assert (s.view.seconds, s.view.score) == (61, 10)
    assert told(s) == "Your score is 10 points. You have played for 1 minute and 1 second."
    s.press("undo")
    pass_time(s, 2)
    assert (s.view.seconds, s.view.score) == (63, 0)


def test_each_game_keeps_its_own_time_through_restarting_and_reopening(sit):
    s = choose(sit(), "rules", "clock", "score", "score")
    s.move("AS>F")
    pass_time(s, 20)
    s = sit(None)
    assert (s.view.seconds, s.view.score) == (20, -47)
    s.press("restart", "yes")
    assert (s.view.seconds, s.view.score) == (0, -52)
    s = sit(None)
    assert s.view.seconds == 0
    s.move("deal")
    pass_time(s, 7)
    s.press("previous_game")
    assert (s.moves, s.view.seconds) == (["AS>F"], 20)
    s = sit(EASY_DECK)
    assert s.view.seconds == 0
    s.press("previous_game")
    assert s.view.seconds == 20


@pytest.mark.parametrize("stored", ["soon", [1], {"a": "b"}, None])
def test_a_stored_time_that_makes_no_sense_starts_again(sit, stored):
    s = choose(sit(), "rules", "clock")
    s.move("deal")
    for key in ("seconds_played", "seconds_of_games_left"):
        s.profile.set_setting(key, stored)
    s = sit(None)
    assert (s.moves, s.view.seconds) == (["deal"], 0)


def test_vegas_allows_any_number_of_passes(sit):
    s = choose(sit(), "rules", "score", "score")
    s.move(*["deal"] * 101)
    assert len(s.moves) == 101
    assert told(s) == "You are 52 dollars down."


def test_a_win_stops_the_clock_and_tells_the_score_and_time(sit):
    s = choose(sit(EASY_DECK), "rules", "clock", "score", "score")
    s.move("AC>F")
    s = choose(s, "rules", "auto_play")
    pass_time(s, 120)
    seconds = s.view.seconds
    assert s.screen == "won" and 50 < seconds < 120
    assert "You are 208 dollars up. You have played for" in s.view.screen.text
    s.press("back")
    pass_time(s, 5)
    assert s.view.seconds == seconds


def test_a_difficulty_is_chosen_with_a_new_game_and_kept(sit):
    s = sit()
    s.say("new game", "difficulty", "difficulty", "difficulty", "yes")
    assert s.view.game.number in winnable_deals(Klondike(), Difficulty.HARD)
    assert sit(None).view.settings.difficulty is Difficulty.HARD


def test_a_study_s_series_of_deals_ignores_the_player_s_choice(sit):
    s = choose(sit(series=True), "rules", "difficulty", "winnable")
    s.press("new_game", "yes")
    dealt, other = s.view.game, sit(name="Other")
    other.press("new_game", "yes")
    assert other.view.game == dealt


def test_the_deal_of_the_day_is_under_new_game(sit):
    s, before = sit(), date.today()
    s.say("new game", "deal of the day")
    assert s.view.game in [deal_of_the_day(Klondike(), day) for day in (before, date.today())]


@pytest.mark.parametrize(
    ("language", "words"),
    [
        ("en", "how do I play"),
        ("en", "what are the rules"),
        ("en", "can you explain the rules please"),
        ("nl", "hoe speel je dit"),
        ("nl", "wat zijn de spelregels"),
    ],
)
def test_asking_how_to_play_shows_the_rules_of_the_game_in_hand(sit, language, words):
    s = sit(None, language=language, draw=3)
    s.say(words)
    assert s.screen == "how_to_play"
    (rules,) = s.view.screen.extras
    assert len(rules.pictures) == len(rules.rows) == 4
    assert "3" in rules.rows[-1][1]


@pytest.mark.parametrize(("left_handed", "left"), [(False, "2S>5"), (True, "2S>F")])
def test_left_means_what_is_seen_on_the_left(sit, left_handed, left):
    s = sit(deck_showing("AS 2S 9H 9D 3H 9S 9C"))
    s.move("AS>F", "deal")
    choose(s, "look", *["left_handed"] * left_handed)
    s.say("two of spades")
    assert {str(choice.move) for choice in s.view.choices} == {"2S>F", "2S>5"}
    s.say("the one on the left")
    assert s.moves == ["AS>F", "deal", left]


@pytest.mark.parametrize(("left_handed", "corner"), [(False, ("top", "right")), (True, ("top", "left"))])
def test_the_corner_with_the_foundations_names_them(sit, left_handed, corner):
    s = choose(sit(), "look", *["left_handed"] * left_handed)
    s.say(f"ace of spades to the {' '.join(corner)}")
    assert s.moves == ["AS>F"]
