"""The local models of Heintze et al.: linear support vector machines over a bag of word sequences."""

import warnings
from collections.abc import Hashable, Sequence
from itertools import pairwise
from typing import Any, Generic, TypeVar

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.svm import LinearSVC

from grammar_learner.evaluation.corpus import NAME, CorpusError, Guess, Query, frame_of, pairs, values_of
from grammar_learner.evaluation.options import choose
from grammar_learner.examples import Example, Words
from grammar_learner.numbering import Floats

MOST_WEIGHTS = 150_000_000  # Classes times features: 1.2 GB for each fold that is running.

Label = TypeVar("Label", bound=Hashable)
SparseRows = Any


def _terms(words: Words) -> list[str]:
    """Word pairs tell "from boston" from "to boston". No term marks the end, which a prefix lacks."""
    return [
        "<s>",
        *words,
        *map(" ".join, pairwise(words)),
        *(f"{first} _ {third}" for first, third in zip(words, words[2:], strict=False)),
    ]


class Bag:
    def __init__(self, examples: Sequence[Example], classes: int) -> None:
        self._vectoriser = CountVectorizer(analyzer=_terms, binary=True, dtype=np.float64)
        self.training: SparseRows = self._vectoriser.fit_transform([e.utterance.words for e in examples])
        if classes * self.training.shape[1] > MOST_WEIGHTS:
            raise CorpusError(
                f"{classes:,} classes of {self.training.shape[1]:,} features are too many for SVMs. "
                "Use a tagger such as crf, or a part of the corpus."
            )

    def rows(self, queries: Sequence[Query]) -> SparseRows:
        return self._vectoriser.transform([query.utterance.words for query in queries])


class Svm(Generic[Label]):
    def __init__(self, bag: Bag, labels: Sequence[Label]) -> None:
        numbers = {label: i for i, label in enumerate(dict.fromkeys(labels))}
        self.labels = list(numbers)
        self._svm = LinearSVC(C=1.0, dual=True, tol=0.1, random_state=0)
        if len(numbers) > 1:
            with warnings.catch_warnings():
                # Most whole frames occur once, and equal words may have unequal answers.
                warnings.filterwarnings("ignore", "The number of unique classes")
                warnings.simplefilter("ignore", ConvergenceWarning)
                self._svm.fit(bag.training, [numbers[label] for label in labels])

    def best(self, rows: SparseRows) -> list[Label]:
        return [self.labels[i] for i in self._margins(rows).argmax(1)]

    def chances(self, rows: SparseRows) -> list[dict[Label, float]]:
        """A softmax of the margins: good enough to rank options, but not calibrated."""
        margins = self._margins(rows)
        odds = np.exp(2 * (margins - margins.max(1, keepdims=True)))
        shares = odds / odds.sum(1, keepdims=True)
        return [dict(zip(self.labels, row, strict=True)) for row in shares.tolist()]

    def _margins(self, rows: SparseRows) -> Floats:
        if len(self.labels) == 1:
            return np.zeros((rows.shape[0], 1))
        margins: Floats = self._svm.decision_function(rows)
        return margins if margins.ndim == 2 else np.column_stack([-margins, margins])


class Namer:
    """The SVM for a frame's name alone. Taggers need it, since no one word need express the name."""

    def __init__(self, examples: Sequence[Example]) -> None:
        names = [values_of(example.frame, NAME) for example in examples]
        self._bag = Bag(examples, len(set(names)))
        self._svm = Svm(self._bag, names)

    def names(self, queries: Sequence[Query]) -> list[str]:
        return ["".join(name) for name in self._svm.best(self._bag.rows(queries))]


class FrameSvm:
    """One SVM whose classes are whole frames, so it can only answer with a frame that it has met."""

    def __init__(self, examples: Sequence[Example]) -> None:
        frames = [example.frame for example in examples]
        self._bag = Bag(examples, len(set(frames)))
        self._svm = Svm(self._bag, frames)

    def understand(self, queries: Sequence[Query]) -> list[Guess]:
        return [
            choose(query.options, {slot: {(value,): 1.0} for slot, value in sorted(pairs(frame))})
            if query.options
            else Guess(frame)
            for query, frame in zip(queries, self._svm.best(self._bag.rows(queries)), strict=True)
        ]


class SlotSvms:
    """One SVM for each slot. Each may answer "empty", so the frame grows with the utterance."""

    def __init__(self, examples: Sequence[Example]) -> None:
        filled = {pair for example in examples for pair in pairs(example.frame)}
        self._bag = Bag(examples, len(filled))
        self._svms = {
            slot: Svm(self._bag, [values_of(example.frame, slot) for example in examples])
            for slot in sorted({slot for slot, _ in filled})
        }

    def understand(self, queries: Sequence[Query]) -> list[Guess]:
        rows = self._bag.rows(queries)
        best = {slot: svm.best(rows) for slot, svm in self._svms.items()}
        ranking = any(query.options for query in queries)
        chances = {slot: svm.chances(rows) for slot, svm in self._svms.items() if ranking}
        return [
            choose(query.options, {slot: chances[slot][i] for slot in chances})
            if query.options
            else Guess(frame_of([(slot, value) for slot in best for value in best[slot][i]]))
            for i, query in enumerate(queries)
        ]
