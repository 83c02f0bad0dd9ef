"""The learner in one object, for a device with a fixed set of commands: teach, save, load and decide."""

import os
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from grammar_learner import gate
from grammar_learner.caution import MOST_OPTIONS, SURE_ENOUGH, Caution, Response, Truth, choose
from grammar_learner.examples import TYPED, Example, Utterance
from grammar_learner.frames import ANY, Concept, Frame, FrameType, Schema, Slot
from grammar_learner.gate import Clues, ReadingKind, Rivals
from grammar_learner.learner import Learner, Model, Reading
from grammar_learner.packing import pack, unpack
from grammar_learner.ranking import Candidate
from grammar_learner.selection import working_set
from grammar_learner.sound.features import has_speech, utterance_in
from grammar_learner.training import train

File = str | os.PathLike[str]
Said = File | Utterance

# Shares of all utterances: commands, and commands with one word that was never taught. The rest is talk.
COMMANDING, ONE_WORD_OUT = 0.7, 0.2
FINISHED = 0.5  # Under this chance, it is only the start of a command.
_UNTAUGHT = "(untaught)"  # A value that every slot has, and no lesson.
_WORDS_A_SECOND = 2
_WORTH_OFFERING = 0.1  # Against the likeliest command.


class Verdict(NamedTuple):
    action: Response  # Never REFUSE.
    frames: tuple[Frame, ...]  # The one to carry out, those to offer with the best first, or none.
    chance: float  # That the likeliest command was meant, rather than another or none.


class Interpreter:
    def __init__(self, commands: Sequence[Frame], model: Model) -> None:
        self.commands = tuple(commands)
        self.learner = Learner(_schema(self.commands), model)

    @classmethod
    def taught(cls, lessons: Iterable[tuple[Said, Frame]]) -> Self:
        """Each lesson is a sound file or an utterance, and what it meant. They come oldest first."""
        examples = [_example(lesson) for lesson in lessons]
        if not examples:
            raise ValueError("There are no lessons. Check that the sound files were found.")
        commands = list(dict.fromkeys(example.frame for example in examples))
        kept = working_set({n: Example(e.utterance, _slotted(e.frame)) for n, e in enumerate(examples)})
        return cls(commands, train(_schema(commands), list(kept.values())).model)

    def decide(
        self, said: Said, possible: Iterable[Frame] | None = None, caution: Caution = Caution.NORMAL
    ) -> Verdict:
        """A command that is not `possible` just now still competes, so that it is not taken for another."""
        utterance, sure = _utterance(said), SURE_ENOUGH[Caution(caution)]
        if isinstance(possible, Frame):
            raise TypeError("`possible` is a list of frames. Put this one in brackets.")
        allowed = set(self.commands if possible is None else map(_command, possible))
        if untaught := allowed.difference(self.commands):
            raise ValueError(f"{untaught.pop()} was never taught. Teach it, or leave it out of `possible`.")
        if not (utterance.words or has_speech(utterance)):
            return Verdict(Response.IGNORE, (), 0.0)
        reading = self.learner.read(self._as_taught(utterance), _candidates(self.commands))
        order = np.argsort(-reading.chances[: len(self.commands)], kind="stable")
        frames = [self.commands[n] for n in order]
        if frames[0] not in allowed:
            return Verdict(Response.IGNORE, (), 0.0)
        own, sounded = (
            np.array([*chances[order], chances[len(order) :].sum(), 0.0])
            for chances in (reading.chances, reading.sounded[0])
        )
        own[-1] = max(0.0, 1 - own.sum())
        kinds, none = (
            np.array([*[ReadingKind.COMMAND] * len(frames), ReadingKind.ILLEGAL, ReadingKind.TALK]),
            0 * own,
        )
        clues = self._clues(utterance, reading)
        rivals = Rivals(kinds, none, none, own, sounded, none, none, clues)  # It has no starter's tagger.
        *chances, illegal, talk = gate.chances(rivals).tolist()
        offered = [chance for chance in chances[:MOST_OPTIONS] if chance >= _WORTH_OFFERING * chances[0]]
        truth = Truth(offered[0], sum(offered[1:]), sum(chances[len(offered) :]), illegal, talk)
        choice = choose(truth.spoken_by_another(gate.somebody_else(clues)), sure)
        if choice is Response.PLAY and reading.finished >= FINISHED:
            return Verdict(Response.PLAY, (frames[0],), chances[0])
        if choice in (Response.PLAY, Response.ASK):
            options = (frame for frame in frames[: len(offered)] if frame in allowed)
            return Verdict(Response.ASK, tuple(options), chances[0])
        return Verdict(Response.IGNORE, (), chances[0])

    def _clues(self, utterance: Utterance, reading: Reading) -> Clues:
        model = self.learner.model
        own = {word for habits in model.habits.values() for word in habits.words.words}
        return Clues(
            familiar=sum(word in own for word in utterance.words) / max(len(utterance.words), 1),
            lessons=len(model.sounds.paths) if model.sounds else len(self.commands),
            spoken=utterance.sources != (TYPED,),
            by_sound=reading.by_sound,
            like_a_command=reading.sounded[1],
            words=len(utterance.words) or round(_WORDS_A_SECOND * utterance.seconds),
            voice=model.sounds.likeness(utterance) if model.sounds else None,
        )

    def save(self, path: File) -> None:
        """The file appears whole or not at all, and only its owner can read it."""
        packed = pack(
            self.learner.model, {"commands": [[frame.name, frame.slots] for frame in self.commands]}
        )
        with tempfile.TemporaryDirectory(dir=Path(path).parent, prefix=".") as scratch:
            draft = Path(scratch, "model")
            draft.touch(0o600)
            with draft.open("wb") as file:
                file.write(packed)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)

    @classmethod
    def load(cls, path: File) -> Self:
        packed = Path(path).read_bytes()
        try:
            model, note = unpack(packed)
            commands = [Frame.of(name, **slots) for name, slots in note["commands"]]
        except (ValueError, TypeError, KeyError) as error:
            raise ValueError(f"{path} is damaged, or is not a saved Interpreter. Teach it again.") from error
        return cls(commands, model)

    def _as_taught(self, utterance: Utterance) -> Utterance:
        """Without the words of a source that taught nothing: all are unknown, so they pass for talk."""
        model = self.learner.model
        known = tuple(guess for guess in utterance.hypotheses if guess.source in model.habits)
        encoded = bool(model.sounds and model.sounds.encoded)
        audible = model.sounds and has_speech(utterance) and (utterance.encoded is not None or not encoded)
        if not (known or audible):
            sound = ["sound with an encoder's rows" if encoded else "sound"] if model.sounds else []
            taught = [*sound, *(f"{source} words" for source in model.habits)]
            raise ValueError(
                f"It was taught from {' and '.join(taught)}, which this lacks. Give it the same kind."
            )
        return replace(utterance, hypotheses=known)


