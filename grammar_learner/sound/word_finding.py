"""Word finding: learn what slot values sound like from commands and their frames, with no transcript."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple
from zlib import crc32

import numpy as np

from grammar_learner.examples import Example
from grammar_learner.numbering import Floats, Ints, Numbering
from grammar_learner.sound.alignment import Saying, SoundAlignment
from grammar_learner.sound.codebook import Codebook, steps_of
from grammar_learner.sound.grammar import Grammar, grammar_of
from grammar_learner.sound.model import KNOWN_STEPS, Sounds, steps_in
from grammar_learner.sound.trellis import STATES

# These bound the time that training takes.
MOST_SLOTTED, RECENT_SLOTTED, MOST_OF_A_WHOLE, MOST_WHOLES, MOST_DOUBTFUL = 90, 60, 24, 70, 40
FRESH_SLOTTED, FRESH_WHOLES = 36, 16

LEANS = (1.0, 5.0)  # Fresh starts expect the phrases in any order, or mostly in the schema's.
HELD_PASSES, FREE_PASSES = 5, 8  # The order is held at first, or it would set before any word is known.
SETTLED = 60  # With this many examples, one more changes so little that one pass will do.
GROWTH = 0.12  # A fresh start is tried whenever this share of the examples is new.
DOUBTFUL_WEIGHT = 0.5  # Against a sure example.


class FoundSounds(NamedTuple):
    sounds: Sounds
    # For doubtful examples, by position: the log odds that the sound was about the frame, by the others.
    evidence: dict[int, float]


def find_sounds(
    numbering: Numbering, examples: Sequence[Example], sure: int, previous: Sounds | None
) -> FoundSounds | None:
    """Examples come oldest first, and those from `sure` on may be talk. None if none of them has sound."""
    voiced = [example.utterance for example in examples if example.utterance.sound is not None]
    encoded = 2 * sum(said.encoded is not None for said in voiced) > len(voiced)
    previous = previous if previous and previous.encoded == encoded else None
    grammar = grammar_of(numbering)
    sayings = _sayings(grammar, examples, sure, previous, encoded)
    if not sayings:
        return None
    everything = list(sayings.values())
    new = sum(not len(saying.units) for saying in everything)
    since_fresh = new + (previous.since_fresh if previous else 0)

    tries = []
    if previous and new < len(everything):
        tries.append(_carry_on(grammar, everything, previous.order, encoded))
    if since_fresh >= GROWTH * len(everything):
        leans = [LEANS[everything[-1].key % len(LEANS)]] if tries else LEANS
        tries.append(_start_afresh(grammar, everything, leans, encoded))
        since_fresh = 0
    best = max(tries, key=lambda alignment: alignment.scores.sum())

    positions = list(sayings)
    odds = best.evidence([i for i, position in enumerate(positions) if position >= sure])
    voice = _voice([examples[position] for position in positions], best) if encoded else None
    sounds = replace(_sounds(best), since_fresh=since_fresh, voice=voice)
    return FoundSounds(sounds, {positions[i]: odds[i] for i in odds})


def senses_heard(numbering: Numbering, sounds: Sounds | None, example: Example) -> set[int] | None:
    """The senses whose words were found in this example's sound. None if it was not trained on."""
    if sounds is None or example.utterance.sound is None or _key(example) not in sounds.paths:
        return None
    grammar = grammar_of(numbering)
    senses = [int(s) for s in numbering.code([example.frame]).senses[0] if s < len(numbering.senses)]
    steps = Counter(sounds.units[place] for place in sounds.paths[_key(example)] // STATES)
    lengths = {s: sum(steps[grammar.names[u]] for word in grammar.words(s) for u in word) for s in senses}
    return {sense for sense, length in lengths.items() if length > KNOWN_STEPS}


def _key(example: Example) -> int:
    assert example.utterance.sound is not None
    return crc32(example.utterance.sound.astype(np.float16).tobytes(), crc32(repr(example.frame).encode()))


def _sayings(
    grammar: Grammar, examples: Sequence[Example], sure: int, previous: Sounds | None, encoded: bool
) -> dict[int, Saying]:
    """By position, each aligned as it last was."""
    units = np.array([grammar.unit_of.get(name, -1) for name in previous.units] if previous else [])
    sayings = {}
    for position in _chosen(examples, sure, encoded):
        said, frame = examples[position].utterance, examples[position].frame
        steps = steps_in(said, encoded)
        assert steps is not None
        key = _key(examples[position])
        weight = 1.0 if position < sure else DOUBTFUL_WEIGHT
        sayings[position] = saying = Saying(key, steps, grammar.numbering.code([frame]), weight)
        if previous and key in previous.paths:
            place, state = np.divmod(previous.paths[key], STATES)
            if len(place) == len(saying.steps) and units[place].min() >= 0:
                saying.follow(units[place] * STATES + state)
    return sayings


def _chosen(examples: Sequence[Example], sure: int, encoded: bool) -> list[int]:
    """The latest examples, and older ones of values and frames that those have too few of."""
    said = {i: e.utterance for i, e in enumerate(examples) if e.utterance.encoded is not None or not encoded}
    voiced = [i for i, one in said.items() if one.sound is not None and len(one.sound)]
    voiced = [i for i in voiced if i < sure] + [i for i in voiced if i >= sure][-MOST_DOUBTFUL:]
    slotted: list[tuple[int, int]] = []
    wholes: list[tuple[int, int]] = []
    seen: Counter[str | tuple[str, str]] = Counter()
    for position in reversed(voiced):
        frame = examples[position].frame
        traits: Sequence[str | tuple[str, str]] = frame.filled or (frame.name,)
        fewest = min(seen[trait] for trait in traits)
        seen.update(traits)
        if frame.filled:
            slotted.append((0 if len(slotted) < RECENT_SLOTTED else fewest, -position))
        elif fewest < MOST_OF_A_WHOLE:
            wholes.append((fewest, -position))
    return sorted(-late for _, late in sorted(slotted)[:MOST_SLOTTED] + sorted(wholes)[:MOST_WHOLES])


def _carry_on(grammar: Grammar, sayings: Sequence[Saying], order: Floats, encoded: bool) -> SoundAlignment:
    alignment = SoundAlignment(grammar, sayings, order, encoded)
    for _ in range(1 if sum(len(saying.units) > 0 for saying in sayings) >= SETTLED else 2):
        alignment.improve()
    return alignment


def _start_afresh(
    grammar: Grammar, sayings: Sequence[Saying], leans: Sequence[float], encoded: bool
) -> SoundAlignment:
    """Learn from the latest sayings with nothing assumed, then take in the rest."""
    slotted = [saying for saying in sayings if saying.frame.variants[0]][-FRESH_SLOTTED:]
    wholes = [saying for saying in sayings if not saying.frame.variants[0]][-FRESH_WHOLES:]
    tries = []
    for lean in leans:
        few = [Saying(s.key, s.steps, s.frame, s.weight) for s in (*wholes, *slotted)]
        for turn, saying in enumerate(few[: len(wholes)]):
            # Dealt out in turn, so that the phrasings start out different.
            words = grammar.words(saying.frame.senses[0, grammar.numbering.whole])
            saying.follow(words[turn % len(words)].start * STATES + _even_path(len(saying.steps)))
        alignment = SoundAlignment(grammar, few, grammar.no_order(), encoded)
        held = np.array([grammar.expected_order(lean)] * grammar.numbering.variants)
        for done in range(HELD_PASSES + FREE_PASSES):
            alignment.improve(held if done < HELD_PASSES else None)
        tries.append((alignment.scores.sum(), alignment.order, few))
    del alignment  # Training's memory is at its peak in what follows.
    _, order, best = max(tries, key=lambda one: one[0])
    aligned = {saying.key: saying for saying in best}
    every = [replace(aligned.get(s.key) or Saying(s.key, s.steps, s.frame), weight=s.weight) for s in sayings]
    return _carry_on(grammar, every, _carry_on(grammar, every, order, encoded).order, encoded)


def _even_path(steps: int) -> Ints:
    return np.arange(steps) * 2 * STATES // steps


def _voice(examples: Sequence[Example], alignment: SoundAlignment) -> Codebook:
    steps = [steps_of(e.utterance.sound) for e in examples if e.utterance.sound is not None]
    return Codebook.fit(np.vstack(steps), np.concatenate([saying.path for saying in alignment.sayings]))


def _sounds(alignment: SoundAlignment) -> Sounds:
    paths = {saying.key: saying.path for saying in alignment.sayings}
    heard = np.flatnonzero(alignment.heard.sum((1, 2)) > 0.1)
    units = np.union1d(heard, np.concatenate(list(paths.values())) // STATES)
    return Sounds(
        alignment.codebook,
        alignment.usual,
        tuple(alignment.grammar.names[unit] for unit in units),
        alignment.heard[units],
        alignment.order,
        {key: np.searchsorted(units, path // STATES) * STATES + path % STATES for key, path in paths.items()},
    )
