"""Cross-validation, a separate test set, and each speaker's learning curve."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import islice
from typing import NamedTuple

from joblib import Parallel, delayed

from grammar_learner.evaluation.corpus import Corpus, CorpusError, Guess, Item, Query
from grammar_learner.evaluation.incremental import Incremental
from grammar_learner.evaluation.learners import Method, fit
from grammar_learner.evaluation.measures import Outcome, Scores
from grammar_learner.examples import Example
from grammar_learner.frames import Schema

CURVE_TEST, CURVE_STEP = 50, 10
CURVE_END = 500  # The paper's curves level off near 130, and each step is a training from scratch.
_BATCH = 50  # Utterances whose prefixes are scored together. An SVM holds a margin for each and every class.

Guesses = list[list[Guess]]
# Wraps the runs as they finish, and is told how many there will be.
Progress = Callable[[Iterator[Guesses], int], Iterable[Guesses]]


class Split(NamedTuple):
    training: Sequence[Item]
    test: Sequence[Item]
    # False for the earlier points of a curve, which count in no other figure and need no prefixes.
    final: bool = True


@dataclass(frozen=True)
class Experiment:
    corpus: Corpus
    description: str
    splits: Sequence[Split]
    is_curve: bool = False


class Point(NamedTuple):
    training: int
    scores: Scores


@dataclass(frozen=True)
class Result:
    corpus: str
    learner: Method
    experiment: str
    utterances: int  # That were tested.
    scores: Scores
    incremental: Incremental
    folds: Sequence[Scores]  # Or each speaker's scores, at the end of their curve.
    curves: Mapping[str, Sequence[Point]]  # By speaker.

    def as_json(self) -> dict[str, object]:
        curves = {
            speaker: [{"training": size, **scores.measured()} for size, scores in points]
            for speaker, points in self.curves.items()
        }
        return {
            "corpus": self.corpus,
            "learner": self.learner.value,
            "experiment": self.experiment,
            "utterances": self.utterances,
            **self.scores.measured(),
            "folds": [scores.measured() for scores in self.folds],
            "incremental": asdict(self.incremental),
            **({"curves": curves} if curves else {}),
        }


def cross_validation(corpus: Corpus, folds: int = 10) -> Experiment:
    """Utterances fall into folds at random, but the same way every time. Training keeps their order."""
    items = corpus.items
    if len(items) < folds:
        raise CorpusError(
            f"{corpus.name} has too few utterances ({len(items)}) for {folds} folds. "
            "Use fewer folds, or a separate test set."
        )
    fold_of = [i % folds for i in range(len(items))]
    random.Random(0).shuffle(fold_of)
    placed = list(zip(items, fold_of, strict=True))
    splits = [
        Split([item for item, at in placed if at != fold], [item for item, at in placed if at == fold])
        for fold in range(folds)
    ]
    return Experiment(corpus, f"{folds}-fold cross-validation", splits)


def held_out(corpus: Corpus, test: Corpus) -> Experiment:
    if corpus.schema is not test.schema:
        raise CorpusError(
            f"{corpus.name} and {test.name} have different kinds of frame. Test on a corpus of the same kind."
        )
    if any(i.example.frame.name for i in corpus.items) != any(i.example.frame.name for i in test.items):
        raise CorpusError(
            f"Only one of {corpus.name} and {test.name} gives its utterances a goal. "
            'Give both of them "# goal = ..." lines, or neither.'
        )
    return Experiment(corpus, f"tested on {test.name}", [Split(corpus.items, test.items)])


def learning_curves(corpus: Corpus) -> Experiment:
    """Each speaker's last utterances are the test, and training grows through the rest in spoken order."""
    by_speaker = defaultdict(list)
    for item in corpus.items:
        by_speaker[item.speaker].append(item)
    splits = []
    for speaker, items in by_speaker.items():
        sizes = range(CURVE_STEP, min(len(items) - CURVE_TEST, CURVE_END) + 1, CURVE_STEP)
        if not sizes:
            raise CorpusError(
                f"A learning curve needs {CURVE_TEST + CURVE_STEP} utterances, and "
                f"{speaker or corpus.name} has {len(items)}. Use cross-validation."
            )
        splits += [Split(items[:size], items[-CURVE_TEST:], size == sizes[-1]) for size in sizes]
    return Experiment(corpus, f"learning curve, tested on each speaker's last {CURVE_TEST}", splits, True)


def run(
    experiment: Experiment, method: Method, jobs: int = -1, progress: Progress = lambda runs, _: runs
) -> Result:
    """The answers stay here: a run is sent only its training examples and its queries."""
    corpus, splits = experiment.corpus, experiment.splits
    runs = Parallel(jobs if len(splits) > 1 else 1, return_as="generator")(
        delayed(_guess)(method, [i.example for i in training], corpus.schema, [i.query for i in test], final)
        for training, test, final in splits
    )
    pooled, folds, curves = [], [], defaultdict(list)
    for split, guesses in zip(splits, progress(runs, len(splits)), strict=True):
        outcomes = [Outcome(item.example, made) for item, made in zip(split.test, guesses, strict=True)]
        scores = Scores.of(outcomes)
        if experiment.is_curve:
            curves[split.test[0].speaker or corpus.name].append(Point(len(split.training), scores))
        if split.final:
            pooled += outcomes
            folds.append(scores)
    return Result(
        corpus.name,
        method,
        experiment.description,
        len(pooled),
        Scores.of(pooled),
        Incremental.of(pooled),
        folds,
        dict(curves),
    )


def _guess(
    method: Method, examples: list[Example], schema: Schema | None, queries: list[Query], by_prefix: bool
) -> Guesses:
    learner = fit(method, examples, schema)
    guesses: Guesses = []
    for start in range(0, len(queries), _BATCH):
        steps = [query.prefixes() if by_prefix else [query] for query in queries[start : start + _BATCH]]
        made = iter(learner.understand([step for some in steps for step in some]))
        guesses += [list(islice(made, len(some))) for some in steps]
    return guesses
