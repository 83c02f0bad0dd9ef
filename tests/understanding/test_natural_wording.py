"""What people really say, typed and as the recognisers give it."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grammar_learner.caution import Caution
from grammar_learner.examples import RESTRICTED, Hypothesis, Utterance, split_words
from grammar_learner.language.model import Parse, StarterModel
from patience_app.game.cards import FULL_DECK, parse_deck
from patience_app.game.game import Game
from patience_app.game.games.klondike import Klondike
from patience_app.game.moves import DEAL
from patience_app.language import wording
from patience_app.language.wording import card_name
from patience_app.research.replay.player import table_offer
from patience_app.understanding.decide import decide as decided
from patience_app.understanding.situation import Situation
from tests.support.sitting import Sitting, deck_showing
from tests.support.tables import table_of

# The tops are AS 2S 5H 6C 7H 8C KS. The 3S is under the 2S, and the QH is dealt first.
DECK = parse_deck(
    "AS 3S 2S KC QC 5H JC TC 9C 6C 7C 5C 4C 3C 7H 2C KD QD JD TD 8C 8D 7D 6D 5D 3D 2D KS "
    "QH 4D 9D AD KH JH TH 9H 8H 6H 4H 3H 2H AH QS JS TS 9S 8S 7S 6S 5S 4S AC"
)
ANY_WORDS = split_words(
    "ace two five six seven nine queen king aces hearts red spades column third left far on to the of and "
    "no it up gap waste deal twice times cards undo where what's sorry after number hundred 17 0 99999999 zib"
)
TWO_FIVES = deck_showing("5H 6S KC 5D KH QC 9S")


@pytest.fixture(scope="module")
def _table(tmp_path_factory):
    """One player for all that teaches nothing, since a new one takes a while to set up."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATIENCE_HOME", str(tmp_path_factory.mktemp("wording")))
        sitting = Sitting(DECK)
        yield sitting
        sitting.close()


@pytest.fixture(params=["typed", "spoken"])
def decide(request, _table):
    def glance(words):
        said = Utterance.typed(words) if request.param == "typed" else _table.spoken(words)
        return _table.session.conversation.glance(said)

    return glance


@pytest.fixture
def s():
    sitting = Sitting(DECK)
    yield sitting
    sitting.close()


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


def test_five_to_six_is_a_question_while_both_readings_are_legal(decide):
    decision = decide("five to six")
    assert (decision.action, set(map(str, decision.moves[:2]))) == ("ask", {"5H>4", "7H>6"})


@pytest.mark.parametrize("habit", ["5H>4", "7H>6"])
def test_until_the_players_habit_is_known(s, habit):
    for _ in range(4):
        s.session.start(s.view.game.restart())
        s.say("five to six")
        if s.view.choices:
            s.session.pick(s.number_of(habit))
    assert (s.actions[-1], s.moves) == ("execute", [habit])


@pytest.mark.parametrize(("tags", "move"), [(("+Fv", "", "Tv"), "5H>4"), (("+Fc", "", "Tc"), "7H>6")])
def test_changing_only_the_taggers_output_changes_the_move(s, monkeypatch, tags, move):
    monkeypatch.setattr(StarterModel, "parse", lambda *_: Parse({"play": 1.0}, {tags: 1.0}))
    s.session.type("five to six")
    assert s.moves == [move]


