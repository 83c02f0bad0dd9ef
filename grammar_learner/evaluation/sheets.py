"""A comparison as rows of plain values, one observation to a row, for a spreadsheet or R."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from grammar_learner.evaluation.comparison import Comparison, slot_confusions, tag_confusions
from grammar_learner.evaluation.corpus import frame_label
from grammar_learner.evaluation.measures import Scores

Row = Sequence[str | float | None]

SHEETS = (
    "scores",
    "speakers",
    "means",
    "curves",
    "predictions",
    "confusions",
    "word-errors",
    "notes",
    "about",
)
_SCORE = ("measure", "score", "low", "high", "test_utterances", "unchecked_tags")


class Sheet(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Row]


def sheets(comparison: Comparison) -> dict[str, Sheet]:
    """By name, without the empty ones."""
    experiment, results = comparison.experiment, comparison.results
    who = {
        unit: (experiment.speaker_of(item), experiment.group_of(item))
        for unit, item in comparison.units.items()
    }
    scores = [(result.learner, *row) for result in results for row in _rows(result.scores)]
    speakers = [
        (method, *who[unit], *row)
        for method, units in comparison.by_unit.items()
        for unit, one in units.items()
        for row in _rows(one)
    ]
    means: list[Row] = [
        (
            method,
            group,
            mean.speakers,
            name,
            score,
            low,
            high,
            mean.utterances,
            mean.unchecked,
        )
        for method, groups in comparison.by_group.items()
        for group, mean in groups.items()
        for name, score in mean.scores.items()
        for low, high in [mean.intervals[name] or (None, None)]
    ]
    curves = [
        (result.learner, *who[unit], point.training, *row)
        for result in results
        for unit, points in result.curves.items()
        for point in points
        for row in _rows(point.scores)
    ]
    confusions = [
        (result.learner, kind, *confusion)
        for result in results
        for kind, found in (("tag", tag_confusions(result)), ("slot", slot_confusions(result)))
        for confusion in found
    ]
    errors = [(unit, *one[:-1], *one.interval) for unit, one in comparison.word_errors.items()]
    edits = ("substitutions", "deletions", "insertions")
    every = (
        Sheet(("learner", *_SCORE), scores),
        Sheet(("learner", "speaker", "group", *_SCORE), speakers),
        Sheet(("learner", "group", "speakers", *_SCORE), means),
        Sheet(("learner", "speaker", "group", "training", *_SCORE), curves),
        _predictions(comparison),
        Sheet(("learner", "kind", "wanted", "found", "count", "unchecked_tags"), confusions),
        Sheet(("speaker", "utterances", "words", *edits, "rate", "low", "high"), errors),
        Sheet(("note",), [(note,) for note in comparison.notes]),
        Sheet(("name", "value"), list(comparison.about.items())),
    )
    return {name: sheet for name, sheet in zip(SHEETS, every, strict=True) if sheet.rows}


def _rows(scores: Scores) -> Iterator[Row]:
    for name, score in scores.measured().items():
        yield name, score, *scores.intervals[name], scores.utterances, scores.unchecked


def _predictions(comparison: Comparison) -> Sheet:
    experiment = comparison.experiment
    groups = list(
        dict.fromkeys(name for one in comparison.results[0].predictions for name in one.item.groups)
    )
    answers = (
        "tags",
        "predicted_tags",
        "tags_right",
        "unchecked_tags",
        "frame",
        "predicted_frame",
        "frame_right",
        "guessing",
        "guessing_at_random",
    )
    return Sheet(
        ("learner", "id", "speaker", *groups, "training", "words", *answers),
        [
            (
                result.learner,
                item.id,
                experiment.speaker_of(item),
                *(item.groups.get(name) for name in groups),
                training,
                " ".join(item.example.utterance.words),
                " ".join(item.example.tags or ()),
                " ".join(guess.tags or ()),
                int(item.example.tags == guess.tags) if item.example.tags and guess.tags else None,
                int(not item.checked),
                frame_label(item.example.frame),
                frame_label(guess.frame),
                int(item.example.frame == guess.frame),
                *(item.guessing or (None, None)),
            )
            for result in comparison.results
            for item, guess, training in result.predictions
        ],
    )
