"""A comparison as tables, for the terminal and the report alike."""

from collections.abc import Mapping, Sequence
from statistics import stdev
from typing import NamedTuple

from grammar_learner.evaluation.comparison import Comparison, Mean, slot_confusions, tag_confusions
from grammar_learner.evaluation.corpus import frame_label
from grammar_learner.evaluation.experiments import Result
from grammar_learner.evaluation.incremental import TENTHS, Timing
from grammar_learner.evaluation.measures import MEASURES, TAG_MEASURES, Interval, Scores

MOST_CONFUSIONS, MOST_MISTAKES = 10, 50


class TextTable(NamedTuple):
    title: str
    heads: Sequence[str]
    rows: Sequence[Sequence[str]]
    labels: int = 1  # How many columns are text, before the figures.


def headline(comparison: Comparison) -> str:
    first, learners = comparison.results[0], ", ".join(result.learner for result in comparison.results)
    return f"{learners} on {first.corpus}: {first.experiment} ({first.utterances:,} test utterances)"


def caveat(*scores: Scores) -> str:
    """To follow a title."""
    unchecked, tested = sum(one.unchecked for one in scores), sum(one.utterances for one in scores)
    return f" (tags unchecked in {unchecked:,} of {tested:,})" if unchecked else ""


def main_measures(comparison: Comparison) -> list[str]:
    """The two of van de Loo et al. where there are tags, and whether the whole frame was right."""
    tagged = any(result.scores.tag_accuracy is not None for result in comparison.results)
    return [*(TAG_MEASURES if tagged else ["frame_f"]), "frame_correctness"]


def _with_guessing(comparison: Comparison) -> list[str]:
    """Frame correctness means little without it."""
    return [
        *main_measures(comparison),
        *([] if comparison.results[0].scores.guessing is None else ["guessing"]),
    ]


def shared_measure(comparison: Comparison) -> str:
    """The first of the main ones that every learner has."""
    names = main_measures(comparison)
    return next(name for name in names if all(name in one.scores.shares for one in comparison.results))


def summary_tables(comparison: Comparison) -> list[TextTable]:
    """The scores: in all, for each speaker and group, and the recogniser's."""
    results = comparison.results
    tables = [score_table(results[0]) if len(results) == 1 else _learner_table(comparison)]
    if len(comparison.units) > 1:
        tables += [_speaker_table(comparison), _mean_table(comparison)]
    return [*tables, *([_word_error_table(comparison)] if comparison.word_errors else [])]


def score_table(result: Result) -> TextTable:
    rows = []
    for name, score in result.scores.measured().items():
        each = [fold[name] for fold in (scores.measured() for scores in result.folds) if name in fold]
        spread = stdev(each) if len(each) > 1 else None
        rows.append([MEASURES[name], _figure(score), _span(result.scores.intervals[name]), _figure(spread)])
    heads = ["Measure", "Pooled", "95% interval", "SD between runs"]
    return TextTable(f"Whole utterances{caveat(result.scores)}", heads, rows)


def _learner_table(comparison: Comparison) -> TextTable:
    names = list(dict.fromkeys([*_with_guessing(comparison), "frame_f"]))
    return TextTable(
        f"Whole utterances, pooled, with 95% intervals{caveat(comparison.results[0].scores)}",
        ["Learner", *(MEASURES[name] for name in names)],
        [
            [one.learner, *_cells(names, one.scores.measured(), one.scores.intervals)]
            for one in comparison.results
        ],
    )


def _speaker_table(comparison: Comparison) -> TextTable:
    names = _with_guessing(comparison)
    return TextTable(
        "Each speaker, with 95% intervals",
        ["Speaker", "Learner", *_count_heads(comparison), *(MEASURES[name] for name in names)],
        [
            [unit, method, *_counts(comparison, one), *_cells(names, one.measured(), one.intervals)]
            for unit in sorted(comparison.units, key=str.casefold)
            for method, units in comparison.by_unit.items()
            for one in [units[unit]]
        ],
        labels=2,
    )


def _mean_table(comparison: Comparison) -> TextTable:
    names = _with_guessing(comparison)
    return TextTable(
        "The mean of the speakers, with 95% intervals between speakers",
        ["Group", "Learner", "Speakers", *_count_heads(comparison), *(MEASURES[name] for name in names)],
        [
            [
                group,
                method,
                str(mean.speakers),
                *_counts(comparison, mean),
                *_cells(names, mean.scores, mean.intervals),
            ]
            for group in comparison.groups
            for method, groups in comparison.by_group.items()
            for mean in [groups[group]]
        ],
        labels=2,
    )


