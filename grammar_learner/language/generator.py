"""Make tagged sentences from a language's examples, with the slips of real speech and of a recogniser."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from math import isqrt
from random import Random
from typing import NamedTuple

from grammar_learner.choices import BRACES
from grammar_learner.examples import UNKNOWN, Words, split_words
from grammar_learner.language.examples import ITEM, STRANGE, Examples

BEGINS = "+"  # Before the tag of a command's first named word.
BUTTON = "<button>"  # Stands for the label of whatever button is on offer.
NOT_MEANT = "X"
_COUNTED = ("D", "N", "K", "MORE")  # Said twice, these mean twice.
_WORD = re.compile(r"(?<![^ {}|])[^\W\d]+(?![^ {}|])")
_USUAL_FORM = 0.8
# Chances for each word, but the first, which is the choice of how badly one sentence is heard.
_MISHEARD, _UNKNOWN, _INSERTED, _REPEATED, _DROPPED = (0, 0, 0, 0.03, 0.1, 0.1, 0.4), 0.02, 0.03, 0.015, 0.02
_STRAY_EDGE, _STAMMERED = 0.06, 0.1  # Chances for each sentence.
_MERGED = 0.4  # That two words which sound alike, as in "to two", are heard as one.
_SHORT = 4  # Letters.

Tagged = list[tuple[str, str]]


class TaggedSentence(NamedTuple):
    words: Words
    tags: tuple[str, ...]  # "" for a word that names nothing.
    act: str


class Generator:
    def __init__(self, examples: Examples, seed: int) -> None:
        self._examples, self._rng = examples, Random(seed)
        everyday = {word for row in examples.sections["plain"] for word in split_words(row)}
        self._everyday = sorted(everyday - examples.words.keys()) or [UNKNOWN]
        written = Counter(_WORD.findall(" ".join(row for rows in examples.sections.values() for row in rows)))
        self._short = defaultdict[str, list[str]](list)  # By first letter. A recogniser favours common ones.
        for word in sorted(written.keys() - examples.words.keys()):
            self._short[word[0]] += [word] * isqrt(written[word]) * (len(word) <= _SHORT)

    def sentences(self, count: int, rough: bool = True) -> Iterator[TaggedSentence]:
        mix = self._examples.mix
        for share in self._rng.choices(mix, [share.weight for share in mix], k=count):
            pairs = self._expand(share.pattern)
            words, tags, fresh = [], [], True
            for word, tag in self._roughen(pairs) if rough else pairs:
                if word == BEGINS:
                    fresh = True
                    continue
                begins = fresh and (tag in ("D", "N", "K") or tag[1:].islower())
                fresh &= not begins
                words.append(word)
                tags.append(BEGINS + tag if begins else tag)
            if words:
                yield TaggedSentence(tuple(words), tuple(tags), share.act)

    def _expand(self, pattern: str) -> Tagged:
        pairs = Tagged()
        for item in BRACES.choose(pattern, self._rng).split():
            name, side, tag = ITEM.findall(item)[0]
            if name.startswith("'") and pairs:
                name = pairs.pop()[0] + name
            for word, inner in self._items(name):
                given = tag or inner
                if given and side == NOT_MEANT:
                    given = NOT_MEANT
                pairs.append((word, side + given if given.islower() else given))
        return pairs

    def _items(self, name: str) -> Tagged:
        rng, examples = self._rng, self._examples
        if name == f"${STRANGE}":
            return [(self._strange(), "")]
        if name.startswith("$"):
            return self._expand(rng.choice(examples.sections[name[1:]]))
        if name.startswith("@"):
            forms = rng.choice([forms for kind in name[1:].split(",") for forms in examples.classes[kind]])
            return [(forms[0] if rng.random() < _USUAL_FORM else rng.choice(forms), "")]
        return [(word, "") for word in ((name,) if name in (BEGINS, BUTTON) else split_words(name))]

    def _strange(self) -> str:
        return UNKNOWN if self._rng.random() < 0.4 else self._rng.choice(self._everyday)

    def _roughen(self, pairs: Tagged) -> Tagged:
        rng, examples, rough = self._rng, self._examples, Tagged()
        slips, small = rng.choice(_MISHEARD), examples.sections.get("small", ())
        stammers = rng.random() < _STAMMERED
        for word, tag in pairs:
            if word == BEGINS:
                rough.append((word, tag))
                continue
            if not tag and word in small and rng.random() < slips + _DROPPED:
                continue
            if stammers and (not rough or rng.random() < 0.15):
                rough += self._false_starts(word, tag)
            if word != BUTTON and tag not in _COUNTED and rng.random() < _UNKNOWN:
                word = self._strange()
            elif others := examples.misheard.get(word):
                other = rng.choice(others)
                word = other if rng.random() < slips * others.count(other) else word
            if rough and self._merges(rough[-1], word, tag):
                rough[-1] = (rng.choice([word, rough[-1][0]]), tag or rough[-1][1])
                continue
            if rng.random() < _INSERTED:
                hesitates = "um" in examples.sections and rng.random() < 0.5
                rough += self._expand("$um") if hesitates else [(self._strange(), "")]
            rough.append((word, tag))
            again = rough[-rng.randint(1, 3) :]
            if rng.random() < _REPEATED and not any(w == BEGINS or t in _COUNTED for w, t in again):
                rough += again
        if rng.random() < _STRAY_EDGE:
            at = rng.choice([0, len(rough)])
            rough[at:at] = [(self._strange(), "") for _ in range(rng.randint(1, 3))]
        return rough

    def _merges(self, before: tuple[str, str], word: str, tag: str) -> bool:
        misheard, (other, its_tag) = self._examples.misheard, before
        alike = word in misheard.get(other, ()) and other in misheard.get(word, ())
        return (alike or word == other) and bool(tag) != bool(its_tag) and self._rng.random() < _MERGED

    def _false_starts(self, word: str, tag: str) -> Tagged:
        """A recogniser makes of each a letter, the word itself, or another word, mostly short and alike."""
        rng = self._rng

        def one() -> tuple[str, str]:
            whole = (word, tag) if tag not in _COUNTED else (word[0], "")
            alike, short = (
                self._short[start] or [start] for start in (word[0], rng.choice(self._everyday)[0])
            )
            others = (word[: rng.randint(1, 2)], rng.choice(alike), rng.choice(short), self._strange())
            return rng.choice([whole, *((other, "") for other in others)])

        usual = one()
        return [usual if rng.random() < 0.5 else one() for _ in range(rng.randint(1, 3))]
