"""The order in which a speaker names slots, and where they put filler words."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np

from grammar_learner.numbering import Coded, Floats, Grain, Numbering

# The first guess, as odds against going on to the next phrase.
SAME_PHRASE, SAME_SLOT, BACKWARDS, ASIDE = 3.0, 0.05, 0.3, 0.06
LATER_PHRASE_FIRST, MARK_FIRST = 0.25, 0.5
END_AFTER_LAST, END_EARLY = 2.0, 0.4
GROUP_SALIENCE = 0.3  # "Red" against "hearts".
LED, LED_AT_THE_END, LEAD_ON = 0.18, 0.1, 0.3  # The chance of a lead-in, and of one more word in it.
# How many examples it takes to outweigh the first guess, and the other variants' habits.
SHARED_HABIT, OWN_HABIT, LEAD_HABIT, LEAD_LENGTH_HABIT = 3, 4, 2, 3
SURPRISE = 0.05  # The share of commands that ignore the speaker's habits.


@dataclass(frozen=True)
class OrderCounts:
    taken: Floats  # [variant, from, to]
    open: Floats  # [variant, from, to] departures at which that node could have come next
    led: Floats  # [from, to] moves that went through a lead-in
    fillers: Floats  # [to] words said in lead-ins

    @classmethod
    def none(cls, numbering: Numbering) -> Self:
        square = (numbering.size, numbering.size)
        cube = (numbering.variants, *square)
        return cls(np.zeros(cube), np.zeros(cube), np.zeros(square), np.zeros(numbering.size))

    @classmethod
    def of(cls, numbering: Numbering, frames: Coded, moves: Floats, fillers: Floats) -> Self:
        """Count the moves [sentence, from, 2 * to] that sentences for these frames made."""
        size = numbering.size
        taken = moves[:, :, :size] + moves[:, :, size:]
        variant = (frames.variants == np.arange(numbering.variants)[:, None]).astype(float)
        departures = variant[:, None, :] * taken.sum(2).T
        by_variant = (variant @ taken.reshape(len(taken), -1)).reshape(-1, size, size)
        return cls(by_variant, departures @ _available(numbering, frames), moves[:, :, size:].sum(0), fillers)

    def plus(self, other: Self, weight: float) -> "OrderCounts":
        return OrderCounts(
            self.taken + weight * other.taken,
            self.open + weight * other.open,
            self.led + weight * other.led,
            self.fillers + weight * other.fillers,
        )


class WordOrder:
    """Each variant of a frame has its own habits, and leans on the others' while it has few."""

    def __init__(self, numbering: Numbering, counts: OrderCounts, doubt: float = 0.0) -> None:
        self._numbering = numbering
        habit = _first_guess(numbering)
        shared = (counts.taken[1:].sum(0) + SHARED_HABIT * habit) / (counts.open[1:].sum(0) + SHARED_HABIT)
        shared = (1 - SURPRISE) * shared + SURPRISE * habit
        self._rates = (counts.taken + OWN_HABIT * shared) / (counts.open + OWN_HABIT)
        self._rates[0] = (counts.taken[0] + OWN_HABIT * habit) / (counts.open[0] + OWN_HABIT)

        self._rates = ((1 - doubt) * self._rates + doubt * habit) * (habit > 0)

        taken = counts.taken.sum(0)
        usual = np.full_like(taken, LED)
        usual[:, numbering.end] = usual[:, numbering.whole] = LED_AT_THE_END
        np.fill_diagonal(usual, 0.05)
        usual[habit == 1] = 0.03
        self._led = (counts.led + LEAD_HABIT * usual) / (taken + LEAD_HABIT)
        leads = counts.led.sum(0)
        self.stay: Floats = (np.maximum(counts.fillers - leads, 0) + LEAD_LENGTH_HABIT * LEAD_ON) / (
            np.maximum(counts.fillers, leads) + LEAD_LENGTH_HABIT
        )

    def moves(self, frames: Coded) -> Floats:
        """[frame, from, 2 * to]: a sentence can only name the slots that its frame fills."""
        rates = self._rates[frames.variants] * _available(self._numbering, frames)[:, None, :]
        rates /= rates.sum(2, keepdims=True) + 1e-30
        led = rates * self._led
        return np.concatenate([rates - led, led], axis=2)


def _available(numbering: Numbering, frames: Coded) -> Floats:
    available: Floats = (frames.senses != numbering.unfilled).astype(float)
    available[:, numbering.end] = 1
    return available


@lru_cache(maxsize=8)
def _first_guess(numbering: Numbering) -> Floats:
    """Before any example: phrases are said in one piece, mostly in the schema's order."""
    named = [(node.slot, numbering.kinds[node.kind]) for node in numbering.nodes if node.slot]
    phrases = list(dict.fromkeys(slot.phrase for slot, _ in named))
    asides = slice(numbering.whole + 1, numbering.start)
    guess = np.zeros((numbering.size, numbering.size))
    for to, (slot, kind) in enumerate(named):
        place, generic = phrases.index(slot.phrase), slot.concept.generic
        salience = slot.salience * (1 - generic, GROUP_SALIENCE, generic)[kind.grain.value]
        opening = 1.0 if place == 0 else MARK_FIRST if slot.marked else LATER_PHRASE_FIRST
        guess[numbering.start, to] = guess[asides, to] = salience * opening
        for source, (before, _) in enumerate(named):
            step = place - phrases.index(before.phrase)
            onward = SAME_PHRASE if step == 0 else 1.0 if step > 0 or before.marked else BACKWARDS
            guess[source, to] = SAME_SLOT if before == slot else salience * onward
        guess[to, numbering.end] = END_AFTER_LAST if place == len(phrases) - 1 else END_EARLY
    guess[: numbering.whole, asides] = guess[numbering.start, asides] = ASIDE
    guess[asides, asides] = 1.0
    guess[asides, numbering.end] = 0.01
    for source, (slot, kind) in enumerate(named):
        if kind.grain == Grain.GENERIC and slot.concept.generic < 1:
            # Only the value may follow, as in "column five", or any filler could pass for such a word.
            guess[source] = np.arange(numbering.size) == numbering.node_of(slot.name, Grain.VALUE)
        elif kind.grain == Grain.GENERIC:
            guess[source, source] = 1.0  # It may run on, as in "empty space".
    guess /= guess.sum(1, keepdims=True) + 1e-30
    guess[numbering.start, numbering.whole] = 1.0
    guess[numbering.whole, [numbering.whole, numbering.end]] = 0.4, 0.6
    return guess
