"""Which words a speaker uses for each value, as fillers, and in mere talk."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from rapidfuzz.distance import JaroWinkler
from rapidfuzz.process import cdist

from grammar_learner.examples import UNKNOWN, Words
from grammar_learner.numbering import Floats, Numbering

NEW_WORD = 1e-3  # The chance of any one word that has not been heard before.
REUSED = 0.06  # Against that, for a word that already has another use.
NOVELTY, GENERIC_NOVELTY = 0.1, 0.5  # As counts: the room that each sense keeps for a new word.
KIN = 0.2  # As a count: what a word gets from another form of it.
UNLIKE = 0.8  # The Jaro-Winkler similarity above which two words may be forms of one.
NAMING_IN_TALK, BURST = 0.05, 0.35  # The chance that a word of talk names a value, and more after another.


class Looseness(NamedTuple):
    """How freely one source's words stray. All but the first are counts."""

    mistaken: float  # The chance that a common word stands in for any other.
    variety: float  # Further room for a new word, for each word that a sense has had.
    new_filler: float
    any_filler: float  # Room in each lead-in for the fillers of the others.


TYPED_LOOSENESS, HEARD_LOOSENESS = Looseness(0.0, 0.1, 2.0, 5.0), Looseness(0.2, 0.5, 8.0, 8.0)


@dataclass(frozen=True)
class WordCounts:
    """How often each word (a row) had each sense, and led in to each node."""

    words: Words
    said: Floats
    led: Floats

    @classmethod
    def none(cls, numbering: Numbering) -> Self:
        return cls((), np.zeros((0, len(numbering.senses))), np.zeros((0, numbering.size)))

    @cached_property
    def index(self) -> dict[str, int]:
        return {word: i for i, word in enumerate(self.words)}

    def rows(self, words: Sequence[str]) -> "WordCounts":
        """The counts for these words: zeros for one that is not listed."""
        at = np.array([self.index.get(word, -1) for word in words], np.intp)
        said, led = np.zeros((len(at), self.said.shape[1])), np.zeros((len(at), self.led.shape[1]))
        said[at >= 0], led[at >= 0] = self.said[at[at >= 0]], self.led[at[at >= 0]]
        return WordCounts(tuple(words), said, led)


class Usage(NamedTuple):
    """All that is known of some words, a row each. Totals are over every word, in one row or many."""

    said: Floats
    said_total: Floats
    led: Floats
    led_total: Floats
    kin: Floats  # The senses of words that look alike.
    kinds: Floats  # How many different words each sense has had.
    filler_total: Floats
    chat: Floats  # The word's share of everyday talk.
    unknown: Floats  # 1 for the recogniser's mark of unknown speech.


class Emissions(NamedTuple):
    """The chance of each word, a row each."""

    say: Floats  # [word, sense], with `Numbering.widen`'s senses
    lead: Floats  # [word, node]
    chat: Floats  # [word] in talk, as an ordinary word
    named: Floats  # [word] in talk, as the name of some value


def emissions(numbering: Numbering, usage: Usage, misheard: bool) -> Emissions:
    loose = HEARD_LOOSENESS if misheard else TYPED_LOOSENESS
    seen = usage.said.sum(1) + usage.led.sum(1)
    share = seen / (usage.said_total.sum(1) + usage.led_total.sum(1) + 30)
    fresh = NEW_WORD * (REUSED + (1 - REUSED) / (1 + 5 * seen)) + loose.mistaken * share
    novelty = NOVELTY + loose.variety * usage.kinds + GENERIC_NOVELTY * ~numbering.telling[numbering.kind_of]
    # Likeness to another word only matters until this one has been heard for itself.
    kin = KIN * usage.kin / (1 + seen[:, None]) ** 2
    say = numbering.widen((usage.said + kin + novelty * fresh[:, None]) / (usage.said_total + novelty))

    filler = (np.log1p(usage.led).sum(1) + loose.new_filler * fresh) / (usage.filler_total + loose.new_filler)
    lead = (usage.led + loose.any_filler * filler[:, None]) / (usage.led_total + loose.any_filler)

    wild = say[:, numbering.wild]
    named = wild[:, numbering.telling].sum(1) / max(1, numbering.telling.sum())
    # Talk is new words, the speaker's fillers, everyday words, and now and then one like "top".
    chat = 0.5 * NEW_WORD + 0.2 * filler + 0.6 * usage.chat + 0.01 * wild[:, ~numbering.telling].sum(1)

    # The mark stands for any sound at all, so it is as likely whatever is meant.
    marks = usage.unknown > 0
    say[marks, :-1], lead[marks], chat[marks], named[marks] = NEW_WORD, NEW_WORD, 2 * NEW_WORD, 0
    return Emissions(say, lead, chat, named)


def talk_log_likelihood(chat: Floats, named: Floats, lengths: Floats) -> Floats:
    """Of sentences [step, sentence] as talk, in which values are named now and then, in bursts."""
    total, burst = np.zeros(len(lengths)), np.zeros(len(lengths))
    for t in range(int(lengths.max())):
        rate = NAMING_IN_TALK + BURST * burst
        chance = (1 - rate) * chat[t] + rate * named[t]
        burst = np.maximum(0.7 * burst, rate * named[t] / chance)
        total += np.where(t < lengths, np.log(chance), 0)
    # Two words to six are the usual lengths.
    length: Floats = np.log(np.maximum(lengths, 1) * 0.16) + (lengths - 1) * np.log(0.6)
    return total + length


def likeness(words: Sequence[str], known: Sequence[str]) -> Floats:
    """[word, known word]: near 1 for two forms of one word, and 0 for a word with itself."""
    score = cdist(words, known, scorer=JaroWinkler.normalized_similarity, dtype=np.float64)
    long_enough = np.outer([len(word) > 2 for word in words], [len(word) > 2 for word in known])
    alike: Floats = np.clip((score - UNLIKE) / (1 - UNLIKE), 0, 1) ** 2 * (score < 1) * long_enough
    return alike


def unknown_marks(words: Sequence[str]) -> Floats:
    return np.array([word == UNKNOWN for word in words], float)
