from random import Random

import pytest

from patience_app.game.games.klondike import Klondike
from patience_app.game.moves import DEAL, FOUNDATION
from patience_app.game.places import PileKind
from patience_app.language.wording import card_name
from tests.support.sitting import deck_showing

NUMBER_WORDS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]


def test_a_command_is_played_and_shown_with_its_tags(s):
    s.speak("five of hearts on six of spades")
    assert s.moves == ["5H>3"]
    tagged = dict(zip(s.view.transcript.words, s.view.transcript.tags, strict=True))
    assert (tagged["five"], tagged["six"]) == ("I_FV", "I_TV")
    assert "five of hearts" in s.view.reply.text.lower()


def test_a_typed_command_goes_through_the_same_learner(s):
    s.session.type("Five of Hearts on six of spades!")
    assert s.moves == ["5H>3"]
    assert s.lessons == ["five of hearts on six of spades"]


def test_an_illegal_command_gets_a_reason_and_no_other_move(sit):
    s = sit(deck_showing("4D 5D 4S KC KH QC 9S"))
    s.say("four of diamonds on five of diamonds")
    assert (s.actions, s.moves) == (["refuse"], [])
    assert s.view.reply.text == s.decisions[0].text != ""


def test_an_illegal_move_by_hand_gets_a_reason(s):
    s.move("5H>5")
    assert s.moves == []
    assert s.view.reply.tone == "refused"


def test_homophones_are_understood(sit):
    s = sit(deck_showing("4S 5D 9C KC KH QC 9S"))
    s.say("for of spades two five of diamonds")
    assert s.moves == ["4S>2"]


@pytest.mark.parametrize("talk", ["do you want tea for two", "it's in the drawer", "I'll undo your jacket"])
def test_talk_moves_nothing_and_is_not_stored(s, talk):
    s.move("deal")
    s.say(talk)
    assert (s.moves, s.lessons, s.view.choices) == (["deal"], [], ())


def test_a_made_up_word_is_learned_from_corrections_and_survives_a_restart(sit):
    s = sit()
    for _ in range(3):
        before = len(s.moves)
        s.say("zibber")
        if len(s.moves) == before:
            assert s.view.waiting == "zibber" or s.view.choices
            s.session.pick(1) if s.view.choices else s.move("deal")
    s = sit(None)
    s.say("zibber")
    assert s.moves == ["deal"] * 4


def test_a_question_waits_for_ever_and_is_answered_by_voice(sit):
    s = sit(deck_showing("5H 6S 6C KC KH QC 9S"))
    s.say("red five on black six")
    assert {str(choice.move) for choice in s.view.choices} == {"5H>2", "5H>3"}
    s.say("where did I put my glasses")
    s.wait(120)
    s.say(NUMBER_WORDS[s.number_of("5H>3")])
    assert (s.moves, s.view.choices) == (["5H>3"], ())
    assert s.lessons == ["red five on black six"]


@pytest.mark.parametrize("answer", ["no", "cancel", "none of those"])
def test_a_question_can_be_turned_down(sit, answer):
    s = sit(deck_showing("5H 6S 6C KC KH QC 9S"))
    s.say("red five on black six", answer)
    assert (s.moves, s.view.choices, s.lessons) == ([], (), [])


def test_show_moves_numbers_every_move_and_picking_one_teaches(s):
    s.say("wibble wobble", "show moves")
    assert {choice.move for choice in s.view.choices} == set(s.view.game.table.legal_moves())
    s.say(NUMBER_WORDS[s.number_of("deal")])
    s.say("wibble wobble")
    assert [str(choice.move) for choice in s.view.choices] == ["deal"]
    s.say("yes", "wibble wobble")
    assert s.moves == ["deal"] * 3


def test_a_long_list_of_moves_comes_in_pages(sit):
    s = sit(deck_showing("2H 2D 3S 3C 4H 4D AS"))
    legal = set(s.view.game.table.legal_moves())
    s.say("show moves")
    first = {choice.move for choice in s.view.choices}
    s.say("more")
    assert len(first) == 9 < len(legal)
    assert first | {choice.move for choice in s.view.choices} == legal


