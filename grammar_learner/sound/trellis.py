"""Forward and backward passes over networks of left-to-right chains, a batch at a time."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from grammar_learner.numbering import Floats, Ints
from grammar_learner.sound.codebook import Singles

STATES = 8  # In a chain. With skips and stays it spans from 120 ms to a drawled word.
_STAY, _NEXT, _SKIP = 0.52, 0.36, 0.12
_WITHIN = _STAY * np.eye(STATES) + _NEXT * np.eye(STATES, k=1) + _SKIP * np.eye(STATES, k=2)
_LEAVE = np.array([0] * (STATES - 2) + [_SKIP, _NEXT + _SKIP])
FROM_THE_TOP = np.array([0.8, 0.2] + [0] * (STATES - 2))
FROM_ANYWHERE = np.full(STATES, 1 / STATES)  # So that one chain serves for "put the" and "the".


class Networks(NamedTuple):
    """A network in each row, padded with chains that nothing leads to."""

    units: Ints  # [row, chain]: the stretch of sound that the chain stands for.
    entry: Floats  # [row, chain, state]
    first: Floats  # [row, chain]
    link: Floats  # [row, chain, next chain]
    last: Floats  # [row, chain]
    more: Floats | float = 0.0  # [row, chain]: the chance that another word follows.


class Passage(NamedTuple):
    """How utterances went through their networks, in expectation."""

    scores: Floats  # [row]
    states: Floats  # [step, row, chain, state]
    first: Floats  # The rest are as in `Networks`, but count how often each way was taken.
    link: Floats
    last: Floats


def forward(networks: Networks, fits: Iterable[Singles], lengths: Ints) -> tuple[Floats, Floats]:
    """Each row's log score if it ends there, and if more is to come.

    `fits` gives [row, chain, state] for one step after another.
    """
    entry, first, link, within, leave = (
        array.astype(np.float32) for array in (networks.entry, networks.first, networks.link, _WITHIN, _LEAVE)
    )
    rows = len(entry)
    here, entering = np.zeros_like(entry), first
    scales, leaving = [], []
    for fit in fits:
        here = (here.reshape(-1, STATES) @ within).reshape(here.shape)
        here += entering[:, :, None] * entry
        here *= fit
        scale = np.einsum("rcs->r", here) + np.float32(1e-30)
        here /= scale[:, None, None]
        scales.append(scale)
        leaving.append((here.reshape(-1, STATES) @ leave).reshape(rows, -1))
        entering = (leaving[-1][:, None] @ link)[:, 0]
    at_end = (lengths - 1, np.arange(rows))
    left, so_far = np.array(leaving)[at_end], np.log(np.array(scales, float)).cumsum(0)[at_end]
    ending, going_on = ((left * chance).sum(1) + 1e-40 for chance in (networks.last, networks.more))
    return so_far + np.log(ending), so_far + np.log(going_on)


def forward_backward(networks: Networks, fits: Floats, lengths: Ints) -> Passage:
    """`fits` is [step, row, chain, state], and is used up. Rows come longest first."""
    _, entry, first, link, last, _ = networks
    steps, rows, chains, _ = fits.shape
    going = (lengths > np.arange(steps + 1)[:, None]).sum(1)
    states, scales = np.zeros_like(fits), np.ones((steps, rows))
    leaving, entering = np.zeros((2, steps + 1, rows, chains))
    for step, n in enumerate(going[:-1]):
        here = states[step, :n]
        if step:
            np.matmul(states[step - 1, :n].reshape(-1, STATES), _WITHIN, out=here.reshape(-1, STATES))
        here += ((leaving[step - 1, :n, None] @ link[:n])[:, 0] if step else first)[:, :, None] * entry[:n]
        here *= fits[step, :n]
        scales[step, :n] = np.einsum("rcs->r", here)
        here /= scales[step, :n, None, None]
        leaving[step, :n] = (here.reshape(-1, STATES) @ _LEAVE).reshape(n, chains)
    ends = leaving[lengths - 1, np.arange(rows)] * last
    ending = ends.sum(1, keepdims=True) + 1e-200

    fits /= scales[:, :, None, None]
    ahead, onward = np.zeros_like(entry), last / ending
    for step in reversed(range(steps)):
        n, later = going[step : step + 2]
        onward[:later] = (link[:later] @ entering[step + 1, :later, :, None])[:, :, 0]
        ahead[:n] = (ahead[:n].reshape(-1, STATES) @ _WITHIN.T).reshape(n, chains, STATES)
        ahead[:n, :, -2:] += onward[:n, :, None] * _LEAVE[-2:]
        states[step, :n] *= ahead[:n]
        ahead[:n] *= fits[step, :n]
        entering[step, :n] = np.einsum("rcs,rcs->rc", ahead[:n], entry[:n])
    links = link * (leaving[:-1].transpose(1, 2, 0) @ entering[1:].transpose(1, 0, 2))
    scores = np.log(scales).sum(0) + np.log(ending[:, 0])
    return Passage(scores, states, first * entering[0], links, ends / ending)
