"""Which doubtful examples were commands, and which may be talk that an unrelated action followed."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean

from grammar_learner.examples import Example

CREDIBLE = 4.0  # The log odds, against talk, at which the other examples bear one out.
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
        if by_sound.get(i, 0) >= CREDIBLE:
            return True
        new_words = sum(uses[word] == 1 for word in examples[i].utterance.words)
        odds = fmean([odds[i] for odds in by_words if i in odds] or [0.0])
        return odds >= CREDIBLE and new_words <= MOST_NEW_WORDS

    return {i for i in range(sure, len(examples)) if not credible(i)}
