"""Cross-validation, a separate test set, and each speaker's learning curve."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import islice
from typing import NamedTuple

from joblib import Parallel, delayed

from grammar_learner.evaluation.corpus import Corpus, CorpusError, Guess, Item, Query
from grammar_learner.evaluation.incremental import Incremental
from grammar_learner.evaluation.learners import Method, fit
from grammar_learner.evaluation.measures import SEED, Guessed, Scores
from grammar_learner.examples import Example
from grammar_learner.frames import Schema

CURVE_TEST, CURVE_STEP = 50, 10
FEWEST_FOR_A_CURVE = 3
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
    curve: str = ""  # The name of the one that it is a point of.


@dataclass(frozen=True)
class Experiment:
    corpus: Corpus
    description: str
    splits: Sequence[Split]
    by: str = ""  # The one of the items' groups that results are split by.
    notes: Sequence[str] = ()  # Where it departs from the usual, and what it left out.

    def group_of(self, item: Item) -> str:
        return f"{self.by} {item.groups.get(self.by) or 'not given'}" if self.by else ""

    def speaker_of(self, item: Item) -> str:
        return item.speaker or self.corpus.name

    def unit_of(self, item: Item) -> str:
        """The speaker, and their group if it is split: what one curve is drawn for."""
        return ", ".join(filter(None, [self.speaker_of(item), self.group_of(item)]))

    def split_by(self, by: str, items: Sequence[Item]) -> "Experiment":
        known = sorted({name for item in items for name in item.groups})
        if by and by not in known:
            remedy = f"Split it by {' or '.join(known)}." if known else "Only a study can be split."
            raise CorpusError(f"{self.corpus.name} records no {by}. {remedy}")
        return replace(self, by=by)


class Point(NamedTuple):
    training: int
    scores: Scores


class Prediction(NamedTuple):
    item: Item
    guess: Guess
    training: int  # How many utterances the learner had met.

    @property
    def outcome(self) -> Guessed:
        return Guessed(self.item.example, [self.guess], self.item.checked, self.item.guessing)


@dataclass(frozen=True)
class Result:
    corpus: str
    learner: Method
    experiment: str
    scores: Scores
    incremental: Incremental
    folds: Sequence[Scores]  # Or the scores at the end of each curve.
    curves: Mapping[str, Sequence[Point]]  # By speaker, and by group if it is split.
    predictions: Sequence[Prediction]  # Those that `scores` is made of.

    @property
    def utterances(self) -> int:
        """That were tested."""
        return self.scores.utterances

    def as_json(self) -> dict[str, object]:
        curves = {
            name: [{"training": size, **scores.as_json()} for size, scores in points]
            for name, points in self.curves.items()
        }
        return {
            "corpus": self.corpus,
            "learner": self.learner.value,
            "experiment": self.experiment,
            **self.scores.as_json(),
            "folds": [scores.as_json() for scores in self.folds],
            "incremental": asdict(self.incremental),
            **({"curves": curves} if curves else {}),
        }


def cross_validation(corpus: Corpus, folds: int = 10, by: str = "") -> Experiment:
    """Utterances fall into folds at random, but the same way every time. Training keeps their order."""
    items = corpus.items
    if len(items) < folds:
        raise CorpusError(
            f"{corpus.name} has too few utterances ({len(items)}) for {folds} folds. "
            "Use fewer folds, or a separate test set."
        )
    fold_of = [i % folds for i in range(len(items))]
    random.Random(SEED).shuffle(fold_of)
    placed = list(zip(items, fold_of, strict=True))
    splits = [
        Split([item for item, at in placed if at != fold], [item for item, at in placed if at == fold])
        for fold in range(folds)
    ]
    notes = ["The folds mix the speakers."] if len({item.speaker for item in items}) > 1 else []
    return Experiment(corpus, f"{folds}-fold cross-validation", splits, notes=notes).split_by(by, items)


def held_out(corpus: Corpus, test: Corpus, by: str = "") -> Experiment:
    if corpus.schema is not test.schema:
        raise CorpusError(
            f"{corpus.name} and {test.name} have different kinds of frame. Test on a corpus of the same kind."
        )
    if any(i.example.frame.name for i in corpus.items) != any(i.example.frame.name for i in test.items):
        raise CorpusError(
            f"Only one of {corpus.name} and {test.name} gives its utterances a goal. "
            'Give both of them "# goal = ..." lines, or neither.'
        )
    training, overlap = _apart_from(corpus, test)
    notes = [*(f"{test.name}: {note}" for note in test.notes), *overlap]
    splits = [Split(training, test.items)]
    return Experiment(corpus, f"tested on {test.name}", splits, notes=notes).split_by(by, test.items)


def _apart_from(corpus: Corpus, test: Corpus) -> tuple[Sequence[Item], list[str]]:
    """What to train on, and any note on that. A study's ids name the same utterances in every export."""
    if corpus.items == test.items:  # Nobody does this by accident.
        return corpus.items, ["The test is the training set, so the scores say nothing of new utterances."]
    tested = {(item.speaker, item.id) for item in test.items if item.id and corpus.is_study and test.is_study}
    training = [item for item in corpus.items if (item.speaker, item.id) not in tested]
    if not training:
        raise CorpusError(
            f"All of {corpus.name} is in {test.name}, so nothing is left to train on. "
            "Test on other utterances, or use cross-validation."
        )
    shared = len(corpus.items) - len(training)
    return training, [f"Left out of training, since they are in the test: {shared:,}."] if shared else []


