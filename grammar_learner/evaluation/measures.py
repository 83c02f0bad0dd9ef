"""How right a learner is about whole utterances. Counts are pooled over all of them."""

from collections.abc import Hashable, Iterable, Sequence, Set
from dataclasses import asdict, dataclass
from statistics import fmean
from typing import NamedTuple, Self

from grammar_learner.evaluation.chunks import chunks
from grammar_learner.evaluation.corpus import Guess, pairs
from grammar_learner.examples import Example


class Outcome(NamedTuple):
    answer: Example
    guesses: Sequence[Guess]  # After each word, or only after the last.


class Retrieval(NamedTuple):
    precision: float
    recall: float
    f: float


def retrieval(cases: Iterable[tuple[Set[Hashable], Set[Hashable]]]) -> Retrieval:
    """Each case is what was wanted and what was found. A share of nothing counts as 0."""
    right = wanted = found = 0
    for truth, guess in cases:
        right, wanted, found = right + len(truth & guess), wanted + len(truth), found + len(guess)
    return Retrieval(right / max(found, 1), right / max(wanted, 1), 2 * right / max(wanted + found, 1))


def tag_accuracy(cases: Iterable[tuple[Sequence[str], Sequence[str]]]) -> float:
    return fmean(one == other for truth, guess in cases for one, other in zip(truth, guess, strict=True))


def chunk_f(cases: Iterable[tuple[Sequence[str], Sequence[str]]]) -> float:
    return retrieval((set(chunks(truth)), set(chunks(guess))) for truth, guess in cases).f


@dataclass(frozen=True)
class Scores:
    frame_f: float
    frame_correctness: float
    slot_precision: float
    slot_recall: float
    # None unless both the learner and the corpus have tags.
    tag_accuracy: float | None
    chunk_f: float | None

    @classmethod
    def of(cls, outcomes: Sequence[Outcome]) -> Self:
        finals = [(answer, guesses[-1]) for answer, guesses in outcomes]
        frames = [(pairs(answer.frame), pairs(guess.frame)) for answer, guess in finals]
        tags = [(answer.tags, guess.tags) for answer, guess in finals if answer.tags and guess.tags]
        slots = retrieval(frames)
        return cls(
            slots.f,
            fmean(truth == guess for truth, guess in frames),
            slots.precision,
            slots.recall,
            tag_accuracy(tags) if tags else None,
            chunk_f(tags) if tags else None,
        )

    def measured(self) -> dict[str, float]:
        return {name: score for name, score in asdict(self).items() if score is not None}