def _slotted(frame: Frame) -> Frame:
    """A frame with no slots is learned as several phrasings, which a few takes are too few for."""
    return frame if frame.filled else Frame.of(frame.name, **{f"({frame.name})": frame.name})


def _schema(commands: Iterable[Frame]) -> Schema:
    """The smallest that holds them. Slots of one name share their words, whatever the frame."""
    values: dict[str, set[str]] = defaultdict(lambda: {_UNTAUGHT})
    kinds: dict[str, set[str]] = defaultdict(set)
    for frame in map(_slotted, commands):
        kinds[frame.name].update(frame.slots)
        for name, value in frame.filled:
            values[name].add(value)
    slots = {name: Slot(name, f"I-{name}", Concept(name, tuple(sorted(own)))) for name, own in values.items()}
    return Schema(tuple(FrameType(name, tuple(slots[s] for s in sorted(own))) for name, own in kinds.items()))


def _candidates(commands: Sequence[Frame]) -> list[Candidate]:
    """The commands, then their near misses, so that "head sideways" is not taken for "head up"."""
    frames = [_slotted(frame) for frame in commands]
    misses = dict.fromkeys(
        Frame.of(f.name, **f.slots | {slot: _UNTAUGHT}) for f in frames for slot in f.slots
    )
    return [
        *(Candidate(frame, COMMANDING / len(frames)) for frame in frames),
        *(Candidate(frame, ONE_WORD_OUT / len(misses)) for frame in misses),
    ]


def _example(lesson: tuple[Said, Frame]) -> Example:
    if not isinstance(lesson, tuple | list) or len(lesson) != 2:
        raise TypeError(
            "A lesson is a pair: a sound file or an Utterance, then its Frame. For a dict, give .items()."
        )
    said, frame = lesson
    utterance = _utterance(said)
    if not (utterance.words or has_speech(utterance)):
        name = "One lesson" if isinstance(said, Utterance) else said
        raise ValueError(f"{name} has no speech in it. Record it again, or leave it out.")
    return Example(utterance, _command(frame))


def _command(frame: Frame) -> Frame:
    if not isinstance(frame, Frame):
        raise TypeError(
            f'Expected Frame, but got {type(frame).__name__}. Make one with Frame.of("lamp", state="on").'
        )
    if ANY in frame.slots.values():
        raise ValueError(
            f"{frame} leaves a value open, so it cannot be carried out. Give each slot its value."
        )
    return frame


def _utterance(said: Said) -> Utterance:
    if isinstance(said, Utterance):
        return said
    if not isinstance(said, str | os.PathLike):
        raise TypeError(f"Expected a sound file's path or an Utterance, but got {type(said).__name__}.")
    return utterance_in(said)
