"""Keep the training set small, so that learning takes no longer after a year than after a week."""

from collections import Counter
from collections.abc import Hashable, Mapping

from grammar_learner.examples import Example

RECENT = 120
MOST_TAGGED = 60
MOST = 240


def working_set(examples: Mapping[int, Example]) -> dict[int, Example]:
    """The recent examples, and the older ones that cover a word, value or kind of frame that those lack."""
    kept: dict[int, Example] = {}
    covered: Counter[Hashable] = Counter()
    older = []
    for key in sorted(examples, reverse=True):
        example = examples[key]
        same = (example.utterance.words, example.frame)
        if len(kept) < RECENT and covered[same] < 12:
            kept[key] = example
            covered.update([same, *_traits(example)])
        else:
            older.append(key)
    # Somebody took the trouble to tag these.
    for key in [key for key in older if examples[key].tags][:MOST_TAGGED]:
        kept[key] = examples[key]
        covered.update(_traits(examples[key]))
    # Two or three examples of a thing bear each other out, but one of each comes first.
    for enough in (1, 2, 3):
        for key in older:
            traits = _traits(examples[key])
            if len(kept) < MOST and key not in kept and any(covered[trait] < enough for trait in traits):
                kept[key] = examples[key]
                covered.update(traits)
    return dict(sorted(kept.items()))


def _traits(example: Example) -> set[Hashable]:
    frame = example.frame
    kind = (frame.name, tuple(slot for slot, _ in frame.filled))
    return {kind, *frame.filled, *((word, frame.name) for word in example.utterance.words)}
