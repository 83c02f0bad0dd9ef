"""A speaker's own way of putting things: what their words mean, their patterns, and new sentences."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from grammar_learner.examples import UNKNOWN, Example, Words
from grammar_learner.frames import ANY, Frame
from grammar_learner.learner import Learner
from grammar_learner.numbering import Floats, Grain, WordClass


class Meaning(NamedTuple):
    word: str
    concept: str | None  # None for a filler.
    value: str  # A value, a group or `ANY`.
    uses: float


class Blank(NamedTuple):
    """A place in a pattern for a word that names a slot's value, or its group."""

    slot: str
    group: bool


class Template(NamedTuple):
    frame: str
    variant: int
    parts: tuple[str | Blank, ...]
    slots: frozenset[str]  # All that it expresses, by blanks or by fixed words.


def meanings(learner: Learner, source: str) -> list[Meaning]:
    """The main meaning of each word in the speaker's examples, commonest first."""
    counts = learner.speaker(source).habits.words
    found = [_meaning(learner, *row) for row in zip(counts.words, counts.said, counts.led, strict=True)]
    return sorted((meaning for meaning in found if meaning.uses >= 0.5), key=lambda meaning: -meaning.uses)


class Phrasing:
    def __init__(self, learner: Learner, source: str, examples: Iterable[Example]) -> None:
        self._learner, self._speaker, numbering = learner, learner.speaker(source), learner.numbering
        counts = self._speaker.counts
        self._meaning = {
            row[0]: _meaning(learner, *row) for row in zip(counts.words, counts.said, counts.led, strict=True)
        }
        self._names: dict[tuple[str | None, str], list[str]] = {}
        for meaning in sorted(self._meaning.values(), key=lambda meaning: -meaning.uses):
            self._names.setdefault((meaning.concept, meaning.value), []).append(meaning.word)
        self.patterns = Counter[Template]()
        for example, times in Counter(
            (guess.words, e.frame) for e in examples if (guess := e.utterance.best(source)) and guess.words
        ).items():
            if UNKNOWN not in example[0]:
                self.patterns[self._pattern(*example)] += times
        self._slots = {slot.name: slot for slot in numbering.schema.slots}

    def say(self, frame: Frame) -> list[Words]:
        """The frame in each of the speaker's patterns that can express it, commonest first."""
        variant = self._learner.numbering.variant(frame.name, frame.slots)
        said = (
            self.fill(pattern, frame)
            for pattern, _ in self.patterns.most_common()
            if (pattern.frame, pattern.variant) == (frame.name, variant)
        )
        return [words for words in said if words]

    def fill(self, pattern: Template, frame: Frame) -> Words | None:
        slots, words = frame.slots, []
        if not pattern.slots <= slots.keys():
            return None
        for part in pattern.parts:
            if isinstance(part, str):
                words.append(part)
                continue
            concept = self._slots[part.slot].concept
            value = (
                WordClass(concept, Grain.GROUP if part.group else Grain.VALUE).name_for(slots[part.slot])
                or ""
            )
            if (concept.name, value) not in self._names:
                return None
            words.append(self._names[concept.name, value][0])
        return tuple(words)

    def _pattern(self, words: Words, frame: Frame) -> Template:
        numbering = self._learner.numbering
        coded = numbering.code([frame])
        aligned = self._speaker.align(self._speaker.emissions(words), coded)
        parts: list[str | Blank] = []
        slots = set()
        for word, chances in zip(words, aligned[:, : numbering.whole], strict=True):
            meaning = self._meaning.get(word)
            if not chances.size or chances.max() < 0.5 or meaning is None:
                parts.append(word)
                continue
            slot, kind = numbering.nodes[int(chances.argmax())]
            assert slot
            slots.add(slot.name)
            general = numbering.kinds[kind].grain == Grain.GENERIC
            blank = Blank(slot.name, numbering.kinds[kind].grain == Grain.GROUP)
            if general or parts[-1:] != [blank]:
                parts.append(word if general else blank)
        return Template(frame.name, int(coded.variants[0]), tuple(parts), frozenset(slots))


def _meaning(learner: Learner, word: str, said: Floats, led: Floats) -> Meaning:
    count = float(said.sum() + led.sum())
    if led.sum() > said.max():
        return Meaning(word, None, ANY, count)
    return Meaning(word, *learner.numbering.senses[int(said.argmax())], count)
