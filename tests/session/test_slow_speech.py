import pytest

from patience_app.speech.events import MicrophoneState, MicrophoneStatus
from tests.support.sitting import LISTENING, deck_showing
from tests.support.speech import clip, hiss, mixed
from tests.support.strangers import recognised


@pytest.mark.parametrize("pause", [0.4, 1.5, 3.0])
@pytest.mark.parametrize(
    "pieces",
    [
        ("ten of spades", "on the jack of diamonds"),
        ("ten of spades on the", "jack of diamonds"),
        ("put the", "ten of spades on the jack of diamonds"),
        ("ten of", "spades", "on", "the jack", "of diamonds"),
    ],
)
def test_a_command_in_pieces_is_one_move(sit, pieces, pause):
    # The jack could go on the queen, so the tail alone would make a second move.
    s = sit(deck_showing("QC 5H 6S TS JD 4S KC"))
    for piece in pieces:
        s.speak(piece, pause)
    s.wait(4)
    assert (s.moves, s.view.choices, s.view.waiting) == (["TS>5"], (), "")


def _name_only_the_card(s):
    s.press("settings", "voice", "caution", "caution", "back", "back")  # Bold.
    for _ in range(8):
        for card, move in [("five of hearts", "5H>3"), ("four of spades", "4S>3")]:
            s.say(card)
            if s.view.choices:
                s.move(move)
        s.say("restart", "yes")


def test_a_player_who_names_only_the_card_can_do_so_quickly(s):
    _name_only_the_card(s)
    s.speak("five of hearts", 0.5, "four of spades")
    assert s.moves == ["5H>3", "4S>3"]


@pytest.mark.parametrize("pieces", [("deal", "a card"), ("next", "card"), ("draw a", "card")])
def test_a_deal_in_pieces_is_one_deal(s, pieces):
    s.speak(pieces[0], 2.0, pieces[1], 4.0)
    assert s.moves == ["deal"]


def test_the_tail_is_passed_over_for_a_player_who_usually_names_only_the_card(sit):
    s = sit(deck_showing("QC 5H 6S TS JD 4S KC"))
    _name_only_the_card(s)
    s.speak("ten of spades")
    assert s.moves == ["TS>5"]
    s.speak(3.0, "on the jack of diamonds", 4.0)
    assert (s.moves, s.view.choices, s.view.waiting) == (["TS>5"], (), "")


def test_the_tail_decides_between_two_places(sit):
    s = sit(deck_showing("TS JH JD 5C 5S 9C KC"))
    s.speak("ten of spades", 3.0, "on the jack of diamonds", 1.0)
    assert s.moves == ["TS>3"]


def test_a_finished_command_does_not_wait(s):
    s.speak("ten of spades on the jack of diamonds")
    assert s.moves == ["TS>5"]


def test_quick_commands_all_play(s):
    s.speak("deal", 0.4, "deal", 0.4, "five of hearts on six of spades", 0.4)
    s.speak(
        "four of spades on five of hearts",
        0.4,
        "ten of spades on jack of diamonds",
        0.4,
        "deal",
        0.4,
        "deal",
        4.0,
    )
    assert s.moves == ["deal", "deal", "5H>3", "4S>3", "TS>5", "deal", "deal"]


@pytest.mark.parametrize(
    ("command", "move"), [("deal", "deal"), ("ten of spades on jack of diamonds", "TS>5")]
)
def test_talk_neither_swallows_a_command_nor_is_stored_with_it(s, command, move):
    s.speak("do you want tea for two", 1.0, command)
    assert (s.moves, s.lessons) == ([move], [command])


def test_a_word_of_running_talk_is_no_control(s):
    s.move("deal")
    s.speak("I'll", 0.35, "undo", 0.35, "your jacket", 4.0)
    assert s.moves == ["deal"]


def test_no_in_the_middle_calls_off_that_command_and_not_the_last(s):
    s.speak("deal", 1.0, "ten of spades on the", 1.0, "no", 4.0)
    assert (s.moves, s.view.choices) == (["deal"], ())


