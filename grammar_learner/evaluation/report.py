"""A comparison as one page of HTML that needs no other file and runs no script."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element, fromstring

from grammar_learner.evaluation import tables
from grammar_learner.evaluation.comparison import Comparison
from grammar_learner.evaluation.corpus import about_line
from grammar_learner.evaluation.learners import Method
from grammar_learner.markup import document, table, tag

_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1a1a1a; background: white;
       max-width: 72rem; margin: 2rem auto; padding: 0 1rem }
h1 { font-size: 1.5rem; margin-bottom: 0 } h2 { font-size: 1.25rem; margin-top: 2.5rem }
h3 { font-size: 1rem; margin: 1.5rem 0 0.3rem } summary { cursor: pointer; margin: 0.4rem 0 }
.table { overflow-x: auto } table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: 0.2rem 0.7rem; text-align: right; vertical-align: top; border-bottom: 1px solid #ccc }
td { white-space: nowrap } .label { text-align: left } tbody th { font-weight: normal }
.warning { background: #fff4d6; border-left: 4px solid #b87900; padding: 0.6rem 1rem }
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
_GENERATOR = "grammar_learner"
MARK = f'<meta name="generator" content="{_GENERATOR}">'


class CaptionedSvg(NamedTuple):
    svg: str
    caption: str


def report_page(comparison: Comparison, pictures: Mapping[str, CaptionedSvg]) -> str:
    """The pictures are by their names in `figures`."""
    body = [*_opening(comparison), *_results(comparison, pictures)]
    return document(tables.headline(comparison), _STYLE, body, generator=_GENERATOR)


def _opening(comparison: Comparison) -> Iterator[Element]:
    yield tag("h1", comparison.results[0].corpus)
    yield tag("p", f"{tables.headline(comparison)}.")
    yield tag("p", about_line(comparison.about))
    yield from (tag("p", warning, class_="warning") for warning in comparison.warnings)
    if notes := [note for note in comparison.notes if note not in comparison.warnings]:
        yield tag("ul", *(tag("li", note) for note in notes))
    learners = [result.learner for result in comparison.results]
    yield tag("dl", *(part for one in learners for part in (tag("dt", one), tag("dd", _LEARNERS[one]))))


def _results(comparison: Comparison, pictures: Mapping[str, CaptionedSvg]) -> Iterator[Element]:
    figures = {name: _figure(name, picture) for name, picture in pictures.items()}
    prefixes = [figures.pop("prefixes")] if "prefixes" in figures else []
    if curves := tables.curve_tables(comparison):
        yield from [tag("h2", "Learning curves"), *figures.values(), _folded("The curves as tables", curves)]
    yield tag("h2", "Scores at the end of each curve" if curves else "Scores")
    yield from _titled(tables.summary_tables(comparison))
    if errors := {r.learner: found for r in comparison.results if (found := tables.error_tables(r))}:
        yield tag("h2", "Mistakes")
        for learner, found in errors.items():
            yield _folded(f"Confusions and mistakes of {learner}", found)
    yield from [tag("h2", "As the words arrive"), *prefixes]
    for result in comparison.results:
        yield _folded(
            f"Timing of {result.learner}", [tables.prefix_table(result), tables.timing_table(result)]
        )


def _figure(name: str, picture: CaptionedSvg) -> Element:
    """HTML has no namespaces. Each picture numbers its parts from 1, and a page may have an id only once."""
    svg = fromstring(picture.svg)
    for part in svg.iter():
        part.tag = part.tag.rpartition("}")[2]
        part.attrib = {
            key.rpartition("}")[2]: value.replace("url(#", f"url(#{name}-") for key, value in part.items()
        }
        if "id" in part.attrib:
            part.set("id", f"{name}-{part.attrib['id']}")
        if "href" in part.attrib:
            part.set("href", f"#{name}-{part.attrib['href'].removeprefix('#')}")
    svg.attrib |= {"role": "img", "aria-label": picture.caption}
    return tag("figure", svg, tag("figcaption", picture.caption))


def _folded(summary: str, shown: Sequence[tables.TextTable]) -> Element:
    return tag("details", tag("summary", summary), *_titled(shown))


def _titled(shown: Sequence[tables.TextTable]) -> Iterator[Element]:
    for title, heads, rows, labels in shown:
        yield from [tag("h3", title), table(heads, rows, labels)]
