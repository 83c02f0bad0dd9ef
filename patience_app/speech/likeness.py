"""Whether two utterances are the same thing said again, for speech that no recogniser can make out."""

import numpy as np

from grammar_learner.examples import UNKNOWN, Utterance
from grammar_learner.sound.codebook import Singles, steps_of

ALIKE = (
    0.42  # A mean cosine distance. Seven in ten real repeats are nearer, and under 1% of strangers' words.
)


def said_again(first: Utterance, second: Utterance) -> bool:
    """By their sound if both have one, since two strangers may well say the same word."""
    if first.sound is None or second.sound is None or not (len(first.sound) and len(second.sound)):
        return first.words == second.words and bool(set(first.words) - {UNKNOWN})
    return _distance(first.sound, second.sound) < ALIKE


def _distance(first: Singles, second: Singles) -> float:
    """Time warping, in which neither may run more than twice as fast as the other."""
    costs = 1 - _directions(first) @ _directions(second).T
    best = np.full((len(costs) + 2, costs.shape[1] + 2), np.inf)
    best[1, 1] = 0
    for i, row in enumerate(costs, 2):
        steps = (best[i - 1, 1:-1] + 2 * row, best[i - 1, :-2] + 3 * row, best[i - 2, 1:-1] + 3 * row)
        best[i, 2:] = np.minimum.reduce(steps)
    return float(best[-1, -1] / sum(costs.shape))


def _directions(sound: Singles) -> Singles:
    """Unit vectors, without the level, and with the small high coefficients raised to count as much."""
    steps = steps_of(sound)
    cepstra = steps.reshape(len(steps), -1, sound.shape[1]) * np.arange(1, sound.shape[1] + 1)
    cepstra[:, :, 0] -= cepstra[:, :, 0].mean(0)
    rows = cepstra.reshape(len(steps), -1)
    return np.asarray(rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-9), np.float32)
