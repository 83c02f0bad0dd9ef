"""A stretch of speech with the guesses at its words, and how two such pieces join."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grammar_learner.examples import Hypothesis, Utterance, Words

OPEN = "open"  # The recogniser that knows the whole language.
ALTERNATIVES = 5  # The most guesses kept from each.


@dataclass(frozen=True)
class Heard:
    """Speech between two pauses. The audio has a margin around `began` and `ended`."""

    utterance: Utterance
    audio: bytes = field(repr=False)
    began: float
    ended: float
    level: float = 0.0  # Of its peak, in decibels below full scale.


def best_guesses(source: str, guesses: Iterable[tuple[Words, float]]) -> tuple[Hypothesis, ...]:
    """The heaviest few, with repeats merged and weights that sum to 1."""
    weights: dict[Words, float] = defaultdict(float)
    for words, weight in guesses:
        weights[words] += weight
    kept = sorted(weights, key=lambda words: -weights[words])[:ALTERNATIVES]
    total = sum(weights[words] for words in kept)
    return tuple(Hypothesis(words, source, weights[words] / total) for words in kept)


def join(first: Heard, second: Heard) -> Heard:
    """The two pieces as one utterance, without the pause between them."""
    head, tail = first.utterance, second.utterance
    sound, encoded = _end_to_end(head.sound, tail.sound), _end_to_end(head.encoded, tail.encoded)
    utterance = replace(join_words(head, tail), sound=sound, encoded=encoded)
    return Heard(
        utterance, first.audio + second.audio, first.began, second.ended, max(first.level, second.level)
    )


def join_words(head: Utterance, tail: Utterance) -> Utterance:
    hypotheses: list[Hypothesis] = []
    for source in dict.fromkeys(guess.source for guess in head.hypotheses + tail.hypotheses):
        hypotheses += best_guesses(
            source,
            (
                (start.words + end.words, start.weight * end.weight)
                for start in _guesses(head, source)
                for end in _guesses(tail, source)
            ),
        )
    return Utterance(tuple(hypotheses))


def _end_to_end(head: NDArray[Any] | None, tail: NDArray[Any] | None) -> NDArray[Any] | None:
    return None if head is None or tail is None else np.concatenate([head, tail])


def _guesses(utterance: Utterance, source: str) -> list[Hypothesis]:
    """Where a source missed one piece, the transcript stands in, so that no guess is half a command."""
    return [guess for guess in utterance.hypotheses if guess.source == source] or [
        Hypothesis(utterance.words)
    ]
