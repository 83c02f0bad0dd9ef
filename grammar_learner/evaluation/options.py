"""Complete a frame from what could be done, as the game does from the cards on the table."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import log

import numpy as np

from grammar_learner.evaluation.corpus import Guess, frame_of, pairs, values_of
from grammar_learner.frames import Frame
from grammar_learner.numbering import Floats
from grammar_learner.ranking import Candidate, combine

# For each slot that a learner has a view on, the chance of each filling. `()` is the empty one.
Beliefs = Mapping[str, Mapping[tuple[str, ...], float]]

_SLIP = 0.01  # No belief rules an option out altogether.


def choose(options: Sequence[Candidate], beliefs: Beliefs, tags: tuple[str, ...] | None = None) -> Guess:
    fits = [
        sum(log(chances.get(values_of(option.frame, slot), 0) + _SLIP) for slot, chances in beliefs.items())
        for option in options
    ]
    chances = combine(options, {"beliefs": np.array(fits, float)}, {"beliefs": 1.0})
    return Guess(likely_frame(options, chances), tags, chances)


def likely_frame(options: Sequence[Candidate], chances: Floats) -> Frame:
    """The slot values that are more likely than not, so the frame grows as the options narrow."""
    support: dict[tuple[str, str], float] = defaultdict(float)
    for option, chance in zip(options, chances.tolist(), strict=True):
        for pair in pairs(option.frame):
            support[pair] += chance
    half = chances.sum() / 2 * (1 + 1e-9)  # An even split stays a tie, whatever the rounding.
    return frame_of([pair for pair, chance in support.items() if chance > half])
