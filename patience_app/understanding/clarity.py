"""Whether a word was really said, or is only one recogniser's mistake for a word of the command."""

from rapidfuzz.fuzz import ratio

from grammar_learner.examples import RESTRICTED, UNKNOWN, Hypothesis, Utterance
from patience_app.teaching.vocabulary import HEARD_WELL
from patience_app.understanding.excerpts import counterparts

CLEARLY = 0.75  # The weight of the guesses that have a word.
MISHEARD = 60  # How alike, out of 100, two words must look to be hearings of one.


def beside(utterance: Utterance, guess: Hypothesis, place: int) -> str | None:
    """What the other recogniser heard there."""
    others = (
        other for source in utterance.sources if source != guess.source if (other := utterance.best(source))
    )
    other = next(others, None)
    return other.words[counterparts(guess.words, other.words)[place]] if other and other.words else None


def looks_like(word: str, other: str | None) -> bool:
    return other is not None and ratio(word, other) >= MISHEARD


def was_said(utterance: Utterance, guess: Hypothesis, place: int, clear: bool) -> bool:
    """`clear` is whether the recognisers mostly agree on this player's words."""
    word, other = guess.words[place], beside(utterance, guess, place)
    if guess.source == RESTRICTED:
        return looks_like(word, other)  # It makes expected words out of anything.
    if not clear:
        # Both may be guessing alike, unless they agree on the rest too.
        agreed = sum(beside(utterance, guess, i) == heard for i, heard in enumerate(guess.words))
        return other in (word, UNKNOWN) and agreed + (other == UNKNOWN) >= HEARD_WELL * len(guess.words)
    if other == word:
        return True
    doubts = (g.words for g in utterance.hypotheses if g.source == guess.source)
    return other in (None, UNKNOWN) or not any(other in words and word not in words for words in doubts)
