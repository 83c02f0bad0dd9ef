"""Which doubtful examples were commands, and which may be talk that an unrelated action followed."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean

from grammar_learner.examples import UNKNOWN, Example

CREDIBLE = 4.0  # The log odds, against talk, at which the other examples bear one out.
BRIEF = 3  # Words. A longer phrase before an action with no slots is usually a remark.
MOST_NEW_WORDS = 4  # With more, a command has talk attached.


def still_in_doubt(
    examples: Sequence[Example],
    sure: int,
    by_words: Sequence[Mapping[int, float]],
    by_sound: Mapping[int, float],
    expected: Iterable[str],
) -> set[int]:
    """Positions from `sure` on. Evidence is log odds by position, for each source and for the sound."""
    uses = Counter(word for example in examples for word in set(example.utterance.words))
    uses.update(expected)

    def credible(i: int) -> bool:
        example = examples[i]
        others = [other for other in examples if other is not example and _same_words(example, other)]
        again = sum(other.frame == example.frame for other in others)
        if not example.frame.filled and again < 2 * (len(others) - again):
            return False  # People repeat their remarks before all kinds of action.
        if by_sound.get(i, 0) >= CREDIBLE:
            return True
        if fmean([odds[i] for odds in by_words if i in odds] or [0.0]) < CREDIBLE:
            return False
        if example.frame.filled:
            return sum(uses[word] == 1 for word in example.utterance.words) <= MOST_NEW_WORDS
        # A frame with no slots fits any words at all, so only saying them again bears them out.
        return again >= (1 if len(example.utterance.words) <= BRIEF else 2)

    return {i for i in range(sure, len(examples)) if not credible(i)}


def _same_words(example: Example, other: Example) -> bool:
    said = {guess.words for source in example.utterance.sources if (guess := example.utterance.best(source))}
    return any(guess.words in said and set(guess.words) - {UNKNOWN} for guess in other.utterance.hypotheses)
