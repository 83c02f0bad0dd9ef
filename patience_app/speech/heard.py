"""A stretch of speech with the guesses at its words, and how two such pieces join."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.fuzz import ratio

from grammar_learner.examples import RESTRICTED, UNKNOWN, Hypothesis, Utterance, Words
from patience_app.speech.audio import BYTES_PER_SECOND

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
    return heaviest(Hypothesis(words, source, weight) for words, weight in guesses)


def heaviest(guesses: Iterable[Hypothesis]) -> tuple[Hypothesis, ...]:
    """The best few of one source, with repeats merged and weights that sum to 1."""
    merged: dict[Words, Hypothesis] = {}
    for guess in guesses:
        same = merged.get(guess.words)
        merged[guess.words] = replace(same, weight=same.weight + guess.weight) if same else guess
    kept = sorted(merged.values(), key=lambda guess: -guess.weight)[:ALTERNATIVES]
    total = sum(guess.weight for guess in kept)
    return tuple(replace(guess, weight=guess.weight / total) for guess in kept)


def disagreement(utterance: Utterance) -> float:
    """Between the two recognisers' best guesses, letter by letter: from 0 to 1."""
    expected = utterance.best(RESTRICTED)
    words = [word for word in expected.words if word != UNKNOWN] if expected else utterance.words
    return 1 - ratio(" ".join(words), " ".join(utterance.words)) / 100


def narrowed(utterance: Utterance, places: Iterable[Sequence[int]]) -> Utterance:
    """Only the words at these places of each guess, without sound. The transcript still comes first."""
    parts = [guess.only(kept) for guess, kept in zip(utterance.hypotheses, places, strict=True)]
    cut = [
        guess for source in utterance.sources for guess in heaviest(p for p in parts if p.source == source)
    ]
    cut.sort(key=lambda guess: (guess.source, guess.words) != (parts[0].source, parts[0].words))
    return Utterance(tuple(cut))


def join(first: Heard, second: Heard) -> Heard:
    """The two pieces as one utterance, without the pause between them."""
    head, tail = first.utterance, second.utterance.shifted(len(first.audio) / BYTES_PER_SECOND)
    sound, encoded = _end_to_end(head.sound, tail.sound), _end_to_end(head.encoded, tail.encoded)
    utterance = replace(join_words(head, tail), sound=sound, encoded=encoded)
    return Heard(
        utterance, first.audio + second.audio, first.began, second.ended, max(first.level, second.level)
    )


def join_words(head: Utterance, tail: Utterance) -> Utterance:
    hypotheses: list[Hypothesis] = []
    for source in dict.fromkeys(guess.source for guess in head.hypotheses + tail.hypotheses):
        hypotheses += heaviest(
            Hypothesis(start.words + end.words, source, start.weight * end.weight, start.times + end.times)
            for start in _guesses(head, source)
            for end in _guesses(tail, source)
        )
    return Utterance(tuple(hypotheses))


def _end_to_end(head: NDArray[Any] | None, tail: NDArray[Any] | None) -> NDArray[Any] | None:
    return None if head is None or tail is None else np.concatenate([head, tail])


def _guesses(utterance: Utterance, source: str) -> list[Hypothesis]:
    """Where a source missed one piece, the transcript stands in, so that no guess is half a command."""
    return [guess for guess in utterance.hypotheses if guess.source == source] or [
        replace(utterance.hypotheses[0], weight=1.0) if utterance.hypotheses else Hypothesis(())
    ]
