"""The stretches of an utterance between its pauses, and cutting words, audio and features to one."""

from dataclasses import replace
from math import inf
from typing import Any

from numpy.typing import NDArray

from grammar_learner.examples import Hypothesis, Span, Utterance
from patience_app.speech.audio import BYTES_PER_SECOND
from patience_app.speech.heard import narrowed

PAUSE = 0.08  # Seconds between two words. Vosk gives much of a silence to the words beside it.
MARGIN = 0.35  # Seconds kept around words, for soft sounds that the recogniser has passed over.


def stretches(guess: Hypothesis) -> list[range]:
    """The places of the words in each."""
    starts = [i for i, (start, _) in enumerate(guess.times) if not i or start - guess.times[i - 1][1] > PAUSE]
    return list(map(range, starts, [*starts[1:], len(guess.times)]))


def around(guess: Hypothesis, first: int, last: int) -> Span:
    """From one word to another, with margins that reach no further than halfway to the words outside."""
    start, end = guess.times[first][0], guess.times[last][1]
    before = guess.times[first - 1][1] if first else -inf
    after = guess.times[last + 1][0] if last + 1 < len(guess.times) else inf
    return max(0.0, start - MARGIN, (before + start) / 2), min(end + MARGIN, (end + after) / 2)


def places_within(guess: Hypothesis, span: Span) -> list[int]:
    return [i for i, (start, end) in enumerate(guess.times) if span[0] <= (start + end) / 2 <= span[1]]


def cut(utterance: Utterance, span: Span) -> Utterance:
    """What every guess and the sound have in that time."""
    words = narrowed(utterance, (places_within(guess, span) for guess in utterance.hypotheses))
    seconds = utterance.seconds

    def part(rows: NDArray[Any] | None) -> NDArray[Any] | None:
        if rows is None or not seconds:
            return None
        start, end = (round(edge / seconds * len(rows)) for edge in span)
        return rows[start:end].copy() if len(rows[start:end]) else None

    return replace(words.shifted(-span[0]), sound=part(utterance.sound), encoded=part(utterance.encoded))


def cut_audio(audio: bytes, span: Span) -> bytes:
    start, end = (2 * round(edge * BYTES_PER_SECOND / 2) for edge in span)
    return audio[start:end]
