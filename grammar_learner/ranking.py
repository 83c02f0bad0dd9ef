"""Weigh every source of evidence, by how well each has predicted this speaker."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from grammar_learner.examples import RESTRICTED, TYPED, Trial
from grammar_learner.frames import Frame
from grammar_learner.numbering import Floats

# The names of evidence: the sound itself, and each source's words by the sentence model and by the tagger.
SOUND, WORDS, TAGS = "sound", " words", " tags"
BY_SOUND, BY_WORDS, BY_TAGS = 0.8, 0.8, 0.5  # Their weights, until a speaker's trials say otherwise.
PER_RECOGNISER = 0.65  # Two that hear the same audio are not two independent witnesses.
SAY_IN_TALK = {SOUND: 2.0, RESTRICTED: 0.5}  # A restricted recogniser makes a command of any talk.
GUESSED, LEAST_COMMAND = 0.6, -3.0  # For the weaker source: its share, and the most it can say for talk.
AGREEMENT = 0.3  # How far it counts against talk that the sources favour the same candidate.
WEIGHT_SPREAD = 0.2  # How far a speaker's weight is expected to lie from the usual one.
MOST_TRIALS, TRIALS_HALF_LIFE = 80, 30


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


class Evidence(NamedTuple):
    """What one source makes of an utterance, in logarithms."""

    scores: Floats  # How much better it fits each candidate than the average one.
    command: float  # How much better it fits the average candidate than talk.

    @classmethod
    def of(cls, fits: Floats, talk: float, log_priors: Floats) -> Self:
        average = float(log_sum(fits + log_priors))
        return cls(fits - average, average - talk)

    def doubted(self, doubt: float) -> Self:
        """At 1 it is the weaker of the words and the sound, and what is new to it is little sign of talk."""
        share = 1 - doubt * (1 - GUESSED)
        return type(self)(share * self.scores, share * max(self.command, LEAST_COMMAND / (doubt + 1e-9)))


def usual_weights(sources: Sequence[str], readiness: float = 0.0) -> dict[str, float]:
    """The sentence model stands in for the tagger, until that is ready."""
    by_words, by_tags = BY_WORDS + (1 - readiness) * BY_TAGS, readiness * BY_TAGS
    weights = {SOUND: BY_SOUND}
    for source in sources:
        share = 1.0 if source == TYPED else PER_RECOGNISER
        weights |= {source + WORDS: by_words * share, source + TAGS: by_tags * share}
    return weights


def rank(
    candidates: Sequence[Candidate], evidence: Mapping[str, Evidence], weights: Mapping[str, float]
) -> tuple[Floats, float]:
    """The chance of each candidate, and the log of how much better it all fits a command than talk."""
    chances = combine(candidates, {name: one.scores for name, one in evidence.items()}, weights)
    command = -10.0
    if evidence:
        priors = np.array([candidate.prior for candidate in candidates])
        total = sum(weights[name] * one.scores for name, one in evidence.items())
        agreement = float(log_sum(np.log(priors / priors.sum()) + total))
        says = {name: weights[name] * SAY_IN_TALK.get(name.split()[0], 1.0) for name in evidence}
        # Between their mean and their sum, since the sources are neither one witness nor independent ones.
        command = sum(says[name] * one.command for name, one in evidence.items())
        command = command / (sum(says.values()) + 1e-9) ** 0.5 + AGREEMENT * agreement
    commanding = sum(candidate.prior for candidate in candidates if candidate.defers_to is None)
    odds = np.exp(np.clip(command, -50, 50)) * commanding / max(1 - commanding, 1e-12)
    return chances * odds / (1 + odds), float(command)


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
    chances /= chances.sum()
    return chances


def record_trial(candidates: Sequence[Candidate], scores: Mapping[str, Floats], meant: int) -> Trial:
    """Keep the truth, the likeliest candidates beforehand, and each source's own favourites."""
    # Only what can be done is ever confirmed, so true priors would teach that evidence hardly matters.
    log_priors = 0.3 * np.log([candidate.prior for candidate in candidates])
    table = np.column_stack([log_priors, *scores.values()])
    rows = [meant, *np.argsort(-log_priors, kind="stable")[:6].tolist()]
    for column in table.T[1:]:
        rows += np.argsort(-(column + log_priors), kind="stable")[:5].tolist()
    chosen = table[list(dict.fromkeys(rows))].round(2)
    return Trial(tuple(scores), tuple(map(tuple, chosen.tolist())))


def fit_weights(trials: Sequence[Trial], usual: Mapping[str, float]) -> dict[str, float]:
    """The weights that best predict recent trials (oldest first), held near the usual ones."""
    sources = list(usual)
    trials = trials[-MOST_TRIALS:]
    if not trials:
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
    recency = 0.5 ** (np.arange(len(trials))[::-1] / TRIALS_HALF_LIFE)
    start = weights = np.array(list(usual.values()))
    used = evidence.any((0, 1))
    stiffness = 1 / WEIGHT_SPREAD**2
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
    # A rare large error would otherwise blunt every judgement, and illegal commands would pass for legal.
    weights *= max(1.0, 0.95 * start[used].sum() / (weights[used].sum() + 1e-9))
    return dict(zip(sources, weights.tolist(), strict=True))
