"""Which doubtful examples were commands, and which may be talk that an unrelated action followed."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from math import log2
from statistics import fmean

from grammar_learner.examples import Example

CREDIBLE = 4.0  # The log odds, against talk, at which the other examples bear one out.
USUALLY_IN_DOUBT, PER_DOUBLING = 4, 3.0  # With more in doubt, the log odds must be higher.
BELIED = 5.0  # The log odds, by the words, against an example that its sound can no longer save.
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

    # Real commands soon bear each other out. Where doubts pile up the room is full of talk, and of flukes.
    bar = CREDIBLE + PER_DOUBLING * log2(max(1.0, (len(examples) - sure) / USUALLY_IN_DOUBT))

    def credible(i: int) -> bool:
        new_words = sum(uses[word] == 1 for word in examples[i].utterance.words)
        odds = fmean([odds[i] for odds in by_words if i in odds] or [0.0])
        heard = by_sound.get(i, 0) >= bar and odds > -BELIED
        return heard or (odds >= bar and new_words <= MOST_NEW_WORDS)

    return {i for i in range(sure, len(examples)) if not credible(i)}
