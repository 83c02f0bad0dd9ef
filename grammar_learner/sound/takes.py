"""Match an utterance with the takes of whole phrases. It needs no training, and one take is enough."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from grammar_learner.examples import UNKNOWN, Example, Utterance
from grammar_learner.frames import Frame
from grammar_learner.sound.codebook import BESIDE_SIZE, Singles, steps_of, unit

# Mean cosine distances, by cepstra and with an encoder. Most repeats are nearer, and few other words.
ALIKE, ALIKE_ENCODED = 0.42, 0.44
LATEST = 8  # Takes of each frame. It bounds the time.


class Takes:
    def __init__(self, examples: Sequence[Example]) -> None:
        by_frame: dict[Frame, list[Utterance]] = defaultdict(list)
        for example in examples:
            if not example.frame.filled and _has_sound(example.utterance):
                by_frame[example.frame].append(example.utterance)
        takes = [(frame, said) for frame, all_said in by_frame.items() for said in all_said[-LATEST:]]
        self._takes = [(frame, _Steps(said)) for frame, said in takes]
        encoded = [steps.encoded for _, steps in self._takes if steps.encoded is not None]
        rows = np.vstack(encoded) if encoded else np.zeros((1, 1), np.float32)
        self._centre, self._spread = rows.mean(0), rows.std(0) + 1e-5

    def nearness(self, utterance: Utterance) -> dict[Frame, float]:
        """Of the nearest take, for each frame that has one near. From 1 up, it is the same thing again."""
        found: dict[Frame, float] = {}
        if not (self._takes and _has_sound(utterance)):
            return found
        said = _Steps(utterance)
        for frame, take in self._takes:
            costs, alike = 1 - take.cepstral @ said.cepstral.T, ALIKE
            if take.encoded is not None and said.encoded is not None:
                one, other = map(self._standard, (take.encoded, said.encoded))
                costs, alike = (costs + 1 - one @ other.T) / 2, ALIKE_ENCODED
            if (near := 1 + 3 * (1 - _warped(costs) / alike)) > found.get(frame, 0):
                found[frame] = near
        return found

    def _standard(self, encoded: Singles) -> Singles:
        return unit((encoded - self._centre) / self._spread)


def said_again(first: Utterance, second: Utterance) -> bool:
    """By their sound if both have one, since two strangers may well say the same word."""
    if first.sound is None or second.sound is None or not (len(first.sound) and len(second.sound)):
        return _same_words(first, second)
    return _warped(1 - _directions(first.sound) @ _directions(second.sound).T) < ALIKE


def are_alike(first: Utterance, second: Utterance) -> bool:
    """The same thing again, by its words or by its sound, whoever said it."""
    if _same_words(first, second) or said_again(first, second):
        return True
    return max(Takes([Example(first, Frame("first"))]).nearness(second).values(), default=0) >= 1


def _same_words(first: Utterance, second: Utterance) -> bool:
    return first.words == second.words and bool(set(first.words) - {UNKNOWN})


class _Steps:
    def __init__(self, said: Utterance) -> None:
        assert said.sound is not None
        self.cepstral = _directions(said.sound)
        self.encoded = None if said.encoded is None else steps_of(said.sound, said.encoded)[:, :-BESIDE_SIZE]


def _has_sound(said: Utterance) -> bool:
    return said.sound is not None and len(said.sound) > 0


def _warped(costs: Singles) -> float:
    """Time warping, in which neither may run more than twice as fast as the other."""
    if max(costs.shape) > 2 * min(costs.shape):
        return np.inf
    best = np.full((len(costs) + 2, costs.shape[1] + 2), np.inf)
    best[1, 1] = 0
    for i, row in enumerate(costs, 2):
        steps = (best[i - 1, 1:-1] + 2 * row, best[i - 1, :-2] + 3 * row, best[i - 2, 1:-1] + 3 * row)
        best[i, 2:] = np.minimum.reduce(steps)
    return float(best[-1, -1] / sum(costs.shape))


def _directions(sound: Singles) -> Singles:
    """Unit vectors, without the level, and with the small high coefficients raised to count as much."""
    steps = steps_of(sound)
    cepstra = steps.reshape(len(steps), -1, sound.shape[1]) * np.arange(1, sound.shape[1] + 1)
    cepstra[:, :, 0] -= cepstra[:, :, 0].mean(0)
    return unit(cepstra.reshape(len(steps), -1))
