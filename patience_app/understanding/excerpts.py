"""Part of an utterance, cut from every guess at its words."""

from collections.abc import Sequence
from itertools import accumulate

from rapidfuzz.distance import Levenshtein

from grammar_learner.examples import Utterance, Words
from patience_app.speech.heard import narrowed


def excerpt(utterance: Utterance, guide: Words, chosen: Sequence[int]) -> tuple[Utterance, tuple[int, ...]]:
    """The words beside those `chosen` from the `guide` guess, and their places in the transcript.

    It has no sound, but its words keep their times in the whole.
    """
    if list(chosen) == list(range(len(guide))):
        return utterance, tuple(range(len(utterance.words)))
    places = []
    for guess in utterance.hypotheses:
        beside = counterparts(guess.words, guide)
        places.append(tuple(i for one in chosen for i, other in enumerate(beside) if other == one))
    return narrowed(utterance, places), places[0]


def counterparts(words: Words, guide: Words) -> list[int]:
    """For each word, the place of the word in another guess that its middle letter lies beside."""
    if words == guide:
        return list(range(len(words)))
    text, other = " ".join(words), " ".join(guide)
    letters = [0] * len(text)
    for _, start, end, to_start, to_end in Levenshtein.opcodes(text, other).as_list():
        for at in range(start, end):
            letters[at] = to_start + (at - start) * (to_end - to_start) // (end - start)
    ends = accumulate(len(word) + 1 for word in words)
    middles = (letters[end - 2 - (len(word) - 1) // 2] for word, end in zip(words, ends, strict=True))
    return [other.count(" ", 0, middle) for middle in middles]
