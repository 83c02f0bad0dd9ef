"""A language's wording beyond the moves: its markers, its small words, and the ways to ask for each thing."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple, TypeVar

from grammar_learner.examples import Words, split_words
from patience_app.language.controls import ANSWERS_BY_DESCRIPTION, MOVE_PHRASES, QUESTIONS, REGRET
from patience_app.pack_files import PackFile, Place

COUNT, CARD, COLUMN, PLACE = BLANKS = ("{count}", "{card}", "{column}", "{place}")
MOST_WAYS = 2000  # That one text may stand for.

T = TypeVar("T")


class Marker(StrEnum):
    PADDING = "padding"
    JOINER = "joiner"
    LIKEWISE = "likewise"
    REPAIR = "repair"
    CALL_OFF = "call_off"
    MUSING = "musing"
    PRONOUN = "pronoun"
    TIMES = "times"


class Span(NamedTuple):
    start: int
    end: int
    kinds: frozenset[Marker]


class Way(NamedTuple):
    """One way to ask for something: words that must all be there, in any order, and perhaps a blank."""

    name: str
    words: Words
    blank: str | None
    alone: bool = False  # The words count only in this order, with nothing but padding around them.


class Match(NamedTuple):
    name: str
    blank: Words  # The words that filled the blank.


@dataclass(frozen=True, eq=False)
class Phrasebook:
    markers: Mapping[Words, frozenset[Marker]]
    same_as: Mapping[Words, Words]  # Other names for a place, each with its usual one.
    heard_as: Mapping[Words, Words]  # Mishearings, each with as many words that were meant.
    small_words: frozenset[str]
    move_words: frozenset[str]  # Further small words, in a card move.
    articles: frozenset[str]  # After one of these, a number is a card and no count.
    counts: Mapping[str, int]
    repeats: Mapping[str, int]  # Such as "twice".
    expected: tuple[Words, ...]  # For the restricted recogniser, which hears only what it is told to expect.
    exclamations: tuple[Words, ...]  # Such as "oh no", which may be about the card that has turned up.
    ways: tuple[Way, ...]
    allowed_with: Mapping[str, frozenset[str]]
    examples: Mapping[str, str]  # To show in the help.

    def match(
        self,
        words: Words,
        padded: Collection[int],
        names: Sequence[str],
        fills: Callable[[str, Words], bool],
    ) -> Match | None:
        """The thing asked for, among `names` in order. `fills` says whether some words can fill a blank."""
        present = set(words)
        ways = [way for way in self.ways if present.issuperset(way.words) and way.name in names]
        ways.sort(key=lambda way: (-len(way.words), not way.blank, names.index(way.name)))
        for way in ways:
            if way.alone:
                blank: Words | None = () if is_only(way.words, words, padded) else None
            else:
                blank = self._filling(way, words, padded, fills)
            if blank is not None:
                return Match(way.name, blank)
        return None

    def _filling(
        self, way: Way, words: Words, padded: Collection[int], fills: Callable[[str, Words], bool]
    ) -> Words | None:
        """The words for its blank, if it has one. None if the words are not this way of asking."""
        name, needed, blank, _ = way
        said = [i for i in range(len(words)) if i not in padded]
        rest = [i for i in said if words[i] not in needed]
        if any(words.count(word) < needed.count(word) for word in needed):
            return None
        if rest == said and not blank and set(words) != set(needed):
            return None  # Padding alone asks for nothing, unless it is the whole phrase.
        if needed and all(sum(words[i] == word for i in said) > needed.count(word) for word in needed):
            return None  # It was asked for twice, as in "deal and deal again".
        extra = [i for i in rest if words[i] not in self.small_words | self.allowed_with[name]]
        if not blank:
            return None if extra else ()
        # A small word may be the very thing that the blank needs, as in "column one" and "undo one".
        lent = [i for i in rest if (i - 1 in extra or (needed and not extra)) and fills(blank, (words[i],))]
        for places in (sorted({*extra, *lent}), extra):
            filling = tuple(words[i] for i in places)
            if filling and fills(blank, filling):
                is_card = places[0] > 0 and words[places[0] - 1] in self.articles and fills(CARD, filling)
                return None if blank == COUNT and is_card else filling
        return None


def is_only(phrase: Words, words: Words, padded: Collection[int]) -> bool:
    """Whether the words are the phrase, with at most some padding around it."""
    return bool(phrase) and any(
        words[start : start + len(phrase)] == phrase
        and all(i in padded for i in (*range(start), *range(start + len(phrase), len(words))))
        for start in range(len(words))
    )


def find_markers(words: Words, markers: Mapping[Words, frozenset[Marker]]) -> list[Span]:
    return [Span(*found) for found in find_phrases(words, markers)]


def find_phrases(words: Words, phrases: Mapping[Words, T]) -> Iterator[tuple[int, int, T]]:
    """From left to right, the longest first, so that "can you" is padding although "can the" is musing."""
    start = 0
    while start < len(words):
        end = next((end for end in range(len(words), start, -1) if words[start:end] in phrases), start + 1)
        if words[start:end] in phrases:
            yield start, end, phrases[words[start:end]]
        start = end


def read_phrasebook(file: PackFile, controls: Collection[str]) -> Phrasebook:
    sections = {
        "moves": set(MOVE_PHRASES),
        "controls": {*controls, REGRET},
        "answers": set(ANSWERS_BY_DESCRIPTION),
        "questions": set(QUESTIONS),
    }
    pack = file.table(
        file.data,
        (),
        {
            "expected",
            "exclamations",
            "markers",
            "same_as",
            "heard_as",
            "small_words",
            "counts",
            "repeats",
            *sections,
        },
    )

    def part(name: str, keys: set[str]) -> dict[str, object]:
        return file.table(pack.get(name, {}), (name,), keys)

    def words(value: object, place: Place) -> frozenset[str]:
        return frozenset(word for text in file.texts(value, place) for word in split_words(text))

    def numbers(name: str) -> dict[str, int]:
        listed = part(name, set(map(str, range(1, 25))))
        return {word: int(n) for n, texts in listed.items() for word in words(texts, (name, n))}

    def rewritings(name: str) -> dict[Words, Words]:
        found = {}
        for usual, texts in file.table(pack.get(name, {}), (name,)).items():
            for other, _ in _ways(file, texts, (name, usual)):
                if name == "heard_as" and len(other) != len(split_words(usual)):
                    raise file.fault((name, usual), "A mishearing must have as many words as what was meant.")
                found[other] = split_words(usual)
        return found

    markers: dict[Words, frozenset[Marker]] = {}
    for kind, texts in part("markers", set(Marker)).items():
        for phrase, _ in _ways(file, texts, ("markers", kind)):
            markers[phrase] = markers.get(phrase, frozenset()) | {Marker(kind)}
    ways: list[Way] = []
    allowed, examples = {}, {}
    for section, names in sections.items():
        for name, entry in part(section, names).items():
            fields = file.table(entry, (section, name), {"say", "alone", "with", "example"})
            for text in file.texts(fields.get("example", []), (section, name, "example")):
                examples[name] = text
            for key in ("say", "alone"):
                found = _ways(file, fields.get(key, []), (section, name, key))
                ways += (Way(name, *way, alone=key == "alone") for way in found)
            allowed[name] = words(fields.get("with", []), (section, name, "with"))
    small = part("small_words", {"anywhere", "moves", "articles"})
    return Phrasebook(
        markers,
        rewritings("same_as"),
        rewritings("heard_as"),
        words(small.get("anywhere", []), ("small_words", "anywhere")),
        words(small.get("moves", []), ("small_words", "moves")),
        words(small.get("articles", []), ("small_words", "articles")),
        numbers("counts"),
        numbers("repeats"),
        tuple(phrase for phrase, _ in _ways(file, pack.get("expected", []), ("expected",))),
        tuple(phrase for phrase, _ in _ways(file, pack.get("exclamations", []), ("exclamations",))),
        tuple(ways),
        allowed,
        examples,
    )


def _ways(file: PackFile, value: object, place: Place) -> Iterator[tuple[Words, str | None]]:
    """Every way through the choices of each text, with its blank apart."""
    for text in file.texts(value, place):
        ways = [text.lower()]
        while choice := re.search(r"\(([^()]*)\)", ways[0]):
            ways = [way.replace(choice[0], f" {one} ", 1) for way in ways for one in choice[1].split("|")]
            if len(ways) > MOST_WAYS:
                raise file.fault((*place, text), f"This stands for over {MOST_WAYS} phrases. Split it up.")
        for way in ways:
            blank = next((blank for blank in BLANKS if blank in way), None)
            bare = way.replace(blank or "\0", " ")
            if re.search(r"[(){}|]", bare) or not (blank or split_words(bare)):
                remedy = f"Give it words, pair its brackets, and use at most one of {', '.join(BLANKS)}."
                raise file.fault((*place, text), f"{text[:40]!r} cannot be read. {remedy}")
            yield split_words(bare), blank
