"""Dividing an utterance's words in two, though the recognisers gave them no times."""

from difflib import SequenceMatcher
from itertools import accumulate

import numpy as np

from grammar_learner.examples import Utterance, Words
from patience_app.speech.audio import RATE, to_samples
from patience_app.speech.heard import best_guesses
from patience_app.storage.corrections import words_in

_STEP = RATE // 50
_SPEECH = 0.1  # Of the loudest step. Quieter ones are taken for pauses.


def word_at(words: Words, audio: bytes, seconds: float) -> int:
    """A guess at the first word after this moment, as if every letter took the same time to say."""
    samples = to_samples(audio)
    levels = samples[: len(samples) // _STEP * _STEP].reshape(-1, _STEP).std(axis=1)
    speech = levels >= _SPEECH * levels.max(initial=0)
    share = speech[: max(0, round(seconds * RATE / _STEP))].sum() / max(1, speech.sum())
    letters = np.array([0, *accumulate(len(word) + 1 for word in words)])
    return int(np.abs(letters - share * letters[-1]).argmin())


def cut_guesses(utterance: Utterance, words: Words, word: int) -> tuple[Utterance, Utterance]:
    """Each guess is cut where it lines up with this one of `words`."""
    head, tail = [], []
    for source in utterance.sources:
        cuts = [(g, _lined_up(words, word, g.words)) for g in utterance.hypotheses if g.source == source]
        head += list(best_guesses(source, ((guess.words[:at], guess.weight) for guess, at in cuts)))
        tail += list(best_guesses(source, ((guess.words[at:], guess.weight) for guess, at in cuts)))
    return Utterance(tuple(head)), Utterance(tuple(tail))


def cut_transcript(transcript: str, word: int) -> tuple[str, str]:
    """Capitals and punctuation stay, unless the cut falls inside something like "five-on-six"."""
    parts = transcript.split()
    for place in range(len(parts), -1, -1):
        if len(words_in(" ".join(parts[:place]))) == word:
            return " ".join(parts[:place]), " ".join(parts[place:])
    words = words_in(transcript)
    return " ".join(words[:word]), " ".join(words[word:])


def _lined_up(words: Words, word: int, other: Words) -> int:
    if word in (0, len(words)):
        return len(other) if word else 0
    changes = SequenceMatcher(None, words, other, autojunk=False).get_opcodes()
    _, start, end, first, last = next(change for change in changes if change[1] <= word < change[2])
    return first + round((word - start) / (end - start) * (last - first))
