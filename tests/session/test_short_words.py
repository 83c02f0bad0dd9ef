"""Short phrases in synthetic voices, streamed through real Vosk to a session on a new profile."""

import pytest

from grammar_learner.examples import RESTRICTED
from patience_app.research.replay.recording import RecordingListener, blocks, room_quiet
from patience_app.speech.audio import read_audio
from patience_app.speech.heard import OPEN
from patience_app.speech.hearing import Hearing
from tests.support.make_clips import CLIPS
from tests.support.speech import clip


@pytest.fixture(scope="module")
def hearing(model_folder):
    return Hearing(model_folder, encoder=None)


@pytest.fixture
def stream(s, hearing):
    listener = RecordingListener(hearing)

    def play(audio):
        quiet, listener.time = room_quiet(audio), s.now
        listener.expect(s.listener.expected, s.listener.enough)
        s.decisions.clear()
        for block in blocks(quiet * 5 + audio + quiet * 45, 0.05):
            listener.feed(block)
            s.now = listener.time
            s.report(*listener.poll())
        return [decision.control for decision in s.decisions if decision.control]

    yield play
    listener.close()


def recorded(name):
    return read_audio(CLIPS / f"{name}.flac")


@pytest.mark.parametrize(
    ("name", "control"), [("redo-as-we-do", "redo"), ("undo-that-as-and-do-that", "undo")]
)
def test_a_control_works_however_the_open_recogniser_spells_it(stream, name, control):
    assert stream(recorded(name)) == [control]


@pytest.mark.parametrize(
    "talk", ["yes I know", "it's in the drawer", "I'll undo your jacket", "do you want tea for two"]
)
def test_talk_just_after_a_move_does_nothing(s, stream, talk):
    stream(clip("next card"))
    assert stream(clip(talk)) == []
    assert s.moves == ["deal"]


@pytest.mark.parametrize(
    ("said", "sources"),
    [
        ("ace of spades to the foundation", (RESTRICTED,)),
        ("ace of hearts to the foundation", (OPEN, RESTRICTED)),  # It is face down.
        ("ten of spades", (OPEN, RESTRICTED)),
        ("do you want tea for two", (OPEN, RESTRICTED)),
    ],
)
def test_the_open_recogniser_rests_only_on_a_whole_and_legal_move(s, hearing, said, sources):
    hearing.expect(s.listener.expected, s.listener.enough)
    assert hearing.hear(clip(said)).sources == sources


def test_the_open_recogniser_catches_up_on_all_of_a_long_utterance(s, hearing):
    hearing.expect(s.listener.expected, s.listener.enough)
    for block in blocks(clip("do you want tea for two") * 5, 0.1):
        hearing.feed(block)
    assert hearing.partial().sources == (OPEN, RESTRICTED)
    assert hearing.finish()[0].words.count("you") == 5


def test_no_button_is_pressed_when_two_sound_alike(s, stream):
    s.press("new_game", "choose_deal")
    assert "raise_digit" not in stream(recorded("erase-last-digit-or-raise"))
    assert s.decisions


def test_never_mind_calls_a_move_off(s, stream):
    stream(recorded("never-mind"))
    assert s.decisions[-1].rule == "called-off"
    assert s.moves == s.lessons == []


def test_wake_up_said_twice_wakes(s, stream):
    s.press("sleep")
    stream(recorded("wake-up-wake-up"))
    assert not s.view.asleep


def test_three_deals_in_one_breath(s, stream):
    stream(recorded("next-card-next-card-next-card"))
    assert s.moves == ["deal"] * 3


NEWS = {"council", "met", "tuesday", "discuss", "plan", "play"}


@pytest.mark.parametrize(
    ("phrase", "moves"),
    [
        ("ace up", ["deal", "AS>F"]),
        ("undo", []),
        ("next card", ["deal", "deal"]),
        ("wake up", ["deal"]),
    ],
)
def test_a_command_over_the_news_works_and_holds_none_of_it(s, stream, phrase, moves):
    s.move("deal")
    if phrase == "wake up":
        s.press("sleep")
    stream(recorded(f"{phrase.replace(' ', '-')}-over-news"))
    assert (s.moves, s.view.asleep) == (moves, False)
    (command,) = (one for one in s.decisions if one.action.value != "ignore")
    assert NEWS.isdisjoint([*command.words, *" ".join(s.lessons).split()])
