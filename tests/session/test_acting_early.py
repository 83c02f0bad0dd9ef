import pytest

from grammar_learner.examples import Hypothesis, Utterance
from grammar_learner.learner import Learner
from patience_app.speech.events import NothingHeard, Partial
from patience_app.speech.heard import Heard
from patience_app.turns.waiting import QUICK_THOUGHTS, WARY_FOR
from tests.support.sitting import deck_showing

TEN_ON_JACK = "ten of spades on the jack of diamonds"
FIVE_ON_SIX = "five of hearts on the six of spades"


@pytest.fixture
def s(sit):
    """The ten and the ace have one place each. Either five can go on either six."""
    return sit(deck_showing("AS 5H 6S TS JD 6C 5D"))


def played(s):
    """Every move made by voice, whether or not it stood."""
    return [str(decision.moves[0]) for decision in s.decisions if decision.action == "execute"]


def lights(s, *partials):
    shown = []
    for words in partials:
        s.report(Partial(s.spoken(words), s.now))
        shown.append(" ".join(map(str, s.view.named)))
    return shown


def test_the_light_narrows_as_the_card_is_named_and_goes_out_with_the_move(s):
    assert lights(s, "put the", "put the five", "put the five of diamonds") == ["", "5D 5H", "5D"]
    s.say("put the five of diamonds on the six of clubs")
    assert (s.moves, s.view.named) == (["5D>6"], ())


def test_the_light_holds_while_the_recogniser_revises_itself(s):
    revised = ["five of hearts", "five of her", "the five", "fine art's on", "five of hearts on the six"]
    assert lights(s, *revised) == ["5H"] * 5


def test_the_light_lasts_through_a_pause_but_not_through_a_fault(s):
    s.speak("ten of spades", 2.0)
    assert [str(card) for card in s.view.named] == ["TS"]
    s.wait(4)
    assert lights(s, "five of hearts") == ["5H"]
    s.report(NothingHeard(s.now))
    assert s.view.named == ()


def test_talk_lights_nothing(s):
    assert lights(s, "do you want", "do you want tea for", "do you want tea for two") == [""] * 3


def test_words_are_read_once(s, monkeypatch):
    read, texts = Learner.read, []
    monkeypatch.setattr(Learner, "read", lambda *given: texts.append(given[1].words) or read(*given))
    lights(s, "ten", "ten of", "ten", "ten of spades", "ten of spades on the")
    s.report(s.lull_after(TEN_ON_JACK))
    assert [" ".join(words) for words in texts] == ["ten", "ten of spades", TEN_ON_JACK]


def test_a_complete_command_plays_at_the_lull_and_only_once(s):
    heard = s.lull_after(TEN_ON_JACK)
    assert s.moves == ["TS>5"]
    s.report(heard)
    s.wait(4)
    assert (s.actions, s.lessons) == (["execute"], [TEN_ON_JACK])


@pytest.mark.parametrize("words", ["ten of spades", "ten of spades on the", FIVE_ON_SIX, "undo"])
def test_half_a_command_a_move_with_a_rival_and_a_control_do_not(s, words):
    s.lull_after(words)
    assert s.actions == []


def test_the_rest_of_the_sentence_joins_the_lesson_and_is_no_second_command(s):
    s.go_on(s.lull_after("deal"), "a card")
    s.wait(4)
    assert (s.actions, s.moves, s.lessons) == (["execute"], ["deal"], ["deal a card"])
    assert [s.profile.audio(key) is not None for key in s.profile.lessons()] == [True]


def test_a_move_by_hand_before_the_utterance_closes_does_not_have_it_played_again(s):
    heard = s.lull_after("deal")
    s.move("AS>F")
    s.report(heard)
    s.wait(4)
    assert s.moves == ["deal", "AS>F"]


def test_a_deal_that_proves_to_be_talk_is_taken_back_and_not_stored(s):
    s.go_on(s.lull_after("next"), "time you come bring your jacket")
    s.wait(4)
    assert (s.moves, s.lessons) == ([], [])


@pytest.mark.parametrize("gap", [None, 0.4, 0.7])
@pytest.mark.parametrize(
    ("first", "correction", "move"),
    [
        (FIVE_ON_SIX, "no the six of clubs", "5H>6"),
        (FIVE_ON_SIX, "no clubs", "5H>6"),
        (FIVE_ON_SIX, "sorry i mean the five of diamonds", "5D>3"),
        ("five of hearts to column three", "no six", "5H>6"),
        ("ten of spades on the queen", "no the jack", "TS>5"),
    ],
)
def test_a_correction_of_the_card_or_its_place_gives_one_move(s, first, correction, move, gap):
    s.speak_on(first, gap, correction)
    assert (s.actions, s.moves) == (["execute"], [move])


