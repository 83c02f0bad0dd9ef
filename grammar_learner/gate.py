"""One fitted model that weighs every reading of an utterance against the others, and against talk.

It is a logistic model over the rivals. Each has its support from the starter's tagger and from the
speaker's own learner, and the clues say how far either is to be believed. `tools/fit_gate.py` fits it.
"""

import json
from enum import IntEnum
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from grammar_learner.numbering import Floats, Ints

_COARSE, _FINE = 0.01, 0.001  # Support below these counts for next to nothing.
_YOUNG, _HALF_TAUGHT = 3, 15  # Lessons.
_TELLING = -4.0, 6.0  # Log odds beyond these tell no more.
FITS = 0.5  # The starter reads most of such a speaker's lessons right.
VISITORS = 0.05  # Their share of the commands that are heard.


class Kind(IntEnum):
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
    familiar: float = 0.0  # The share of its words that their lessons have.
    lessons: int = 0
    spoken: bool = False
    disagreement: float = 0.0  # Between the recognisers, from 0 to 1.
    by_sound: bool = False
    like_a_command: float = 0.0  # By its sound: the log odds against talk.
    words: int = 0
    consulted: bool = True  # Whether the speaker's learner has read it.
    voice: Likeness | None = None  # If the speaker's is known.


class Rivals(NamedTuple):
    """A row for each. The starter's support is by the restricted recogniser's words and the open one's."""

    kinds: Ints
    by_expected: Floats
    by_open: Floats
    by_learner: Floats
    by_sound: Floats  # The learner's by the sound alone, were it no talk. It is 0 unless the sound led.
    strays: Floats  # The words that no example of such a reading has.
    clues: Clues


def features(rivals: Rivals) -> dict[str, Floats]:
    """Where the recognisers only guess, other clues count."""
    if rivals.clues.by_sound and rivals.clues.fit <= FITS:
        return {f"{name}, by sound": column for name, column in _by_sound(rivals).items()}
    return _by_words(rivals)


def _by_words(rivals: Rivals) -> dict[str, Floats]:
    clues, (_, whole, control, illegal, talk, musing) = rivals.clues, rivals.kinds == np.c_[: len(Kind)]
    nothing, taught, young = talk | musing, _taught(clues), _YOUNG / (_YOUNG + clues.lessons)
    expected, heard = _log(rivals.by_expected), _log(rivals.by_open)
    starter = _log((rivals.by_expected + rivals.by_open) / 2, _FINE)
    learner = _log(rivals.by_learner, _FINE) * clues.consulted
    learner = np.where(musing, learner.max(), learner)
    return {
        "starter": starter,
        "starter, while young": starter * young,
        "starter, for a control": (expected + heard) * control,
        "starter, for an illegal one": starter * illegal,
        "expected over open": expected - heard,
        "open's share": rivals.by_open,
        "open's share, for musing": rivals.by_open * musing,
        "open's share, for talk": rivals.by_open * talk,
        "learner": learner,
        "learner, while young": learner * young,
        "learner, by fit": learner * clues.fit,
        "learner, by familiar": learner * clues.familiar,
        "learner, by lessons": learner * taught,
        "learner, for an illegal one": learner * illegal,
        "learner's share, for talk": rivals.by_learner * clues.consulted * talk,
        "the lesser of the two": np.minimum(expected, _log(rivals.by_learner)) * clues.consulted,
        "sound": _log(rivals.by_sound),
        "strays, in a whole": np.log1p(rivals.strays) * whole,
        "strays, in a control": np.log1p(rivals.strays) * control,
        "whole, by length": whole * np.log(max(clues.words, 1) / 3),
        "whole, spoken": whole * clues.spoken,
        "control": control,
        "illegal, by lessons": illegal * taught,
        "musing": musing,
        "nothing, by familiar": nothing * clues.familiar,
        "nothing, by disagreement": nothing * clues.disagreement * clues.fit,
        "nothing, by voice": nothing * somebody_else(clues),
        "nothing, in one word": nothing * (clues.words == 1),
    }


def _by_sound(rivals: Rivals) -> dict[str, Floats]:
    clues, (_, whole, control, illegal, talk, musing) = rivals.clues, rivals.kinds == np.c_[: len(Kind)]
    nothing, taught = talk | musing, _taught(clues)
    learner, starter = _log(rivals.by_learner, _FINE), _log(rivals.by_expected) + _log(rivals.by_open)
    return {
        "learner": learner,
        "learner, by lessons": learner * taught,
        "sound": _log(rivals.by_sound),
        "starter, for a control": starter * control,
        "whole": whole,
        "control": control,
        "illegal": illegal,
        "musing": musing,
        "nothing, by fit to a command": nothing * np.clip(clues.like_a_command, *_TELLING),
        "nothing, by familiar": nothing * clues.familiar,
        "nothing, by lessons": nothing * taught,
        "nothing, by voice": nothing * somebody_else(clues),
    }


def _log(support: Floats, least: float = _COARSE) -> Floats:
    return np.asarray(np.log1p(support / least))


def _taught(clues: Clues) -> float:
    return clues.lessons / (clues.lessons + _HALF_TAUGHT)


def voice_features(voice: Likeness, familiar: float) -> dict[str, float]:
    plain = {"": 1.0, ", near": 10 * (voice.nearness - 0.7), ", leaning": np.log((voice.lean + 1) / 30)}
    by = {"lessons": voice.lessons**-0.5, "length": 4 * voice.steps**-0.5, "familiar": familiar}
    factors = {"": 1.0} | {f", by {name}": factor for name, factor in by.items()}
    return {f"voice{name}{how}": plain[name] * factors[how] for name in plain for how in factors}


def chances(rivals: Rivals) -> Floats:
    scores = np.sum([weights()[name] * column for name, column in features(rivals).items()], 0)
    odds: Floats = np.exp(scores - scores.max())
    odds /= odds.sum()
    return odds


def voice_odds(voice: Likeness | None, familiar: float = 1.0) -> float:
    """The log of how much likelier it is from somebody else than from the speaker."""
    found = voice_features(voice, familiar) if voice else {}
    return sum(weights()[name] * value for name, value in found.items())


def somebody_else(clues: Clues, beforehand: float = VISITORS) -> float:
    """The chance that it is not the speaker whom the lessons are from."""
    odds = np.exp(voice_odds(clues.voice, clues.familiar)) * beforehand / (1 - beforehand)
    return float(odds / (1 + odds)) if clues.voice else 0.0


@cache
def weights() -> dict[str, float]:
    return dict(json.loads((files("grammar_learner") / "gate.json").read_text(encoding="utf-8")))
