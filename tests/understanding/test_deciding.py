import pytest

from grammar_learner.caution import Caution
from grammar_learner.examples import RESTRICTED, Hypothesis, Utterance
from patience_app.research.replay.demo import demo_text
from patience_app.speech.heard import OPEN
from tests.support.tables import table_of

TWO_FIVES = table_of("2C | 5H", "3C | 6S", "4C | 5D", "KC", "KH", "KS", "KD", stock="2H")
RUN = table_of("2C | 5H 4S 3D", "3C | 6S", "4C | 5D", "KC", "KH", "KS", "KD", stock="2H")


@pytest.mark.parametrize(
    ("words", "done"),
    [
        ("Five of hearts, on the six of spades!", "execute 5H>2"),
        ("red five on black six", "execute 5H>2"),
        ("um move the nine to the ten please", "execute 9C>5"),
        ("the nine of uh the nine of clubs on the ten of hearts", "execute 9C>5"),
        ("column one to column two", "execute 5H>2"),
        ("queen of diamonds", "execute QD>7"),
        ("ace up", "execute AS>F"),
        ("next card", "execute deal"),
    ],
)
def test_ordinary_phrasing_works_at_once(new, words, done):
    assert new.say(words) == done


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("five of hearts on ten of hearts", "they are both red|one lower"),
        ("five of diamonds on six of spades", "five of diamonds is not free"),
        ("five of hearts on six of clubs", "six of clubs is not free"),
        ("five of hearts to the foundation", "can't go up yet"),
        ("king of clubs to the empty column", "no empty column"),
    ],
)
@pytest.mark.parametrize("who", ["new", "seasoned"])
def test_an_illegal_command_gets_its_reason_and_no_move_in_its_place(request, who, words, reason):
    player = request.getfixturevalue(who)
    assert player.say(words) == "refuse"
    assert any(part in player.decision.text for part in reason.split("|"))
    assert not player.dialogue.game.moves


@pytest.mark.parametrize("who", ["new", "blank", "seasoned"])
def test_talk_does_nothing_and_is_not_stored(request, who):
    player = request.getfixturevalue(who)
    before = player.stored
    talk = ["do you want tea for two", "it's in the drawer", "what's the big deal", "", "?!", "up " * 50]
    assert [player.say(words) for words in talk] == ["ignore"] * len(talk)
    assert player.stored == before


@pytest.mark.parametrize("who", ["new", "seasoned"])
def test_words_about_a_move_do_not_make_it(request, who):
    player = request.getfixturevalue(who)
    for words in [
        "don't put the five of hearts on the six of spades",
        "where is the ace of spades",
        "don't deal",
    ]:
        assert not player.say(words).startswith("execute")


def test_a_true_ambiguity_draws_a_question_with_both_moves(seasoned):
    seasoned.sit_at(TWO_FIVES)
    assert seasoned.say("red five on black six").startswith("ask")
    assert sorted(map(str, seasoned.decision.moves)) == ["5D>2", "5H>2"]


def test_naming_a_whole_run_moves_it_once_that_habit_is_known(seasoned):
    other = table_of("2C | 9C 8H", "3C | TH", "KC", "KH", "KS", "KD", "AC | 3S", stock="2H")
    seasoned.mean("the nine of clubs and the eight of hearts on the ten of hearts", "9C>2", other)
    said = "the five of hearts and the four of spades on the six of spades"
    assert seasoned.mean(said, "5H>2", RUN) in ("execute 5H>2", "ask 5H>2")
    assert seasoned.mean(said, "5H>2", RUN) == "execute 5H>2"


def test_more_caution_only_ever_turns_moves_into_questions(new):
    played = {}
    phrases = [
        "five",
        "nine",
        "the ace",
        "red five",
        "five on six",
        "queen",
        "hearts to two",
        "one two",
        "clubs",
    ]
    for caution in Caution:
        new.dialogue.caution = caution
        decisions = {words: new.dialogue.glance(Utterance.typed(words)) for words in phrases}
        played[caution] = {words for words, decision in decisions.items() if decision.action == "execute"}
    assert played[Caution.CAREFUL] < played[Caution.NORMAL] <= played[Caution.BOLD]


def _heard(*guesses):
    return Utterance(
        tuple(Hypothesis(tuple(words.split()), source, weight) for source, words, weight in guesses)
    )


@pytest.mark.parametrize(
    "utterance",
    [
        _heard((OPEN, "oh dear", 1), (RESTRICTED, "[unk]", 0.7), (RESTRICTED, "a deal", 0.3)),
        _heard((OPEN, "idea", 1), (RESTRICTED, "a deal", 0.55), (RESTRICTED, "[unk]", 0.45)),
        _heard(
            (OPEN, "would the five of hearts fit on the six", 0.85),
            (OPEN, "with the five of hearts fit on the six", 0.15),
            (RESTRICTED, "with the five of hearts on the six", 1),
        ),
    ],
)
def test_talk_that_the_restricted_recogniser_takes_for_a_command_moves_nothing(new, utterance):
    assert new.dialogue.glance(utterance).action != "execute"


def test_a_word_that_was_only_ever_said_of_aces_going_up_plays_no_ace_elsewhere():
    played = [line for line in demo_text() if line.startswith('"harvest shovel two"')]
    assert played and not any("errs" in line for line in played)
