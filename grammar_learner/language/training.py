"""Train the starter's model from a language's examples. It takes a few minutes."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import compress, count, groupby, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pycrfsuite
from numpy.typing import NDArray

from grammar_learner.examples import UNKNOWN
from grammar_learner.language.chain import STEP, Chain
from grammar_learner.language.examples import Examples
from grammar_learner.language.features import Features, labels_of, tag_of
from grammar_learner.language.generator import BUTTON, Generator, TaggedSentence
from grammar_learner.language.model import StarterModel
from grammar_learner.windows_os import native_path

FOR_TAGGER, FOR_ACTS, FOR_WORDS, FOR_GRAMMAR = 78_000, 335_000, 120_000, 9_000  # Sentences.
TAGGER_ROUNDS, TAGGER_RATE = 6, 0.07
RUNS = 3  # Of the tagger, each on sentences of its own, which are averaged.
ACT_ROUNDS, ACT_RATE = 4, 0.6
DROPOUT = 0.2  # The share of features hidden from the classifier, so that it leans on no one phrase.
LEARNED = 0.005  # So small an error is not worth a step.
KNOWN_AFTER = 4  # Uses of a word.
LEAST_USES = 3  # Of a feature, for the classifier.
LEAST_WEIGHT = 0.15  # A smaller one is left out.
AT_ONCE = 500  # Sentences that are tagged together.

Progress = Callable[[float], object]


def train_starter(
    examples: Examples, untagged: Collection[str], progress: Progress = lambda share: None, size: float = 1.0
) -> StarterModel:
    """The tagger is spared the `untagged` acts, so it says how words would read if they were meant."""
    for_tagger = [list(Generator(examples, run).sentences(round(size * FOR_TAGGER))) for run in range(RUNS)]
    uses = Counter(word for sentence in for_tagger[0] for word in sentence.words)
    known = frozenset(word for word in uses if uses[word] >= KNOWN_AFTER) - {UNKNOWN}
    commands = [[one for one in sentences if one.act not in untagged] for sentences in for_tagger]
    if not all(commands):
        raise ValueError("Its mix makes no commands. Give them words, and a greater share.")
    features = Features(examples.words, examples.misheard, known)
    tagger = _fit_tagger(commands, features, lambda share: progress(0.05 + 0.4 * share))
    # On fresh sentences, so that the classifier meets the tagger's real mistakes.
    fresh = list(Generator(examples, RUNS).sentences(round(size * FOR_ACTS)))
    acted = _acted(fresh, tagger, features, lambda share: progress(0.5 + 0.35 * share))
    acts = _fit_acts(acted, lambda share: progress(0.85 + 0.15 * share))
    clean = list(Generator(examples, RUNS + 1).sentences(round(size * FOR_WORDS), rough=False))
    grammar = sorted(sentence.words for sentence in clean[:FOR_GRAMMAR] if BUTTON not in sentence.words)
    by_act = {act: frozenset(w for one in clean if one.act == act for w in one.words) for act in acts.labels}
    return StarterModel(
        examples.fingerprint, examples.words, examples.misheard, known, by_act, grammar, tagger, acts
    )


class _Trainer(pycrfsuite.Trainer):  # type: ignore[misc]
    progress: Progress

    def message(self, message: str) -> None:
        if message.startswith("***** Epoch #"):
            self.progress(int(message.strip("* \n").removeprefix("Epoch #")) / TAGGER_ROUNDS)


def _fit_tagger(
    commands: Sequence[Sequence[TaggedSentence]], features: Features, progress: Progress
) -> Chain:
    rate = {"calibration.eta": TAGGER_RATE, "calibration.candidates": 1, "calibration.samples": 100}
    runs = []
    for run, sentences in enumerate(commands):
        trainer = _Trainer(
            "l2sgd", {"c2": 0.3, "max_iterations": TAGGER_ROUNDS, "feature.minfreq": 2, **rate}
        )
        for words, tags, _ in sentences:
            trainer.append(features.of_words(words), labels_of(tags))
        trainer.progress = lambda share, run=run: progress((run + share) / RUNS)  # type: ignore[misc]
        runs.append(_trained(trainer))
    rows = _numbered(name for found in runs for name, _ in found.state_features)
    columns = _numbered(label for found in runs for label in found.labels)
    weights, transitions = np.zeros((len(rows), len(columns)), np.float32), np.zeros((len(columns),) * 2)
    for found in runs:
        for (name, label), weight in found.state_features.items():
            weights[rows[name], columns[label]] += weight / RUNS
        for (label, following), weight in found.transitions.items():
            transitions[columns[label], columns[following]] += weight / RUNS
    return _pruned(columns, rows, weights, transitions)


def _trained(trainer: _Trainer) -> Any:
    with TemporaryDirectory() as folder:
        (file := Path(folder, "model")).touch()
        with native_path(file) as name:
            trainer.train(name)
            crf = pycrfsuite.Tagger()
            with crf.open(name):
                return crf.info()


def _acted(
    sentences: Sequence[TaggedSentence], tagger: Chain, features: Features, progress: Progress
) -> Iterator[tuple[list[str], str]]:
    """Each sentence's features, with the tagger's reading of it, and its act."""
    done = 0
    for _, alike in groupby(sorted(sentences, key=lambda one: len(one.words)), lambda one: len(one.words)):
        while some := list(islice(alike, AT_ONCE)):
            labelled = tagger.label_all([features.of_words(one.words) for one in some])
            for one, labels in zip(some, labelled, strict=True):
                yield features.of_sentence(one.words, [*map(tag_of, labels)]), one.act
            progress((done := done + len(some)) / len(sentences))


def _fit_acts(sentences: Iterable[tuple[list[str], str]], progress: Progress) -> Chain:
    """Softmax regression. CRFsuite's cannot weigh a word against an act that it never came with."""
    rows, columns = (defaultdict[str, int](count().__next__) for _ in range(2))
    coded = [(np.array([rows[name] for name in names], np.int32), columns[act]) for names, act in sentences]
    common = np.bincount(np.concatenate([own for own, _ in coded])) >= LEAST_USES
    places = common.cumsum(dtype=np.int32) - 1
    coded = [(places[own[common[own]]], act) for own, act in coded]
    weights, rng = np.zeros((common.sum(), len(columns)), np.float32), np.random.default_rng(0)
    # A feature's steps shrink with its errors so far, so a rare act's words are learned as soon as they come.
    erred = np.ones((len(weights), 1), np.float32)
    for done in range(ACT_ROUNDS):
        # The rate falls to nothing, or the last few sentences would count for most.
        rates = ACT_RATE * (1 - np.linspace(done, done + 1, len(coded)) / ACT_ROUNDS)
        for n, rate in zip(rng.permutation(len(coded)).tolist(), rates.tolist(), strict=True):
            own, act = coded[n]
            own = own[rng.random(len(own)) >= DROPOUT]
            scores = weights[own].sum(0) / (1 - DROPOUT)
            errors = np.exp(scores - scores.max())
            errors /= errors.sum()
            errors[act] -= 1
            if errors[act] < -LEARNED:
                erred[own] += errors @ errors
                weights[own] -= rate / np.sqrt(erred[own]) * errors
        progress((done + 1) / ACT_ROUNDS)
    return _pruned(columns, compress(rows, common), weights, np.zeros((0, 0)))


def _numbered(names: Iterable[str]) -> dict[str, int]:
    return {name: n for n, name in enumerate(sorted(set(names)))}


def _pruned(
    labels: Iterable[str], features: Iterable[str], weights: NDArray[Any], transitions: NDArray[Any]
) -> Chain:
    weights = weights * (np.abs(weights) > LEAST_WEIGHT)
    return Chain.of(list(labels), features, (weights / STEP).round().astype(np.int16), transitions)