def _count_heads(comparison: Comparison) -> list[str]:
    return ["Tested", "Unchecked tags"] if comparison.unchecked_note else ["Tested"]


def _counts(comparison: Comparison, scores: Scores | Mean) -> list[str]:
    return [str(scores.utterances), *([str(scores.unchecked)] if comparison.unchecked_note else [])]


def _word_error_table(comparison: Comparison) -> TextTable:
    return TextTable(
        "The recogniser's word error rate, on the commands that a person has transcribed",
        ["Speaker", "Utterances", "Words", "Substituted", "Deleted", "Inserted", "Rate", "95% interval"],
        [
            [unit, *map(str, errors[:5]), _figure(errors.rate), _span(errors.interval)]
            for unit, errors in comparison.word_errors.items()
        ],
    )


def prefix_table(result: Result) -> TextTable:
    lines = {f"Frame F, {name}": scores for name, scores in result.incremental.f_by_prefix.items()}
    if chunk_f := result.incremental.chunk_f_by_prefix:
        lines["Chunk F so far"] = chunk_f
    rows = [[name, *map(_figure, scores)] for name, scores in lines.items()]
    return TextTable(
        f"By prefix length, {result.learner}{caveat(result.scores)}",
        ["Heard", *(f"{tenth}0%" for tenth in TENTHS)],
        rows,
    )


def timing_table(result: Result, most_slots: int | None = None) -> TextTable:
    timings: list[tuple[str, Timing]] = [
        ("Whole frame", result.incremental.frames),
        *list(result.incremental.slots.items())[:most_slots],
    ]
    return TextTable(
        f"When the answer of {result.learner} comes, as a share of the utterance{caveat(result.scores)}",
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


def curve_tables(comparison: Comparison) -> list[TextTable]:
    """One learner shows every measure. Several show one, side by side."""
    results = comparison.results
    if len(results) == 1:
        about, columns = "", {MEASURES[name]: (results[0], name) for name in results[0].scores.measured()}
    else:
        name = shared_measure(comparison)
        about, columns = (
            f", {MEASURES[name].lower()}",
            {str(result.learner): (result, name) for result in results},
        )
    return [
        TextTable(
            f"Learning curve of {unit}{about}{caveat(points[-1].scores)}",
            ["Trained on", *columns],
            [
                [
                    str(size),
                    *(_figure(r.curves[unit][n].scores.measured().get(m)) for r, m in columns.values()),
                ]
                for n, (size, _) in enumerate(points)
            ],
        )
        for unit, points in results[0].curves.items()
    ]


def error_tables(result: Result) -> list[TextTable]:
    """Only those with something in them."""
    about = f"{result.learner}{caveat(result.scores)}"
    tables = [
        TextTable(
            f"The commonest {kind} confusions of {about}",
            ["Wanted", "Found", "Times"],
            [[one.wanted, one.found, str(one.times)] for one in confusions if one.wanted != one.found][
                :MOST_CONFUSIONS
            ],
            labels=2,
        )
        for kind, confusions in (("tag", tag_confusions(result)), ("slot", slot_confusions(result)))
    ]
    mistakes = []
    for item, guess, _ in result.predictions:
        answer, errors = item.example, []
        if answer.tags and guess.tags:
            tags = zip(answer.utterance.words, answer.tags, guess.tags, strict=True)
            errors += [
                f"“{word}” as {found}, not {wanted}" for word, wanted, found in tags if wanted != found
            ]
        if guess.frame != answer.frame:
            errors.append(f"{frame_label(guess.frame)}, not {frame_label(answer.frame)}")
        if errors:
            mistakes.append([item.id or item.speaker, " ".join(answer.utterance.words), "; ".join(errors)])
    shown = mistakes[:MOST_MISTAKES]
    title = f"{len(shown)} of the {len(mistakes):,} utterances with a mistake by {about}"
    tables.append(TextTable(title, ["Utterance", "Words", "Read"], shown, labels=3))
    return [table for table in tables if table.rows]


def _cells(
    names: Sequence[str], scores: Mapping[str, float], intervals: Mapping[str, Interval | None]
) -> list[str]:
    return [
        _figure(scores.get(name)) + (f" ({_span(interval)})" if (interval := intervals.get(name)) else "")
        for name in names
    ]


def _span(interval: Interval) -> str:
    return f"{interval.low:.2f}-{interval.high:.2f}"


def _figure(score: float | None) -> str:
    return "-" if score is None else f"{score:.3f}"
