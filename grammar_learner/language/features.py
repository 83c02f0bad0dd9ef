"""What the starter's tagger and its classifier of acts see of a sentence."""

from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise

from grammar_learner.examples import UNKNOWN, Words
from grammar_learner.language.examples import Word
from grammar_learner.language.generator import BEGINS

CORRECTS = "FIX"
_UNNAMED, _AFTER, _REPEATED = "o", "!", "~"
_SHORT = 5  # Words. So short a sentence comes often enough to be known whole.


class Features:
    def __init__(
        self, words: Mapping[str, Word], misheard: Mapping[str, Sequence[str]], known: Collection[str]
    ) -> None:
        self._words, self._known = words, known
        self._sounds_like = {
            other: words[word] for word, others in misheard.items() if word in words for other in others
        }

    def meaning(self, word: str) -> Word | None:
        """What it names, or else what it may be a mishearing of."""
        return self._listed(word) or self._sounds_like.get(word)

    def of_words(self, words: Words) -> list[list[str]]:
        shapes = ["<", "<", *map(self._shape, words), ">", ">", ">"]
        listed = [self._listed(word) for word in words]
        numbers = [i for i, word in enumerate(listed) if word and word.values[0].isdecimal()]
        rows = []
        for i, word in enumerate(words):
            a, b, c, d, e = shapes[i : i + 5]
            before, after = [n for n in numbers if n < i], [n for n in numbers if n > i]
            alike = self._sounds_like.get(word)
            row = ["1", f"w{word}", f"a{a}", f"b{b}", f"c{c}", f"d{d}", f"e{e}", f"s{alike and alike.kind}"]
            row += [f"ab{a} {b}", f"bc{b} {c}", f"cd{c} {d}", f"de{d} {e}", f"bd{b} {d}"]
            row.append(f"n{i in numbers}{bool(listed[i])}{min(len(before), 3)}{min(len(after), 3)}")
            row += [f"L{shape}" for shape in dict.fromkeys(shapes[max(2, i - 5) : i + 2])]
            row += [f"R{shape}" for shape in dict.fromkeys(shapes[i + 3 : i + 9])]
            if listed[i]:  # The words back to the last number, and on to the next.
                row += [f"l{shape}" for shape in shapes[before[-1] + 3 if before else 2 : i + 2][-5:]]
                row += [f"r{shape}" for shape in shapes[i + 3 : after[0] + 2 if after else None][:5]]
            rows.append(row)
        return rows

    def of_sentence(self, words: Words, tags: Sequence[str]) -> list[str]:
        """Runs of words, and the same with the tagger's tags in place of the words that have one."""
        shapes = [*map(self._shape, words)]
        found = ["1", *(f"p{word[:4]}" for word in words), f"n{min(len(words), 8)}"]
        # A stammer comes out as any word at all, so what marks it is that it repeats.
        repeats = {
            n + step for n, (one, other) in enumerate(pairwise(words)) if one == other for step in (0, 1)
        }
        tagged = [tag or (_REPEATED if n in repeats else shapes[n]) for n, tag in enumerate(tags)]
        for mark, run in (("w", shapes), ("t", tagged)):
            run = ["<", *run, ">"]
            found += [mark + " ".join(run[i : i + n]) for n in (1, 2, 3) for i in range(len(run) - n + 1)]
        found += [f"={' '.join(shapes)}"] * (len(words) <= _SHORT)
        found += [f"s{one} {other}" for one, other in pairwise(["<", *filter(None, tags), ">"])]
        return list(dict.fromkeys(found))

    def _listed(self, word: str) -> Word | None:
        return self._words.get(word) or (Word("digits", (word,)) if word.isdecimal() else None)

    def _shape(self, word: str) -> str:
        listed = self._listed(word)
        return f"@{listed.kind}" if listed else word if word in self._known else UNKNOWN


def labels_of(tags: Sequence[str]) -> list[str]:
    """A word that names nothing remembers the last side, so that a first-order chain can see across it."""
    labels, side = [], ""
    for tag in tags:
        if tag == CORRECTS:
            side = _AFTER + side.removeprefix(_AFTER)
        elif tag:
            side = tag.removeprefix(BEGINS)[0] if tag[-1].islower() else "-"
        labels.append(tag + side if tag == CORRECTS else tag or _UNNAMED + side)
    return labels


def tag_of(label: str) -> str:
    return "" if label.startswith(_UNNAMED) else label.partition(_AFTER)[0]
