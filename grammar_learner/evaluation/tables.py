"""A result as tables, for the terminal and the report alike."""

from collections.abc import Sequence
from statistics import stdev
from typing import NamedTuple

from grammar_learner.evaluation.experiments import Result
from grammar_learner.evaluation.incremental import TENTHS, Timing

MEASURES = {
    "frame_f": "Frame F",
    "frame_correctness": "Frame correctness",
    "slot_precision": "Slot precision",
    "slot_recall": "Slot recall",
    "tag_accuracy": "Tag accuracy",
    "chunk_f": "Chunk F",
}


class Table(NamedTuple):
    title: str
    heads: Sequence[str]
    rows: Sequence[Sequence[str]]


def headline(result: Result) -> str:
    return f"{result.learner} on {result.corpus}: {result.experiment}, {result.utterances:,} test utterances"


def score_table(result: Result) -> Table:
    rows = []
    for name, score in result.scores.measured().items():
        each = [fold[name] for fold in (scores.measured() for scores in result.folds) if name in fold]
        rows.append([MEASURES[name], _figure(score), _figure(stdev(each) if len(each) > 1 else None)])
    return Table("Whole utterances", ["Measure", "Pooled", "SD between runs"], rows)


def prefix_table(result: Result) -> Table:
    lines = {f"Frame F, {name}": scores for name, scores in result.incremental.f_by_prefix.items()}
    if chunk_f := result.incremental.chunk_f_by_prefix:
        lines["Chunk F so far"] = chunk_f
    rows = [[name, *map(_figure, scores)] for name, scores in lines.items()]
    return Table("By prefix length", ["Heard", *(f"{tenth}0%" for tenth in TENTHS)], rows)


def timing_table(result: Result, most_slots: int | None = None) -> Table:
    timings: list[tuple[str, Timing]] = [
        ("Whole frame", result.incremental.frames),
        *list(result.incremental.slots.items())[:most_slots],
    ]
    return Table(
        "When the answer comes, as a share of the utterance",
        [
            "Slot",
            "Utterances",
            "First occurrence",
            "Ever right",
            "Final decision",
            "Ends right",
            "Edit overhead",
        ],
        [
            [
                name,
                str(timing.utterances),
                _figure(timing.first_occurrence),
                str(timing.ever_right),
                _figure(timing.final_decision),
                str(timing.finally_right),
                _figure(timing.edit_overhead),
            ]
            for name, timing in timings
        ],
    )


def curve_tables(result: Result) -> list[Table]:
    names = list(result.scores.measured())
    return [
        Table(
            f"Learning curve of {speaker}",
            ["Trained on", *(MEASURES[name] for name in names)],
            [
                [str(size), *(_figure(scores.measured().get(name)) for name in names)]
                for size, scores in points
            ],
        )
        for speaker, points in result.curves.items()
    ]


def _figure(score: float | None) -> str:
    return "-" if score is None else f"{score:.3f}"
