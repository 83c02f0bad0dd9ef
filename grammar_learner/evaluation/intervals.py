"""95% intervals. Words of one utterance go wrong together, and so do utterances of one speaker."""

from collections.abc import Sequence
from statistics import fmean, stdev
from typing import NamedTuple

import numpy as np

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
    """A Bayesian bootstrap, with half an utterance added that is all right and half that is all wrong.

    Without those, a short test with no mistake would claim certainty. For a yes or no, this is
    Jeffreys' interval.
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
