"""What can be asked for just now, and which of its labels some words are."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from grammar_learner.examples import Words, split_words

# The controls that can be spoken just now: each one's name, and the phrases that ask for it.
Controls = Mapping[str, Sequence[str]]

_words = lru_cache(maxsize=1024)(split_words)


@dataclass(frozen=True)
class Offer:
    controls: tuple[tuple[str, tuple[str, ...]], ...] = ()
    moves: bool = True  # The player is at the table.
    labels_only: bool = False  # Any other words may be a lesson, as at a prompt of the guided session.

    @classmethod
    def of(cls, controls: Controls, **kinds: bool) -> "Offer":
        return cls(tuple((name, tuple(phrases)) for name, phrases in controls.items()), **kinds)

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(name for name, _ in self.controls)

    @cached_property
    def labels(self) -> dict[Words, str]:
        """Of two controls with one phrase, the earlier has it."""
        return {
            _words(phrase): name for name, phrases in reversed(self.controls) for phrase in phrases if phrase
        }

    def said_exactly(self, words: Words) -> tuple[str, int] | None:
        """The control whose phrase they are, and how many times over."""
        size = next((n for n in range(1, len(words) + 1) if words[:n] * (len(words) // n) == words), 0)
        if name := self.labels.get(words):
            return name, 1
        return (name, len(words) // size) if (name := self.labels.get(words[:size])) else None

    def may_go_on(self, words: Words) -> bool:
        """As "yes" may, where a button is "yes, close Patience"."""
        buttons = (_words(phrases[0]) for _, phrases in self.controls if phrases)
        return not self.moves and any(words == label[: len(words)] != label for label in buttons)


MOVES_ONLY = Offer()
