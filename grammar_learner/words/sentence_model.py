"""The sentence model of one speaker, as one source hears them: the chance of words, given a frame."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from grammar_learner.examples import TYPED, Words
from grammar_learner.frames import Concept
from grammar_learner.numbering import Coded, Floats, Grain, Ints, Numbering
from grammar_learner.starter import Prior
from grammar_learner.words.lexicon import (
    Emissions,
    Usage,
    WordCounts,
    emissions,
    likeness,
    talk_log_likelihood,
    unknown_marks,
)
from grammar_learner.words.trellis import Trellis, forward, posterior
from grammar_learner.words.word_order import OrderCounts, WordOrder

OVERRULED = 0.001  # What is left of a meaning that the speaker has taken from a word.
REPEATED = 0.6  # The chance that a whole phrase is said just as it has been before.
NEW_WORDS = 0.15  # Their share of a vocabulary that is still growing.
PLAUSIBLE = 0.1  # Against the likeliest value, for another that the same words allow.


@dataclass(frozen=True)
class Habits:
    """What was counted from a speaker's examples."""

    words: WordCounts
    order: OrderCounts
    # Whole phrases for frames with no slots: the frame's name, then how often each was said.
    phrases: Mapping[str, Mapping[Words, float]]
    trust: float  # How far the starter vocabulary has turned out to be this speaker's.
    # Starter words that the speaker uses otherwise, each with the senses that it has lost.
    overruled: Mapping[str, Sequence[int]]

    @classmethod
    def none(cls, numbering: Numbering) -> "Habits":
        return cls(WordCounts.none(numbering), OrderCounts.none(numbering), {}, 1.0, {})


class Fit(NamedTuple):
    """How well one string of words fits each of some frames, and talk. All are logarithms."""

    frames: Floats
    talk: float
    finished: Floats  # Given the frame, that no further slot would have followed.


