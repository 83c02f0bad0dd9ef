"""Find where in each utterance its frame's words lie, by expectation maximisation.

An utterance is only ever aligned to what the *others* say of its words. Otherwise a word heard once
would match itself wherever it happened to be put first, and stay there.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from grammar_learner.numbering import Coded, Floats, Ints
from grammar_learner.sound.codebook import Codebook, Singles
from grammar_learner.sound.grammar import Grammar
from grammar_learner.sound.model import KNOWN_STEPS, SCORING, UNHEARD, fit
from grammar_learner.sound.trellis import STATES, Networks, forward, forward_backward

INERTIA = 0.3  # Without it, two utterances of a word can swap alignments for ever.
UNALIGNED = 1.5  # In place of UNHEARD, which would draw steps to every slot that is seldom named.
BATCH = 32
MISMATCH = 0.2  # How often a command, against talk, precedes an action that it did not ask for.
# People repeat their remarks, so a phrase for a frame with no slots needs one sure saying or two doubtful.


@dataclass
class Saying:
    """One example, and what is so far believed of it."""

    key: int
    steps: Singles
    frame: Coded
    weight: float = 1.0
    units: Ints = field(default_factory=lambda: np.zeros(0, np.intp))  # Sorted. Empty until it is aligned.
    states: Singles = field(default_factory=lambda: np.zeros((0, 0), np.float32))  # [step, unit * state]

    @property
    def path(self) -> Ints:
        if not len(self.units):
            return np.full(len(self.steps), -1)
        place, state = np.divmod(self.states.argmax(1), STATES)
        return np.asarray(self.units[place] * STATES + state)

    def follow(self, path: Ints) -> None:
        self.units, place = np.unique(path // STATES, return_inverse=True)
        self.states = np.zeros((len(path), len(self.units) * STATES), np.float32)
        self.states[np.arange(len(path)), place * STATES + path % STATES] = 1


class SoundAlignment:
    """The sayings, spelled in one codebook, with the codes heard in each state of each unit."""

    def __init__(self, grammar: Grammar, sayings: Sequence[Saying], order: Floats, encoded: bool) -> None:
        self.grammar, self.sayings, self.order = grammar, sayings, order
        steps = np.vstack([saying.steps for saying in sayings])
        self.codebook = Codebook.fit(steps, np.concatenate([saying.path for saying in sayings]), encoded)
        spelled = self.codebook.spell(steps)
        self.usual: Singles = spelled.mean(0) + np.float32(1e-6)
        bounds = np.cumsum([len(saying.steps) for saying in sayings])[:-1]
        self.spelled = np.split(spelled, bounds)
        self.scores = np.zeros(len(sayings))
        self.heard = np.zeros((len(grammar.names), STATES, len(self.usual)), np.float32)
        self._likeness: dict[int, Singles] = {}
        self._count()

    def improve(self, rates: Floats | None = None) -> None:
        """One pass. `rates` holds the order of words fixed, in place of the one found so far."""
        grammar = self.grammar
        rates = grammar.rates(self.order) if rates is None else rates
        self.order = grammar.no_order()
        for batch, frames, lengths in self._batches(range(len(self.sayings))):
            networks = grammar.networks(frames, rates)
            fits = np.ones((lengths[0], *networks.entry.shape))
            distinct = [np.unique(units, return_inverse=True) for units in networks.units]
            for row, (i, (units, place)) in enumerate(zip(batch, distinct, strict=True)):
                fits[: lengths[row], row] = self._fits(i, units, UNALIGNED)[:, place]
            passage = forward_backward(networks, fits, lengths)
            self.scores[batch] = passage.scores
            self.order += grammar.order_taken(
                frames, passage, np.array([self.sayings[i].weight for i in batch])
            )
            for row, (i, (units, place)) in enumerate(zip(batch, distinct, strict=True)):
                merge = (place == np.arange(len(units))[:, None]).astype(np.float32)
                _settle(
                    self.sayings[i], units, merge @ passage.states[: lengths[row], row].astype(np.float32)
                )
        self._count()

    def evidence(self, chosen: Sequence[int]) -> dict[int, float]:
        """The log odds that these sayings were about their frames, going by the others."""
        grammar = self.grammar
        rates = grammar.rates(self.order)
        odds: dict[int, float] = {}
        used = np.flatnonzero(self._steps.sum(1) > 0)
        known = np.flatnonzero(self._steps.sum(1) > KNOWN_STEPS)
        for batch, frames, lengths in self._batches(chosen):
            blank = fit(np.zeros(1, np.float32), np.zeros(1, np.float32), UNHEARD)
            fits = np.full((lengths[0], len(batch), *self._steps.shape), blank[0])
            for row, i in enumerate(batch):
                fits[: lengths[row], row, used] = self._fits(i, used, UNHEARD)
            fits **= SCORING
            meant = _run(grammar.networks(frames, rates), fits, lengths)
            talk = _run(grammar.talk(known[known > 0], len(batch)), fits, lengths)
            other = _run(grammar.networks(grammar.with_any_values(frames), rates), fits, lengths)
            odds.update(
                zip(batch, (meant - np.logaddexp(talk, other + np.log(MISMATCH))).tolist(), strict=True)
            )
        return odds

    def _batches(self, chosen: Sequence[int]) -> Iterator[tuple[list[int], Coded, Ints]]:
        """Sayings of like length and size of network go together."""
        longest_first = sorted(chosen, key=lambda i: -len(self.sayings[i].steps))
        for slotted in (False, True):
            alike = [i for i in longest_first if bool(self.sayings[i].frame.variants[0]) == slotted]
            for at in range(0, len(alike), BATCH):
                batch = alike[at : at + BATCH]
                frames = Coded(
                    *map(np.concatenate, zip(*(self.sayings[i].frame for i in batch), strict=True))
                )
                yield batch, frames, np.array([len(self.sayings[i].steps) for i in batch])

    def _fits(self, i: int, units: Ints, unheard: float) -> Singles:
        """[step, unit, state], with the saying's own steps left out. `units` are sorted."""
        saying, ratios = self.sayings[i], self.spelled[i] / self.usual
        matches = (ratios @ self.heard[units].reshape(-1, len(self.usual)).T).reshape(len(ratios), -1, STATES)
        steps = self._steps[units]
        if len(saying.units):
            if i not in self._likeness:
                self._likeness[i] = ratios @ self.spelled[i].T
            place = np.minimum(np.searchsorted(units, saying.units), len(units) - 1)
            shared = units[place] == saying.units
            own = saying.weight * saying.states
            matches[:, place[shared]] -= (self._likeness[i] @ own).reshape(len(own), -1, STATES)[:, shared]
            steps[place[shared]] -= own.sum(0).reshape(-1, STATES)[shared]
        return fit(matches, steps, unheard)

    def _count(self) -> None:
        self.heard[:] = 0
        for saying, spelled in zip(self.sayings, self.spelled, strict=True):
            if len(saying.units):
                counts = (saying.weight * saying.states).T @ spelled
                self.heard[saying.units] += counts.reshape(len(saying.units), STATES, -1)
        self._steps: Singles = self.heard.sum(2)


def _settle(saying: Saying, units: Ints, states: Singles) -> None:
    if len(saying.units):
        kept = (saying.units[:, None] == units).any(1)
        states *= 1 - INERTIA
        before = saying.states.reshape(len(states), -1, STATES)[:, kept]
        states[:, np.searchsorted(units, saying.units[kept])] += INERTIA * before
    # Vanishing chances would be slow to multiply.
    states[states < 1e-6] = 0
    saying.units, saying.states = units, states.reshape(len(states), -1)


def _run(networks: Networks, fits: Singles, lengths: Ints) -> Floats:
    rows = np.arange(len(lengths))[:, None]
    return forward(networks, (step[rows, networks.units] for step in fits), lengths)[0]
