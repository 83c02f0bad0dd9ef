"""What each figure shows, as plain data for `plots` to draw."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from grammar_learner.evaluation.comparison import EVERYONE, Comparison
from grammar_learner.evaluation.corpus import about_line
from grammar_learner.evaluation.experiments import Point, Result
from grammar_learner.evaluation.incremental import TENTHS
from grammar_learner.evaluation.learners import BASELINE, Method
from grammar_learner.evaluation.measures import MEASURES, Interval
from grammar_learner.evaluation.tables import caveat, main_measures, shared_measure

FIGURES = (*(f"curves-{method}" for method in Method), "learners", "groups", "prefixes")
_TRAINING = "Training utterances"


class PlotLine(NamedTuple):
    name: str  # Lines of one name look alike in every panel.
    points: Mapping[int, float]
    band: Sequence[Interval] = ()  # For each point.
    baseline: bool = False
    guessing: float | None = None  # What it would score with no word heard.


class Panel(NamedTuple):
    title: str
    lines: Sequence[PlotLine]


class Chart(NamedTuple):
    panels: Sequence[Panel]
    across: str
    up: str
    columns: int = 3
    caption: str = ""  # For the page that shows it.
    footnote: str = ""  # Drawn in the picture, so that it cannot be parted from it.


def curve_charts(comparison: Comparison) -> dict[str, Chart]:
    """By file name."""
    results = comparison.results
    if not results[0].curves:
        return {}
    shown = [result for result in results if result.learner != BASELINE] or results
    charts = {f"curves-{result.learner}": _speakers(comparison, result) for result in shown}
    charts["learners"] = _learners(comparison)
    if comparison.experiment.by:
        charts["groups"] = _groups(comparison, shown)
    return {name: chart._replace(footnote=_footnote(comparison)) for name, chart in charts.items()}


def _speakers(comparison: Comparison, result: Result) -> Chart:
    """Figure 7 of van de Loo et al., with a row for each group."""
    names = [name for name in main_measures(comparison) if name in result.scores.measured()]
    baselines = [one for one in comparison.results if one.learner == BASELINE and one is not result]
    panels = [
        Panel(
            f"{MEASURES[name]}, {result.learner}" + ("" if group == EVERYONE else f"\n{group}"),
            [
                *(
                    PlotLine(
                        comparison.experiment.speaker_of(comparison.units[unit]),
                        _line(result.curves[unit], name),
                        guessing=result.curves[unit][-1].scores.guessing
                        if name == "frame_correctness"
                        else None,
                    )
                    for unit in units
                ),
                *(
                    PlotLine("baseline (mean)", _mean_line(one, units, name), baseline=True)
                    for one in baselines
                ),
            ],
        )
        for group, units in comparison.groups.items()
        for name in names
    ]
    caption = f"Each speaker's learning curve with {result.learner}."
    if baselines:
        caption += " The dotted line is the baseline, averaged over the speakers who have that much training."
    if comparison.guessing_note:
        caption += " A dashed line is what guessing scores on that speaker's tables."
    return Chart(panels, _TRAINING, "Score", len(names), caption)


def _learners(comparison: Comparison) -> Chart:
    name, panels = shared_measure(comparison), []
    for unit, points in comparison.results[0].curves.items():
        lines = [
            PlotLine(
                _label(result),
                _line(result.curves[unit], name),
                [scores.intervals[name] for _, scores in result.curves[unit] if name in scores.intervals],
                result.learner == BASELINE,
            )
            for result in comparison.results
        ]
        last = points[-1].scores
        panels.append(Panel(f"{unit}\ntested on {last.utterances}{caveat(last)}", lines))
    return Chart(panels, _TRAINING, MEASURES[name], caption="The learners side by side, with 95% intervals.")


def _groups(comparison: Comparison, results: Sequence[Result]) -> Chart:
    name = shared_measure(comparison)
    panels = [
        Panel(
            result.learner,
            [
                PlotLine(f"{group} (n = {len(units)})", _mean_line(result, units, name))
                for group, units in comparison.groups.items()
            ],
        )
        for result in results
    ]
    caption = f"Each {comparison.experiment.by}, averaged over its speakers who have that much training."
    return Chart(panels, _TRAINING, MEASURES[name], caption=caption)


def prefix_chart(comparison: Comparison) -> Chart:
    """One learner is shown for each length of utterance, and several for all utterances."""

    def line(name: str, scores: Sequence[float], baseline: bool = False) -> PlotLine:
        return PlotLine(
            name, {10 * tenth: score for tenth, score in zip(TENTHS, scores, strict=True)}, (), baseline
        )

    results = comparison.results
    if len(results) == 1:
        timed = results[0].incremental
        frames = [line(name, scores) for name, scores in timed.f_by_prefix.items()]
        chunks = [line("all", timed.chunk_f_by_prefix)] if timed.chunk_f_by_prefix else []
    else:
        frames = [line(_label(r), r.incremental.f_by_prefix["all"], r.learner == BASELINE) for r in results]
        chunks = [
            line(_label(r), f, r.learner == BASELINE)
            for r in results
            if (f := r.incremental.chunk_f_by_prefix)
        ]
    panels = [
        Panel("Frame F, against the final frame", frames),
        Panel("Chunk F, against the words so far", chunks),
    ]
    return Chart(
        [panel for panel in panels if panel.lines],
        "Per cent of the utterance heard",
        "F",
        caption="How much is understood before the utterance ends.",
        footnote=_footnote(comparison),
    )


def _footnote(comparison: Comparison) -> str:
    return " ".join([*comparison.warnings, about_line(comparison.about)]).strip()


def _label(result: Result) -> str:
    return f"{BASELINE} (baseline)" if result.learner == BASELINE else result.learner


def _line(points: Sequence[Point], name: str) -> dict[int, float]:
    return {size: scores.measured()[name] for size, scores in points if name in scores.measured()}


def _mean_line(result: Result, units: Sequence[str], name: str) -> dict[int, float]:
    """It starts where every curve has begun. Steps may differ, so a curve is read between its points."""
    lines = [line for unit in units if (line := _line(result.curves[unit], name))]
    return {
        size: fmean(np.interp(size, list(line), list(line.values())) for line in lines if max(line) >= size)
        for size in sorted({size for line in lines for size in line})
        if size >= max(map(min, lines))
    }
