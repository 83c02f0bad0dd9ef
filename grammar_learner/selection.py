"""Keep the training set small, so that learning takes no longer after a year than after a week."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping
from itertools import zip_longest

from grammar_learner.examples import Example
from grammar_learner.frames import Frame

RECENT = 120
MOST_TAGGED = 60
MOST = 240


def working_set(
    examples: Mapping[int, Example], family: Callable[[Frame], Hashable] = lambda frame: None
) -> dict[int, Example]:
    """The recent examples, and the older ones that cover a word, value or kind of frame that those lack.

    Each `family` of commands has a share of the recent ones, so that one does not crowd out another.
    """
    kept: dict[int, Example] = {}
    covered: Counter[Hashable] = Counter()
    older = []
    for key in _in_turns(examples, family):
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


def _in_turns(examples: Mapping[int, Example], family: Callable[[Frame], Hashable]) -> list[int]:
    """The newest of each family, then the next newest. A frame with no slots goes with its neighbours."""
    families = defaultdict[Hashable, list[int]](list)
    slotted = (one.frame for _, one in sorted(examples.items(), reverse=True) if one.frame.filled)
    own = next(map(family, slotted), None)
    for key in sorted(examples, reverse=True):
        own = family(examples[key].frame) if examples[key].frame.filled else own
        families[own].append(key)
    return [key for turn in zip_longest(*families.values()) for key in turn if key is not None]


def _traits(example: Example) -> set[Hashable]:
    frame = example.frame
    kind = (frame.name, tuple(slot for slot, _ in frame.filled))
    return {kind, *frame.filled, *((word, frame.name) for word in example.utterance.words)}
