"""A result as one page of HTML that needs no other file and runs no script."""

from collections.abc import Sequence
from html import escape
from importlib.util import find_spec

from grammar_learner.evaluation import tables
from grammar_learner.evaluation.experiments import Result
from grammar_learner.evaluation.incremental import TENTHS

_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1a1a1a; background: white;
       max-width: 62rem; margin: 2rem auto; padding: 0 1rem }
h1 { font-size: 1.5rem } h2 { font-size: 1.15rem; margin-top: 2rem }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: 0.2rem 0.7rem; text-align: right; border-bottom: 1px solid #ccc }
th:first-child, td:first-child { text-align: left }
svg { width: 100%; height: auto }
"""
NO_PLOTS = "Plots need matplotlib. Install it, or this package's `plots` extra, and write the report again."


def can_plot() -> bool:
    return find_spec("matplotlib") is not None


def report_page(result: Result) -> str:
    title = escape(tables.headline(result))
    shown = [tables.prefix_table(result), tables.timing_table(result), *tables.curve_tables(result)]
    return "\n".join(
        [
            '<!doctype html><html lang="en"><head><meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width">',
            f"<title>{title}</title><style>{_STYLE}</style></head><body><h1>{title}</h1>",
            _table(tables.score_table(result)),
            *(_plots(result) if can_plot() else [f"<p>{NO_PLOTS}</p>"]),
            *map(_table, shown),
            "</body></html>\n",
        ]
    )


def _table(table: tables.Table) -> str:
    rows = "\n".join([_row("th", table.heads), *(_row("td", row) for row in table.rows)])
    return f"<h2>{escape(table.title)}</h2><table>\n{rows}\n</table>"


def _row(element: str, cells: Sequence[str]) -> str:
    return "<tr>" + "".join(f"<{element}>{escape(cell)}</{element}>" for cell in cells) + "</tr>"


def _plots(result: Result) -> list[str]:
    from grammar_learner.evaluation.plots import Panel, line_plots

    def by_percent(scores: Sequence[float]) -> dict[int, float]:
        return {10 * tenth: score for tenth, score in zip(TENTHS, scores, strict=True)}

    by_length = {name: by_percent(scores) for name, scores in result.incremental.f_by_prefix.items()}
    panels = [Panel("Frame F, against the final frame", by_length)]
    if chunk_f := result.incremental.chunk_f_by_prefix:
        panels.append(Panel("Chunk F, against the words so far", {"all": by_percent(chunk_f)}))
    parts = ["<h2>As the words arrive</h2>", line_plots(panels, "Per cent of the utterance heard", "F")]
    if result.curves:
        names = [name for name in result.scores.measured() if not name.startswith("slot_")]
        curves = [
            Panel(
                speaker,
                {
                    tables.MEASURES[name]: {n: s.measured()[name] for n, s in points if name in s.measured()}
                    for name in names
                },
            )
            for speaker, points in result.curves.items()
        ]
        parts += ["<h2>Learning curves</h2>", line_plots(curves, "Training utterances", "Score")]
    return parts
