"""The concept tagger: a conditional random field, trained on alignments in place of people's tags."""

import random
from collections import Counter, deque
from collections.abc import Sequence
from functools import lru_cache, partial
from heapq import nlargest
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
MOST_TAGGINGS, UNLIKELY_TAG = 16, 0.002
MISTAGGED = 0.02  # The least that one word leaves of a frame's chance.
OTHER_KIND = 0.4  # What is left of it if the sentence as a whole reads as another kind of action.
_VARIANT = "variant "  # The label of a sentence's end.

Features = list[dict[str, float]]

# What was last fitted, and its model. Only one is kept, so that forgotten words do not linger.
latest: deque[tuple[object, bytes]] = deque(maxlen=1)


class Tagged(NamedTuple):
    words: Words
    heard: Emissions
    tags: tuple[str, ...]
    variant: int


class _Seen(NamedTuple):
    """All that a sentence's features depend on."""

    words: Words
    kinds: tuple[str, ...]
    valued: frozenset[str]  # The kinds of word that name a value.


class Tagging(NamedTuple):
    tags: tuple[str, ...]
    chance: float
    variant: int | None = None  # The kind of action, as `Numbering.variant` has it, if one was given.


class Tagger:
    def __init__(self, numbering: Numbering, model: bytes) -> None:
        # CRFsuite reads the model in place, so the bytes must outlive it.
        self.numbering, self.model = numbering, model
        self._crf = pycrfsuite.Tagger()
        self._crf.open_inmemory(model)
        self._known = sorted(self._crf.labels())
        # Nothing can add these labels to a CRF that was trained without, as those of format 1 were.
        self._closes = any(label.startswith(_VARIANT) for label in self._known)

    def taggings(self, words: Words, heard: Emissions) -> list[Tagging]:
        """The likeliest few, best first."""
        crf = self._crf
        rows = _features(*_seen(self.numbering, words, heard))
        rows = rows if self._closes else rows[:-1]
        crf.set(rows)
        # CRFsuite gives only its best sequence, so the rest are sought by each word's own chances.
        beam: list[Tagging] = [Tagging((), 1.0)]
        for t in range(len(rows)):
            likely = [(tag, p) for tag in self._known if (p := crf.marginal(tag, t)) > UNLIKELY_TAG]
            longer = (Tagging((*one.tags, tag), one.chance * p) for one in beam for tag, p in likely)
            beam = nlargest(2 * MOST_TAGGINGS, longer, key=lambda one: one.chance)
        found = dict.fromkeys([tuple(crf.tag()), *(one.tags for one in beam)])
        scored = (_tagging(labels, len(words), crf.probability(list(labels))) for labels in found)
        return nlargest(MOST_TAGGINGS, scored, key=lambda one: one.chance)


def _tagging(labels: tuple[str, ...], words: int, chance: float) -> Tagging:
    closing = "".join(labels[words:])
    tags = tuple(OUTSIDE if label.startswith(_VARIANT) else label for label in labels[:words])
    return Tagging(
        tags, chance, int(closing.removeprefix(_VARIANT)) if closing.startswith(_VARIANT) else None
    )


def tag_set(numbering: Numbering) -> list[str]:
    """A tag for each slot, in order; then those of frames with no slots; `OUTSIDE` is last."""
    wholes = [kind.tag for kind in numbering.schema.types if not kind.slots and kind.tag != OUTSIDE]
    return [*(slot.tag for slot in numbering.schema.slots), *wholes, OUTSIDE]


def agreement(numbering: Numbering, taggings: Sequence[Tagging], heard: Emissions, frames: Coded) -> Floats:
    """[tagging, frame]: the log of the tagging's chance, and of how well the frame agrees with it.

    A word tagged as a slot votes for the values that it names, and against any frame without that slot.
    """
    slots, of_slot = numbering.schema.slots, _of_slot(numbering)
    this_value = heard.say[:, frames.senses[:, : numbering.whole]] @ of_slot
    any_value = heard.say[:, numbering.wild][:, numbering.kind_at[: numbering.whole]] @ of_slot
    tags = tag_set(numbering)
    votes = np.ones((*this_value.shape[:2], len(tags)))  # [word, frame, tag]
    votes[:, :, : len(slots)] = this_value / any_value[:, None, :]
    votes[:, :, len(slots) : -1] = (frames.variants == 0)[:, None]
    given = np.array([[tags.index(tag) for tag in one.tags] for one in taggings])
    logs = np.log(votes + MISTAGGED)[np.arange(given.shape[1]), :, given]
    kinds = np.array([(frames.variants == one.variant) | (one.variant is None) for one in taggings])
    total: Floats = logs.sum(1) + np.where(kinds, 0, np.log(OTHER_KIND))
    total += np.log([one.chance + 1e-300 for one in taggings])[:, None]
    return total