def test_a_correction_may_pause_after_its_no(s):
    s.speak(FIVE_ON_SIX, 0.5, "no", 2.0, "the six of clubs", 4.0)
    assert (s.actions, s.moves) == (["execute"], ["5H>6"])


@pytest.mark.parametrize("correction", [["no the six of clubs"], ["no", 1.0, "the six of clubs"]])
def test_a_late_correction_replaces_the_move_and_its_lesson(s, correction):
    s.speak(FIVE_ON_SIX, 2.0, *correction, 4.0)
    assert (s.actions, s.moves) == (["execute", "control", "execute"], ["5H>6"])
    assert [lesson.split()[-1] for lesson in s.lessons] == ["clubs"]


@pytest.mark.parametrize("tail", ["no the queen of hearts", "no wait"])
def test_a_correction_to_no_legal_move_leaves_none(s, tail):
    s.go_on(s.lull_after(TEN_ON_JACK), tail)
    s.wait(4)
    assert (s.moves, s.lessons) == ([], [])


def test_a_change_of_mind_is_counted_as_wrong_and_makes_the_game_wait_next_time(s):
    s.go_on(s.lull_after(TEN_ON_JACK), "no ace of spades up")
    assert (played(s), s.moves, s.lessons) == (["TS>5", "AS>F"], ["AS>F"], ["ace of spades up"])
    assert "wrong" in s.profile.commands()
    s.wait(4)
    s.go_on(s.lull_after(TEN_ON_JACK), "no next card")
    assert played(s)[2:] == ["deal"]


@pytest.mark.parametrize("remark", ["no i don't want any tea", "sorry about that"])
def test_a_later_remark_takes_nothing_back_and_is_not_stored(s, remark):
    s.speak(TEN_ON_JACK, 1.5, remark, 4.0)
    assert (s.moves, s.lessons) == (["TS>5"], [TEN_ON_JACK])


def test_no_about_the_card_just_dealt_leaves_the_deal(s):
    s.speak("deal", 1.5, "no next card", 4.0)
    assert s.moves[:1] == ["deal"]
    assert "control" not in s.actions


def test_after_any_self_correction_a_lull_is_too_short_to_act_on(s):
    s.speak("ten of spades on the queen of hearts no next card", 4.0)
    s.go_on(s.lull_after(TEN_ON_JACK), "no ace of spades up")
    assert played(s) == ["deal", "AS>F"]


def test_a_prompt_no_by_itself_also_makes_the_game_wait_and_so_does_each_change_of_mind_it_catches(s):
    s.speak("deal", 0.5, "no", 0.5, "next card", 4.0)
    assert played(s) == ["deal", "deal"]
    for _ in range(3):
        s.say(*["deal"] * (WARY_FOR // 2))
        s.speak(TEN_ON_JACK, 0.5, "no", 0.5, "next card", 4.0)
    assert set(played(s)) == {"deal"}
    s.say(*["deal"] * WARY_FOR)
    s.speak(TEN_ON_JACK)
    assert played(s)[-1] == "TS>5"


def test_a_no_that_only_one_recogniser_heard_before_a_new_command_takes_nothing_back(s):
    s.speak("five of diamonds on the six of clubs", 1.0)
    words = TEN_ON_JACK.split()
    guesses = Hypothesis(("no", *words), "open"), Hypothesis(("move", *words), "restricted")
    began, s.now = s.now, s.now + 2
    s.report(Heard(Utterance(guesses), bytes(3200), began, s.now))
    s.wait(4)
    assert [move[:2] for move in s.moves] == ["5D", "TS"]


def test_a_second_command_in_the_same_breath_is_a_second_move(s):
    s.go_on(s.lull_after(TEN_ON_JACK), "five of diamonds on the six of clubs")
    s.wait(4)
    assert [move[:2] for move in s.moves] == ["TS", "5D"]
    assert s.lessons == [TEN_ON_JACK, "five of diamonds on the six of clubs"]


@pytest.mark.parametrize(
    ("earlier", "played"), [(["deal"] * 5, True), (["deal"] * 4 + ["ace up no deal"], False)]
)
def test_a_steady_speaker_waits_less_for_second_thoughts(s, earlier, played):
    s.say(*earlier)
    s.speak(FIVE_ON_SIX, 0.7)
    assert s.moves[5:] == ["5H>3"] * played


def test_half_a_command_after_a_corrected_one_is_still_held(s):
    s.speak(f"{FIVE_ON_SIX} no clubs", 1.0, "ten of spades", 1.0)
    assert s.moves == ["5H>6"]


@pytest.mark.parametrize("gap", [0.4, 0.55])
def test_a_steady_speakers_correction_works_on_either_side_of_the_shorter_wait(s, gap):
    s.say(*["deal"] * 5)
    s.speak(FIVE_ON_SIX, gap, "no the six of clubs", 4.0)
    assert (s.moves[5:], "5H>3" in played(s)) == (["5H>6"], gap > QUICK_THOUGHTS)