def test_no_answer_gives_away_a_hidden_card(decide):
    visible = {card_name(DECK[n * (n + 1) // 2 - 1]) for n in range(1, 8)}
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


@pytest.mark.parametrize(
    "words",
    ["five to column five", "red five up", "column three to column five", "red five on the black eight"],
)
def test_a_refusal_names_no_card_that_the_player_did_not(decide, words):
    decision = decide(words)
    assert decision.action == "refuse"
    assert not any(card_name(card) in decision.text for card in FULL_DECK)


def test_one_undo_takes_back_one_utterance_and_redo_brings_it_back(s):
    s.say("deal", "ace up and five on six", "undo")
    assert s.moves == ["deal"]
    s.say("redo", "deal three times", "undo two")
    assert s.moves == ["deal"]


def test_a_count_or_a_second_move_may_follow_a_lull(s):
    s.go_on(s.lull_after("deal"), "three times")
    s.wait(4)
    assert s.moves == ["deal"] * 3
    s.say("undo")
    assert s.moves == []


@pytest.mark.parametrize("gap", [None, 0.4, 1.5])
@pytest.mark.parametrize("words", ["never mind", "cancel", "wait", "no"])
def test_a_move_that_is_called_off_leaves_no_move_and_no_lesson(s, words, gap):
    s.speak_on("ace of spades to the foundation", gap, words)
    assert (s.moves, s.lessons) == ([], [])


def test_references_follow_the_last_turn_and_teach_nothing(s):
    s.say("deal", "put that on the eight")
    assert (s.actions[-1], s.moves) == ("refuse", ["deal"])
    s.say("put that on the king", "ace up", "and the two", "hint")
    hint = s.until(lambda: s.view.hint)
    s.say("do it")
    assert s.moves == ["deal", "QH>7", "AS>F", "2S>F", str(hint)]
    assert s.lessons == ["deal", "ace up", "and the two"]


def test_oops_undoes_only_just_after_a_move_and_talk_does_not_stop_a_no(s):
    s.say("ace up", "oops", "no", "five on six", "what a pity", "no", "deal")
    assert s.moves == ["deal"]
    s.wait(60)
    s.say("oops")
    assert s.moves == ["deal"]


@pytest.mark.parametrize(
    ("answer", "move"),
    [
        ("hearts", "5H>2"),
        ("the diamond", "5D>2"),
        ("the one on the left", "5H>2"),
        ("the one on the right", "5D>2"),
    ],
)
def test_a_question_is_answered_by_description(s, answer, move):
    s.session.start(s.view.game.dealt(Klondike(), TWO_FIVES))
    s.say("red five on black six", answer)
    assert s.moves == [move]


def test_the_first_one_and_then_the_other_one(s):
    s.session.start(s.view.game.dealt(Klondike(), TWO_FIVES))
    s.say("red five on black six")
    first, second = (str(choice.move) for choice in s.view.choices)
    s.say("the first one")
    assert s.moves == [first]
    s.say("no the other one")
    assert s.moves == [second]


def test_rewording_teaches_a_move(s):
    s.say("twist", "deal", "twist")
    assert s.actions[-1] == "ignore"
    s.say("deal", "twist")
    assert s.actions[-1] == "ask"
    s.say("yes", "twist")
    assert s.moves == ["deal"] * 4


def test_rewording_teaches_a_control(s):
    s.move(*["deal"] * 5)
    s.say("drat", "undo", "drat", "undo", "drat")
    assert (s.actions[-1], s.view.reply.text) == ("ask", "Did you mean “Undo”?")
    s.say("yes", "drat")
    assert s.moves == ["deal"]


def test_a_screen_takes_any_wording_and_says_what_it_would_understand():
    s = Sitting(DECK, welcome=True)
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


def test_a_lone_king_is_not_offered_another_gap(s):
    s.session.start(s.view.game.dealt(Klondike(), deck_showing("AS AH 5H 6S KC 5D 9S")))
    s.move("AS>F", "KC>1", "AH>F", str(s.view.game.table.column(2).hidden[0]) + ">F")
    s.say("five")
    assert {str(choice.move)[0] for choice in s.view.choices if choice.move.card} == {"5"}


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


def test_a_question_about_what_can_go_up_is_answered(decide):
    assert decide("can anything go up").text.startswith("You can play: ace of spades to the foundation;")


def test_a_pronoun_after_a_card_is_that_card(decide):
    assert list(map(str, decide("take the ace and put it up").moves)) == ["AS>F"]


def test_a_phrase_said_twice_over_is_not_played_once(decide):
    assert list(map(str, decide("deal and then deal").moves)) == ["deal", "deal"]
    assert len(decide("deal and deal again").moves) in (0, 2)


@pytest.mark.parametrize("words", ["do it", "yes do it", "go ahead", "go on", "um yes"])
def test_agreeing_answers_the_question_and_not_the_card_just_dealt(s, words):
    s.say("deal")
    s.session.app.player.dialogue.caution = Caution.CAREFUL
    s.say("the five of hearts perchance on the wibble")
    assert [str(choice.move) for choice in s.view.choices] == ["5H>4"]
    s.session.app.player.dialogue.caution = Caution.NORMAL
    s.say(words)
    assert s.moves == ["deal", "5H>4"]


@pytest.mark.parametrize(
    ("words", "moves"),
    [("just a second", []), ("one second", []), ("right", []), ("the one in column four", ["5D>2"])],
)
def test_only_a_description_picks_an_option(s, words, moves):
    s.session.start(Game.dealt(Klondike(), TWO_FIVES))
    s.say("five on six")
    s.say(words)
    assert s.moves == moves


def test_words_that_one_recogniser_is_never_given_do_not_make_a_voice_unclear(s):
    s.say("could you pop the five onto the six for me love")
    s.say("ace upstairs love")
    s.wait(20)
    s.say("perhaps the seven on the eight")
    s.say("what's on the waste")
    assert (s.moves, s.actions[-1]) == (["5H>4", "AS>F"], "tell")


def test_a_repair_word_that_one_recogniser_made_up_at_the_end_is_passed_over(s):
    guesses = [("five on six and eight", "open"), ("five on six and wait", RESTRICTED)]
    said = Utterance(tuple(Hypothesis(tuple(words.split()), source) for words, source in guesses))
    assert s.session.conversation.glance(said).action in ("ask", "ignore", "refuse")


def test_a_marker_that_is_in_every_command_is_a_word_of_the_players_own(s):
    for words, move in (("eesu", "AS>F"), ("ni", "2S>F"), ("san", "3S>F")):
        s.session.type(f"supeedo no {words} ue")
        s.move(move)
    said = Utterance.typed("haato no five on kurabu no six")
    assert s.session.conversation.glance(said).commands[0].words == said.words


def test_a_misheard_rank_beside_its_suit_is_no_stray_word(s):
    guesses = [("basic spades to the foundation", "open"), ("ace of spades to the foundation", RESTRICTED)]
    said = Utterance(tuple(Hypothesis(tuple(words.split()), source) for words, source in guesses))
    decision = s.session.conversation.glance(said)
    assert (decision.action, list(map(str, decision.moves))) == ("execute", ["AS>F"])


def test_a_remark_that_is_met_with_yeah_is_not_stored(s):
    s.say("my pin is five to six")
    s.say("yeah")
    s.wait(60)
    s.say("deal")
    assert "pin" not in str(s.stored())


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


def test_a_pointless_move_is_no_rival(new):
    table = table_of("2C | QS JH", "3C | QC", "KC", "KH", "KS", "KD", "AC | 9S", stock="JD 2H")
    new.sit_at(table.play(DEAL))
    assert new.say("jack on the queen") == "execute JD>2"


def test_a_players_own_words_work_in_every_shape_that_the_starter_knows(new):
    for suit in "SCD":
        table = table_of(f"2C | A{suit}", "3C | 9H", "KC", "KH", "KS", "KD", "4C | 9S", stock="2H")
        new.mean(f"zibber of {wording.suit_name(suit)} to the foundation", f"A{suit}>F", table)
    new.sit_at()
    assert new.say("don't put the zibber up yet") == "ignore"
    new.say("could you send the zibber home and then put the five on the six")
    assert list(map(str, new.decision.moves)) == ["AS>F", "5H>2"]


def test_a_hedge_that_is_in_a_players_moves_stops_being_one(new):
    said = {"5H>2": "five on the six", "9C>5": "nine on the ten", "QD>7": "queen on the king"}
    done = [new.mean(f"maybe the {words}", move) for _ in range(2) for move, words in said.items()]
    assert done[0] == "ignore"
    assert new.mean("maybe the ace up", "AS>F") == "execute AS>F"


@settings(max_examples=300)
@given(st.lists(st.sampled_from(sorted(set(ANY_WORDS))), max_size=14), st.integers(0, 3))
def test_any_words_at_all_get_a_decision_that_the_table_allows(_table, words, deals):
    game = Game.dealt(Klondike(), DECK).play_all([DEAL] * deals)
    player = _table.session.app.player
    situation = Situation(game.table, table_offer(player.language), last=DEAL if deals else None)
    decision = decided(player.tutor, situation, Utterance.typed(" ".join(words)))
    assert len(decision.tags) == len(decision.words) and 0 <= decision.confidence <= 1 + 1e-9
    if decision.action == "execute":
        game.play_all(decision.moves)
    else:
        assert all(game.play_all(situation.route(move)) for move in decision.moves)
