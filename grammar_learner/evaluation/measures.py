"""How right a learner is about whole utterances, with 95% intervals. Counts are pooled over all of them."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean, stdev
from typing import NamedTuple, Self

import numpy as np
from rapidfuzz.distance import Levenshtein

from grammar_learner.evaluation.chunks import chunks
from grammar_learner.evaluation.corpus import Guess, Guessing, Item, pairs
from grammar_learner.examples import UNKNOWN, Example

MEASURES = {
    "frame_f": "Frame F",
    "frame_correctness": "Frame correctness",
    "guessing": "Guessing",
    "guessing_at_random": "Guessing at random",
    "slot_precision": "Slot precision",
    "slot_recall": "Slot recall",
    "tag_accuracy": "Tag accuracy",
    "chunk_f": "Chunk F",
}
TAG_MEASURES = ("tag_accuracy", "chunk_f")

Sets = tuple[Set[Hashable], Set[Hashable]]  # What was wanted, and what was found.
Taggings = tuple[Sequence[str], Sequence[str]]  # The same.

SEED = 0  # Of the folds and the intervals.
_DRAWS = 4000


class Share(NamedTuple):
    """What one utterance adds to the top and the bottom of a measure."""

    part: float
    whole: int


class Interval(NamedTuple):
    low: float
    high: float


def pooled(shares: Sequence[Share]) -> float:
    """A share of nothing counts as 0."""
    return sum(share.part for share in shares) / max(sum(share.whole for share in shares), 1)


def over_utterances(shares: Sequence[Share]) -> Interval:
    """A Bayesian bootstrap over utterances, since the words of one go wrong together.

    Half an utterance is added that is all right, and half that is all wrong. Without those, a short test
    with no mistake would claim certainty. For a yes or no, this is Jeffreys' interval.
    """
    kinds, counts = np.unique(np.array(shares), axis=0, return_counts=True)
    usual = fmean(share.whole for share in shares) or 1.0
    weights = np.random.default_rng(SEED).gamma([*counts, 0.5, 0.5], size=(_DRAWS, len(counts) + 2))
    parts, wholes = np.einsum("dk,ks->sd", weights, np.vstack([kinds, [usual, usual], [0, usual]]))
    low, high = np.quantile(parts / wholes, [0.025, 0.975]).tolist()
    return Interval(min(low, pooled(shares)), max(high, pooled(shares)))


def over_speakers(scores: Sequence[float]) -> Interval | None:
    """Student's interval for their mean, cut off at 0 and 1. None unless there are different scores."""
    from scipy.special import stdtrit

    if len(set(scores)) < 2:
        return None
    reach = float(stdtrit(len(scores) - 1, 0.975)) * stdev(scores) / len(scores) ** 0.5
    return Interval(max(0.0, fmean(scores) - reach), min(1.0, fmean(scores) + reach))


class Guessed(NamedTuple):
    answer: Example
    guesses: Sequence[Guess]  # After each word, or only after the last.
    checked: bool = True  # Whether the answer's tags are a person's.
    guessing: Guessing | None = None


def f_score(cases: Iterable[Sets]) -> float:
    return pooled([_f_share(*case) for case in cases])


def chunk_f(cases: Iterable[Taggings]) -> float:
    return pooled([_chunk_share(*case) for case in cases])


def _f_share(truth: Set[Hashable], guess: Set[Hashable]) -> Share:
    return Share(2 * len(truth & guess), len(truth) + len(guess))


def _tag_share(truth: Sequence[str], guess: Sequence[str]) -> Share:
    return Share(sum(one == other for one, other in zip(truth, guess, strict=True)), len(truth))


def _chunk_share(truth: Sequence[str], guess: Sequence[str]) -> Share:
    return _f_share(set(chunks(truth)), set(chunks(guess)))


@dataclass(frozen=True)
class Scores:
    frame_f: float
    frame_correctness: float
    slot_precision: float
    slot_recall: float
    # None unless both the learner and the corpus have tags.
    tag_accuracy: float | None
    chunk_f: float | None
    # The frame correctness of hearing nothing. None unless the corpus has options.
    guessing: float | None
    guessing_at_random: float | None
    utterances: int
    unchecked: int  # Of those, how many have tags that no person has checked.
    shares: Mapping[str, Sequence[Share]] = field(repr=False)  # For each measure that it has.

    @classmethod
    def of(cls, outcomes: Sequence[Guessed]) -> Self:
        finals = [(one.answer, one.guesses[-1]) for one in outcomes]
        frames = [(pairs(answer.frame), pairs(guess.frame)) for answer, guess in finals]
        tags = [(answer.tags, guess.tags) for answer, guess in finals if answer.tags and guess.tags]
        blind = [one.guessing for one in outcomes if one.guessing]
        guessed = {
            "guessing": [Share(one.likeliest, 1) for one in blind],
            "guessing_at_random": [Share(one.at_random, 1) for one in blind],
        }
        shares = {
            "frame_f": [_f_share(*case) for case in frames],
            "frame_correctness": [Share(int(truth == guess), 1) for truth, guess in frames],
            **(guessed if 0 < len(blind) == len(outcomes) else {}),
            "slot_precision": [Share(len(truth & guess), len(guess)) for truth, guess in frames],
            "slot_recall": [Share(len(truth & guess), len(truth)) for truth, guess in frames],
        }
        if tags:
            shares["tag_accuracy"] = [_tag_share(*case) for case in tags]
            shares["chunk_f"] = [_chunk_share(*case) for case in tags]
        scores = {name: pooled(some) for name, some in shares.items()}
        return cls(
            scores["frame_f"],
            scores["frame_correctness"],
            scores["slot_precision"],
            scores["slot_recall"],
            scores.get("tag_accuracy"),
            scores.get("chunk_f"),
            scores.get("guessing"),
            scores.get("guessing_at_random"),
            len(outcomes),
            sum(not one.checked for one in outcomes),
            shares,
        )

    def measured(self) -> dict[str, float]:
        return {name: getattr(self, name) for name in self.shares}

    @cached_property
    def intervals(self) -> dict[str, Interval]:
        return {name: over_utterances(shares) for name, shares in self.shares.items()}

    def as_json(self) -> dict[str, object]:
        counts = {"utterances": self.utterances, "unchecked_tags": self.unchecked}
        return {**counts, **self.measured(), "intervals": self.intervals}


class WordErrors(NamedTuple):
    utterances: int
    words: int
    substitutions: int
    deletions: int
    insertions: int
    rate: float
    interval: Interval

    @classmethod
    def of(cls, items: Iterable[Item]) -> Self | None:
        """What the person could not make out either is left out. None if that leaves nothing."""
        cases = [one for item in items if (one := item.transcribed) and one.said and UNKNOWN not in one.said]
        if not cases:
            return None
        edits = [Levenshtein.editops(said, heard) for said, heard in cases]
        kinds = Counter(edit.tag for some in edits for edit in some)
        shares = [Share(len(some), len(case.said)) for some, case in zip(edits, cases, strict=True)]
        return cls(
            len(cases),
            sum(share.whole for share in shares),
            kinds["replace"],
            kinds["delete"],
            kinds["insert"],
            pooled(shares),
            over_utterances(shares),
        )
