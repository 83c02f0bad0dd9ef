"""A schema as plain data for a model to keep, since its counts mean nothing under any other."""

import json
from collections.abc import Iterable, Iterator, Mapping

from grammar_learner.frames import Schema
from grammar_learner.numbering import Numbering
from grammar_learner.tagger import tag_set

Outline = Mapping[str, str]  # What each part of the schema is called, and its value as JSON.

_COUNTED = (
    "values, groups and frames with no slots",
    "states for the slots",
    "word orders for the frame types",
)


def outline_of(schema: Schema) -> Outline:
    return {part: json.dumps(value, ensure_ascii=False) for part, value in _parts(schema)}


def sizes_and_tags(sizes: Iterable[int], tags: Iterable[str]) -> Outline:
    """As much of one as shows in a model's counts and its tagger."""
    counted = {f"the number of {part}": str(size) for part, size in zip(_COUNTED, sizes, strict=False)}
    return counted | {f"the tag {tag!r}": "present" for tag in sorted(tags)}


def difference(trained: Outline, numbering: Numbering) -> str | None:
    """The first one, in words. A list comes before its members, so a missing member shows in its list."""
    sizes = len(numbering.senses), numbering.size, numbering.variants
    given = {**outline_of(numbering.schema), **sizes_and_tags(sizes, tag_set(numbering))}
    for part, was in trained.items():
        if was != (now := given.get(part, "absent")):
            return f"{part}: {was} in training, but {now} now"
    return None


def _parts(schema: Schema) -> Iterator[tuple[str, object]]:
    yield "the frame types", [kind.name for kind in schema.types]
    for kind in schema.types:
        yield f"the slots of {kind.name!r}", [slot.name for slot in kind.slots]
        yield f"the tag of frame type {kind.name!r}", kind.tag
    for slot in schema.slots:
        name, concept = f"slot {slot.name!r}", slot.concept
        yield f"the concept of {name}", concept.name
        yield f"the values of {name}", concept.values
        yield f"the groups of {name}", dict(concept.groups)
        yield f"the generic chance of {name}", float(concept.generic)
        yield f"the tag of {name}", slot.tag
        yield f"the salience of {name}", float(slot.salience)
        yield f"the phrase of {name}", slot.phrase
        yield f"the marking of {name}", bool(slot.marked)
