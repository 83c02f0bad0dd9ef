"""How soon and how steadily a learner is right as the words arrive, after Heintze et al. (2010)."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean, pstdev
from typing import NamedTuple, Self

from grammar_learner.evaluation.corpus import Guess, pairs, values_of
from grammar_learner.evaluation.measures import Guessed, chunk_f, f_score

TENTHS = range(1, 11)


class Course(NamedTuple):
    """Of one answer over one utterance. Positions are shares of its words, or None if never reached."""

    first_occurrence: float | None
    final_decision: float | None
    edit_overhead: int


def course(truth: Hashable, guesses: Sequence[Hashable]) -> Course:
    """Guesses come one after each word, and are `()` while empty.

    The only edit that is needed is the one to a right answer that then stands.
    """
    edits = sum(before != after for before, after in pairwise([(), *guesses]))
    if truth == () or truth not in guesses:
        return Course(None, None, edits)
    first = (guesses.index(truth) + 1) / len(guesses)
    if guesses[-1] != truth:
        return Course(first, None, edits)
    last_wrong = max((count for count, guess in enumerate(guesses, 1) if guess != truth), default=0)
    return Course(first, (last_wrong + 1) / len(guesses), edits - 1)


@dataclass(frozen=True)
class Timing:
    """The means of some courses, each over the utterances to which it applies."""

    utterances: int
    first_occurrence: float | None
    ever_right: int
    final_decision: float | None
    finally_right: int
    edit_overhead: float

    @classmethod
    def of(cls, courses: Sequence[Course]) -> Self:
        firsts = [one.first_occurrence for one in courses if one.first_occurrence]
        finals = [one.final_decision for one in courses if one.final_decision]
        return cls(
            len(courses),
            fmean(firsts) if firsts else None,
            len(firsts),
            fmean(finals) if finals else None,
            len(finals),
            fmean(one.edit_overhead for one in courses),
        )


@dataclass(frozen=True)
class Incremental:
    # At each tenth of the utterance, against the final frame: for all utterances, then each length class.
    f_by_prefix: Mapping[str, Sequence[float]]
    # The same for taggers, against only the tags of the words so far.
    chunk_f_by_prefix: Sequence[float] | None
    frames: Timing
    slots: Mapping[str, Timing]  # Commonest first.

    @classmethod
    def of(cls, outcomes: Sequence[Guessed]) -> Self:
        frames, slots = [], defaultdict(list)
        for answer, guesses, *_ in outcomes:
            built = [guess.frame for guess in guesses]
            overhead = 0
            for slot in sorted({slot for frame in (answer.frame, *built) for slot, _ in pairs(frame)}):
                slots[slot].append(course(values_of(answer.frame, slot), [values_of(f, slot) for f in built]))
                overhead += slots[slot][-1].edit_overhead
            # A frame has to change as it grows, so only its slots' needless edits count against it.
            frames.append(course(answer.frame, built)._replace(edit_overhead=overhead))
        groups = {"all": outcomes, **length_classes(outcomes)}
        return cls(
            {name: _f_by_prefix(group) for name, group in groups.items() if group},
            _chunk_f_by_prefix(outcomes),
            Timing.of(frames),
            {slot: Timing.of(slots[slot]) for slot in sorted(slots, key=lambda s: (-len(slots[s]), s))},
        )


def length_classes(outcomes: Sequence[Guessed]) -> dict[str, list[Guessed]]:
    """Normal is within half a standard deviation of the mean number of words."""
    lengths = [len(outcome.answer.utterance.words) for outcome in outcomes]
    mean, reach = fmean(lengths), pstdev(lengths) / 2
    classes: dict[str, list[Guessed]] = {"short": [], "normal": [], "long": []}
    for outcome, length in zip(outcomes, lengths, strict=True):
        classes["normal" if abs(length - mean) <= reach else "short" if length < mean else "long"].append(
            outcome
        )
    return classes


def _at(guesses: Sequence[Guess], tenth: int) -> Guess:
    """The guess after the word in which that tenth of the utterance ends."""
    return guesses[(len(guesses) * tenth - 1) // 10]


def _f_by_prefix(outcomes: Sequence[Guessed]) -> list[float]:
    return [
        f_score((pairs(answer.frame), pairs(_at(guesses, tenth).frame)) for answer, guesses, *_ in outcomes)
        for tenth in TENTHS
    ]


def _chunk_f_by_prefix(outcomes: Sequence[Guessed]) -> list[float] | None:
    by_tenth = [
        [
            (answer.tags[: len(tags)], tags)
            for answer, guesses, *_ in outcomes
            if answer.tags and (tags := _at(guesses, tenth).tags)
        ]
        for tenth in TENTHS
    ]
    return [chunk_f(cases) for cases in by_tenth] if by_tenth[-1] else None
