"""The recogniser's word error rate, where a person has transcribed what it heard."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple, Self

from rapidfuzz.distance import Levenshtein

from grammar_learner.evaluation.corpus import Item
from grammar_learner.evaluation.intervals import Interval, Share, over_utterances, pooled
from grammar_learner.examples import UNKNOWN


class WordErrors(NamedTuple):
    utterances: int
    words: int
    substitutions: int
    deletions: int
    insertions: int
    rate: float
    interval: Interval

    @classmethod
    def of(cls, items: Iterable[Item]) -> Self | None:
        """What the person could not make out either is left out. None if that leaves nothing."""
        cases = [one for item in items if (one := item.transcribed) and one.said and UNKNOWN not in one.said]
        if not cases:
            return None
        edits = [Levenshtein.editops(said, heard) for said, heard in cases]
        kinds = Counter(edit.tag for some in edits for edit in some)
        shares = [Share(len(some), len(case.said)) for some, case in zip(edits, cases, strict=True)]
        return cls(
            len(cases),
            sum(share.whole for share in shares),
            kinds["replace"],
            kinds["delete"],
            kinds["insert"],
            pooled(shares),
            over_utterances(shares),
        )
