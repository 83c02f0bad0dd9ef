"""Draw a chart as SVG or PDF."""

import io
import textwrap
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from math import ceil, floor
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from grammar_learner.evaluation.figures import Chart

_STYLE: dict[Any, object] = {
    "svg.fonttype": "none",  # The reader's own fonts draw the text, in any script.
    "svg.hashsalt": "",
    "pdf.fonttype": 42,  # Publishers refuse Type 3.
    "text.parse_math": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": "medium",
}
# Okabe and Ito's, for colour-blind readers. Markers tell the lines apart in grey.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#777777")
_MARKERS = "os^Dv<>PX*"
_GUESSING: dict[str, Any] = {"linestyle": "--", "linewidth": 1}
_WIDTH = 10  # Inches.


def svg(chart: Chart) -> str:
    """With no XML heading, so that it serves as a file and within a page."""
    text = io.StringIO()
    with _drawn(chart) as figure:
        figure.savefig(text, format="svg", metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"]))
    return "<svg" + text.getvalue().partition("<svg")[2]


def pdf(chart: Chart) -> bytes:
    data = io.BytesIO()
    with _drawn(chart) as figure:
        figure.savefig(data, format="pdf", metadata=dict.fromkeys(["Creator", "Producer", "CreationDate"]))
    return data.getvalue()


def score_range(chart: Chart) -> tuple[float, float]:
    """From the round figure below the lowest score up to 1, for every panel alike. Bands may run off it."""
    scores = (
        y for panel in chart.panels for line in panel.lines for y in (*line.points.values(), line.guessing)
    )
    lowest = min((y for y in scores if y is not None), default=0)
    bottom = min(floor(lowest * 20) / 20, 0.9)
    margin = 0.03 * (1 - bottom)
    return bottom - margin, 1 + margin


@contextmanager
def _drawn(chart: Chart) -> Iterator[Figure]:
    columns = min(len(chart.panels), chart.columns)
    rows = ceil(len(chart.panels) / columns)
    names = list(dict.fromkeys(line.name for p in chart.panels for line in p.lines if not line.baseline))
    footnote = textwrap.wrap(_printable(chart.footnote), 130, break_on_hyphens=False)
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        height = 0.6 + 3 * rows + 0.25 * (ceil((len(names) + 1) / 5) + len(footnote))
        figure, legend = Figure(figsize=(_WIDTH, height), layout="constrained"), {}
        for place, panel in enumerate(chart.panels):
            axes = figure.add_subplot(
                rows, columns, place + 1, title=_printable(panel.title), ylim=score_range(chart)
            )
            axes.set(xlabel=chart.across, ylabel="" if place % columns else chart.up)
            axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
            axes.grid(alpha=0.3)
            for line in filter(lambda line: line.points, panel.lines):
                look: dict[str, Any] = {"color": "black", "linestyle": ":", "marker": "."}
                if not line.baseline:
                    nth = names.index(line.name)
                    look = {"color": _COLOURS[nth % len(_COLOURS)], "marker": _MARKERS[nth % len(_MARKERS)]}
                [legend[line.name]] = axes.plot(*zip(*line.points.items(), strict=True), markersize=4, **look)
                if line.guessing is not None:
                    axes.axhline(line.guessing, color=look["color"], **_GUESSING)
                    legend["guessing, in each line's colour"] = Line2D([], [], color="grey", **_GUESSING)
                if line.band:
                    lows, highs = zip(*line.band, strict=True)
                    axes.fill_between(list(line.points), lows, highs, color=look["color"], alpha=0.08, lw=0)
            axes.set_xlim(left=0)
        order = sorted(legend, key=lambda name: name not in names)
        labels = [_printable(name) for name in order]
        across = max(1, min(5, 125 // (7 + max(map(len, labels), default=0))))
        figure.legend(
            [legend[name] for name in order], labels, loc="outside upper center", ncols=across, frameon=False
        )
        if footnote:
            figure.supxlabel("\n".join(footnote), fontsize="small", style="italic")
        yield figure


def _printable(text: str) -> str:
    """XML cannot hold a control character."""
    return "".join(c if c.isprintable() or c == "\n" else " " for c in text)
