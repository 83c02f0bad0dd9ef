"""One fitted model that weighs every reading of an utterance against the others, and against talk.

A small network scores the rivals. Each has its support from the starter's tagger and from the
speaker's own learner, and the clues say how far either is to be believed. It beat a logistic model with
hand-made products of the same clues. `tools/fit_gate.py` fits it, since a profile stores no talk to fit on.
"""

import json
from enum import IntEnum
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np

from grammar_learner.numbering import Floats, Ints

_LEAST = 0.002  # Support below this counts for next to nothing.
_HALF_TAUGHT = 15  # Lessons.
_PLAIN_CLUES = ("fit", "surety", "familiar", "spoken", "disagreement", "by_sound", "consulted", "answering")
VISITORS = 0.05  # Their share of the commands that are heard.


class ReadingKind(IntEnum):
    COMMAND = 0  # It fills slots.
    WHOLE = 1  # It has none, so a word or two ask for it.
    CONTROL = 2
    ILLEGAL = 3
    TALK = 4
    MUSING = 5  # Talk about a command, which the speaker's learner cannot tell from the command.


class Likeness(NamedTuple):
    """Of a voice to that of the lessons."""

    nearness: float
    lean: float
    lessons: int
    steps: int  # Its length.


class Clues(NamedTuple):
    """What is known of the utterance and its speaker, whatever it means."""

    fit: float = 0.0  # The share of this speaker's lessons that the starter's tagger reads right.
    surety: float = 0.0  # The mean chance that it gives to their right readings.
    familiar: float = 0.0  # The share of its words that their lessons have.
    lessons: int = 0
    spoken: bool = False
    disagreement: float = 0.0  # Between the recognisers, from 0 to 1.
    by_sound: bool = False
    like_a_command: float = 0.0  # By its sound: the log odds against talk.
    words: int = 0
    consulted: bool = True  # Whether the speaker's learner has read it.
    answering: bool = False  # The speaker has been asked something.
    voice: Likeness | None = None  # If the speaker's is known.


class Rivals(NamedTuple):
    """A row for each. The starter's support is by the restricted recogniser's words and the open one's."""

    kinds: Ints
    by_expected: Floats
    by_open: Floats
    by_learner: Floats
    by_sound: Floats  # The learner's by the sound alone, were it no talk. It is 0 unless the sound led.
    by_take: Floats  # How near it is to a take of that whole phrase.
    strays: Floats  # The words that no example of such a reading has.
    clues: Clues


class Network(NamedTuple):
    """It gives each rival a score, through one hidden layer and straight from the features."""

    inward: Floats  # [feature, unit]
    biases: Floats
    outward: Floats
    straight: Floats

    def hidden(self, rows: Floats) -> Floats:
        return np.asarray(np.tanh(rows @ self.inward + self.biases))

    def scores(self, rows: Floats) -> Floats:
        return np.asarray(self.hidden(rows) @ self.outward + rows @ self.straight)


def features(rivals: Rivals) -> dict[str, Floats]:
    """Each is about 1 at most."""
    clues, learner = rivals.clues, rivals.by_learner * rivals.clues.consulted
    supports = {
        "expected": rivals.by_expected,
        "open": rivals.by_open,
        "learner": learner,
        "sound": rivals.by_sound,
    }
    shared = {name: float(getattr(clues, name)) for name in _PLAIN_CLUES} | {
        "lessons": clues.lessons / (clues.lessons + _HALF_TAUGHT),
        "like a command": float(np.clip(clues.like_a_command, -5, 5)) / 5,
        "words": np.log(max(clues.words, 1)) / 2,
        "somebody else": somebody_else(clues),
    }
    return (
        {kind.name.lower(): np.asarray(rivals.kinds == kind, float) for kind in ReadingKind}
        | supports
        | {f"{name}, log": np.log1p(one / _LEAST) / -np.log(_LEAST) for name, one in supports.items()}
        | {"take": np.minimum(rivals.by_take, 2)}
        | {"strays": np.log1p(rivals.strays) * (rivals.kinds < ReadingKind.ILLEGAL)}
        | {name: np.full(len(rivals.kinds), value) for name, value in shared.items()}
    )


def voice_features(voice: Likeness, familiar: float) -> dict[str, float]:
    plain = {"": 1.0, ", near": 10 * (voice.nearness - 0.7), ", leaning": np.log((voice.lean + 1) / 30)}
    by = {"lessons": voice.lessons**-0.5, "length": 4 * voice.steps**-0.5, "familiar": familiar}
    factors = {"": 1.0} | {f", by {name}": factor for name, factor in by.items()}
    return {f"voice{name}{how}": plain[name] * factors[how] for name in plain for how in factors}


def chances(rivals: Rivals) -> Floats:
    scores = _network().scores(np.column_stack([*features(rivals).values()]))
    odds: Floats = np.exp(scores - scores.max())
    return odds / float(odds.sum())


def voice_odds(voice: Likeness | None, familiar: float = 1.0) -> float:
    """The log of how much likelier it is from somebody else than from the speaker."""
    found = voice_features(voice, familiar) if voice else {}
    return float(sum(weights()["voice"][name] * value for name, value in found.items()))


def somebody_else(clues: Clues, beforehand: float = VISITORS) -> float:
    """The chance that it is not the speaker whom the lessons are from."""
    odds = np.exp(voice_odds(clues.voice, clues.familiar)) * beforehand / (1 - beforehand)
    return float(odds / (1 + odds)) if clues.voice else 0.0


@cache
def weights() -> dict[str, Any]:
    return dict(json.loads((files("grammar_learner") / "gate.json").read_text(encoding="utf-8")))


@cache
def _network() -> Network:
    return Network(*(np.array(weights()[name]) for name in Network._fields))
