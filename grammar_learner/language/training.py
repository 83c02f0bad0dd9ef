"""Train the starter's model from a language's examples. It takes a minute or two."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import compress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pycrfsuite
from numpy.typing import NDArray

from grammar_learner.examples import UNKNOWN
from grammar_learner.language.chain import STEP, Chain
from grammar_learner.language.examples import Examples
from grammar_learner.language.features import Features, labels_of
from grammar_learner.language.generator import BUTTON, Generator
from grammar_learner.language.model import StarterModel, taggings_of
from grammar_learner.windows import native_path

FOR_TAGGER, FOR_ACTS, FOR_GRAMMAR = 70_000, 110_000, 9_000  # Sentences.
ROUNDS, LEARNING_RATE = 8, 0.07
RUNS = 3  # Of the tagger, which are averaged. One alone leans towards the last sentences that it met.
KNOWN_AFTER = 4  # Uses of a word.
LEAST_WEIGHT = 0.1  # A feature with no greater weight for any label is left out.

Progress = Callable[[float], object]


def train_starter(
    examples: Examples, untagged: Collection[str], progress: Progress = lambda share: None, size: float = 1.0
) -> StarterModel:
    """The tagger is spared the `untagged` acts, so it says how words would read if they were meant."""
    for_tagger = list(Generator(examples, 0).sentences(round(size * FOR_TAGGER)))
    uses = Counter(word for sentence in for_tagger for word in sentence.words)
    known = frozenset(word for word, count in uses.items() if count >= KNOWN_AFTER) - {UNKNOWN}
    if all(sentence.act in untagged for sentence in for_tagger):
        raise ValueError("Its mix makes no commands. Give them words, and a greater share.")
    features = Features(examples.words, examples.misheard, known)
    tagged = ((features.of_words(s.words), labels_of(s.tags)) for s in for_tagger if s.act not in untagged)
    tagger = _fit_tagger(tagged, lambda share: progress(0.1 + 0.3 * share))
    # On fresh sentences, so that the classifier meets the tagger's real mistakes.
    acted, count = [], round(size * FOR_ACTS)
    for words, _, act in Generator(examples, 1).sentences(count):
        acted.append((features.of_sentence(words, next(iter(taggings_of(tagger, features, words)))), act))
        if len(acted) % 1000 == 0:
            progress(0.4 + 0.45 * len(acted) / count)
    acts = _fit_acts(acted, lambda share: progress(0.85 + 0.15 * share))
    clean = list(Generator(examples, 2).sentences(round(size * FOR_ACTS), rough=False))
    grammar = sorted(sentence.words for sentence in clean[:FOR_GRAMMAR] if BUTTON not in sentence.words)
    by_act = {act: frozenset(w for one in clean if one.act == act for w in one.words) for act in acts.labels}
    return StarterModel(
        examples.fingerprint, examples.words, examples.misheard, known, by_act, grammar, tagger, acts
    )


class _Trainer(pycrfsuite.Trainer):  # type: ignore[misc]
    progress: Progress

    def message(self, message: str) -> None:
        if message.startswith("***** Epoch #"):
            self.progress(int(message.strip("* \n").removeprefix("Epoch #")) / ROUNDS)


def _fit_tagger(sentences: Iterable[tuple[list[list[str]], list[str]]], progress: Progress) -> Chain:
    rate = {"calibration.eta": LEARNING_RATE, "calibration.candidates": 1, "calibration.samples": 100}
    trainer = _Trainer("l2sgd", {"c2": 0.3, "max_iterations": ROUNDS, "feature.minfreq": 2, **rate})
    for items, labels in sentences:
        trainer.append(items, labels)
    runs = []
    for run in range(RUNS):
        trainer.progress = lambda share, run=run: progress((run + share) / RUNS)  # type: ignore[misc]
        runs.append(_trained(trainer))
    rows = _numbered(name for found in runs for name, _ in found.state_features)
    columns = _numbered(runs[0].labels)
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


def _fit_acts(sentences: Sequence[tuple[list[str], str]], progress: Progress) -> Chain:
    """Softmax regression. CRFsuite's cannot weigh a word against an act that it never came with."""
    uses = Counter(name for names, _ in sentences for name in names)
    rows, columns = _numbered(name for name in uses if uses[name] > 1), _numbered(act for _, act in sentences)
    coded = [(np.array([rows[n] for n in names if n in rows], int), columns[act]) for names, act in sentences]
    weights, rng = np.zeros((len(rows), len(columns)), np.float32), np.random.default_rng(0)
    for done in range(ROUNDS):
        # The rate falls to nothing, or the last few sentences would count for most.
        rates = LEARNING_RATE * (1 - np.linspace(done, done + 1, len(coded)) / ROUNDS)
        for n, rate in zip(rng.permutation(len(coded)).tolist(), rates.tolist(), strict=True):
            own, act = coded[n]
            scores = weights[own].sum(0)
            errors = np.exp(scores - scores.max())
            errors /= errors.sum()
            errors[act] -= 1
            weights[own] -= rate * errors
        progress((done + 1) / ROUNDS)
    return _pruned(columns, rows, weights, np.zeros((0, 0)))


def _numbered(names: Iterable[str]) -> dict[str, int]:
    return {name: n for n, name in enumerate(sorted(set(names)))}


def _pruned(
    labels: Iterable[str], features: Iterable[str], weights: NDArray[Any], transitions: NDArray[Any]
) -> Chain:
    kept = np.abs(weights).max(1, initial=0) > LEAST_WEIGHT
    steps = np.clip((weights[kept] / STEP).round(), -127, 127).astype(np.int8)
    return Chain(list(labels), list(compress(features, kept)), steps, transitions.astype(np.float32))
