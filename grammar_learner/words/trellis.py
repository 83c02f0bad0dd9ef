"""Forward and backward passes of the sentence model, over many sentences at once.

A sentence walks from node to node. Each node says one word, and may be led in by filler words.
The end node says a closing mark, so the last step of every sentence is that mark.
"""

from typing import NamedTuple

import numpy as np

from grammar_learner.numbering import Floats, Ints

TINY = 1e-300


class Trellis(NamedTuple):
    """Sentences, longest first. Axes are named for steps t, sentences n and nodes k."""

    lengths: Ints  # [n], with the closing mark
    say: Floats  # [t, n, k] the chance that the node says this step's word
    lead: Floats  # [t, n, k] the chance that its lead-in does
    moves: Floats  # [n, k, 2k] from a node straight to another, then to another's lead-in
    stay: Floats  # [k] the chance that a lead-in goes on for another word
    start: int


class Forward(NamedTuple):
    at: Floats  # [t + 1, n, k] at a node, given the words so far
    leading: Floats  # [t + 1, n, k] in its lead-in
    scale: Floats  # [t, n] the chance of each word, given those before

    @property
    def log_likelihood(self) -> Floats:
        total: Floats = np.log(self.scale).sum(0)
        return total


class Posterior(NamedTuple):
    at: Floats  # [t, n, k]
    leading: Floats  # [t, n, k]
    moves: Floats  # [n, k, 2k] how often each move was taken
    log_likelihood: Floats  # [n]


def forward(trellis: Trellis) -> Forward:
    steps, count, size = trellis.say.shape
    at, leading = np.zeros((2, steps + 1, count, size))
    at[0, :, trellis.start] = 1
    scale = np.ones((steps, count))
    for t, n in enumerate(_unfinished(trellis)):
        onward = (at[t, :n, None] @ trellis.moves[:n])[:, 0]
        staying = leading[t, :n] * trellis.stay
        here = (onward[:, :size] + leading[t, :n] - staying) * trellis.say[t, :n]
        before = (onward[:, size:] + staying) * trellis.lead[t, :n]
        scale[t, :n] = (here + before).sum(1) + TINY
        at[t + 1, :n], leading[t + 1, :n] = here / scale[t, :n, None], before / scale[t, :n, None]
    return Forward(at, leading, scale)


def posterior(trellis: Trellis) -> Posterior:
    ahead = forward(trellis)
    steps, count, size = trellis.say.shape
    after_node, after_lead = np.ones((2, steps + 1, count, size))
    entering = np.zeros((steps, count, 2 * size))
    for t, n in reversed(list(enumerate(_unfinished(trellis)))):
        scale = ahead.scale[t, :n, None]
        here = entering[t, :n, :size] = trellis.say[t, :n] * after_node[t + 1, :n] / scale
        before = entering[t, :n, size:] = trellis.lead[t, :n] * after_lead[t + 1, :n] / scale
        after_node[t, :n] = (trellis.moves[:n] @ entering[t, :n, :, None])[:, :, 0]
        after_lead[t, :n] = here + trellis.stay * (before - here)
    moves = trellis.moves * (ahead.at[:-1].transpose(1, 2, 0) @ entering.transpose(1, 0, 2))
    at, leading = ahead.at[1:] * after_node[1:], ahead.leading[1:] * after_lead[1:]
    return Posterior(at, leading, moves, ahead.log_likelihood)


def _unfinished(trellis: Trellis) -> list[int]:
    """For each step, how many sentences reach it."""
    return [int(n) for n in (trellis.lengths > np.arange(len(trellis.say))[:, None]).sum(1)]
