"""From mel cepstra to a speaker's own alphabet of short sounds."""

from functools import cache
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from grammar_learner.numbering import Ints
from grammar_learner.sound.features import COEFFICIENTS

Singles = NDArray[np.float32]

STEP = 3  # Rows of 10 ms. Finer steps cost time and tell no more.
CONTEXT = 2  # Steps either side, so that a step shows how the sound is changing.
SMEAR = 1.25  # The same, in an encoder's rows.
FEWEST_STEPS, MOST_STEPS = 16, 300  # Anything shorter is stretched, and anything longer squeezed.
QUIET_DB = 35  # Below the peak, where a pause begins.
FLOOR_DB = 40  # Below the peak, where detail is masked, so that every room's quiet looks alike.
CENTRING = 0.3  # A short command's mean spectrum is mostly its words, and only partly the microphone.
MOST_CODES, STEPS_PER_CODE = 384, 4
DIMENSIONS = 30
SHRINKAGE = 0.3  # Of the spread within words towards a sphere, since it comes from few examples.
COMPONENTS = 64  # Kept of an encoder's hundreds of numbers, before words are told apart.
# The drop in cosine at which a code is e times less likely.
SOFTNESS, ENCODED_SOFTNESS = 0.08, 0.14

BESIDE = 0.7  # The weight of cepstra beside an encoder's rows. The two go wrong in different places.
BESIDE_SIZE = 3 * COEFFICIENTS  # Only the nearest steps' are added, since the encoder has its own context.

_DB = 10 / np.log(10)


