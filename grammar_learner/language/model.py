"""The starter's model: what a sentence does, and how its words may be tagged."""

import io
import json
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from grammar_learner.examples import Words
from grammar_learner.language.chain import Chain
from grammar_learner.language.examples import Word
from grammar_learner.language.features import Features, tag_of

FORMAT = 3  # Raise it when the features or the arrays change, so that users' packs are trained again.
MOST_TAGGINGS, UNLIKELY = 16, 0.002
_ARRAYS = ("hashes", "columns", "weights", "transitions")


class Parse(NamedTuple):
    acts: dict[str, float]
    taggings: dict[tuple[str, ...], float]  # Best first.


@dataclass(frozen=True, eq=False)
class StarterModel:
    fingerprint: str  # That of the examples that it was trained on.
    words: dict[str, Word]
    misheard: dict[str, list[str]]
    known: frozenset[str]
    by_act: dict[str, frozenset[str]]  # The words that each act's examples have.
    grammar: list[Words]  # Sentences for a recogniser to expect.
    tagger: Chain
    acts: Chain

    @cached_property
    def features(self) -> Features:
        return Features(self.words, self.misheard, self.known)

    @lru_cache(maxsize=1024)  # noqa: B019 - A process has one model for each language, for good.
    def parse(self, words: Words) -> Parse:
        taggings = taggings_of(self.tagger, self.features, words)
        [chances] = self.acts.chances([self.features.of_sentence(words, next(iter(taggings)))])
        acts = {
            act: p for act, p in zip(self.acts.labels, chances.tolist(), strict=True) if p > UNLIKELY / 10
        }
        return Parse(acts, taggings)

    def strays(self, words: Words, act: str) -> list[str]:
        """The words that no example of the act has. The classifier has met too little talk to weigh these."""
        own = self.by_act.get(act, frozenset())
        return [word for word in words if word not in own and word not in self.words]

    def to_bytes(self) -> bytes:
        chains = {"tagger": self.tagger, "acts": self.acts}
        index = {
            "format": FORMAT,
            "fingerprint": self.fingerprint,
            "words": self.words,
            "misheard": self.misheard,
            "known": sorted(self.known),
            "by_act": {act: sorted(words) for act, words in self.by_act.items()},
            "grammar": [" ".join(words) for words in self.grammar],
            **{name: chain.labels for name, chain in chains.items()},
        }
        arrays = {f"{name} {part}": getattr(chains[name], part) for name in chains for part in _ARRAYS}
        packed = io.BytesIO()
        np.savez_compressed(packed, index=np.frombuffer(json.dumps(index).encode(), np.uint8), **arrays)
        return packed.getvalue()

    @classmethod
    def from_bytes(cls, packed: bytes) -> Self:
        """ValueError if they are damaged, or of another format."""
        try:
            with np.load(io.BytesIO(packed), allow_pickle=False) as arrays:
                return cls._from_arrays(arrays)
        except Exception as error:  # Damage makes zipfile and NumPy raise nearly anything.
            raise ValueError("This is not a starter's model. Train it again from the examples.") from error

    @classmethod
    def _from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        index = json.loads(arrays["index"].tobytes())
        if index["format"] != FORMAT:
            raise ValueError("It is of another format.")
        tagger, acts = (
            Chain(index[name], *(arrays[f"{name} {part}"] for part in _ARRAYS)) for name in ("tagger", "acts")
        )
        words = {word: Word(kind, tuple(values)) for word, (kind, values) in index["words"].items()}
        grammar = [tuple(map(sys.intern, sentence.split())) for sentence in index["grammar"]]
        by_act = {act: frozenset(own) for act, own in index["by_act"].items()}
        return cls(
            index["fingerprint"],
            words,
            index["misheard"],
            frozenset(index["known"]),
            by_act,
            grammar,
            tagger,
            acts,
        )


def taggings_of(tagger: Chain, features: Features, words: Words) -> dict[tuple[str, ...], float]:
    found: dict[tuple[str, ...], float] = {}
    for labels, chance in tagger.likeliest(features.of_words(words), MOST_TAGGINGS, UNLIKELY):
        tags = tuple(map(tag_of, labels))
        found[tags] = found.get(tags, 0.0) + chance
    return found
