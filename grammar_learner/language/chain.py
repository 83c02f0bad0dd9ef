"""A trained conditional random field as plain arrays, which are small to ship and safe to load."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat, zip_longest

import numpy as np
from numpy.typing import NDArray

STEP = 1 / 16  # Weights are kept as whole numbers of these.


@dataclass(frozen=True, eq=False)
class Chain:
    labels: list[str]
    features: list[str]
    weights: NDArray[np.int8 | np.int16]  # [feature, label]
    transitions: NDArray[np.float32]  # [label, next label]

    @cached_property
    def _rows(self) -> dict[str, int]:
        return dict(zip(self.features, range(len(self.features)), strict=True))

    @cached_property
    def _odds(self) -> NDArray[np.float64]:
        return np.asarray(np.exp(self.transitions.astype(float)))

    def chances(self, features: Sequence[str]) -> NDArray[np.float64]:
        """Of each label for one item, by its own features alone."""
        rows = [row for row in map(self._rows.get, features) if row is not None]
        scores = self.weights[rows].sum(0) * STEP
        odds: NDArray[np.float64] = np.exp(scores - scores.max())
        return odds / float(odds.sum())

    def likeliest(
        self, items: Sequence[Sequence[str]], most: int, least: float
    ) -> list[tuple[list[str], float]]:
        """Labellings with their chances, best first. CRFsuite itself gives only the best."""
        own = [self.chances(features) for features in items]
        # With all that may follow summed in, each choice of a label has its exact chance.
        onward = [own[-1]]
        for chances in own[-2::-1]:
            ahead = chances * (self._odds @ onward[0])
            onward.insert(0, ahead / ahead.sum())
        paths, beam = np.zeros((1, 0), np.intp), np.ones(1)
        for ahead in onward:
            steps = self._odds[paths[:, -1]] * ahead if paths.size else ahead[None]
            longer = (steps * (beam / steps.sum(1))[:, None]).ravel()
            kept = np.argsort(-longer)[:most]
            kept = kept[longer[kept] >= least * longer[kept[0]]]
            paths, beam = np.column_stack([paths[kept // len(ahead)], kept % len(ahead)]), longer[kept]
        return [
            ([self.labels[n] for n in path], p) for path, p in zip(paths.tolist(), beam.tolist(), strict=True)
        ]

    def label_all(self, sequences: Sequence[Sequence[Sequence[str]]]) -> list[list[str]]:
        """What `likeliest` gives when asked for one labelling, for many sequences of one length."""
        rows = [[*map(self._rows.get, features, repeat(-1))] for items in sequences for features in items]
        # The last row stands for any feature that it lacks.
        weights = np.pad(self.weights, ((0, 1), (0, 0)))
        scores = np.zeros((len(rows), len(self.labels)), np.int16)
        for column in zip_longest(*rows, fillvalue=-1):
            scores += weights[np.array(column)]
        onward = np.exp((scores - scores.max(1, keepdims=True)) * STEP).reshape(
            len(sequences), -1, len(self.labels)
        )
        for place in range(onward.shape[1] - 2, -1, -1):
            onward[:, place] *= onward[:, place + 1] @ self._odds.T
            onward[:, place] /= onward[:, place].sum(1, keepdims=True)
        path = [onward[:, 0].argmax(1)]
        for place in range(1, onward.shape[1]):
            path.append((self._odds[path[-1]] * onward[:, place]).argmax(1))
        return [[self.labels[n] for n in labels] for labels in np.column_stack(path).tolist()]