class SentenceModel:
    def __init__(self, numbering: Numbering, prior: Prior, habits: Habits, source: str) -> None:
        self.numbering, self.prior, self.habits, self.misheard = numbering, prior, habits, source != TYPED
        words = tuple(dict.fromkeys([*habits.words.words, *prior.words.words]))
        own, expected = habits.words.rows(words), prior.words.rows(words)
        for word, senses in habits.overruled.items():
            expected.said[expected.index[word], senses] *= OVERRULED
        self.counts = WordCounts(
            words,
            _with_siblings(numbering, own.said, expected.said) + habits.trust * expected.said,
            own.led + habits.trust * expected.led,
        )
        self._kinds = np.minimum(own.said, 1).sum(0)
        uses = own.said.sum(1) + own.led.sum(1)
        # Once a speaker's vocabulary has settled, a new word is more likely talk.
        once = ((uses > 0) & (uses < 1.3) & (expected.said.sum(1) + expected.led.sum(1) == 0)).sum()
        self._novelty = min(1.0, (once + 3) / (NEW_WORDS * uses.sum() + 3))
        self.order = WordOrder(numbering, habits.order.plus(prior.order, habits.trust))
        self._named: dict[tuple[Words, str], frozenset[str]] = {}

    def emissions(self, words: Words) -> Emissions:
        counts, rows = self.counts, self.counts.rows(words)
        usage = Usage(
            said=rows.said,
            said_total=counts.said.sum(0, keepdims=True),
            led=rows.led,
            led_total=counts.led.sum(0, keepdims=True),
            kin=likeness(words, counts.words) @ np.log1p(counts.said),
            kinds=self._kinds,
            filler_total=np.log1p(counts.led).sum(keepdims=True)[0],
            chat=np.array([self.prior.chat.get(word, 0.0) for word in words]),
            unknown=unknown_marks(words),
        )
        return emissions(self.numbering, usage, self.misheard)

    def fit(self, words: Words, heard: Emissions, frames: Coded, moves: Floats) -> Fit:
        """`moves` is `order.moves(frames)`, which serves for every guess at one utterance."""
        numbering = self.numbering
        trellis = self._trellis(heard, frames, moves)
        ahead = forward(trellis)
        fits = ahead.log_likelihood
        # A slot that has been named is not waited for again, whatever usually follows the last node.
        named = np.minimum(ahead.at[:-1].sum(0) @ numbering.same_slot, 1)
        onward = (ahead.at[-2, :, None] @ trellis.moves).reshape(len(fits), 2, -1).sum(1) * (1 - named)
        onward += ahead.leading[-2]
        finished = onward[:, numbering.end] / (onward.sum(1) + 1e-300)

        for row in np.flatnonzero(frames.variants == 0):
            sense = frames.senses[row, numbering.whole]
            known = (
                self.habits.phrases.get(numbering.senses[sense][1]) if sense < len(numbering.senses) else None
            )
            finished[row] = max(finished[row], sense in self.prior.phrases.get(words, ()))
            if known:
                share = known.get(words, 0.0) / (sum(known.values()) + 1)
                fits[row] = np.log(REPEATED * share + (1 - REPEATED) * np.exp(fits[row]) + 1e-300)
                finished[row] = 1.0 if share else finished[row]
        talk = talk_log_likelihood(heard.chat[:, None], heard.named[:, None], np.array([len(words)]))
        talk -= np.log(self._novelty) * sum(word not in self.counts.index for word in words)
        return Fit(fits, float(talk[0]), finished)

    def align(self, heard: Emissions, frame: Coded) -> Floats:
        """[word, node]: the chance that each word expresses each node of this frame."""
        return posterior(self._trellis(heard, frame, self.order.moves(frame))).at[:-1, 0]

    def values_named(self, words: Words, concept: Concept) -> frozenset[str]:
        """The values that these words allow. A word that is not known to name any allows them all."""
        if (words, concept.name) not in self._named:
            self._named[words, concept.name] = self._values_named(words, concept)
        return self._named[words, concept.name]

    def _values_named(self, words: Words, concept: Concept) -> frozenset[str]:
        numbering, say = self.numbering, self.emissions(words).say
        fits = np.zeros((len(words), len(concept.values)))
        for kind in numbering.kinds:
            for i, value in enumerate(concept.values if kind.concept == concept else ()):
                if name := kind.name_for(value):
                    fits[:, i] += say[:, numbering.sense_of[concept.name, name]]
        fits = fits[(fits.max(1) > 0.02) & self.of_concept(words, concept)]
        together = (fits / fits.max(1, keepdims=True)).prod(0)
        return frozenset(np.array(concept.values)[together >= PLAUSIBLE * together.max()].tolist())

    def of_concept(self, words: Words, concept: Concept) -> NDArray[np.bool_]:
        """Which of the words have been more often names for the concept than fillers."""
        rows = self.counts.rows(words)
        said = rows.said[:, [name == concept.name for name, _ in self.numbering.senses]].sum(1)
        return np.asarray(said > np.maximum(rows.led.sum(1), 0.1))

    def senses_of(self, word: str) -> frozenset[tuple[str, str]]:
        """Each concept and value that the word is known to name, unless it is more often a filler."""
        if (row := self.counts.index.get(word)) is None:
            return frozenset()
        said = self.counts.said[row]
        named = np.flatnonzero(said > max(self.counts.led[row].sum(), 0.1, PLAUSIBLE * said.max()))
        return frozenset().union(*(self.numbering.values_of[sense] for sense in named))

    def concepts_of(self, word: str) -> frozenset[str]:
        return frozenset(concept for concept, _ in self.senses_of(word))

    def names_a_value(self, words: Words) -> bool:
        say = self.emissions(words).say[:, : len(self.numbering.senses)]
        return bool((say[:, self.numbering.telling[self.numbering.kind_of]] > 0.2).any())

    def _trellis(self, heard: Emissions, frames: Coded, moves: Floats) -> Trellis:
        tokens = np.repeat(np.arange(len(heard.say))[:, None], len(frames.senses), axis=1)
        lengths = np.full(len(frames.senses), len(heard.say))
        return build_trellis(self.numbering, heard, tokens, lengths, frames, moves, self.order.stay)


def _with_siblings(numbering: Numbering, said: Floats, expected: Floats) -> Floats:
    """A second word for spades may really mean black. Each use for spades alone halves those odds."""
    said = said.copy()
    for kind in numbering.kinds:
        for group in kind.concept.groups.values() if kind.grain == Grain.GROUP else ():
            senses = [numbering.sense_of[kind.concept.name, value] for value in group]
            counts = said[:, senses]
            second = 1 - (counts + expected[:, senses]) / ((counts + expected[:, senses]).sum(0) + 1e-9)
            odds = second * len(group) ** (1.0 - counts) * (expected.sum(1, keepdims=True) == 0)
            shared = counts * odds / (1 + odds) / (len(group) - 1) ** 2
            said[:, senses] += shared.sum(1, keepdims=True) - shared
    return said


def build_trellis(
    numbering: Numbering,
    heard: Emissions,
    tokens: Ints,
    lengths: Ints,
    frames: Coded,
    moves: Floats,
    stay: Floats,
) -> Trellis:
    """`tokens` [step, sentence] are rows of `heard`; any past a sentence's length are padding."""
    steps, count = tokens.shape
    say, lead = np.zeros((2, steps + 1, count, numbering.size))
    say[:-1], lead[:-1] = heard.say[tokens[:, :, None], frames.senses], heard.lead[tokens]
    closing = lengths, np.arange(count)
    say[closing] = lead[closing] = 0
    say[(*closing, numbering.end)] = 1
    return Trellis(lengths + 1, say, lead, moves, stay, numbering.start)