def test_a_number_in_the_middle_of_a_command_answers_no_question(s):
    s.say("show moves")
    s.speak("ten of spades", 1.0, "to", 1.0, "the jack of diamonds", 4.0)
    assert s.moves == ["TS>5"]


def test_a_control_in_pieces(s):
    s.speak("go to", 2.0, "sleep")
    assert s.view.asleep


def test_an_unknown_phrase_in_pieces_is_shown_as_it_grows_and_taught_whole(s):
    s.speak("wibble", 2.0, "wobble", 1.0)
    assert s.view.partial == "wibble wobble"
    s.move("deal")
    s.speak("wibble", 2.0, "wobble", 4.0)
    s.session.pick(1)
    assert (s.moves, set(s.lessons)) == (["deal", "deal"], {"wibble wobble"})


def test_the_pause_is_adjustable(s):
    s.speak("wibble", 4.5, "wobble", 4.0)
    assert s.view.waiting == "wobble"
    s.press("settings", "voice", "pause", "back", "back", "cancel")
    s.speak("wibble", 4.5, "wobble", 6.0)
    assert s.view.waiting == "wibble wobble"


def test_making_the_move_by_hand_during_the_pause_makes_it_once(s):
    s.speak("ten of spades on the", 1.0)
    s.move("TS>5")
    s.wait(4)
    assert (s.moves, s.view.reply.tone) == (["TS>5"], "played")


def test_half_a_command_is_dropped_when_the_microphone_goes(s):
    s.speak("ten of spades on the")
    s.report(MicrophoneStatus(MicrophoneState.LOST, "The microphone is gone."))
    assert (s.view.notice.text, s.view.microphone.listening) == ("The microphone is gone.", False)
    s.report(LISTENING)
    s.wait(4)
    assert (s.moves, s.view.notice) == ([], None)
    assert "Headset" in s.view.microphone.status


@pytest.mark.parametrize("gap", [0.4, 2.0])
def test_a_new_phrase_soon_after_a_move_can_be_taught_and_is_no_part_of_that_move(s, gap):
    command = "ten of spades on the jack of diamonds"
    s.speak(command, gap, "banana sandwich", 4.0)
    assert (s.actions, s.view.waiting, s.lessons) == (["execute", "ignore"], "banana sandwich", [command])


def test_a_tail_is_still_no_command_after_a_hesitation(sit):
    s = sit(deck_showing("QC 5H 6S TS JD 4S KC"))
    _name_only_the_card(s)
    s.speak("ten of spades", 1.0, "hmm", 1.0, "on the jack of diamonds", 4.0)
    assert (s.moves, s.view.choices) == (["TS>5"], ())


def test_the_next_command_with_its_card_unheard_takes_back_no_finished_move(s):
    s.speak("ace of spades to the foundation", 2.5, "to column seven", 4.0)
    assert s.moves == ["AS>F"]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("deal", "another"),
        ("new card please", "new card please"),
        ("five of hearts on six of spades", "again"),
    ],
)
def test_a_deal_is_no_tail_just_because_the_two_would_read_as_one_command(s, first, second):
    s.speak(first, 1.5, second, 4.0)
    assert s.moves[1:] == ["deal"]


def test_an_unknown_phrase_in_pieces_is_taught_whole_even_just_after_a_move(s):
    s.speak("ten of spades on the jack of diamonds", 1.0, "wibble", 1.0, "wobble", 4.0)
    assert (s.moves, s.view.waiting) == (["TS>5"], "wibble wobble")


def test_a_phrase_with_one_take_is_no_tail_of_the_move_before_it(sit):
    """The sound model, which has heard no card move yet, cannot tell that the phrase is over."""

    def say(phrase, pause):
        s.hear(*recognised(mixed(clip(phrase), hiss(1, 0.003))))
        s.wait(pause)

    s = sit()
    say("banana sandwich", 4)
    s.move("deal")
    say("banana sandwich", 4)
    s.session.pick(s.number_of("deal"))
    s = sit(None)
    say("yes", 8)  # A move that follows talk is not learned from.
    say("five of hearts on six of spades", 2.5)
    say("banana sandwich", 1)
    assert s.moves == ["deal", "deal", "5H>3", "deal"]
