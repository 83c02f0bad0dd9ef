"""What one speaker's words sound like, and how well an utterance fits each frame."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from grammar_learner.examples import Utterance
from grammar_learner.gate import Likeness
from grammar_learner.numbering import Coded, Floats, Ints, Numbering
from grammar_learner.sound.codebook import SOFTNESS, Codebook, Singles, steps_of
from grammar_learner.sound.grammar import grammar_of
from grammar_learner.sound.trellis import STATES, Networks, forward

PRIOR_STEPS = 0.7  # The weight of what is expected of a state, against the steps heard in it.
UNHEARD = 2.2  # How well a word never heard fits anything. A wrong word often beats 1 by sharing sounds.
NEW_PHRASE = 1.5  # The same, for a whole phrase. Or any talk would pass for a new way to say one.
SLIP = 0.02  # The least that any step fits, so that a cough cannot rule a word out.
SHARPNESS = 0.33  # Steps overlap, so each is worth only part of an independent observation.
SCORING = 0.6  # And less again in a verdict than in an alignment, since its errors run through a word.
KNOWN_STEPS = 4.0  # A unit heard for less than this is no word.
_VOICE = "voice "


def fit(matches: Singles, steps: Singles, unheard: float) -> Singles:
    """How much likelier a step is in a state than anywhere, from its matches with the steps heard there."""
    ratio = (np.maximum(matches, 0) + PRIOR_STEPS * unheard) / (np.maximum(steps, 0) + PRIOR_STEPS)
    return np.asarray((ratio + SLIP) ** SHARPNESS, np.float32)


def steps_in(utterance: Utterance, encoded: bool) -> Singles | None:
    """The encoder's or the cepstral ones, if it has them."""
    if utterance.sound is None or not len(utterance.sound) or (encoded and utterance.encoded is None):
        return None
    return steps_of(utterance.sound, utterance.encoded if encoded else None)


class SoundScores(NamedTuple):
    """For each frame, the log of how much better it fits than talk does."""

    whole: Floats
    begun: Floats  # With more words to come.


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
    # Of cepstra alone, if `codebook` has an encoder's rows too. Those tell words apart, but not voices.
    voice: Codebook | None = None

    @property
    def encoded(self) -> bool:
        return self.voice is not None

    def score(self, numbering: Numbering, utterance: Utterance, frames: Coded) -> SoundScores | None:
        """None if the utterance lacks its sound, or the encoder's rows that the examples had."""
        steps = steps_in(utterance, self.encoded)
        return None if steps is None else SoundScores(*self._score(numbering, steps, frames))

    def likeness(self, utterance: Utterance) -> Likeness | None:
        """Of its voice to the examples'. `gate.voice_odds` weighs it."""
        steps, voice = steps_in(utterance, encoded=False), self.voice or self.codebook
        if steps is None:
            return None
        return Likeness(voice.nearness(steps), voice.lean(steps), len(self.paths), len(steps))

    def _score(self, numbering: Numbering, steps: Singles, frames: Coded) -> Floats:
        grammar, scores = grammar_of(numbering), np.zeros((2, len(frames.variants)))
        units = np.array([grammar.unit_of.get(name, -1) for name in self.units], np.intp)
        blank, heard = np.split(self._fits(steps), [1], axis=1)
        fits = np.repeat(blank, len(grammar.names), axis=1)
        fits[:, grammar.phrasings] *= (NEW_PHRASE / UNHEARD) ** (SHARPNESS * SCORING)
        fits[:, units[units >= 0]] = heard[:, units >= 0]

        rates = grammar.rates(self.order)
        wild = np.isin(
            frames.senses[:, : numbering.whole], range(numbering.wild.start, numbering.wild.stop)
        ).any(1)
        # Wild frames have far more chains, and would pad the others out.
        for rows in (wild, ~wild):
            if rows.any():
                scores[:, rows] = _run(grammar.networks(Coded(*(a[rows] for a in frames)), rates), fits)
        known = (units >= 0) & (self.heard.sum((1, 2)) > KNOWN_STEPS)
        return np.asarray(scores - _run(grammar.talk(units[known]), fits)[0])

    def _fits(self, said: Singles) -> Singles:
        """[step, unit, state] for a unit never heard, then `units`."""
        heard = np.concatenate([0 * self.heard[:1], self.heard])
        ratios, steps = self.codebook.spell(said) / self.usual, heard.sum(2)
        matches = (ratios @ heard.reshape(-1, len(self.usual)).T).reshape(len(ratios), -1, STATES)
        return fit(matches, steps, UNHEARD) ** np.float32(SCORING)

    def arrays(self) -> dict[str, NDArray[Any]]:
        voice = {_VOICE + name: part for name, part in self.voice._asdict().items()} if self.voice else {}
        return {name: np.asarray(part) for name, part in (self.codebook._asdict() | voice).items()} | {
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
            _codebook(arrays),
            arrays["usual"],
            tuple(arrays["units"].tolist()),
            arrays["heard"].astype(np.float32),
            arrays["order"],
            dict(zip(keys.tolist(), paths, strict=True)),
            int(arrays["since_fresh"]),
            _codebook(arrays, _VOICE) if _VOICE + "codes" in arrays else None,
        )


def _codebook(arrays: Mapping[str, NDArray[Any]], prefix: str = "") -> Codebook:
    centre, projection, codes = (arrays[prefix + name] for name in Codebook._fields[:3])
    return Codebook(centre, projection, codes, float(arrays.get(prefix + "softness", SOFTNESS)))


def _run(networks: Networks, fits: Singles) -> tuple[Floats, Floats]:
    steps = (step.take(networks.units, 0) for step in fits)
    return forward(networks, steps, np.full(len(networks.units), len(fits)))
