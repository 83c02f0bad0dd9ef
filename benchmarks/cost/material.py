"""The speech that is measured on, and profiles of any size grown from it."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import cache, cached_property
from itertools import cycle
from pathlib import Path
from random import Random
from typing import NamedTuple

from benchmarks import players, voices
from grammar_learner.examples import Example, Origin, Utterance
from patience_app.game.game import Game
from patience_app.game.moves import Move
from patience_app.language.frames import action_frame
from patience_app.language.pack import load_language
from patience_app.research.replay.script import Clip, Script, read_replay
from patience_app.speech.audio import read_audio
from patience_app.speech.hearing import Hearing
from patience_app.storage.commands import Attempt, Outcome
from patience_app.storage.profiles import open_profile, throwaway_profile
from patience_app.teaching.tutor import Tutor

_RECORDINGS = 1500  # Any more would only be pruned again.


class Command(NamedTuple):
    game: Game
    utterance: Utterance
    audio: bytes
    move: Move


@contextmanager
def scratch_home() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["PATIENCE_HOME"] = folder
        yield Path(folder)


class Material:
    def __init__(self, folder: Path, model: Path, replay: Path | None, length: int = voices.COMMANDS) -> None:
        self.folder, self.model, self._replay, self._length = folder, model, replay, length
        self.profile = cache(self._grow)

    @cached_property
    def script(self) -> Script:
        if self._replay is None:
            voices.write_voice(self.folder, "plain", voices.Voice(players.PLAIN, "en-us"), self._length)
        return read_replay(self._replay or self.folder / "plain.jsonl")

    @cached_property
    def commands(self) -> list[Command]:
        """As Vosk hears them."""
        hearing, found = Hearing(self.model), []
        with throwaway_profile() as profile:
            hearing.expect(Tutor(profile, load_language("en")).phrases())
        for step in self.script:
            if isinstance(step, Game):
                game = step
            elif step.move:
                if isinstance(step.said, Clip):
                    audio = read_audio(step.said.path, step.said.start, step.said.end)
                    found.append(Command(game, hearing.hear(audio), audio, step.move))
                game = game.play(step.move)
        return found

    def _grow(self, size: int) -> str:
        """The name of a trained profile with this many commands. A quarter of them are kept back, unheard."""
        rng, known = Random(0), self.commands[: -len(self.commands) // 4]
        with open_profile(f"Size {size}") as profile:
            with profile.atomic():
                for number, command in zip(range(size), cycle(known)):
                    frame, recent = (
                        action_frame(command.game.table, command.move),
                        size - number < _RECORDINGS,
                    )
                    utterance = _misheard(command.utterance, rng)
                    example = Example(
                        utterance if recent else replace(utterance, sound=None, encoded=None),
                        frame,
                        Origin.ACCEPTED,
                    )
                    profile.save_game(command.game.play(command.move))
                    move = profile.log_move(command.move, frame, "voice")
                    profile.add_lesson(example, command.audio if recent else None, move)
                    profile.log_command(Attempt(Outcome.PLAYED))
            profile.set_setting("welcomed", True)
            with closing(Tutor(profile, load_language("en"))) as tutor:
                tutor.catch_up()
            return profile.name

    @property
    def unheard(self) -> list[Command]:
        return self.commands[-len(self.commands) // 4 :]


def _misheard(utterance: Utterance, rng: Random) -> Utterance:
    """One time in five a word is new, so that the vocabulary goes on growing, as a real profile's does."""
    first, *others = utterance.hypotheses
    if not first.words or rng.random() > 0.2:
        return utterance
    words = list(first.words)
    words[rng.randrange(len(words))] = "".join(rng.choices("abdeiklmnorstu", k=5))
    return replace(utterance, hypotheses=(replace(first, words=tuple(words)), *others))
