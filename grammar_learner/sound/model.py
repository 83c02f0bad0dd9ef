"""What one speaker's words sound like, and how well an utterance fits each frame."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from grammar_learner.numbering import Coded, Floats, Ints, Numbering
from grammar_learner.sound.codebook import Codebook, Singles, steps_of
from grammar_learner.sound.grammar import grammar_of
from grammar_learner.sound.trellis import STATES, Networks, forward

PRIOR_STEPS = 0.7  # The weight of what is expected of a state, against the steps heard in it.
UNHEARD = 1.5  # How well a word never heard fits anything. A wrong word often beats 1 by sharing sounds.
SLIP = 0.02  # The least that any step fits, so that a cough cannot rule a word out.
ASTRAY = 0.03  # The share of steps that sound like some other word, whichever was meant.
SHARPNESS = 0.33  # Steps overlap, so each is worth only part of an independent observation.
KNOWN_STEPS = 4.0  # A unit heard for less than this is no word.

OWN_VOICE, OTHER_VOICE, STRANGER = 0.72, 0.58, 7.0  # Familiarities, and the log odds of talk at the second.
# Scores are scaled up to this, and by half as much with this many examples. Both are fitted for log loss.
FULL_WEIGHT, HALF_WEIGHT_AT = 1.3, 40


def fit(matches: Singles, steps: Singles, floor: Singles | float = 0.0) -> Singles:
    """How much likelier a step is in a state than anywhere, from its matches with the steps heard there."""
    ratio = (np.maximum(matches, 0) + PRIOR_STEPS * UNHEARD) / (np.maximum(steps, 0) + PRIOR_STEPS)
    return np.asarray((ratio + (SLIP + floor)) ** SHARPNESS, np.float32)


@dataclass(frozen=True, eq=False)
class Sounds:
    codebook: Codebook
    usual: Singles  # [code]: its share of all speech.
    units: tuple[str, ...]
    heard: Singles  # [unit, state, code]: counts of steps.
    order: Floats
    # Where training left off: for each example, its steps' states, numbered along `units`.
    paths: Mapping[int, Ints]
    since_fresh: int = 0  # The examples that have come since training last tried a fresh start.

    def score(self, numbering: Numbering, sound: Singles, frames: Coded) -> tuple[Floats, float]:
        """The log likelihood of each frame, and of talk, up to one constant."""
        scores = np.zeros(len(frames.variants))
        if not len(sound):
            return scores, 0.0
        grammar, steps = grammar_of(numbering), steps_of(sound)
        units = np.array([grammar.unit_of.get(name, -1) for name in self.units], np.intp)
        blank, heard = np.split(self._fits(steps), [1], axis=1)
        fits = np.repeat(blank, len(grammar.names), axis=1)
        fits[:, units[units >= 0]] = heard[:, units >= 0]

        rates = grammar.rates(self.order)
        wild = np.isin(
            frames.senses[:, : numbering.whole], range(numbering.wild.start, numbering.wild.stop)
        ).any(1)
        # Wild frames have far more chains, and would pad the others out.
        for rows in (wild, ~wild):
            if rows.any():
                scores[rows] = _run(grammar.networks(Coded(*(a[rows] for a in frames)), rates), fits)
        known = (units >= 0) & (self.heard.sum((1, 2)) > KNOWN_STEPS)
        talk = _run(grammar.talk(units[known]), fits)[0]

        # Every step is some code, so another person's talk can otherwise pass for a short phrase.
        talk += STRANGER * np.clip(
            (OWN_VOICE - self.codebook.familiarity(steps)) / (OWN_VOICE - OTHER_VOICE), 0, 1
        )
        weight = FULL_WEIGHT * len(self.paths) / (len(self.paths) + HALF_WEIGHT_AT)
        return weight * scores, weight * float(talk)

    def _fits(self, said: Singles) -> Singles:
        """[step, unit, state] for a unit never heard, then `units`."""
        heard = np.concatenate([0 * self.heard[:1], self.heard])
        ratios, steps = self.codebook.spell(said) / self.usual, heard.sum(2)
        matches = (ratios @ heard.reshape(-1, len(self.usual)).T).reshape(len(ratios), -1, STATES)
        # How well a step fits the states that it is likely to be in, with no frame to go by.
        typical = (matches**2 / (steps + 1)).sum((1, 2)) / (matches.sum((1, 2)) + 1e-6)
        return fit(matches, steps, ASTRAY * typical[:, None, None])

    def arrays(self) -> dict[str, NDArray[Any]]:
        return self.codebook._asdict() | {
            "usual": self.usual,
            "units": np.array(self.units),
            "heard": self.heard.astype(np.float16),
            "order": self.order,
            "examples": np.array([(key, len(path)) for key, path in self.paths.items()], np.int64),
            "paths": np.concatenate(list(self.paths.values())).astype(np.int32),
            "since_fresh": np.array(self.since_fresh),
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        keys, lengths = arrays["examples"].T
        paths = np.split(arrays["paths"].astype(np.intp), lengths.cumsum()[:-1])
        return cls(
            Codebook(*(arrays[name] for name in Codebook._fields)),
            arrays["usual"],
            tuple(arrays["units"].tolist()),
            arrays["heard"].astype(np.float32),
            arrays["order"],
            dict(zip(keys.tolist(), paths, strict=True)),
            int(arrays["since_fresh"]),
        )


def _run(networks: Networks, fits: Singles) -> Floats:
    steps = (step.take(networks.units, 0) for step in fits)
    return forward(networks, steps, np.full(len(networks.units), len(fits)))
