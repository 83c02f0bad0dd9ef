"""A comparison as one page of HTML that needs no other file and runs no script."""

import re
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from typing import NamedTuple

from grammar_learner.evaluation import tables
from grammar_learner.evaluation.comparison import Comparison
from grammar_learner.evaluation.learners import Method

_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1a1a1a; background: white;
       max-width: 62rem; margin: 2rem auto; padding: 0 1rem }
h1 { font-size: 1.5rem; margin-bottom: 0 } h2 { font-size: 1.25rem; margin-top: 2.5rem }
h3 { font-size: 1rem; margin: 1.5rem 0 0.3rem } summary { cursor: pointer; margin: 0.4rem 0 }
.table { overflow-x: auto } table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: 0.2rem 0.7rem; text-align: right; vertical-align: top; border-bottom: 1px solid #ccc }
td { white-space: nowrap } .text { text-align: left; white-space: normal }
.unchecked { background: #fff4d6; border-left: 4px solid #b87900; padding: 0.6rem 1rem }
dl { display: grid; grid-template-columns: max-content auto; gap: 0 1rem }
dt { font-weight: 600 } dd { margin: 0 }
figure { margin: 1.5rem 0; break-inside: avoid } svg { width: 100%; height: auto }
"""
_LEARNERS = {
    Method.FRAME: "One support vector machine whose classes are whole frames.",
    Method.SLOTS: "A support vector machine for each slot.",
    Method.CRF: "A conditional random field, trained on the tags.",
    Method.MEMORY: "A memory-based tagger, like that of van de Loo et al. (2012), trained on the tags.",
    Method.MAJORITY: "The baseline: each word's commonest tag, whatever its context.",
    Method.WEAK: "Learns from words and actions alone, and sees no tags.",
}
MARK = '<meta name="generator" content="grammar_learner">'


class Picture(NamedTuple):
    svg: str
    caption: str


def report_page(comparison: Comparison, pictures: Mapping[str, Picture]) -> str:
    """The pictures are by their names in `figures`."""
    return "\n".join(
        [
            f'<!doctype html><html lang="en"><head><meta charset="utf-8">{MARK}',
            '<meta name="viewport" content="width=device-width">',
            f"<title>{escape(tables.headline(comparison))}</title><style>{_STYLE}</style></head><body>",
            *_opening(comparison),
            *_results(comparison, pictures),
            "</body></html>\n",
        ]
    )


def _opening(comparison: Comparison) -> Iterator[str]:
    yield f"<h1>{escape(comparison.results[0].corpus)}</h1><p>{escape(tables.headline(comparison))}.</p>"
    if comparison.unchecked_note:
        yield f'<p class="unchecked">{escape(comparison.unchecked_note)}</p>'
    if notes := [note for note in comparison.notes if note != comparison.unchecked_note]:
        yield "<ul>" + "".join(f"<li>{escape(note)}</li>" for note in notes) + "</ul>"
    yield (
        "<dl>"
        + "".join(f"<dt>{r.learner}</dt><dd>{_LEARNERS[r.learner]}</dd>" for r in comparison.results)
        + "</dl>"
    )


def _results(comparison: Comparison, pictures: Mapping[str, Picture]) -> Iterator[str]:
    figures = {name: _figure(name, picture) for name, picture in pictures.items()}
    prefixes = figures.pop("prefixes", "")
    if curves := tables.curve_tables(comparison):
        yield from ["<h2>Learning curves</h2>", *figures.values(), _folded("The curves as tables", curves)]
    yield "<h2>Scores at the end of each curve</h2>" if curves else "<h2>Scores</h2>"
    yield from map(_table, tables.summary_tables(comparison))
    if errors := {r.learner: found for r in comparison.results if (found := tables.error_tables(r))}:
        yield "<h2>Mistakes</h2>"
        yield from (
            _folded(f"Confusions and mistakes of {learner}", found) for learner, found in errors.items()
        )
    yield from ["<h2>As the words arrive</h2>", prefixes]
    for result in comparison.results:
        yield _folded(
            f"Timing of {result.learner}", [tables.prefix_table(result), tables.timing_table(result)]
        )


def _figure(name: str, picture: Picture) -> str:
    # Each picture numbers its parts from 1, and a page may have an id only once.
    svg = re.sub("<[^>]*>", lambda tag: re.sub(r'( id="|href="#|url\(#)', rf"\1{name}-", tag[0]), picture.svg)
    caption = escape(picture.caption)
    svg = svg.replace("<svg", f'<svg role="img" aria-label="{caption}"', 1)
    return f"<figure>{svg}<figcaption>{caption}</figcaption></figure>"


def _folded(summary: str, shown: Sequence[tables.Table]) -> str:
    return f"<details><summary>{escape(summary)}</summary>{''.join(map(_table, shown))}</details>"


def _table(table: tables.Table) -> str:
    def row(element: str, cells: Sequence[str]) -> str:
        kinds = [' class="text"'] * table.labels + [""] * (len(cells) - table.labels)
        marked = (
            f"<{element}{kind}>{escape(cell)}</{element}>" for kind, cell in zip(kinds, cells, strict=True)
        )
        return f"<tr>{''.join(marked)}</tr>"

    rows = "\n".join([row("th", table.heads), *(row("td", cells) for cells in table.rows)])
    return f'<h3>{escape(table.title)}</h3><div class="table"><table>\n{rows}\n</table></div>'
