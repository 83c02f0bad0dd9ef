"""What a person made of an utterance, kept apart from what the machine heard."""

import json
from dataclasses import dataclass, field, replace

from grammar_learner.examples import TYPED, UNKNOWN, Example, Hypothesis, Words, split_words


@dataclass(frozen=True)
class Correction:
    """Whatever is None is left to the machine."""

    transcript: str | None = None  # Exactly as it was written.
    tags: tuple[str, ...] | None = None  # For the transcript's words, or with none for those heard.
    by: str = field(default="", compare=False)  # Who made it, if that is known.

    @classmethod
    def from_row(cls, transcript: str | None, tags: str | None, by: str | None = None) -> "Correction":
        return cls(
            None if transcript is None else str(transcript),
            None if tags is None else tuple(map(str, json.loads(tags))),
            str(by or ""),
        )

    def applied_to(self, example: Example) -> Example:
        """The recognisers' guesses stay, because they will mishear these words in the same way again."""
        utterance = example.utterance
        if self.transcript is not None:
            heard = (guess for guess in utterance.hypotheses if guess.source != TYPED)
            utterance = replace(utterance, hypotheses=(Hypothesis(words_in(self.transcript)), *heard))
        # Tags for other words would stop every training from now on.
        fitting = self.tags is not None and len(self.tags) == len(utterance.words)
        return replace(example, utterance=utterance, tags=self.tags if fitting else None)


def words_in(transcript: str) -> Words:
    """The mark for speech that cannot be made out stays a word of its own."""
    marked = (word for part in transcript.split(UNKNOWN) for word in (UNKNOWN, *split_words(part)))
    return tuple(marked)[1:]
