"""The ways in which a frame can be spoken, as networks of units of sound."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from grammar_learner.numbering import WHOLE, Coded, Floats, Grain, Ints, Numbering
from grammar_learner.sound.trellis import FROM_ANYWHERE, FROM_THE_TOP, Networks, Passage
from grammar_learner.words.word_order import GROUP_SALIENCE, SAME_PHRASE

PHRASINGS = 4  # For each frame with no slots. Each is two units long, as it may be several words.
LED = 0.5  # The chance of a lead-in, such as "on the", before a word.
LEAD_ON = 0.2  # The chance that a lead-in runs on into another.
OWN_HABIT, SHARED_HABIT = 1.0, 0.7  # How many commands it takes to outweigh what was expected.
SURPRISE = 0.08  # The share of commands that ignore the speaker's habits.
STRANGE = 0.85  # The share of talk that is unlike any known word.
TALK_ON = 0.7  # Talk pays this for each further word, and nothing to stop: fitted, to favour caution.

UNKNOWN = 0  # The unit that nothing is ever heard for.


class Wiring(NamedTuple):
    """The chains for one frame, before any order of words is laid over them."""

    units: Ints
    into: Floats  # [node, chain]
    inside: Floats  # [chain, chain]
    out: Floats  # [chain, node]


class Grammar:
    """Each node is an optional lead-in and a word. The units of words are shared by all slots of a concept.

    An order of words is an array [2, variant, from, to]: the moves taken, and those that could have been.
    """

    def __init__(self, numbering: Numbering) -> None:
        self.numbering = numbering
        self.names = ["unknown", *(f"before {node}" for node in range(numbering.size))]
        self._leads = len(self.names)
        self._words: list[list[range]] = []  # For each sense, the runs of units that can say it.
        for (concept, name), kind in zip(numbering.senses, numbering.kind_of, strict=True):
            ways, parts = (PHRASINGS, 2) if kind == numbering.kind_at[numbering.whole] else (1, 1)
            at = len(self.names)
            self._words.append([range(at + way * parts, at + (way + 1) * parts) for way in range(ways)])
            self.names += [f"{concept} {name} {part}" for part in range(ways * parts)]
        self._words += [
            [word for sense in np.flatnonzero(member) for word in self._words[sense]]
            for member in numbering.member.T
        ]
        self.phrasings = [unit for unit, name in enumerate(self.names) if name.startswith(WHOLE)]
        self.unit_of = {name: unit for unit, name in enumerate(self.names)}
        self._salience = np.array([_salience(numbering, node) for node in range(numbering.size)])
        self._wire = lru_cache(maxsize=1024)(self._wire_anew)

    def no_order(self) -> Floats:
        return np.zeros((2, self.numbering.variants, self.numbering.size, self.numbering.size))

    def words(self, sense: int) -> list[range]:
        return self._words[sense]

    def expected_order(self, lean: float = 1.0) -> Floats:
        """[from, to]. Phrases are said in one piece, and `lean` times as often in the schema's order."""
        numbering = self.numbering
        phrases = [node.slot.phrase if node.slot else "" for node in numbering.nodes] + ["", ""]
        place = np.array([phrases.index(phrase) for phrase in phrases])
        guess = np.where(place[:, None] == place, SAME_PHRASE, np.where(place[:, None] < place, 1, 1 / lean))
        guess[numbering.start] = np.where(place == 0, lean, 1)
        guess[:, numbering.end] = np.where(place == 0, 1 / lean, 1)
        guess = np.where(numbering.same_slot, 0.01, guess) * self._salience
        guess[numbering.start, numbering.end] = 0
        guess[numbering.whole, numbering.whole] = 0.05
        return np.asarray(guess / guess.sum(1, keepdims=True))

    def rates(self, order: Floats) -> Floats:
        """[variant, from, to]. Each variant leans on the others' habits while it has few of its own."""
        (taken, possible), expected = order, self.expected_order()
        shared = (taken[1:].sum(0) + SHARED_HABIT * expected) / (possible[1:].sum(0) + SHARED_HABIT)
        own = (taken + OWN_HABIT * shared) / (possible + OWN_HABIT)
        return np.asarray((1 - SURPRISE) * own + SURPRISE * expected)

    def networks(self, frames: Coded, rates: Floats) -> Networks:
        units, into, inside, out = self._wirings(frames)
        moves = rates[frames.variants] * self._open(frames)[:, None, :]
        moves /= moves.sum(2, keepdims=True) + 1e-30
        onward = moves @ into
        # The lead-in before the end leaves at no node.
        closing = (units == 1 + self.numbering.end) * (1 - LEAD_ON)
        last = (1 - LED) * (out @ moves[:, :, self.numbering.end, None])[:, :, 0] + closing
        more = (out @ (1 - moves[:, :, self.numbering.end, None]))[:, :, 0]
        return Networks(
            units, self._entry(units), onward[:, self.numbering.start], out @ onward + inside, last, more
        )

    def order_taken(self, frames: Coded, passage: Passage, weights: Floats) -> Floats:
        _, into, _, out = self._wirings(frames)
        start, end = self.numbering.start, self.numbering.end
        node_at, leaving = (into > 0).transpose(0, 2, 1).astype(float), out.transpose(0, 2, 1)
        taken = leaving @ passage.link @ node_at
        taken[:, start] = (passage.first[:, None] @ node_at)[:, 0]
        taken[:, :, end] += (leaving @ passage.last[:, :, None])[:, :, 0]
        possible = taken.sum(2, keepdims=True) * self._open(frames)[:, None, :]
        variant = (frames.variants == np.arange(self.numbering.variants)[:, None]) * weights
        return np.array([np.tensordot(variant, moves, 1) for moves in (taken, possible)])

    def with_any_values(self, frames: Coded) -> Coded:
        numbering = self.numbering
        wild = np.append(numbering.wild.start + numbering.kind_at, [numbering.unfilled] * 2)
        return Coded(np.where(frames.senses == numbering.unfilled, numbering.unfilled, wild), frames.variants)

    def talk(self, known: Ints, rows: int = 1) -> Networks:
        """Any of the known units and unknown ones, in any order."""
        units = np.tile([UNKNOWN, *known], (rows, 1))
        first = np.where(units == UNKNOWN, STRANGE, (1 - STRANGE) / max(len(known), 1))
        link = np.repeat(TALK_ON * first[:, None], units.shape[1], 1)
        return Networks(units, self._entry(units), first, link, np.ones(units.shape))

    def _entry(self, units: Ints) -> Floats:
        return np.where(units[:, :, None] < self._leads, FROM_ANYWHERE, FROM_THE_TOP)

    def _open(self, frames: Coded) -> Floats:
        ends = np.arange(self.numbering.size) == self.numbering.end
        return np.asarray(((frames.senses != self.numbering.unfilled) | ends) & (self._salience > 0), float)

    def _wirings(self, frames: Coded) -> Wiring:
        each = [self._wire(tuple(senses)) for senses in frames.senses.tolist()]
        rows, chains, size = len(each), max(len(one.units) for one in each), self.numbering.size
        shapes = ((size, chains), (chains, chains), (chains, size))
        stack = Wiring(np.zeros((rows, chains), np.intp), *(np.zeros((rows, *shape)) for shape in shapes))
        for row, one in enumerate(each):
            n = len(one.units)
            stack.units[row, :n], stack.into[row, :, :n] = one.units, one.into
            stack.inside[row, :n, :n], stack.out[row, :n] = one.inside, one.out
        return stack

    def _wire_anew(self, senses: tuple[int, ...]) -> Wiring:
        numbering = self.numbering
        said: dict[int, list[range]] = {
            node: self._words[sense]
            for node, sense in enumerate(senses)
            if sense != numbering.unfilled and self._salience[node]
        } | {numbering.end: []}
        size = sum(1 + sum(map(len, words)) for words in said.values())
        into, inside, out = (
            np.zeros((numbering.size, size)),
            np.zeros((size, size)),
            np.zeros((size, numbering.size)),
        )
        units: list[int] = []
        for node, words in said.items():
            lead = len(units)
            units.append(1 + node)
            into[node, lead], inside[lead, lead] = LED, LEAD_ON
            for word in words:
                chains = np.arange(len(word)) + len(units)
                units += word
                into[node, chains[0]] = (1 - LED) / len(words)
                inside[lead, chains[0]] = (1 - LEAD_ON) / len(words)
                inside[chains[:-1], chains[1:]] = out[chains[-1], node] = 1
        return Wiring(np.array(units), into, inside, out)


def _salience(numbering: Numbering, node: int) -> float:
    if node >= numbering.whole:
        return float(node in (numbering.whole, numbering.end))
    slot, kind = numbering.nodes[node]
    assert slot
    grain = numbering.kinds[kind].grain
    # Only a concept's usual grain is listened for. The lead-in will learn "column" before "five".
    if (grain == Grain.GENERIC) != (slot.concept.generic > 0.5):
        return 0.0
    return slot.salience * (GROUP_SALIENCE if grain == Grain.GROUP else 1.0)


@lru_cache(maxsize=4)
def grammar_of(numbering: Numbering) -> Grammar:
    return Grammar(numbering)
