"""What was said, and the lessons that pair it with what was meant."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import TYPE_CHECKING, Self

from grammar_learner.frames import Frame

if TYPE_CHECKING:  # These plain values are of use without the wait for numpy.
    import numpy as np
    from numpy.typing import NDArray

Words = tuple[str, ...]
Span = tuple[float, float]  # Seconds into some audio: a start and an end.

TYPED = "typed"
RESTRICTED = "restricted"  # A recogniser that knows only the expected phrases. Any other source is open.
UNKNOWN = "[unk]"  # A recogniser's mark for speech that it has no word for.


def split_words(text: str) -> Words:
    """Lower-case words in any script, without punctuation."""
    text = unicodedata.normalize("NFKC", text).lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    # Marks are kept because `\w` alone would cut Hindi or Thai words at every vowel.
    kept = "".join(c if c == "'" or unicodedata.category(c)[0] in "LMN" else " " for c in text)
    return tuple(re.findall(r"[^\s']+(?:'[^\s']+)*", kept))


@dataclass(frozen=True)
class Hypothesis:
    """One guess at the words. The weights of one source's guesses sum to 1."""

    words: Words
    source: str = TYPED
    weight: float = 1.0
    # When each word was said, if that is known. It is not stored.
    times: tuple[Span, ...] = field(default=(), compare=False, repr=False)

    @property
    def timed(self) -> bool:
        return len(self.times) == len(self.words)

    def only(self, places: Sequence[int]) -> Self:
        times = tuple(self.times[i] for i in places) if self.timed else ()
        return replace(self, words=tuple(self.words[i] for i in places), times=times)


@dataclass(frozen=True)
class Utterance:
    """Each source's guesses, best first. The very first is the transcript that is shown and kept."""

    hypotheses: tuple[Hypothesis, ...]
    # Mel cepstra, a row for each 10 ms.
    sound: "NDArray[np.float32] | None" = field(default=None, compare=False)
    # A pretrained encoder's rows, spread evenly over the same time. Words are learned faster from these.
    encoded: "NDArray[np.float16] | None" = field(default=None, compare=False)

    @classmethod
    def typed(cls, text: str) -> Self:
        return cls((Hypothesis(split_words(text)),))

    @property
    def words(self) -> Words:
        return self.hypotheses[0].words if self.hypotheses else ()

    @property
    def sources(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(guess.source for guess in self.hypotheses))

    @property
    def seconds(self) -> float:
        """Of its sound."""
        return 0.0 if self.sound is None else len(self.sound) / 100

    def best(self, source: str) -> Hypothesis | None:
        return next((guess for guess in self.hypotheses if guess.source == source), None)

    def shifted(self, seconds: float) -> Self:
        """With its words timed that much later."""
        guesses = (
            replace(guess, times=tuple((start + seconds, end + seconds) for start, end in guess.times))
            for guess in self.hypotheses
        )
        return replace(self, hypotheses=tuple(guesses))


class Origin(StrEnum):
    """How the meaning of an utterance came to be known."""

    SHOWN = "shown"  # An action followed it, which may be chance.
    CONFIRMED = "confirmed"  # The speaker chose it from a question, or said it when prompted.
    ACCEPTED = "accepted"  # The learner's own reading was carried out, and stood.


@dataclass(frozen=True)
class Trial:
    """How each source of evidence scored the likeliest meanings, before the answer was known."""

    sources: tuple[str, ...]
    # A row for each meaning, the true one first: its log prior, then each source's log score.
    scores: tuple[tuple[float, ...], ...]


@dataclass(frozen=True)
class Example:
    utterance: Utterance
    frame: Frame
    origin: Origin = Origin.CONFIRMED
    # A person's tags for `utterance.words`, which the tagger then takes as they are.
    tags: tuple[str, ...] | None = None
    trial: Trial | None = None
