"""A recording streamed to a real session as a microphone would give it, and to plain Vosk beside it.

A block arrives when it has been spoken, and waits for the work on those before it. Work is timed by the
processor's clock, so other programs hardly disturb the result. The window's turn is included, but not its
drawing; nor is retraining, which has a process of its own.
"""

import json
import time
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import vosk

from patience_app.game.cards import Card
from patience_app.game.game import Game
from patience_app.research.replay.recording import RecordingListener, blocks, stretches
from patience_app.research.replay.script import Script, ScriptedTurn
from patience_app.research.replay.streaming import restore_table
from patience_app.session.launch import Launch
from patience_app.session.session import Session
from patience_app.speech.audio import BYTES_PER_SECOND, RATE, to_samples
from patience_app.speech.events import Event, Level, Lull
from patience_app.speech.hearing import Hearing
from patience_app.speech.transcriber import CLOSING_SILENCE
from patience_app.storage.profile import Profile
from patience_app.storage.profiles import throwaway_profile
from patience_app.turns.waiting import SECOND_THOUGHTS
from patience_app.understanding.decision import Action, Decision

BLOCK = 0.025  # Seconds, as the microphone gives them.
PLAIN_BLOCK = 0.1
WINDOW_TURN = 1 / 30
Stretch = tuple[
    ScriptedTurn, bytes, float
]  # A turn, its audio up to the next one's, and when its last word ends.


def timed_steps(script: Script, seconds: float) -> Iterator[Game | ScriptedTurn | Stretch]:
    recorded, start = stretches(script), 0.0
    for step in script:
        if isinstance(step, Game) or step.line not in recorded:
            yield step
            continue
        audio = b"".join(recorded[step.line].audio())
        if start + len(audio) / BYTES_PER_SECOND > seconds:
            return
        yield step, audio, start + last_sound(audio)
        start += len(audio) / BYTES_PER_SECOND


