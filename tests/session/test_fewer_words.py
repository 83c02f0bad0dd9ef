"""Saying less, asking whether the game can be won, and what a player comes back to."""

from datetime import date

import pytest

from patience_app.game.catalogue import rules_of
from patience_app.game.deals import deal_of_the_day, numbered_game, read_solution, winnable_deals
from patience_app.game.games.klondike import Klondike
from patience_app.game.moves import DEAL, parse_move
from patience_app.game.outlook import outlook
from patience_app.session.view import Calendar, View
from tests.support.sitting import EASY_DECK
from tests.support.tables import at, laid_out, table_of
from tests.support.window import drawn

SEEN = table_of("9D | 6S", "KH", "QS | TD", stock="2C 5H 9C 5S")


def keys(s):
    return [button.key for button in s.view.toolbar]


def at_the_table(sit, table, *moves, **launch):
    """A table that could not be dealt is never saved."""
    s = sit(**launch)
    dialogue = s.session.app.player.dialogue
    dialogue.game = at(table).play_all(map(parse_move, moves))
    s.session.recover()
    return s


def test_a_card_that_was_seen_is_dealt_round_to_and_one_undo_takes_it_all_back(sit):
    s = at_the_table(sit, SEEN, "deal", "deal", "deal")
    s.say("red five on the six")
    assert s.moves[3:] == ["deal"] * 4 + ["5H>1"]
    assert s.decisions[-1].as_json()["moves"] == s.moves[3:]
    s.say("undo")
    assert s.moves == ["deal"] * 3


def test_an_unseen_card_gets_the_same_answer_wherever_it_lies(sit):
    s = at_the_table(sit, SEEN, "deal")
    s.say("five of hearts on the six of spades", "five of diamonds on the six of spades")
    assert s.moves == ["deal"]
    assert [one.text for one in s.decisions] == [
        f"The five of {suit} is not free to move." for suit in ("hearts", "diamonds")
    ]


def test_words_that_fit_a_card_in_view_are_never_about_one_in_the_stock(sit):
    s = at_the_table(sit, SEEN, *["deal"] * 4)
    s.say("five on the six")
    assert (s.actions, len(s.moves)) == (["refuse"], 4)
    assert s.view.waiting == ""


def test_in_draw_three_a_card_that_never_comes_to_the_top_is_out_of_reach(sit):
    s = at_the_table(sit, table_of("9D | 6S", stock="2C 5H 9C KS", draw=3), "deal", "deal")
    s.say("red five on the six")
    assert (s.actions, len(s.moves)) == (["refuse"], 2)


def test_a_pair_is_made_with_a_card_that_was_seen(sit):
    table = laid_out("pyramid", slot=[""] * 21 + ["5H", "2D"], waste=["8S 3C"], stock=["4C|"])
    s = at_the_table(sit, table)
    s.say("five and eight")
    assert s.moves == ["deal"] * 3 + ["8S+5H"]


def test_each_way_to_say_less_is_offered_once_and_takes_a_sound_of_ones_own(sit):
    s = sit()
    s.say("deal", "deal")
    assert s.view.tip is None
    s.say("deal")
    assert "deal until something can move" in s.view.tip.text and "deal_until" in keys(s)
    s.say("whoosh")
    s.press("deal_until")
    dealt = len(s.moves)
    assert dealt > 3
    s.say("whoosh", "yes", "undo", "whoosh")
    assert len(s.moves) > dealt and s.actions[-1] == "execute"
    s = sit()
    s.say("deal", "deal", "deal", "deal")
    assert s.view.tip is None


def test_all_up_and_auto_play_are_offered_to_a_player_who_sends_cards_up_one_by_one(sit):
    s, tips = sit(EASY_DECK), []
    for rank in "A23":
        for suit in "CDHS":
            s.move(f"{rank}{suit}>F")
            tips.append(s.view.tip and s.view.tip.key)
    assert [tip for tip in dict.fromkeys(tips) if tip] == ["all_up", "auto_play True"]
    s.press("auto_play True")
    s.wait(30)
    assert s.screen == "won"


def test_auto_deal_stops_at_a_card_that_can_move_and_is_undone_with_the_move_before(sit):
    s = at_the_table(sit, SEEN)
    s.say("auto deal on")
    s.move("deal")
    s.wait(10)
    assert s.moves == ["deal", "deal"]
    s.move("5H>1")
    s.wait(10)
    s.say("undo")
    assert s.moves == ["deal", "deal"]


def spoilt(number=1):
    """A winnable deal of TriPeaks, played right for a while, and then dealt through."""
    game = numbered_game(rules_of("tripeaks"), number)
    game = game.play_all(read_solution(game.table, winnable_deals(game.rules)[number])[:20])
    return game.play_all([DEAL] * len(game.table.stock))


