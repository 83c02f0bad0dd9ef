"""Weigh every source of evidence, by how well each has predicted this speaker."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from grammar_learner.examples import Trial
from grammar_learner.frames import Frame
from grammar_learner.knobs import K
from grammar_learner.layout import Floats


@dataclass(frozen=True)
class Candidate:
    """Something that may have been meant, and how likely that was before a word was said.

    Include what cannot be done as well as what can: without such rivals any noise looks like a command.
    Priors sum to less than 1, and the rest is the chance of mere talk.
    """

    frame: Frame
    prior: float
    # Another candidate, by position, which is meant whenever the words fit both alike.
    defers_to: int | None = None


def log_sum(logs: Floats, axis: int = -1) -> Floats:
    peak = logs.max(axis, keepdims=True)
    total: Floats = (peak + np.log(np.exp(logs - peak).sum(axis, keepdims=True))).squeeze(axis)
    return total


def combine(
    candidates: Sequence[Candidate], scores: Mapping[str, Floats], weights: Mapping[str, float]
) -> Floats:
    """The chance of each candidate, given that one of them was meant."""
    total = np.zeros(len(candidates)) + sum(weights[source] * score for source, score in scores.items())
    fits = np.exp(total - total.max())
    for i, candidate in enumerate(candidates):
        if candidate.defers_to is not None:
            fits[i] = max(fits[i] - 3 * fits[candidate.defers_to], 0)
    chances: Floats = fits * [candidate.prior for candidate in candidates] + 1e-300
    return chances / chances.sum()


def record_trial(candidates: Sequence[Candidate], scores: Mapping[str, Floats], meant: int) -> Trial:
    """Keep the truth and its closest rivals by each source's own lights."""
    table = np.column_stack([np.log([candidate.prior for candidate in candidates]), *scores.values()])
    rows = [meant]
    for column in table.T[1:]:
        rows += np.argsort(-(column + table[:, 0]), kind="stable")[:5].tolist()
    chosen = table[list(dict.fromkeys(rows))].round(2)
    return Trial(tuple(scores), tuple(map(tuple, chosen.tolist())))


def fit_weights(trials: Sequence[Trial], usual: Mapping[str, float]) -> dict[str, float]:
    """The weights that best predict recent trials (oldest first), held near the usual ones."""
    sources = list(usual)
    trials = trials[-80:]
    if not trials or not K.wprior:
        return dict(usual)
    table = np.zeros((len(trials), max(len(trial.scores) for trial in trials), len(sources) + 1))
    table[:, :, 0] = -1e3
    for i, trial in enumerate(trials):
        scores = np.array(trial.scores)
        table[i, : len(scores), 0] = scores[:, 0]
        for source, column in zip(trial.sources, scores.T[1:], strict=True):
            if source in usual:
                table[i, : len(scores), 1 + sources.index(source)] = column
    priors, evidence = table[:, :, 0], table[:, :, 1:] - table[:, :1, 1:]
    recency = 0.5 ** (np.arange(len(trials))[::-1] / 30)
    start = weights = np.array(list(usual.values()))
    stiffness = 1 / K.wprior**2
    for _ in range(12):
        logs = priors + evidence @ weights
        chances = np.exp(logs - log_sum(logs)[:, None])
        # A trial that nothing could have predicted, such as a change of words, says nothing of weights.
        counted = recency * chances[:, 0] / (chances[:, 0] + 1e-3)
        mean = np.einsum("nc,ncs->ns", chances, evidence)
        spread = (
            np.einsum("n,nc,ncs,nct->st", counted, chances, evidence, evidence) - (mean.T * counted) @ mean
        )
        slope = -counted @ mean - stiffness * (weights - start)
        step = np.linalg.solve(spread + stiffness * np.eye(len(sources)), slope)
        weights = np.maximum(weights + np.clip(step, -0.1, 0.1), 0)
    return dict(zip(sources, weights.tolist(), strict=True))
