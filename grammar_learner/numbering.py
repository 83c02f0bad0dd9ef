"""Numbers for a schema's slots and values, so that whole batches can be scored as arrays."""

from collections.abc import Iterable, Sequence
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from grammar_learner.frames import ANY, OUTSIDE, Concept, Frame, Schema, Slot

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]

WHOLE = "<whole>"  # The concept whose values are the frames with no slots.


class Grain(Enum):
    """How exactly a word names a value: "three", "left" or "column"."""

    VALUE = 0
    GROUP = 1
    GENERIC = 2


class WordClass(NamedTuple):
    """A class of words: those that name one concept at one grain."""

    concept: Concept
    grain: Grain

    @property
    def names(self) -> tuple[str, ...]:
        return (self.concept.values, tuple(self.concept.groups), (ANY,))[self.grain.value]

    def name_for(self, value: str) -> str | None:
        groups = (name for name, group in self.concept.groups.items() if value in group)
        return (value, next(groups, None), ANY)[self.grain.value]


class Node(NamedTuple):
    slot: Slot | None  # None for the whole of a frame with no slots, and for an aside.
    kind: int


class Coded(NamedTuple):
    """Frames as arrays, a row each."""

    senses: Ints  # For each node, the sense that it would express: `Numbering.unfilled` if none.
    variants: Ints


