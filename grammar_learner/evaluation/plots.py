"""Line plots as SVG. This is the only module that needs the `plots` extra."""

import io
import warnings
from collections.abc import Mapping
from itertools import cycle
from math import ceil
from typing import Any, NamedTuple

import matplotlib
from matplotlib.figure import Figure

_STYLE: dict[Any, object] = {
    "svg.fonttype": "none",  # The reader's own fonts draw the text, in any script.
    "svg.hashsalt": "",
    "text.parse_math": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
}
_ACROSS = 3


class Panel(NamedTuple):
    title: str
    lines: Mapping[str, Mapping[int, float]]


def line_plots(panels: list[Panel], across: str, up: str) -> str:
    """Scores run from 0 to 1. Lines differ in their dashes as well as their colour."""
    columns = min(len(panels), _ACROSS)
    rows = ceil(len(panels) / columns)
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(figsize=(10, 0.9 + 2.9 * rows), layout="constrained")
        for place, panel in enumerate(panels, 1):
            axes = figure.add_subplot(rows, columns, place, title=panel.title, ylim=(0, 1.02))
            axes.grid(alpha=0.3)
            for (name, line), dashes in zip(panel.lines.items(), cycle(["-", "--", "-.", ":"])):
                axes.plot(list(line), list(line.values()), dashes, marker=".", markersize=3, label=name)
        figure.axes[0].legend()
        figure.supxlabel(across, fontsize="medium")
        figure.supylabel(up, fontsize="medium")
        svg = io.StringIO()
        figure.savefig(svg, format="svg", metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"]))
    return "<svg" + svg.getvalue().partition("<svg")[2]
