"""A starter vocabulary: the words and patterns expected of a speaker who has taught nothing yet."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from grammar_learner.choices import PARENTHESES
from grammar_learner.examples import Words, split_words
from grammar_learner.frames import Frame
from grammar_learner.numbering import WHOLE, Floats, Grain, Numbering
from grammar_learner.words.lexicon import WordCounts
from grammar_learner.words.word_order import OrderCounts

FILLER = -1  # In place of a node, for a word that expresses none.
# What a starter is worth, in examples: its commonest word for a value, the patterns of a variant, a filler.
WORD_WORTH, PATTERNS_WORTH, FILLER_WORTH = 2.0, 8.0, 0.01
MISHEARD = 0.03  # Against a word itself, for one that sounds like it.
_GRAINS = {"": Grain.VALUE, "groups": Grain.GROUP, "*": Grain.GENERIC}


@dataclass(frozen=True)
class Pattern:
    """A way to say a frame, such as "(set|change) volume to {level}".

    `(a|b|)` is a choice. `{slot}` is a phrase for one of the slot's values, `{slot:groups}` for one
    of its groups and `{slot:*}` for the concept itself. `{slot:}` is filled but not said.
    """

    frame: str
    text: str
    weight: int = 1


@dataclass(frozen=True, eq=False)
class Starter:
    # By concept, then by value, group or "*": its phrases, commonest first.
    words: Mapping[str, Mapping[str, Sequence[str]]] = field(default_factory=dict)
    patterns: Sequence[Pattern] = ()
    # By the name of a frame with no slots: the phrases that ask for it.
    phrases: Mapping[str, Sequence[str]] = field(default_factory=dict)
    fillers: Sequence[str] = ()  # May come anywhere in a command.
    talk: Sequence[str] = ()  # Common in conversation.
    sounds_like: Mapping[str, Sequence[str]] = field(default_factory=dict)


NO_STARTER = Starter()


class Sentence(NamedTuple):
    words: Words
    nodes: tuple[int, ...]
    frame: Frame
    variant: int


class Prior(NamedTuple):
    """A starter, as if it had been counted from a few examples."""

    words: WordCounts
    order: OrderCounts
    chat: Mapping[str, float]
    phrases: Mapping[Words, tuple[int, ...]]  # The senses that a whole phrase has.


@lru_cache(maxsize=8)
def sentences(numbering: Numbering, starter: Starter, each: int) -> list[Sentence]:
    """Random sentences from the patterns, the same every time."""
    rng = random.Random(0)
    made = [
        _sentence(numbering, starter, pattern, rng)
        for pattern in starter.patterns
        for _ in range(each * pattern.weight)
    ]
    for name, phrases in starter.phrases.items():
        for words in map(split_words, phrases):
            made.append(Sentence(words, (numbering.whole,) * len(words), Frame(name), 0))
    return made


@lru_cache(maxsize=8)
def prior(numbering: Numbering, starter: Starter) -> Prior:
    said: dict[str, Floats] = {}
    led: dict[str, Floats] = {}
    for concept, entries in {**starter.words, WHOLE: starter.phrases}.items():
        for name, phrases in entries.items():
            sense = numbering.sense_of[concept, name]
            for place, phrase in enumerate(phrases):
                for word in split_words(phrase):
                    row = said.setdefault(word, np.zeros(len(numbering.senses)))
                    row[sense] = max(row[sense], WORD_WORTH / (1 + place))

    order, examples = OrderCounts.none(numbering), sentences(numbering, starter, 20)
    sizes = np.bincount([sentence.variant for sentence in examples], minlength=1)
    for sentence in examples:
        weight = PATTERNS_WORTH / sizes[sentence.variant]
        last, waiting = numbering.start, []
        for word, node in zip((*sentence.words, ""), (*sentence.nodes, numbering.end), strict=True):
            if node == FILLER:
                waiting.append(word)
                continue
            order.taken[sentence.variant, last, node] += weight
            order.open[sentence.variant, last] += weight
            order.led[last, node] += weight * bool(waiting)
            order.fillers[node] += weight * len(waiting)
            for filler in waiting:
                led.setdefault(filler, np.zeros(numbering.size))[node] += weight
            last, waiting = node, []
    for filler in starter.fillers:
        led.setdefault(filler, np.zeros(numbering.size))[:] += FILLER_WORTH

    words = tuple(dict.fromkeys([*said, *led, *(w for ws in starter.sounds_like.values() for w in ws)]))
    exact = WordCounts(words, _stack(said, words, len(numbering.senses)), _stack(led, words, numbering.size))
    counts = exact.rows(words)
    for word, others in starter.sounds_like.items():
        meant = exact.rows([word])
        for other in others:
            counts.said[counts.index[other]] += MISHEARD * meant.said[0]
            counts.led[counts.index[other]] += MISHEARD * meant.led[0]
    wholes = {s.words: (numbering.sense_of[WHOLE, s.frame.name],) for s in examples if not s.variant}
    return Prior(counts, order, dict.fromkeys(starter.talk, 1 / max(1, len(starter.talk))), wholes)


def _stack(rows: Mapping[str, Floats], words: Words, width: int) -> Floats:
    return np.array([rows.get(word, np.zeros(width)) for word in words]).reshape(-1, width)


def _sentence(numbering: Numbering, starter: Starter, pattern: Pattern, rng: random.Random) -> Sentence:
    words: list[str] = []
    nodes: list[int] = []
    filled = set()
    for token in PARENTHESES.choose(pattern.text, rng).split():
        name, colon, kind = token.strip("{}").partition(":")
        if not token.startswith("{"):
            words.append(token)
            nodes.append(FILLER)
            continue
        filled.add(name)
        if colon and not kind:
            continue
        node = numbering.node_of(name, _GRAINS[kind])
        entries = starter.words[numbering.kinds[numbering.nodes[node].kind].concept.name]
        phrases = entries[
            rng.choice([n for n in numbering.kinds[numbering.nodes[node].kind].names if n in entries])
        ]
        phrase = split_words(rng.choices(phrases, [1 / (1 + i) ** 2 for i in range(len(phrases))])[0])
        words += phrase
        nodes += [node] * len(phrase)
    return Sentence(
        tuple(words), tuple(nodes), Frame(pattern.frame), numbering.variant(pattern.frame, filled)
    )
