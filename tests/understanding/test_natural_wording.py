"""What people really say, typed and as the recognisers give it."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grammar_learner.examples import RESTRICTED, Hypothesis, Utterance, split_words
from grammar_learner.language.model import Parse, StarterModel
from patience_app.game.cards import FULL_DECK
from patience_app.game.game import Game
from patience_app.game.games.klondike import Klondike
from patience_app.game.moves import DEAL
from patience_app.language.wording import card_name
from patience_app.research.replay.player import table_offer
from patience_app.understanding.decide import decide as decided
from patience_app.understanding.situation import Situation
from tests.support.sitting import RUN_DECK
from tests.support.tables import table_of

ANY_WORDS = split_words(
    "ace two five six seven nine queen king aces hearts red spades column third left far on to the of and "
    "no it up gap waste deal twice times cards undo where what's sorry after number hundred 17 0 99999999 zib"
)


@pytest.mark.parametrize(
    "words",
    [
        *("maybe the seven on the eight", "never put the five on the six", "keep the ace", "don't deal"),
        *("ace up never mind", "ace up cancel", "seven on the eight wait", "six on the seven no"),
        *("do you want tea for two", "it's in the drawer", "i'll undo your jacket", "don't undo that"),
    ],
)
def test_thinking_aloud_and_talk_draw_no_reply(decide, words):
    assert decide(words).action == "ignore"


@pytest.mark.parametrize(
    "words", ["spare the ace of spades", "five of hearts on the six of clubs looks daft"]
)
def test_a_clear_word_that_nothing_explains_stops_the_move(decide, words):
    assert decide(words).action in ("ask", "ignore")


@pytest.mark.parametrize(
    ("words", "moves"),
    [
        ("could you stick the five on the six for me", "5H>4"),
        ("for of spades", ""),
        ("ace up and five on six", "AS>F 5H>4"),
        ("ace up two up three up", "AS>F 2S>F 3S>F"),
        ("the ace and the two up", "AS>F 2S>F"),
        ("deal deal deal", "deal deal deal"),
        ("deal twice", "deal deal"),
        ("deal and put it on the king", "deal QH>7"),
        ("all up", "AS>F 2S>F 3S>F"),
        ("deal until something can move", "deal"),
    ],
)
def test_orders_are_played_whole(decide, words, moves):
    decision = decide(words)
    assert " ".join(map(str, decision.moves if decision.action == "execute" else ())) == moves


def test_half_a_sentence_is_not_played_and_the_reply_says_where_it_stopped(decide):
    decision = decide("ace up and five on eight")
    assert (decision.action, decision.rule) == ("refuse", "stopped-part-way")
    assert "five on eight" in decision.text


def test_five_to_six_is_a_question_while_both_readings_are_legal(decide):
    decision = decide("five to six")
    assert (decision.action, set(map(str, decision.moves[:2]))) == ("ask", {"5H>4", "7H>6"})


@pytest.mark.parametrize(("tags", "move"), [(("+Fv", "", "Tv"), "5H>4"), (("+Fc", "", "Tc"), "7H>6")])
def test_changing_only_the_taggers_output_changes_the_move(s, monkeypatch, tags, move):
    monkeypatch.setattr(StarterModel, "parse", lambda *_: Parse({"play": 1.0}, {tags: 1.0}))
    s.session.type("five to six")
    assert s.moves == [move]


@pytest.mark.parametrize(
    "words",
    ["five to column five", "red five up", "column three to column five", "red five on the black eight"],
)
def test_a_refusal_names_no_card_that_the_player_did_not(decide, words):
    decision = decide(words)
    assert decision.action == "refuse"
    assert not any(card_name(card) in decision.text for card in FULL_DECK)


@pytest.mark.parametrize(
    "words",
    [
        *("put the five back", "undo the three", "flip the seven", "draw a five"),
        *(
            "undo no wait",
            "undo cancel",
            "redo no",
            "go back no",
            "five on six no undo",
            "ace up in a minute",
        ),
        *(
            "we all go home",
            "put it all away",
            "turn it off",
            "turn around",
            "my turn",
            "next time",
            "big deal",
        ),
    ],
)
def test_near_misses_of_a_phrase_do_nothing(decide, words):
    assert decide(words).action in ("ignore", "ask", "refuse")


def test_a_pronoun_after_a_card_is_that_card(decide):
    assert list(map(str, decide("take the ace and put it up").moves)) == ["AS>F"]


def test_a_phrase_said_twice_over_is_not_played_once(decide):
    assert list(map(str, decide("deal and then deal").moves)) == ["deal", "deal"]
    assert len(decide("deal and deal again").moves) in (0, 2)


def test_a_repair_word_that_one_recogniser_made_up_at_the_end_is_passed_over(s):
    guesses = [("five on six and eight", "open"), ("five on six and wait", RESTRICTED)]
    said = Utterance(tuple(Hypothesis(tuple(words.split()), source) for words, source in guesses))
    assert s.session.conversation.glance(said).action in ("ask", "ignore", "refuse")


def test_a_misheard_rank_beside_its_suit_is_no_stray_word(s):
    guesses = [("basic spades to the foundation", "open"), ("ace of spades to the foundation", RESTRICTED)]
    said = Utterance(tuple(Hypothesis(tuple(words.split()), source) for words, source in guesses))
    decision = s.session.conversation.glance(said)
    assert (decision.action, list(map(str, decision.moves))) == ("execute", ["AS>F"])


@pytest.mark.parametrize(
    ("words", "moves"),
    [
        ("seven goes on the eight, that's better", "7H>6"),
        ("put the five on the six now", "5H>4"),
        ("no need to undo, that was right", ""),
        ("f f five of hearts on the six of clubs", "5H>4"),
        ("deal twelve times", " ".join(["deal"] * 12)),
    ],
)
def test_remarks_and_stumbles_around_an_order(decide, words, moves):
    decision = decide(words)
    assert (decision.action, " ".join(map(str, decision.moves))) == ("execute" if moves else "ignore", moves)


def test_a_pointless_move_is_no_rival(new):
    table = table_of("2C | QS JH", "3C | QC", "KC", "KH", "KS", "KD", "AC | 9S", stock="JD 2H")
    new.sit_at(table.play(DEAL))
    assert new.say("jack on the queen") == "execute JD>2"


@settings(max_examples=300)
@given(st.lists(st.sampled_from(sorted(set(ANY_WORDS))), max_size=14), st.integers(0, 3))
def test_any_words_at_all_get_a_decision_that_the_table_allows(untaught, words, deals):
    game = Game.dealt(Klondike(), RUN_DECK).play_all([DEAL] * deals)
    player = untaught.session.app.player
    situation = Situation(game.table, table_offer(player.language), last=DEAL if deals else None)
    decision = decided(player.tutor, situation, Utterance.typed(" ".join(words)))
    assert len(decision.tags) == len(decision.words) and 0 <= decision.confidence <= 1 + 1e-9
    if decision.action == "execute":
        game.play_all(decision.moves)
    else:
        assert all(game.play_all(situation.route(move)) for move in decision.moves)