def last_sound(audio: bytes) -> float:
    """The end of the last 20 ms within 35 dB of the loudest, or 15 dB amid talk, and above the background."""
    samples, size = to_samples(audio), RATE // 50
    power = (samples[: len(samples) // size * size].reshape(-1, size) ** 2).mean(axis=1)
    quiet = np.quantile(power, 0.2)
    amid_talk = power[-25:].max() > max(power.max() / 10**3.5, 4 * quiet) and len(power) > 75
    loud = np.flatnonzero(power > max(power.max() / 10 ** (1.5 if amid_talk else 3.5), 4 * quiet))
    return float(loud[-1] + 1) * size / RATE


class PlainVosk:
    def __init__(self, model: vosk.Model) -> None:
        self._recogniser = vosk.KaldiRecognizer(model, RATE)
        self.cost = self._spoken = self._free = 0.0
        self.results: list[float] = []

    def hear(self, audio: bytes) -> None:
        for block in blocks(audio, PLAIN_BLOCK):
            self._spoken += len(block) / BYTES_PER_SECOND
            before = time.thread_time()
            final = self._recogniser.AcceptWaveform(block) and json.loads(self._recogniser.Result())["text"]
            spent = time.thread_time() - before
            self.cost, self._free = self.cost + spent, max(self._free, self._spoken) + spent
            if final:
                self.results.append(self._free)


@dataclass
class Tally:
    delays: dict[float, float] = field(default_factory=dict)  # By the end of the last word.
    commands: int = 0
    wrong: list[int] = field(default_factory=list)  # The replay's line, for each wrong move.
    left_wrong: int = 0
    lit: int = 0  # Card moves whose card lit up before the last word had ended.
    card_moves: int = 0
    false_lights: int = 0
    cost: float = 0.0


class Seat(RecordingListener):
    """A session, its listener, and the player who puts it right."""

    def __init__(self, hearing: Hearing, early: bool, profile: Profile | None = None) -> None:
        super().__init__(hearing, CLOSING_SILENCE if early else SECOND_THOUGHTS)
        self.tally, self._early = Tally(), early
        self._due: list[tuple[float, Event]] = []
        self._spoken = self._waited = self._hearing_free = self._now = 0.0
        self.decisions: list[tuple[float, Decision]] = []
        self._fresh: list[Decision] = []
        self._lights: list[tuple[float, tuple[Card, ...]]] = []
        self.session = Session(
            profile or throwaway_profile(),
            Launch(welcome=False, unaided=True),
            listener=lambda language, device: self,
            observer=self._fresh.append,
            clock=lambda: self._now,
        )

    def poll(self) -> list[Event]:
        due = [event for ready, event in self._due if ready <= self._now]
        del self._due[: len(due)]
        return [event for event in due if self._early or not isinstance(event, Lull)]

    def play(self, step: Game | ScriptedTurn | Stretch) -> None:
        if isinstance(step, tuple):
            self.take(*step)
        elif isinstance(step, Game):
            self.session.start(step)
        elif step.move:
            self.session.move(step.move)
        self.wait_for_training()

    def take(self, turn: ScriptedTurn, audio: bytes, last_word: float) -> None:
        session, before, ended = self.session, self.session.view.game, last_word + self._waited
        self.decisions, self._lights = [], [(0, ())]
        for block in blocks(audio, BLOCK):
            started = time.thread_time()
            events = self.transcriber.feed(block, self._spoken)
            spent = time.thread_time() - started
            self.tally.cost += spent
            self._spoken += len(block) / BYTES_PER_SECOND
            self._hearing_free = max(self._hearing_free, self._spoken) + spent
            self._due += [(self._hearing_free, event) for event in events]
            self._run_window()
        # The player would not go on while the game is still waiting for the rest of a command.
        for _ in range(round(10 / BLOCK)):
            if not (turn.move and (session.view.partial or session.busy)):
                break
            self._spoken, self._waited = self._spoken + BLOCK, self._waited + BLOCK
            self._due.append((self._spoken, Level(self._spoken, 0, False)))
            self._run_window()
        self._count(turn, before, last_word, ended)
        restore_table(session, before, [decision for _, decision in self.decisions], turn.moves)
        self.wait_for_training()

    def _run_window(self) -> None:
        while self._now + WINDOW_TURN <= self._spoken:
            self._now += WINDOW_TURN
            news = any(ready <= self._now and not isinstance(e, Level) for ready, e in self._due)
            started = time.thread_time()
            self.session.tick()
            spent = time.thread_time() - started
            self.tally.cost += spent if news or self._fresh else 0  # An idle turn is the window's cost.
            self.decisions += [(self._now + spent, decision) for decision in self._fresh]
            self._fresh.clear()
            if (named := self.session.view.named) != self._lights[-1][1]:
                self._lights.append((self._now + spent, named))
            self._now += max(0, spent - WINDOW_TURN)
        self.wait_for_training(only_if_held_up=True)

    def wait_for_training(self, only_if_held_up: bool = False) -> None:
        while not self.session.ready and (self.session.busy or not only_if_held_up):
            time.sleep(0.01)
        if not only_if_held_up:
            self.session.tick()

    def _count(self, turn: ScriptedTurn, before: Game, last_word: float, ended: float) -> None:
        tally, made = self.tally, self.session.view.game.moves[len(before.moves) :]
        played = [(at, d.moves[0]) for at, d in self.decisions if d.action is Action.EXECUTE]
        right = turn.move is not None and made == (turn.move,)
        tally.commands += turn.move is not None
        tally.wrong += [turn.line] * (len(played) - (turn.move in made))
        tally.left_wrong += len(made) - (turn.move in made)
        if right and played:
            tally.delays[last_word] = played[-1][0] - ended
        if turn.move and turn.move.card:
            tally.card_moves += 1
            tally.lit += any(at < ended and turn.move.card in cards for at, cards in self._lights)
            tally.false_lights += sum(
                bool(cards) and turn.move.card not in cards for _, cards in self._lights
            )