class Numbering:
    """The nodes that a sentence passes through, and the senses that its words can have.

    Nodes run: each slot at each of its grains; `whole`; the asides, which name something that is not
    meant, as in a restart; `start` and `end`.
    Senses run: each name of each kind; a wild one for each kind, which is any of its names; `unfilled`.
    """

    def __init__(self, schema: Schema, wholes: Iterable[str] = ()) -> None:
        self.schema = schema
        plain = [kind.name for kind in schema.types if not kind.slots]
        self.wholes = tuple(dict.fromkeys([*plain, *wholes])) or (WHOLE,)
        concepts = {slot.concept.name: slot.concept for slot in schema.slots}.values()
        self.kinds = [WordClass(concept, grain) for concept in concepts for grain in _grains(concept)]
        # The kinds that tell one value from another.
        self.telling = np.array([*(kind.grain != Grain.GENERIC for kind in self.kinds), False])
        self.kinds.append(WordClass(Concept(WHOLE, self.wholes), Grain.VALUE))

        self.nodes = [
            Node(slot, k)
            for slot in schema.slots
            for k, kind in enumerate(self.kinds)
            if kind.concept == slot.concept
        ]
        self.whole = len(self.nodes)
        self.nodes += [Node(None, k) for k in (len(self.kinds) - 1, *map(int, np.flatnonzero(self.telling)))]
        self.start, self.end, self.size = len(self.nodes), len(self.nodes) + 1, len(self.nodes) + 2
        self.kind_at = np.array([node.kind for node in self.nodes])

        slots = [node.slot for node in self.nodes] + [None, None]
        self.same_slot = np.array(
            [[one is not None and one == other for one in slots] for other in slots], float
        )
        self.same_phrase = np.array(
            [[bool(one and other and one.phrase == other.phrase) for one in slots] for other in slots], float
        )
        grains = [self.kinds[k].grain for k in self.kind_at] + [Grain.VALUE] * 2
        # 1 for the nodes that say a group ("red"), no value ("column") and a kind of action ("home").
        self.grouping = np.array([grain == Grain.GROUP for grain in grains], float)
        self.generic = np.array([grain == Grain.GENERIC for grain in grains], float)
        self.marking = np.array(
            [bool(s and s.marked and g == Grain.GENERIC) for s, g in zip(slots, grains, strict=True)], float
        )

        self.senses = [(kind.concept.name, name) for kind in self.kinds for name in kind.names]
        # For each sense, the concept with every value that it covers.
        self.values_of = [
            frozenset(
                (kind.concept.name, value) for value in kind.concept.values if kind.name_for(value) == name
            )
            for kind in self.kinds
            for name in kind.names
        ]
        self.sense_of = {sense: i for i, sense in enumerate(self.senses)}
        self.kind_of = np.array([k for k, kind in enumerate(self.kinds) for _ in kind.names])
        self.member: Floats = np.eye(len(self.kinds))[self.kind_of]  # [sense, kind]
        # One word often names a value of several concepts, as "four" is both a rank and a column.
        names = np.array([name for _, name in self.senses])
        self.namesakes = (names[:, None] == names) * (1 - np.eye(len(names))) * self.telling[self.kind_of]
        self.wild = slice(len(self.senses), len(self.senses) + len(self.kinds))
        self.unfilled = self.wild.stop

        self._marked = [slot.name for slot in schema.slots if slot.marked]
        self._slotted = [kind.name for kind in schema.types if kind.slots]
        self.variants = 1 + len(self._slotted) * (1 + len(self._marked))
        self._code = lru_cache(maxsize=4096)(self._code_anew)

    def code(self, frames: Sequence[Frame]) -> Coded:
        rows = np.array([self._code(frame) for frame in frames], np.intp).reshape(-1, self.size + 1)
        return Coded(rows[:, :-1], rows[:, -1])

    def variant(self, name: str, filled: Iterable[str]) -> int:
        """Frames of one variant share a word order. Variant 0 is every frame with no slots."""
        if name not in self._slotted:
            return 0
        mark = next((i + 1 for i, slot in enumerate(self._marked) if slot in filled), 0)
        return 1 + self._slotted.index(name) * (1 + len(self._marked)) + mark

    def node_of(self, slot: str, grain: Grain) -> int:
        return next(
            i
            for i, node in enumerate(self.nodes)
            if node.slot and node.slot.name == slot and self.kinds[node.kind].grain == grain
        )

    def tag(self, node: int, frame: Frame) -> str:
        if node == self.whole:
            return next((kind.tag for kind in self.schema.types if kind.name == frame.name), OUTSIDE)
        slot = self.nodes[node].slot if 0 <= node < self.whole else None
        return slot.tag if slot else OUTSIDE

    def widen(self, table: Floats) -> Floats:
        """Extend a table of P(word | sense) with the wild senses and the unfilled one."""
        wild = table @ (self.member / self.member.sum(0))
        return np.hstack([table, wild, np.zeros((len(table), 1))])

    def _code_anew(self, frame: Frame) -> list[int]:
        row, filled = [self.unfilled] * self.size, frame.slots
        if frame.name not in self._slotted:
            row[self.whole] = self.sense_of.get((WHOLE, frame.name), self.unfilled)
            return [*row, 0]
        allowed = {slot.name: (*slot.concept.values, ANY) for slot in self.schema.slots}
        for name, given in filled.items():
            if given not in allowed.get(name, ()):
                raise ValueError(f"The schema has no {name} = {given!r}. Add it, or correct the frame.")
        for i, (slot, k) in enumerate(self.nodes):
            value = filled.get(slot.name) if slot else ANY if i != self.whole else None
            if value == ANY:
                row[i] = self.wild.start + k
            elif value and (named := self.kinds[k].name_for(value)):
                row[i] = self.sense_of[self.kinds[k].concept.name, named]
        return [*row, self.variant(frame.name, filled)]


def sum_by(group: Ints, rows: Floats, groups: int) -> Floats:
    width = rows.shape[1]
    cells = (group[:, None] * width + np.arange(width)).ravel()
    return np.bincount(cells, rows.ravel(), groups * width).reshape(groups, width).astype(float, copy=False)


def _grains(concept: Concept) -> list[Grain]:
    used = (concept.generic < 1, bool(concept.groups), concept.generic > 0)
    return [grain for grain in Grain if used[grain.value]]


@lru_cache(maxsize=8)
def numbering_of(schema: Schema, wholes: tuple[str, ...]) -> Numbering:
    return Numbering(schema, wholes)
