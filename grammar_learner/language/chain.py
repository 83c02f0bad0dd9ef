"""A trained conditional random field as plain arrays, which are small to ship and safe to load."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from itertools import count, zip_longest
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

STEP = 1 / 16  # Weights are kept as whole numbers of these.


@dataclass(frozen=True, eq=False)
class Chain:
    """Few pairs of a feature and a label have a weight, so only those are kept, by the feature's hash."""

    labels: list[str]
    hashes: NDArray[np.uint64]  # For each weight, in order.
    columns: NDArray[np.uint16]  # For each weight, its label.
    weights: NDArray[np.int16]
    transitions: NDArray[np.float32]  # [label, next label]

    @classmethod
    def of(
        cls, labels: list[str], features: Iterable[str], weights: NDArray[Any], transitions: NDArray[Any]
    ) -> Self:
        """From weights by [feature, label]."""
        rows, columns = weights.nonzero()
        hashes = _hashed(features)[rows]
        order = hashes.argsort(kind="stable")
        kept = weights[rows, columns][order]
        return cls(
            labels, hashes[order], columns[order].astype(np.uint16), kept, transitions.astype(np.float32)
        )

    @cached_property
    def _odds(self) -> NDArray[np.float64]:
        return np.asarray(np.exp(self.transitions.astype(float)))

    def chances(self, items: Sequence[Sequence[str]]) -> NDArray[np.float64]:
        """[item, label], by each item's own features alone."""
        rows = defaultdict[str, int](count().__next__)
        places = np.array([*zip_longest(*([rows[name] for name in item] for item in items), fillvalue=-1)])
        scores = self._weights_of(rows)[places].sum(0) * STEP
        odds = np.exp(scores - scores.max(1, keepdims=True))
        return np.asarray(odds / odds.sum(1, keepdims=True))

    def _weights_of(self, features: Collection[str]) -> NDArray[np.int16]:
        """[feature, label], and a last row of zeros for padding."""
        hashes = _hashed(features)
        firsts = self.hashes.searchsorted(hashes)
        counts = self.hashes.searchsorted(hashes, "right") - firsts
        found = np.repeat(firsts - (counts.cumsum() - counts), counts) + np.arange(counts.sum())
        weights = np.zeros((len(features) + 1, len(self.labels)), self.weights.dtype)
        weights[np.repeat(np.arange(len(features)), counts), self.columns[found]] = self.weights[found]
        return weights

    def likeliest(
        self, items: Sequence[Sequence[str]], most: int, least: float
    ) -> list[tuple[list[str], float]]:
        """Labellings with their chances, best first. CRFsuite itself gives only the best."""
        own = self.chances(items)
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
        own = self.chances([features for items in sequences for features in items])
        onward = own.reshape(len(sequences), -1, len(self.labels))
        for place in range(onward.shape[1] - 2, -1, -1):
            onward[:, place] *= onward[:, place + 1] @ self._odds.T
            onward[:, place] /= onward[:, place].sum(1, keepdims=True)
        path = [onward[:, 0].argmax(1)]
        for place in range(1, onward.shape[1]):
            path.append((self._odds[path[-1]] * onward[:, place]).argmax(1))
        return [[self.labels[n] for n in labels] for labels in np.column_stack(path).tolist()]


def _hashed(features: Iterable[str]) -> NDArray[np.uint64]:
    """As strings in a dictionary, a starter's features took ten times the memory."""
    digests = (blake2b(name.encode(errors="replace"), digest_size=8).digest() for name in features)
    return np.frombuffer(b"".join(digests), "<u8")
