"""From a tag for each word to the stretches of words that name one thing."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from grammar_learner.examples import Words
from grammar_learner.frames import OUTSIDE

PREFIXED = re.compile(r"([BIES])[-_](.+)", re.IGNORECASE)


class Chunk(NamedTuple):
    label: str
    start: int
    end: int


@lru_cache(maxsize=4096)
def label_of(tag: str) -> str:
    return prefixed[2] if (prefixed := PREFIXED.fullmatch(tag)) else tag


def chunks(tags: Sequence[str]) -> list[Chunk]:
    """As the CoNLL-2000 scorer reads them, so an I tag may open a chunk."""
    found: list[Chunk] = []
    open_label = None
    for at, tag in enumerate(tags):
        label = label_of(tag)
        prefix = "I" if label == tag else tag[0].upper()
        if label == open_label and prefix in "IE":
            found[-1] = found[-1]._replace(end=at + 1)
        elif tag != OUTSIDE:
            found.append(Chunk(label, at, at + 1))
        open_label = label if tag != OUTSIDE and prefix in "BI" else None
    return found


def tagged_words(words: Words, tags: Sequence[str]) -> list[tuple[str, str]]:
    """Each chunk's label, with its words."""
    return [(label, " ".join(words[start:end])) for label, start, end in chunks(tags)]


class Spelling:
    """Which prefix a corpus writes at each place in a chunk, be its scheme IO, IOB or IOBES.

    Untaught, it writes B only where two chunks would otherwise merge, which takes the fewest tags.
    """

    def __init__(self, samples: Iterable[Sequence[str]] = ()) -> None:
        self._prefixes: dict[tuple[bool, bool, bool], Counter[str]] = defaultdict(Counter)
        for tags in samples:
            for at, label, place in _places(tags):
                self._prefixes[place][tags[at].removesuffix(label)] += 1

    def spell(self, tags: Sequence[str]) -> tuple[str, ...]:
        spelled = list(tags)
        for at, label, place in _places(tags):
            seen = self._prefixes[place].most_common(1)
            spelled[at] = (seen[0][0] if seen else "B-" if place[0] else "I-") + label
        return tuple(spelled)


def _places(tags: Sequence[str]) -> Iterator[tuple[int, str, tuple[bool, bool, bool]]]:
    """Each word in a chunk, and whether it touches a like chunk before, comes first, and comes last."""
    for label, start, end in chunks(tags):
        touches = start > 0 and label_of(tags[start - 1]) == label
        for at in range(start, end):
            yield at, label, (touches and at == start, at == start, at == end - 1)