def test_no_just_after_a_spoken_move_undoes_it_and_withdraws_the_lesson(s):
    s.say("five of hearts on six of spades", "no")
    assert (s.moves, s.lessons) == ([], [])
    assert s.decisions[-1].control == "undo"
    s.say("redo")
    assert s.moves == ["5H>3"]


def test_no_at_any_other_time_undoes_nothing(s):
    s.move("deal")
    s.say("no", "five of hearts on six of spades")
    s.wait(60)
    s.say("no", "deal", "quit", "no", "no")
    assert s.moves == ["deal", "5H>3", "deal"]


def test_asleep_it_hears_only_wake_up_and_stores_nothing(s):
    s.say("go to sleep", "I wake up at seven, draw the curtains", "deal", "undo")
    s.speak("I", 0.4, "wake up", 0.4, "at seven", 4.0)
    s.move("AS>F")
    assert s.view.asleep
    assert (s.moves, s.lessons, s.view.transcript, s.view.waiting) == (["AS>F"], [], None, "")
    s.say("wake up", "deal")
    assert s.moves == ["AS>F", "deal"]


def test_wake_up_while_awake_sends_no_card_up(s):
    s.say("ace of spades up", "undo", "cancel", "wake up")
    assert (s.actions[0], s.moves) == ("execute", [])


def test_a_control_is_taught_like_a_move(s):
    for _ in range(3):
        s.move("deal")
        s.say("oopsie daisy")
        if s.moves:
            s.press("undo")
    s.press("new_words", "yes")
    s.move("deal")
    s.say("oopsie daisy")
    assert (s.moves, s.decisions[-1].control) == ([], "undo")


@pytest.mark.parametrize("click", [lambda s: s.move("deal"), lambda s: s.press("hint")])
def test_talk_followed_by_an_unrelated_click_is_neither_stored_nor_obeyed(s, click):
    s.say("lovely weather today")
    click(s)
    assert s.view.transcript is None
    s.say("lovely weather today")
    assert (s.actions[-1] in ("ignore", "ask"), s.lessons) == (True, [])


def test_an_answer_is_taught_like_a_move(s):
    for _ in range(3):
        s.move("deal")
        s.say("restart", "yup yup")
        if s.screen:
            s.press("yes")
    s.press("new_words", "yes")
    s.move("deal")
    s.say("restart", "yup yup")
    assert (s.moves, s.screen) == ([], None)


def test_dutch_commands_and_controls(sit):
    s = sit(language="nl")
    s.say("harten vijf op schoppen zes")
    assert s.moves == ["5H>3"]
    s.say("ongedaan maken")
    assert (s.moves, s.listener.language) == ([], "nl")


def _name(table, move):
    if move == DEAL:
        return "deal"
    card = card_name(move.card)
    if move.to == FOUNDATION:
        return f"{card} to the foundation"
    target = table.target(move)
    return f"{card} on {card_name(target)}" if target else f"{card} to column {NUMBER_WORDS[move.to]}"


def test_every_kind_of_legal_move_can_be_played_by_voice(sit):
    def kind(table, move):
        if move == DEAL:
            return "deal" if table.stock else "turn the waste over"
        if table.kind_of(move.card) is PileKind.FOUNDATION:
            return "foundation to column"
        if move.to == FOUNDATION or not table.target(move):
            return "up" if move.to == FOUNDATION else "king to a gap"
        column = table.column_of(move.card)
        return "part of a run" if column and move.card in table.column(column).shown[1:-1] else "plain"

    s, rng, seen = sit(unaided=True), Random(3), set()
    for number in range(1, 200):
        game = s.view.game.dealt(Klondike(), Klondike().shuffled(number))
        for _ in range(120):
            for move in game.table.legal_moves():
                if kind(game.table, move) not in seen:
                    seen.add(kind(game.table, move))
                    s.session.start(game)
                    s.session.type(_name(game.table, move))
                    assert s.view.game.moves == (*game.moves, move), _name(game.table, move)
            game = game.play(rng.choice(game.table.legal_moves()))
        if len(seen) == 7:
            break
    assert len(seen) == 7


def test_a_lesson_keeps_its_recording_when_a_word_was_misheard(s):
    s.say("for of spades on five of hearts")
    assert (s.moves, s.lessons) == (["4S>2"], ["for of spades on five of hearts"])
    assert all(s.profile.audio(lesson) for lesson in s.profile.lessons())