def learning_curves(
    corpus: Corpus, by: str = "", last: int | None = None, step: int | None = None
) -> Experiment:
    """Each speaker's last utterances are the test, and training grows through the rest in spoken order.

    Unless they are given, `last` and `step` are the paper's. They shrink for a speaker who has too few
    utterances for that. In a study, the step also shrinks until a curve has three points.
    """
    plan = Experiment(corpus, "", ()).split_by(by, corpus.items)
    units = defaultdict(list)
    for item in corpus.items:
        units[plan.unit_of(item)].append(item)
    splits, tests, shortened, too_few = [], set(), [], []
    fewest = last + (step or 1) if last else max(FEWEST_FOR_A_CURVE, (step or 0) * 3 // 2)
    for name, items in units.items():
        if len(items) < fewest:
            too_few.append(f"{name} has {len(items)}")
            continue
        usual = len(items) >= CURVE_TEST + max(CURVE_STEP, step or 0)
        tested = last or (CURVE_TEST if usual else len(items) // 3)
        sizes = _sizes(len(items) - tested, step, 1 if usual and not corpus.is_study else 3)
        splits += [Split(items[:size], items[-tested:], size == sizes[-1], name) for size in sizes]
        tests.add(tested)
        if not (usual or last):
            shortened.append(f"{name} ({tested} of {len(items)})")
    lack = f"A learning curve needs {fewest} utterances, and {'; '.join(too_few)}."
    if not splits:
        raise CorpusError(f"{lack} Collect more, or use cross-validation.")
    notes = [f"Left out: {lack[0].lower()}{lack[1:]}"] if too_few else []
    if shortened:
        notes.append(
            f"Too few utterances to test on {CURVE_TEST}, so tested on the last third: "
            f"{'; '.join(shortened)}."
        )
    amount = " to ".join(map(str, sorted({min(tests), max(tests)})))
    description = f"learning curve, tested on each speaker's last {amount}" + (f" of each {by}" if by else "")
    return replace(plan, description=description, splits=splits, notes=notes)


def _sizes(available: int, step: int | None, points: int) -> range:
    step = step or next((step for step in (CURVE_STEP, 5, 2) if available // step >= points), 1)
    return range(step, max(step, min(available, CURVE_END)) + 1, step)


def run(
    experiment: Experiment, method: Method, jobs: int = -1, progress: Progress = lambda runs, _: runs
) -> Result:
    """The answers stay here: a run is sent only its training examples and its queries."""
    corpus, splits = experiment.corpus, experiment.splits
    runs = Parallel(jobs if len(splits) > 1 else 1, return_as="generator")(
        delayed(_guess)(method, [i.example for i in training], corpus.schema, [i.query for i in test], final)
        for training, test, final, _ in splits
    )
    pooled, folds, predictions, curves = [], [], [], defaultdict(list)
    for split, guesses in zip(splits, progress(runs, len(splits)), strict=True):
        cases = list(zip(split.test, guesses, strict=True))
        outcomes = [Guessed(item.example, made, item.checked, item.guessing) for item, made in cases]
        scores = Scores.of(outcomes)
        if split.curve:
            curves[split.curve].append(Point(len(split.training), scores))
        if split.final:
            pooled += outcomes
            folds.append(scores)
            predictions += [
                Prediction(item, made[-1]._replace(chances=None), len(split.training)) for item, made in cases
            ]
    return Result(
        corpus.name,
        method,
        experiment.description,
        Scores.of(pooled),
        Incremental.of(pooled),
        folds,
        dict(curves),
        predictions,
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
