"""The learner itself, behind the same interface as its supervised rivals. It is given no tags."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from grammar_learner.evaluation.chunks import Spelling, tagged_words
from grammar_learner.evaluation.corpus import NAME, CorpusError, Guess, Query, frame_of
from grammar_learner.evaluation.options import likely_frame
from grammar_learner.evaluation.svms import Namer
from grammar_learner.examples import Example
from grammar_learner.frames import ANY, OUTSIDE, Concept, Frame, FrameType, Schema, Slot
from grammar_learner.learner import Learner
from grammar_learner.ranking import Candidate
from grammar_learner.selection import working_set
from grammar_learner.starter import NO_STARTER, Starter
from grammar_learner.training import train

# The learner's tables grow with the values, and with the square of the slots.
MOST_SLOTS = 100
MOST_VALUES = 1000

_COMMANDING = 0.99  # A corpus holds no talk.


def _trained(schema: Schema, examples: Sequence[Example], starter: Starter = NO_STARTER) -> Learner:
    untagged = {i: Example(e.utterance, e.frame, e.origin) for i, e in enumerate(examples)}
    return Learner(schema, train(schema, list(working_set(untagged).values()), starter).model, starter)


class Weak:
    def __init__(self, examples: Sequence[Example], schema: Schema) -> None:
        self.learner = _trained(schema, examples)
        # With no options to rank, it ranks the kinds of frame that it has met, with their values left open.
        shapes = Counter(
            Frame(e.frame.name, tuple((slot, ANY) for slot, _ in e.frame.filled)) for e in examples
        ).most_common(50)
        self._shapes = [Candidate(shape, _COMMANDING * count / len(examples)) for shape, count in shapes]

    def understand(self, queries: Sequence[Query]) -> list[Guess]:
        return [self._guess(query) for query in queries]

    def _guess(self, query: Query) -> Guess:
        reading = self.learner.read(query.utterance, query.options or self._shapes)
        if query.options:
            chances = reading.chances / reading.chances.sum()
            return Guess(likely_frame(query.options, chances), reading.tags, chances)
        shape = self._shapes[reading.best].frame
        filled = {
            s: min(values) for s, values in reading.named.items() if len(values) == 1 and s in shape.slots
        }
        return Guess(Frame.of(shape.name, **filled), reading.tags)


class OpenWeak:
    """For frames whose values are the words themselves, from which it draws a schema and a starter.

    The learner tells frames apart by their slots, so their names come from an SVM, as for the taggers.
    The spelling only puts its answers into the corpus's scheme of B and I.
    """

    def __init__(self, examples: Sequence[Example], spelling: Spelling) -> None:
        slots = _slots(examples)
        listed = {(slot.name, value) for slot in slots for value in slot.concept.values}
        kind = FrameType("utterance", slots)
        # Of a slot that recurs, the schema can hold only one value.
        frames = [
            Frame.of(kind.name, **{s: v if (s, v) in listed else ANY for s, v in example.frame.filled})
            for example in examples
        ]
        starter = Starter({slot.concept.name: {v: [v] for v in slot.concept.values} for slot in slots})
        lessons = [replace(example, frame=frame) for example, frame in zip(examples, frames, strict=True)]
        learner = _trained(Schema((kind,)), lessons, starter)
        anything = [Candidate(Frame.of(kind.name, **{slot.name: ANY for slot in slots}), _COMMANDING)]
        # Many utterances begin alike, and reading is slow with so many slots.
        self._tags = cache(lambda utterance: spelling.spell(learner.read(utterance, anything).tags))
        self._namer = Namer(examples)

    def understand(self, queries: Sequence[Query]) -> list[Guess]:
        guesses = []
        for query, name in zip(queries, self._namer.names(queries), strict=True):
            tags = self._tags(query.utterance)
            frame = frame_of([(NAME, name), *tagged_words(query.utterance.words, tags)])
            guesses.append(Guess(frame, tags))
        return guesses


def _slots(examples: Sequence[Example]) -> tuple[Slot, ...]:
    """A slot shares the concept of a commoner one that has most of its values, as two cities would."""
    counts = Counter(pair for example in examples for pair in example.frame.filled)
    uses = Counter(slot for slot, _ in counts.elements())
    if not 0 < len(uses) <= MOST_SLOTS:
        raise CorpusError(
            f"The weak learner takes 1 to {MOST_SLOTS} slots, and these frames have {len(uses)}. "
            "Use crf or slots."
        )
    values: dict[str, Counter[str]] = defaultdict(Counter)
    # The commonest values, and one for each slot however rare.
    for place, ((slot, value), count) in enumerate(counts.most_common()):
        if place < MOST_VALUES or slot not in values:
            values[slot][value] = count
    pooled: dict[str, set[str]] = {}
    concept_of = {}
    for slot, _ in uses.most_common():
        own = values[slot]
        alike = (name for name, pool in pooled.items() if 2 * sum(own[v] for v in pool) > own.total())
        concept_of[slot] = next(alike, slot)
        pooled.setdefault(concept_of[slot], set()).update(own)
    concepts = {
        name: Concept(name, tuple(sorted(pool - {ANY})) or (OUTSIDE,)) for name, pool in pooled.items()
    }
    return tuple(Slot(slot, f"I-{slot}", concepts[name]) for slot, name in concept_of.items())
