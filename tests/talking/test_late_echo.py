"""The game's own voice, through a loudspeaker that may be seconds behind."""

import re
from collections import deque

import pytest

from patience_app.speech.audio import BYTES_PER_SECOND
from patience_app.speech.events import Level, SpeechBegan
from patience_app.speech.heard import Heard
from patience_app.speech.hearing import Hearing
from patience_app.speech.transcriber import Transcriber
from tests.support.sitting import Sitting
from tests.support.speech import clip
from tests.support.talking import StandInVoice, espeak

STEP = 0.1


class Room(Sitting):
    """Each phrase of the game's is heard word for word, `delay` seconds late. None is a headset."""

    def __init__(self, delay):
        self.delay, self.voice, self._coming, self._open = delay, StandInVoice(), deque(), False
        super().__init__(voice=self.voice)
        self.voice.clock = lambda: self.now
        self.session.type("talk to me")

    def step(self):
        if self.voice.said and self.delay is not None:
            for phrase in re.finditer(r"\w[^.:,?]*", self.voice.said[-1]):
                self._coming.append((phrase[0], *(self.now + self.delay + n / 15 for n in phrase.span())))
        self.voice.said = []
        self.now += STEP
        events = []
        if self._coming and self.now >= self._coming[0][1] and not self._open:
            events, self._open = [SpeechBegan(self._coming[0][1])], True
        elif self._open and self.now >= self._coming[0][2]:
            words, began, ended = self._coming.popleft()
            events, self._open = [Heard(self.spoken(words), bytes(3200), began, ended)], False
        self.report(*events, Level(self.now, 0.5 * self._open, self._open))

    def listen(self, then):
        """Until the player has heard it out, and some seconds more."""
        self.step()
        while (self.voice.speaking or self.voice.said or self._coming) and self.now < 300:
            self.step()
        for _ in range(round(then / STEP)):
            self.step()

    def answer(self, words):
        self._coming.append((words, self.now, self.now + 0.4))
        while self._coming or self.session.holding:
            self.step()


class RealRoom(Room):
    """A synthetic voice, through the real transcriber."""

    def __init__(self, delay, hearing):
        super().__init__(delay)
        hearing.expect(self.listener.expected)
        self._transcriber, self.heard = Transcriber(hearing), []

    def sound(self, audio, delay):
        self._coming = deque([bytes(3200)] * round(delay / STEP))
        self._coming += (audio[n : n + 3200].ljust(3200, b"\0") for n in range(0, len(audio), 3200))

    def step(self):
        if self.voice.said:
            self.sound(audio := espeak(self.voice.said.pop(), "en-us", 175), self.delay)
            self.voice.until = self.now + len(audio) / BYTES_PER_SECOND
        self.now += STEP
        events = self._transcriber.feed(self._coming.popleft() if self._coming else bytes(3200))
        self.heard += [event for event in events if isinstance(event, Heard)]
        self.report(*events)


@pytest.fixture
def enter():
    rooms = []
    yield lambda room: rooms.append(room) or room
    rooms[0].close()


@pytest.mark.parametrize("speech", ["full", "brief"])
@pytest.mark.parametrize("delay", [0.0, 0.6, 1.2, 2.0, 3.0])
def test_it_never_obeys_itself_from_the_first_message(enter, delay, speech):
    s = enter(Room(delay))
    s.session.type(f"speech {speech}")
    s.listen(5)
    for key in ("show_moves", "cancel", "redo", "menu", "back"):
        s.press(key)
        s.listen(5)
        s.move("deal") if key in ("cancel", "back") else None
        s.listen(5)
    assert (s.moves, s.actions, s.lessons, s.view.waiting) == (["deal"] * 2, ["control"] * 2, [], "")


@pytest.mark.parametrize("delay", [None, 0.0, 2.0, 3.0])
def test_once_it_knows_its_delay_a_prompt_answer_is_taken_even_in_its_own_words(enter, delay):
    s = enter(Room(delay))
    s.listen(2)
    for _ in range(4):
        s.answer("deal")
        s.listen(0.6)
    assert s.moves == ["deal"] * 4
    s.answer("show moves")
    s.listen(0.6)
    s.answer("two")
    assert len(s.moves) == 5


@pytest.mark.parametrize("before", [None, 0.0])
def test_a_change_to_a_late_loudspeaker_is_noticed(enter, before):
    s = enter(Room(before))
    for s.delay in (before, before, 2.0, 2.0):
        s.listen(5)
        s.move("deal")
        s.listen(5)
    assert (s.moves, s.actions) == (["deal"] * 4, ["control"])


@pytest.mark.parametrize("delay", [2.0, *(pytest.param(n, marks=pytest.mark.slow) for n in (0.1, 1.0, 3.0))])
def test_its_real_voice_is_dropped_and_the_players_is_not(enter, model_folder, delay):
    s = enter(RealRoom(delay, Hearing(model_folder)))
    s.press("show_moves")
    s.listen(2)
    s.move("deal")
    s.listen(0.6)
    assert len(s.heard) > 2 and (s.moves, s.actions, s.view.waiting) == (["deal"], ["control"], "")
    s.sound(clip("next card"), 0)
    s.listen(2)
    s.listen(5)
    assert (s.moves, s.actions) == (["deal"] * 2, ["control", "execute"])
