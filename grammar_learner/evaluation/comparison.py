"""The results of several learners in one experiment, by speaker and by group."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean
from typing import NamedTuple, TypeVar

from grammar_learner.evaluation.corpus import Item, pairs, values_of
from grammar_learner.evaluation.experiments import Experiment, Result
from grammar_learner.evaluation.learners import Method
from grammar_learner.evaluation.measures import Interval, Scores, WordErrors, over_speakers

T = TypeVar("T")
EVERYONE = "all"


class Mean(NamedTuple):
    """Of speakers' scores, each counting once however much they said."""

    speakers: int
    utterances: int
    unchecked: int
    scores: Mapping[str, float]
    intervals: Mapping[str, Interval | None]

    def as_json(self) -> dict[str, object]:
        counts = {"speakers": self.speakers, "utterances": self.utterances, "unchecked_tags": self.unchecked}
        return {**counts, **self.scores, "intervals": self.intervals}


@dataclass(frozen=True)
class Comparison:
    experiment: Experiment
    results: Sequence[Result]
    about: Mapping[str, str] = field(default_factory=dict)  # What a methods section needs, such as "date".

    @cached_property
    def units(self) -> dict[str, Item]:
        """Each speaker who was tested, in each of their groups, with one of those utterances."""
        return {self.experiment.unit_of(one.item): one.item for one in self.results[0].predictions}

    @cached_property
    def groups(self) -> dict[str, list[str]]:
        """The units of each group. Visit 10 follows visit 9."""
        groups = _grouped(self.units, lambda unit: self.experiment.group_of(self.units[unit]) or EVERYONE)
        numbered = all(name.split()[-1].isdigit() for name in groups)
        return {name: groups[name] for name in sorted(groups, key=lambda name: (numbered * len(name), name))}

    @cached_property
    def by_unit(self) -> dict[Method, dict[str, Scores]]:
        return {
            result.learner: {
                unit: Scores.of([one.outcome for one in some])
                for unit, some in _grouped(
                    result.predictions, lambda one: self.experiment.unit_of(one.item)
                ).items()
            }
            for result in self.results
        }

    @cached_property
    def by_group(self) -> dict[Method, dict[str, Mean]]:
        return {
            method: {group: _mean([scores[unit] for unit in units]) for group, units in self.groups.items()}
            for method, scores in self.by_unit.items()
        }

    @cached_property
    def word_errors(self) -> dict[str, WordErrors]:
        """Over the whole corpus, since the recogniser is not trained on it. Any total comes last."""
        units = _grouped(self._items, self.experiment.unit_of)
        if len(units) > 1:
            units[f"({EVERYONE})"] = self._items
        return {unit: errors for unit, items in units.items() if (errors := WordErrors.of(items))}

    @cached_property
    def _items(self) -> list[Item]:
        tested = (one.item for one in self.results[0].predictions)
        splits = self.experiment.splits
        # A separate test may hold some of the corpus again, which was then left out of training.
        apart = len(splits) == 1 and not splits[0].curve
        others = splits[0].training if apart else self.experiment.corpus.items
        return list({id(item): item for item in (*others, *tested)}.values())

    @cached_property
    def unchecked_note(self) -> str:
        """To stand beside every score. It is empty if a person has checked all the tags."""
        scores, unchecked = self.results[0].scores, sum(not item.checked for item in self._items)
        if not unchecked:
            return ""
        if not scores.unchecked:
            return f"The test's tags are checked, but no person has checked those of {unchecked:,} others."
        return (
            f"No person has checked the tags of {scores.unchecked:,} of the {scores.utterances:,} test "
            f"utterances ({unchecked:,} of all {len(self._items):,}). A score against those is agreement "
            "with the machine that proposed them, not accuracy."
        )

    @cached_property
    def guessing_note(self) -> str:
        """To stand beside every score of frames. It is empty if the learners were shown no options."""
        first = self.results[0]
        if first.scores.guessing is None:
            return ""
        moves = fmean(len({option.frame for option in one.item.options}) for one in first.predictions)
        return (
            f"Learners choose among the legal moves: {moves:.1f} on average in the test. "
            "Guessing the likeliest, with no word heard, has a frame correctness of "
            f"{first.scores.guessing:.3f} on the same tables, "
            f"and guessing at random {first.scores.guessing_at_random:.3f}."
        )

    @property
    def warnings(self) -> list[str]:
        return [*filter(None, [self.unchecked_note, self.guessing_note])]

    @property
    def notes(self) -> list[str]:
        return [*self.warnings, *self.experiment.corpus.notes, *self.experiment.notes]

    def as_json(self) -> dict[str, object]:
        """The first learner's result, with every learner's under `learners` if there are more."""
        learners = {
            result.learner.value: result.as_json()
            | {
                "speakers": {unit: one.as_json() for unit, one in self.by_unit[result.learner].items()},
                "means": {group: one.as_json() for group, one in self.by_group[result.learner].items()},
            }
            for result in self.results
        }
        return {
            **learners[self.results[0].learner],
            "about": dict(self.about),
            "notes": self.notes,
            "word_errors": {unit: errors._asdict() for unit, errors in self.word_errors.items()},
            **({"learners": learners} if len(learners) > 1 else {}),
        }


class Confusion(NamedTuple):
    wanted: str
    found: str
    times: int
    unchecked: int  # Of those, in utterances whose tags no person has checked.


def tag_confusions(result: Result) -> list[Confusion]:
    """Word by word, with the right answers too. Commonest first."""
    return _counted(
        (wanted, found, item.checked)
        for item, guess, _ in result.predictions
        if item.example.tags and guess.tags
        for wanted, found in zip(item.example.tags, guess.tags, strict=True)
    )


def slot_confusions(result: Result) -> list[Confusion]:
    """The same for the value of each slot that either frame fills."""
    return _counted(
        (wanted, found, item.checked)
        for item, guess, _ in result.predictions
        for slot in {slot for slot, _ in pairs(item.example.frame) | pairs(guess.frame)}
        for wanted, found in [
            [
                f"{slot}={' | '.join(values_of(f, slot)) or '(empty)'}"
                for f in (item.example.frame, guess.frame)
            ]
        ]
    )


def _counted(cases: Iterable[tuple[str, str, bool]]) -> list[Confusion]:
    counts = Counter(cases)
    confusions = [
        Confusion(
            wanted,
            found,
            counts[wanted, found, True] + (unchecked := counts[wanted, found, False]),
            unchecked,
        )
        for wanted, found in sorted({case[:2] for case in counts})
    ]
    return sorted(confusions, key=lambda one: -one.times)


def _grouped(things: Iterable[T], key: Callable[[T], str]) -> dict[str, list[T]]:
    groups = defaultdict(list)
    for thing in things:
        groups[key(thing)].append(thing)
    return dict(groups)


def _mean(speakers: Sequence[Scores]) -> Mean:
    each: dict[str, list[float]] = defaultdict(list)
    for scores in speakers:
        for name, score in scores.measured().items():
            each[name].append(score)
    return Mean(
        len(speakers),
        sum(scores.utterances for scores in speakers),
        sum(scores.unchecked for scores in speakers),
        {name: fmean(some) for name, some in each.items()},
        {name: over_speakers(some) for name, some in each.items()},
    )