def steps_of(sound: Singles, encoded: NDArray[np.float16] | None = None) -> Singles:
    """A row for each step, with pauses cut short: any encoder's numbers, then cepstra at one level."""
    cosines = _cosines(sound.shape[1])
    energies = np.exp(sound @ cosines)
    level = _smooth(_DB * np.log(energies.mean(1)))
    noise, peak = np.sort(level)[[len(level) // 20, -min(len(level), 8)]]
    loud = level >= min(max(peak - QUIET_DB, noise + 4), peak - 10)
    kept = np.flatnonzero(np.convolve(loud, np.ones(2 * STEP + 1))[STEP:-STEP])
    count = min(max(len(kept) // STEP, FEWEST_STEPS), MOST_STEPS)
    centres = kept[np.linspace(0, len(kept) - 1, count).astype(int)]
    cepstra = _smooth(np.log(energies / 10 ** (peak / 10) + 10 ** (-FLOOR_DB / 10)) @ cosines.T)
    cepstra[:, 1:] -= CENTRING * cepstra[loud, 1:].mean(0)
    rows = np.clip(centres[:, None] + STEP * np.arange(-CONTEXT, CONTEXT + 1), 0, len(sound) - 1)
    if encoded is None:
        return np.asarray(cepstra[rows].reshape(count, -1), np.float32)
    own = _rows_at(encoded.astype(np.float32), (centres + 1.25) / len(sound))
    return np.hstack([own, cepstra[rows[:, 1:-1]].reshape(count, -1)], dtype=np.float32)


class Codebook(NamedTuple):
    centre: Singles
    projection: Singles
    codes: Singles  # Unit vectors.
    softness: float = SOFTNESS

    @classmethod
    def fit(cls, steps: Singles, states: Ints, encoded: bool = False) -> Self:
        """`states` says which steps are the same part of the same word, with -1 where that is unknown."""
        centre = steps.mean(0)
        centred = steps - centre
        spreads = centred.std(0) + 1e-3
        if encoded:
            own, beside = _components(centred[:, :-BESIDE_SIZE]), np.diag(BESIDE / spreads[-BESIDE_SIZE:])
            projection = np.pad(own, (0, BESIDE_SIZE))
            projection[-BESIDE_SIZE:, -BESIDE_SIZE:] = beside
        else:
            projection = np.diag(spreads**-0.8)  # Nearly equal spreads, as the high coefficients are noisier.
        known = states >= 0
        if known.sum() > 5 * projection.shape[1]:
            projection = projection @ _discriminants(centred[known] @ projection, states[known])
        points = unit(centred @ projection)
        count = min(MOST_CODES, len(points) // STEPS_PER_CODE)
        codes = points[np.random.default_rng(0).permutation(len(points))[:count]]
        for _ in range(3):
            codes = unit(_sums(points, (points @ codes.T).argmax(1), count) + 1e-3 * codes)
        return cls(centre, projection, codes, ENCODED_SOFTNESS if encoded else SOFTNESS)

    def nearness(self, steps: Singles) -> float:
        """The mean cosine to the nearest code. It is lower for another voice than for the speaker's own."""
        return float((self._points(steps) @ self.codes.T).max(1).mean())

    def lean(self, steps: Singles) -> float:
        """How far their mean cepstrum is from the usual. Higher coefficients are smaller, and tell more."""
        away = (steps.mean(0) - self.centre).reshape(2 * CONTEXT + 1, -1).mean(0)
        return float(np.linalg.norm(away * np.arange(len(away))))

    def spell(self, steps: Singles) -> Singles:
        """[step, code]: the chance that each step is each code."""
        likeness = self._points(steps) @ (self.codes.T / self.softness)
        chances = np.exp(likeness, out=likeness)
        chances /= chances.sum(1, keepdims=True)
        return chances

    def _points(self, steps: Singles) -> Singles:
        return unit((steps - self.centre) @ self.projection)


@cache
def _cosines(coefficients: int) -> NDArray[np.float64]:
    """[coefficient, band]: from cepstra back to a smooth log spectrum."""
    bands = 2 * coefficients
    cosines = np.cos(np.outer(np.arange(coefficients), np.arange(bands) + 0.5) * np.pi / bands)
    return np.asarray(cosines / np.linalg.norm(cosines, axis=1, keepdims=True))


def _rows_at(rows: Singles, shares: NDArray[np.float64]) -> Singles:
    """Between the rows, at these shares of the way through them."""
    weights = np.maximum(0, SMEAR - np.abs((shares * len(rows) - 0.5)[:, None] - np.arange(len(rows))))
    return np.asarray((weights / weights.sum(1, keepdims=True)).astype(np.float32) @ rows)


def _components(centred: Singles) -> Singles:
    """The main directions, partly evened out, and scaled to a spread of 1."""
    scales = 1 / (centred.std(0) + 1e-5)
    sample = centred[:: 1 + len(centred) // 2000] * scales
    spreads, axes = np.linalg.eigh(sample.T @ sample / len(sample))
    spreads, axes = spreads[-COMPONENTS:], axes[:, -COMPONENTS:]
    evened = axes * (spreads + 0.1 * spreads.mean() + 1e-6) ** -0.25
    return np.asarray(scales[:, None] * evened / ((sample @ evened).std() + 1e-6), np.float32)


def _discriminants(points: Singles, states: Ints) -> Singles:
    """The directions in which words differ from each other more than from one saying to the next."""
    _, state, sizes = np.unique(states, return_inverse=True, return_counts=True)
    strays = points - (_sums(points, state, len(sizes)) / sizes[:, None].astype(np.float32))[state]
    spreads, axes = np.linalg.eigh(strays.T @ strays / len(points))
    whitening = axes / np.sqrt(spreads + SHRINKAGE * spreads.mean() + 1e-3)
    white = points @ whitening
    return np.asarray(whitening @ np.linalg.eigh(white.T @ white)[1][:, -DIMENSIONS:], np.float32)


def _sums(points: Singles, groups: Ints, count: int) -> Singles:
    return np.array([np.bincount(groups, column, count) for column in points.T], np.float32).T


def unit(points: Singles) -> Singles:
    return np.asarray(points / (np.linalg.norm(points, axis=1, keepdims=True) + 1e-6), np.float32)


def _smooth(rows: NDArray[np.float64]) -> NDArray[np.float64]:
    padded = np.concatenate([rows[:1], rows, rows[-1:]])
    return np.asarray((padded[:-2] + padded[1:-1] + padded[2:]) / 3)
