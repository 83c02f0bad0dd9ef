"""The six learners behind one interface."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Protocol

from grammar_learner.evaluation.chunks import Spelling
from grammar_learner.evaluation.corpus import Guess, Query
from grammar_learner.examples import Example
from grammar_learner.frames import Schema


class Method(StrEnum):
    FRAME = "frame"
    SLOTS = "slots"
    CRF = "crf"
    MEMORY = "memory"
    MAJORITY = "majority"
    WEAK = "weak"


BASELINE = Method.MAJORITY  # Of van de Loo et al.: the word alone, with no context.


class Understander(Protocol):
    def understand(self, queries: Sequence[Query]) -> list[Guess]:
        """A guess for each query, which depends on no other query."""


def fit(method: Method, examples: Sequence[Example], schema: Schema | None) -> Understander:
    """Examples come oldest first. Only the three supervised taggers learn from their tags."""
    # scikit-learn takes a second or two to import, which listing the methods should not cost.
    from grammar_learner.evaluation import svms, taggers, weak

    match method:
        case Method.FRAME:
            return svms.FrameSvm(examples)
        case Method.SLOTS:
            return svms.SlotSvms(examples)
        case Method.CRF:
            return taggers.Supervised(taggers.crf_tagger, examples, schema)
        case Method.MEMORY:
            return taggers.Supervised(taggers.memory_tagger, examples, schema)
        case Method.MAJORITY:
            return taggers.Supervised(taggers.majority_tagger, examples, schema)
        case Method.WEAK if schema:
            return weak.Weak(examples, schema)
        case _:
            return weak.OpenWeak(examples, Spelling(example.tags or () for example in examples))
