"""Trim a lesson to the stretch of speech that its meaning accounts for. The rest may be somebody else's."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from math import inf
from typing import Any

from numpy.typing import NDArray

from grammar_learner.examples import Hypothesis, Span, Utterance, Words
from grammar_learner.frames import Frame
from grammar_learner.numbering import WHOLE
from patience_app.language.frames import COLUMN, MOVECARD
from patience_app.speech.audio import BYTES_PER_SECOND
from patience_app.speech.heard import narrowed
from patience_app.teaching.tutor import Tutor

HABIT = 3  # Words that the player's voice has said beside a command this often are part of it.
CARD = 2  # The things named in a rank and a suit.

Named = set[tuple[str, str]]  # Concepts and their values.


class Trimming:
    def __init__(self, tutor: Tutor) -> None:
        self._tutor = tutor
        self._left_out = Counter[Words]()

    def trim(
        self,
        said: Utterance,
        audio: bytes | None,
        places: Sequence[int],
        phrase: Collection[int],
        frame: Frame,
    ) -> tuple[Utterance, bytes | None] | None:
        """The command at these places of the transcript, in which those of `phrase` need no accounting for.

        None if it is not one run of words whose times are known.
        """
        timed = all(guess.timed for guess in said.hypotheses)
        if not (timed and places and list(places) == list(range(places[0], places[-1] + 1))):
            return None
        guess = said.hypotheses[0]
        parts = [part for stretch in stretches(guess) if (part := [i for i in stretch if i in places])]
        names = [self._named(guess, part, frame) for part in parts]
        own = [n for n, part in enumerate(parts) if names[n] or not set(part).isdisjoint(phrase)]
        named = set().union(*names)
        # With less than this in known words, the rest is likely to be the player's own name for something.
        if not own or (frame.filled and len(named) < CARD):
            own = list(range(len(parts)))
        own += [
            n
            for n, part in enumerate(parts)
            if not own[0] <= n <= own[-1]
            and self._belongs(cut(said, around(guess, part[0], part[-1])), named, frame)
        ]
        first, last = parts[min(own)][0], parts[max(own)][-1]
        span = around(guess, first, last)
        return cut(said, span), cut_audio(audio, span) if audio else None

    def _belongs(self, stretch: Utterance, named: Named, frame: Frame) -> bool:
        """Whether it is a misheard part of the command, or a habit of the player's."""
        guesses = (guess for source in stretch.sources if (guess := stretch.best(source)))
        adds = {
            one for guess in guesses for one in self._named(guess, range(len(guess.words)), frame)
        } - named
        # The restricted recogniser hears a number in any word. A card and its place need no column.
        if any(concept != COLUMN.name or len(named) <= CARD for concept, _ in adds):
            return True
        self._left_out[stretch.words] += 1
        return self._left_out[stretch.words] >= HABIT and self._tutor.is_players_voice(stretch)

    def _named(self, guess: Hypothesis, places: Sequence[int], frame: Frame) -> Named:
        """What these words are known to say of the meaning."""
        speaker, slots = self._tutor.learner.speaker(guess.source), frame.slots
        meant = {(slot.concept.name, slots[slot.name]) for slot in MOVECARD.slots if slot.name in slots}
        senses = {sense for i in places for sense in speaker.senses_of(guess.words[i])}
        return senses & (meant or {(WHOLE, frame.name)})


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
