"""Other people's words stay off the disk. The voices are synthetic, and pass through the real transcriber."""

import numpy as np
import pytest

from patience_app.game.games.klondike import Klondike
from patience_app.research.replay.recording import RecordingListener, blocks
from patience_app.speech.audio import BYTES_PER_SECOND, read_audio, to_audio, to_samples
from patience_app.speech.hearing import Hearing
from patience_app.storage.profiles import read_profile
from patience_app.teaching.lessons import words_of
from tests.support.shared import shared
from tests.support.sitting import Sitting, deck_showing
from tests.support.speech import hiss, mixed, recording, trimmed
from tests.support.talking import espeak

DECK = deck_showing("AS 5H 6S TS JD 4S AH")
CARD_MOVES = [
    "ace of spades to the foundation",
    "five of hearts on six of spades",
    "four of spades on five of hearts",
    "ace of hearts to the foundation",
]


class Room(Sitting):
    def __init__(self, hearing):
        self._microphone = RecordingListener(hearing)
        super().__init__(DECK)

    def play(self, *parts):
        audio = recording(0.6, *parts, 2.5)
        self._microphone.time = self.now
        for block in blocks(mixed(audio, hiss(len(audio) / BYTES_PER_SECOND, 0.001)), 0.1):
            self._microphone.expect(self.listener.expected)
            self._microphone.feed(block)
            self.now = self._microphone.time
            self.report(*self._microphone.poll())

    def play_cards(self):
        for phrase in CARD_MOVES:
            self.play(phrase)

    def kept(self):
        """On leaving: each lesson's utterance and its seconds of audio."""
        self.close()
        with read_profile(self.name) as profile:
            return [
                (lesson.utterance, len(profile.audio(key) or b"") / BYTES_PER_SECOND)
                for key, lesson in profile.lessons().items()
            ]


@pytest.fixture(scope="module")
def hearing(model_folder):
    return Hearing(model_folder)


def stranger(text):
    samples = to_samples(espeak(text, "en-us+f3"))
    loud = np.flatnonzero(np.abs(samples) > 0.01)
    return to_audio(samples[loud[0] : loud[-1]])


@pytest.mark.parametrize(
    ("word", "before", "gap"),
    [
        ("cancer", False, 0.25),
        *(
            (word, before, gap)
            for word, before in (("cancer", True), ("hospital", False))
            for gap in (0.25, 0.35, 0.5)
        ),
    ],
)
def test_a_word_beside_a_command_is_cut_from_words_audio_and_features(hearing, gap, word, before):
    room, command = Room(hearing), trimmed("five of hearts on six of spades")
    room.play(*[stranger(word), gap, command][:: 1 if before else -1])
    if room.view.choices:
        room.session.pick(room.number_of("5H>3"))
    assert room.moves == ["5H>3"]
    if room.actions[0] == "ignore":  # Heard apart. A move just after talk waits until the voice is known.
        assert room.kept() == []
        return
    [(utterance, seconds)] = room.kept()
    assert " ".join(utterance.words) == "five of hearts on six of spades"
    assert not {heard for heard in words_of([utterance]) if heard.startswith(word[:3])}
    assert -0.05 < seconds - len(command) / BYTES_PER_SECOND < 0.6
    assert len(utterance.sound) / 100 == pytest.approx(seconds, abs=0.03)


def test_a_word_said_again_and_again_beside_deals_is_not_taken_for_a_habit(hearing):
    room = Room(hearing)
    room.play_cards()
    for gap in (0.25, 0.25, 0.25, 0.25, 0.4):
        room.play(stranger("cancer"), gap, trimmed("next card"))
        if room.view.choices:
            room.session.pick(room.number_of("deal"))
    kept = room.kept()
    assert len(kept) > len(CARD_MOVES)
    assert not {word for word in words_of(utterance for utterance, _ in kept) if word.startswith("can")}


def test_deals_alone_store_nothing(hearing):
    room = Room(hearing)
    room.play("next card", 2, "deal", 2, "next card")
    assert room.moves == ["deal"] * 3
    assert room.kept() == []


def test_card_moves_claim_the_players_deals_and_not_a_carers(hearing):
    room = Room(hearing)
    room.play(stranger("turn it over"), 2, stranger("another one"), 2, "next card")
    assert room.moves == ["deal"] * 3
    room.play_cards()
    room.play(stranger("turn it over"), 2, "next card")
    assert [utterance.words[0] for utterance, _ in room.kept()].count("next") == 2
    assert len(room.stored()) == len(CARD_MOVES) + 2


@pytest.mark.slow
def test_a_telephone_call_answers_no_prompt(hearing):
    room, call = Room(hearing), shared("replays/hazards/phone-call.ogg")
    for start in range(0, 116, 29):
        room.press("guide", "begin")
        room.play(read_audio(call, start, start + 29))
    assert room.kept() == []


@pytest.mark.slow
@pytest.mark.parametrize("taught", [False, True])
def test_nothing_of_a_telephone_call_is_stored(hearing, taught):
    room, call = Room(hearing), shared("replays/hazards/phone-call.ogg")
    if taught:
        room.play_cards()
    room.play(*(read_audio(call, start, start + 29) for start in range(0, 232, 29)))
    if room.view.asleep:
        room.press("wake")
    while room.screen:
        room.session.keys.back()
    room.wait(30)
    room.session.start(room.view.game.dealt(Klondike(), DECK))
    room.play_cards()
    firsts = [utterance.words[0].replace("for", "four") for utterance, _ in room.kept()]
    assert firsts == ["ace", "five", "four", "ace"] * (1 + taught)