@lru_cache(maxsize=8)
def _of_slot(numbering: Numbering) -> Floats:
    """[node, slot]: 1 where the node is that slot's."""
    slots, nodes = numbering.schema.slots, numbering.nodes[: numbering.whole]
    return np.array([[node.slot == slot for slot in slots] for node in nodes], float).reshape(-1, len(slots))


def varied(sentences: Sequence[Tagged]) -> list[Tagged]:
    """The first few of each shape, which bounds the time that training takes."""
    kept: list[Tagged] = []
    seen = Counter[tuple[str, ...]]()
    for sentence in sentences:
        shape = tuple(
            w if tag == OUTSIDE else tag for w, tag in zip(sentence.words, sentence.tags, strict=True)
        )
        seen[shape] += 1
        if seen[shape] <= MOST_OF_A_SHAPE and len(kept) < MOST_SENTENCES:
            kept.append(sentence)
    return kept


def train_tagger(
    numbering: Numbering, sentences: Sequence[Tagged], scratch: Path | None = None
) -> bytes | None:
    """None if the sentences have too little variety, or there is no room.

    The model passes through a file: in memory on Linux, and otherwise a `.NAME.part` in `scratch`, or
    without that in the system's temporary folder. A kill may leave that behind, with words in it.
    """
    kept = list(sentences)
    # CRFsuite crashes on a model of nothing, and is always certain of a lone tag.
    if len({tag for sentence in kept for tag in sentence.tags}) < 2:
        return None
    kept += _stumbles(kept)
    seen = [_seen(numbering, s.words, s.heard) for s in kept]
    labels = [[*s.tags, f"{_VARIANT}{s.variant}"] for s in kept]
    # Many lessons change no sentence, such as a control or one more of a common shape.
    model = next((model for made_from, model in latest if made_from == (seen, labels)), None)
    if model is None and (model := written_model(partial(_fit, seen, labels), scratch)):
        latest.append(((seen, labels), model))
    return model


def _fit(sentences: list[_Seen], labels: list[list[str]], file: str) -> None:
    from sklearn_crfsuite import CRF  # Slow to import, and only the training process needs it.

    crf = CRF(c1=0.0, c2=0.15, max_iterations=40, all_possible_transitions=True, model_filename=file)
    crf.fit([_features(*sentence) for sentence in sentences], labels)


def _stumbles(sentences: Sequence[Tagged]) -> list[Tagged]:
    """Some sentences again with a false start or a stray word, so that the first real one is no surprise."""
    rng, stumbles = random.Random(0), []
    long = [sentence for sentence in sentences if len(set(sentence.tags) - {OUTSIDE}) > 2]
    for turn, (words, heard, tags, variant) in enumerate(long[: min(MOST_STUMBLES, len(long) // 2)]):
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
                variant,
            )
        )
    return stumbles


def _seen(numbering: Numbering, words: Words, heard: Emissions) -> _Seen:
    chances = np.hstack(
        [heard.say[:, numbering.wild], heard.lead.mean(1, keepdims=True), np.full((len(words), 1), 1e-3)]
    )
    names, valued = _kinds(numbering)
    return _Seen(words, tuple(names[i] for i in chances.argmax(1)), valued)


@lru_cache(maxsize=8)
def _kinds(numbering: Numbering) -> tuple[list[str], frozenset[str]]:
    names = [*(f"{kind.concept.name}{kind.grain.value}" for kind in numbering.kinds), "filler", "new"]
    return names, frozenset({"new", *(names[k] for k in np.flatnonzero(numbering.telling))})


def _features(words: Words, kinds: tuple[str, ...], valued: frozenset[str]) -> Features:
    """Words that name values are mostly seen as their concept, so one pattern covers all cards."""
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
    # A verb such as "bank" fills no slot, but tells what kind of action is meant.
    closing = ["end", f"first={shapes[2]}", f"last={shapes[-3]}", *(f"has={shape}" for shape in shapes[2:-2])]
    closing += (f"{kind}s={min(3, kinds.count(kind))}" for kind in sorted(valued))
    return [*rows, dict.fromkeys(closing, 1.0)]