@pytest.mark.parametrize("background", [False, True])
def test_a_lost_game_says_so_and_goes_back_in_one_step_that_can_be_redone(sit, background):
    lost = spoilt()
    s = sit(game=lost, background=background)
    s.until(lambda: s.session.ready and s.listener.expected)
    s.say("can i still win")
    s.until(lambda: s.decisions)
    assert (s.actions, s.decisions[0].text[:3], s.view.reply.text[:3]) == (["tell"], "No,", "No,")
    s.say("hint")
    s.until(lambda: "This game is lost" in s.view.reply.text)
    assert s.view.hint is None and "rescue" in keys(s)
    s.say("take me back to where i could")
    s.until(lambda: s.view.game.moves != lost.moves)
    back = s.view.game
    assert len(back.moves) >= 20 and outlook(back).winnable and outlook(back.redo()).winnable is False
    s.say("can i still win")
    s.until(lambda: s.view.reply.text.startswith("Yes"))
    s.say("redo")
    assert s.view.game.moves == lost.moves


def test_it_says_no_only_when_that_is_proved():
    impossible = numbered_game(rules_of("freecell"), 11982)
    assert outlook(impossible, limit=1000).winnable is None
    assert outlook(impossible).winnable is False


def test_a_win_that_needs_a_card_back_from_its_foundation_is_found():
    needy = table_of("3H 2H | 4H", "KS QH JS TH 9S 8H 7S 6H", "KH QS JH TS 9H 8S 7H 6S 5H", up=(13, 13, 1, 5))
    assert Klondike().quick_win(needy, 20_000) is None
    assert outlook(at(needy)).winnable


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("are there any empty columns", "Column 1 is empty."),
        ("what was the last move", "The last move was: ace of spades to the foundation."),
        ("how many cards are face down", "21 cards are face down."),
        ("what can move", "You can play: "),
    ],
)
def test_a_question_is_answered_while_another_is_open(s, question, answer):
    s.say("ace up", "show moves", question)
    assert s.view.reply.text.startswith(answer) and s.view.choices
    s.say("new game", question)
    assert s.view.reply.text.startswith(answer) and s.screen == "new_game"


def test_a_daily_deal_that_is_won_is_on_the_calendar_with_the_bests(sit):
    s, today = sit(kind="pyramid", deck=None), date.today()
    s.say("new game", "deal of the day")
    game = deal_of_the_day(rules_of("pyramid"), today)
    moves = read_solution(game.table, winnable_deals(game.rules)[game.number])
    s.move(str(moves[0]))
    s.wait(65)
    s.move(*map(str, moves[1:]))
    s.say("statistics")
    rows = dict(s.view.screen.extras[0].rows)
    assert (rows["Fewest moves"], rows["Best time"]) == (str(len(moves)), "1:05")
    assert int(rows["Best score"]) >= 280
    s.say("calendar")
    assert s.view.screen.extras == (Calendar(today.replace(day=1), frozenset({today.day}), today.day),)
    s.say("earlier month")
    assert s.view.screen.extras[0].won == frozenset()


def test_the_panel_shows_a_recognisers_words_only_to_those_who_ask(s):
    def texts():
        return {piece.text for piece in drawn(s.view, (1280, 800))[0].pieces}

    s.say("read five on the black six")
    assert not any("read" in text for text in texts()) and "“undo”" in texts()
    s.say("word tags on", "black ten on the read jack")
    assert "onto card" in texts()


def test_each_felt_and_back_looks_different(s):
    s.press("settings", "table_style")
    looks = set()
    for key in ("felt", "card_back"):
        for _ in range(4):
            s.press(key)
            looks.add(bytes(drawn(View(s.view.game, s.view.settings))[1].get_buffer()))
    assert len(looks) == 7


def test_a_study_neither_deals_round_nor_words_a_move(sit):
    s = at_the_table(sit, SEEN, "deal", "deal", "deal", worded=False, deals_round=False)
    s.say("red five on the six", "what was the last move")
    assert (s.actions, s.view.reply.text) == (["refuse", "tell"], "To see the last move, undo it.")
    s.say("what can move")
    assert s.view.choices and " of " not in s.view.reply.text


def test_nothing_is_dealt_while_the_game_is_asleep(sit):
    s = at_the_table(sit, table_of("9D | 6S", stock="2C 3C 4C 9C 9S"))
    s.say("auto deal on")
    s.move("deal")
    s.session.sleep_on()
    s.wait(10)
    assert s.moves == ["deal"]
