"""Utterances with their answers, and what a learner is shown of them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import isclose
from typing import NamedTuple

from grammar_learner.examples import Example, Utterance, Words
from grammar_learner.frames import Frame, Schema
from grammar_learner.numbering import Floats
from grammar_learner.ranking import Candidate, combine

NAME = "(name)"  # A frame's name is predicted and scored as one more slot.
# The slower learners take an hour or more for ten folds of so many utterances, or of so many words in all.
MOST_UTTERANCES, MOST_IN_ALL = 50_000, 600_000
MOST_WORDS = 200  # In one utterance. Every prefix is read afresh, so the cost grows with the square.


class CorpusError(ValueError):
    """A corpus cannot be used as asked. The message gives the cause and the remedy."""


class Query(NamedTuple):
    """All that a learner sees of a test item."""

    utterance: Utterance
    options: Sequence[Candidate] = ()

    def prefixes(self) -> list["Query"]:
        """One for each word. Only the last, which is the whole, has the sound."""
        guesses = self.utterance.hypotheses
        return [
            *(
                Query(Utterance(tuple(replace(g, words=g.words[:count]) for g in guesses)), self.options)
                for count in range(1, len(self.utterance.words))
            ),
            self,
        ]


class Guess(NamedTuple):
    frame: Frame
    tags: tuple[str, ...] | None = None
    chances: Floats | None = None  # Of each option, if there were any.


class Guessing(NamedTuple):
    """The chance of the right frame with no word heard."""

    likeliest: float  # By taking the option with the highest prior, which every learner is shown.
    at_random: float


class Transcribed(NamedTuple):
    said: Words  # By a person's transcript.
    heard: Words  # By the recogniser.


@dataclass(frozen=True)
class Item:
    example: Example
    # Everything that could be done when it was said, where the corpus records that.
    options: Sequence[Candidate] = ()
    speaker: str = ""
    id: str = ""
    checked: bool = True  # False if a machine proposed its tags, and no person has checked them.
    groups: Mapping[str, str] = field(default_factory=dict)  # What to split results by, such as the visit.
    transcribed: Transcribed | None = None

    @property
    def query(self) -> Query:
        return Query(self.example.utterance, self.options)

    @cached_property
    def guessing(self) -> Guessing | None:
        """None if it has no options. Those with one frame count as one, and a tie is drawn by lot."""
        if not self.options:
            return None
        priors: dict[Frame, float] = defaultdict(float)
        for option, chance in zip(self.options, combine(self.options, {}, {}).tolist(), strict=True):
            priors[option.frame] += chance
        best = [frame for frame, prior in priors.items() if isclose(prior, max(priors.values()))]
        return Guessing(*((self.example.frame in some) / len(some) for some in (best, list(priors))))


@dataclass(frozen=True)
class Corpus:
    name: str
    items: Sequence[Item]  # In spoken order.
    # Without one, a slot's value is the very words that are tagged with it, and a slot may recur.
    schema: Schema | None = None
    notes: Sequence[str] = ()  # What a reader of its scores should know, such as what was left out.
    is_study: bool = False  # It was collected from speakers over time, so a curve for each suits it.
    origin: Mapping[str, str] = field(default_factory=dict)  # How it was collected, such as "speech_model".

    def __post_init__(self) -> None:
        if not self.items:
            raise CorpusError(f"{self.name} has no commands in it. Choose a corpus that has some.")
        check_lengths(self.name, [len(item.example.utterance.words) for item in self.items])


def check_size(name: str, utterances: int, words: int = 0) -> None:
    """A reader calls it as soon as it can count, before any work on what it has read."""
    for count, most, what in ((utterances, MOST_UTTERANCES, "utterances"), (words, MOST_IN_ALL, "words")):
        if count > most:
            raise CorpusError(f"{name} has over {most:,} {what}. Evaluate a part of it.")


def check_lengths(name: str, lengths: Sequence[int]) -> None:
    """Each is the number of words in one utterance."""
    check_size(name, len(lengths), sum(lengths))
    for number, length in enumerate(lengths, 1):
        if length > MOST_WORDS:
            raise CorpusError(f"{name}: utterance {number} has over {MOST_WORDS} words. Shorten it.")


def pairs(frame: Frame) -> frozenset[tuple[str, str]]:
    return frozenset([*frame.filled, *([(NAME, frame.name)] if frame.name else [])])


def frame_of(filled: Sequence[tuple[str, str]]) -> Frame:
    """The inverse of `pairs`."""
    name = next((value for slot, value in filled if slot == NAME), "")
    return Frame(name, tuple(sorted({pair for pair in filled if pair[0] != NAME})))


def values_of(frame: Frame, slot: str) -> tuple[str, ...]:
    if slot == NAME:
        return (frame.name,) if frame.name else ()
    return tuple(value for name, value in frame.filled if name == slot)


def frame_label(frame: Frame) -> str:
    return f"{frame.name}({', '.join(f'{slot}={value}' for slot, value in frame.filled)})"


def about_line(about: Mapping[str, str]) -> str:
    return " ".join(f"{key.replace('_', ' ').capitalize()}: {value}." for key, value in about.items())
