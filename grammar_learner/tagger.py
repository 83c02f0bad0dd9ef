"""The concept tagger: a conditional random field, trained on alignments in place of people's tags."""

import random
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pycrfsuite

from grammar_learner.examples import Words
from grammar_learner.frames import OUTSIDE
from grammar_learner.numbering import Coded, Floats, Numbering
from grammar_learner.tagger_file import written_model
from grammar_learner.words.lexicon import Emissions

MOST_SENTENCES, MOST_OF_A_SHAPE, MOST_STUMBLES = 100, 6, 18  # These bound the time that training takes.
MISTAGGED = 0.02  # The least that one word leaves of a frame's chance.

Features = list[dict[str, float]]


class Tagged(NamedTuple):
    words: Words
    heard: Emissions
    tags: tuple[str, ...]


class Tagger:
    def __init__(self, numbering: Numbering, model: bytes) -> None:
        # CRFsuite reads the model in place, so the bytes must outlive it.
        self.numbering, self.model = numbering, model
        self._crf = pycrfsuite.Tagger()
        self._crf.open_inmemory(model)
        self._known = set(self._crf.labels())

    def chances(self, words: Words, heard: Emissions) -> Floats:
        """[word, tag], for the tags of `tag_set`."""
        self._crf.set(features(self.numbering, words, heard))
        return np.array(
            [
                [self._crf.marginal(tag, t) if tag in self._known else 0.0 for tag in tag_set(self.numbering)]
                for t in range(len(words))
            ]
        )


def tag_set(numbering: Numbering) -> list[str]:
    """A tag for each slot, in order; then those of frames with no slots; `OUTSIDE` is last."""
    wholes = [kind.tag for kind in numbering.schema.types if not kind.slots and kind.tag != OUTSIDE]
    return [*(slot.tag for slot in numbering.schema.slots), *wholes, OUTSIDE]


def agreement(numbering: Numbering, chances: Floats, heard: Emissions, frames: Coded) -> Floats:
    """For each frame, the log of how well it agrees with the tagged words.

    A word tagged as a slot votes for the values that it names, and against any frame without that slot.
    """
    slots, nodes = numbering.schema.slots, numbering.nodes[: numbering.whole]
    of_slot = np.array([[node.slot == slot for slot in slots] for node in nodes], float).reshape(
        -1, len(slots)
    )
    this_value = heard.say[:, frames.senses[:, : numbering.whole]] @ of_slot
    any_value = heard.say[:, numbering.wild][:, numbering.kind_at[: numbering.whole]] @ of_slot
    votes = (this_value * (chances[:, : len(slots)] / any_value)[:, None, :]).sum(2)
    votes += chances[:, len(slots) : -1].sum(1, keepdims=True) * (frames.variants == 0)
    total: Floats = np.log(votes + chances[:, -1:] + MISTAGGED).sum(0)
    return total


def train_tagger(
    numbering: Numbering, sentences: Sequence[Tagged], scratch: Path | None = None
) -> bytes | None:
    """Sentences come most valuable first. None if they have too little variety, or there is no room.

    The model passes through a file: in memory on Linux, and otherwise a `.NAME.part` in `scratch`, or
    without that in the system's temporary folder. A kill may leave that behind, with words in it.
    """
    kept: list[Tagged] = []
    seen = Counter[tuple[str, ...]]()
    for sentence in sentences:
        shape = tuple(
            w if tag == OUTSIDE else tag for w, tag in zip(sentence.words, sentence.tags, strict=True)
        )
        seen[shape] += 1
        if seen[shape] <= MOST_OF_A_SHAPE and len(kept) < MOST_SENTENCES:
            kept.append(sentence)
    # CRFsuite crashes on a model of nothing, and is always certain of a lone tag.
    if len({tag for sentence in kept for tag in sentence.tags}) < 2:
        return None
    kept += _stumbles(kept)
    from sklearn_crfsuite import CRF  # Slow to import, and only the training process needs it.

    def write(file: str) -> None:
        crf = CRF(c1=0.0, c2=0.15, max_iterations=40, all_possible_transitions=True, model_filename=file)
        crf.fit([features(numbering, s.words, s.heard) for s in kept], [list(s.tags) for s in kept])

    return written_model(write, scratch)


def _stumbles(sentences: Sequence[Tagged]) -> list[Tagged]:
    """Some sentences again with a false start or a stray word, so that the first real one is no surprise."""
    rng, stumbles = random.Random(0), []
    long = [sentence for sentence in sentences if len(set(sentence.tags) - {OUTSIDE}) > 2]
    for turn, (words, heard, tags) in enumerate(long[: min(MOST_STUMBLES, len(long) // 2)]):
        cut, stray, whole = rng.randrange(1, len(words)), len(words), list(range(len(words)))
        order = (
            [*whole[:cut], stray, *whole],
            [*whole[:cut], stray, *whole[cut:]],
            [*whole[:cut], *whole],
        )[turn % 3]
        false_start = 0 if turn % 3 == 1 else cut
        stumbles.append(
            Tagged(
                tuple((*words, "")[i] for i in order),
                Emissions(*(np.concatenate([table, 0 * table[:1]])[order] for table in heard)),
                tuple(OUTSIDE if t < false_start else (*tags, OUTSIDE)[i] for t, i in enumerate(order)),
            )
        )
    return stumbles


def features(numbering: Numbering, words: Words, heard: Emissions) -> Features:
    """Words that name values are mostly seen as their concept, so one pattern covers all cards."""
    chances = np.hstack(
        [heard.say[:, numbering.wild], heard.lead.mean(1, keepdims=True), np.full((len(words), 1), 1e-3)]
    )
    names = [*(f"{kind.concept.name}{kind.grain.value}" for kind in numbering.kinds), "filler", "new"]
    kinds = [names[i] for i in chances.argmax(1)]
    valued = {names[k] for k in np.flatnonzero(numbering.telling)} | {"new"}
    shapes = [
        "<s>",
        "<s>",
        *(k if k in valued else w for w, k in zip(words, kinds, strict=True)),
        "</s>",
        "</s>",
    ]
    first = next((t for t, kind in enumerate(kinds) if kind in valued - {"new"}), 0)
    restart = max(t for t, word in enumerate(words) if word == words[first])
    rows = []
    for t, (word, kind) in enumerate(zip(words, kinds, strict=True)):
        far, before, shape, after, later = shapes[t : t + 5]
        named = [
            f"word={word}",
            f"kind={kind}",
            f"ending={kind},{word[-2:]}",
            f"-1={before},{shape}",
            f"+1={shape},{after}",
            f"-2={far},{shape}",
            f"+2={shape},{later}",
            f"before={before}",
            f"after={after}",
            f"nth={kind},{min(2, kinds[:t].count(kind))}",
            f"to come={kind},{min(2, kinds[t + 1 :].count(kind))}",
        ]
        if t < restart > first:
            named.append("said again")
        if kind in valued:
            named += [f"earlier={other}" for other in shapes[2 : t + 2]]
            named += [f"later={other}" for other in shapes[t + 3 : -2]]
        rows.append(dict.fromkeys(named, 1.0))
    return rows
