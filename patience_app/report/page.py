"""The report as one HTML page, which needs no other file, no script and no network."""

import io
import wave
from base64 import b64encode
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from grammar_learner.markup import Content, document, table, tag
from patience_app.report import charts
from patience_app.report.findings import Findings, interval
from patience_app.session.curve import learning_curve
from patience_app.speech.audio import RATE
from patience_app.teaching.progress import (
    FEWEST_FOR_A_SHARE,
    LATEST,
    Reliability,
    Tally,
    checked,
    reliabilities_in,
    to_practise,
    untaught,
)
from patience_app.teaching.senses import Group

MOST_PATTERNS, MOST_WORDS = 12, 5

_OUTCOMES = ("Understood at once", "Asked", "Missed", "Wrong")
_METHOD = {
    "What is measured": (
        "How well this game understands this player. It changes as the game learns, and with the "
        "microphone, the room and the caution setting, so it is no clinical measure of speech. Every "
        "command was decided on before the game was told what it meant."
    ),
    "Understood at once, asked, missed, wrong": (
        "The game did what was meant; offered it in a question; did neither; or did something else. A "
        "move that the player at once took back counts as wrong."
    ),
    "Checks and practice": (
        "The game shows moves that it has no lesson for, as far as there are any, and the player says "
        "each in their own words. Prompts that only teach are counted under “Taught”, and in the chart "
        "that starts from the first command."
    ),
    "Play": (
        "What was meant is taken from what the player did next. A wrong move that was left standing "
        "counts as understood, talk just before a move by hand counts as missed, and a command that was "
        "given up is not counted. Checks are the firmer figure."
    ),
    "Words": (
        "They are as the recogniser spelled them, or as a person corrected them. A command that fails "
        "counts against every rank, suit and place in it. “Mistaken for” is what stood in its place in "
        "the game's best guess."
    ),
    "Small numbers": (
        f"No percentage is given for fewer than {FEWEST_FOR_A_SHARE} commands. The range after one is its "
        "95% Wilson interval. Commands whose lessons were forgotten are left out."
    ),
}
_STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; color: #1b1b1b; background: #fff;
       max-width: 56em; margin: 2em auto; padding: 0 1em }
h1 { margin-bottom: 0; overflow-wrap: anywhere }
h2 { margin-top: 1.6em; border-bottom: 2px solid #14532d }
h2, h3 { break-after: avoid }
.quiet, figcaption { color: #555 }
.table { overflow-x: auto }
table { border-collapse: collapse; width: 100%; margin: .5em 0; font-variant-numeric: tabular-nums }
th, td { text-align: left; padding: .25em .9em .25em 0; border-bottom: 1px solid #ddd }
thead th { border-bottom: 1px solid #555; vertical-align: bottom }
tbody th { font-weight: 500 }
.unbroken { white-space: nowrap }
tr, figure { break-inside: avoid }
figure { margin: 1em 0 }
dt { font-weight: 600 }
dd { margin: 0 0 .5em }
audio { height: 2em; width: 13em; display: block }
svg { width: 100%; height: auto }
svg text { font-size: 12px; fill: #444 }
.grid { stroke: #ccc }
.interval { stroke: #14532d; stroke-width: 1.5 }
.check { stroke: #14532d; fill: #14532d; stroke-width: 2 }
.play { stroke: #b45309; fill: #fff; stroke-width: 2 }
polyline.check, polyline.play { fill: none }
polyline.play { stroke-dasharray: 5 4 }
@page { margin: 16mm }
@media print {
  body { font-size: 10pt; margin: 0; max-width: none }
  audio { display: none }
  .table { overflow: visible }
}
"""


def page(found: Findings) -> str:
    sections = (_summary, _over_time, _meanings, _patterns, _method)
    body = (part for section in sections for part in section(found))
    return document(f"{found.name}: progress in Patience", _STYLE, body)


def _summary(found: Findings) -> Iterator[Element]:
    yield tag("h1", tag("bdi", found.name), ": progress in Patience")
    sound = "recordings of the player's voice" if found.recordings else "no audio"
    yield tag(
        "p",
        f"Made on {found.made}. Patience is a card game that is played by voice, and learns each player's "
        f"own words. This page holds the player's words, and {sound}.",
        class_="quiet",
    )
    guided = found.checks
    checks = [one for one in guided if one[1].share is not None] or [one for one in guided if one[1].total]
    days = sorted({one.at.date() for one in found.commands})
    facts = {
        "Commands": f"{len(found.moves)} for moves, from {days[0]} to {days[-1]}" if days else "None yet",
        "Sessions": f"{len(guided)} guided, {len(found.sessions) - len(guided)} of practice",
        "Stored lessons": str(found.lessons),
    }
    for name, (day, tally) in zip(
        ("Latest check", "First check"), checks[::-1][:1] + checks[:-1][:1], strict=False
    ):
        facts[name] = f"{day}: {_share(tally)} understood at once"
    for name, choose in (("To practise", to_practise), ("No word yet for", untaught)):
        if senses := choose(found.meanings.values()):
            facts[name] = ", ".join(map(found.name_of, senses))
    yield tag("table", *(tag("tr", tag("th", name, scope="row"), tag("td", facts[name])) for name in facts))


def _over_time(found: Findings) -> Iterator[Element]:
    if not found.moves and not found.sessions:
        return
    yield tag("h2", "Progress")
    if (chart := charts.by_date(found.checks, list(found.days.items()))) is not None:
        legend = "Understood at once. ● A guided session's check, with its 95% interval. □ A day of play."
        yield tag("figure", chart, tag("figcaption", legend))
    if curve := learning_curve([one.attempt.outcome for one in found.moves]):
        legend = "Understood at once, in sessions and in play. Each step is a run of commands."
        yield tag("figure", charts.by_command(curve), tag("figcaption", legend))
    if found.sessions:
        yield tag("h3", "Sessions")
        yield table(("Date", "Kind", "Taught", *_OUTCOMES, "Weakest"), _session_rows(found))
    if days := found.days:
        yield tag("h3", "Days of play")
        yield table(("Date", *_OUTCOMES), ([str(day), *_cells(tally)] for day, tally in days.items()))


def _session_rows(found: Findings) -> Iterator[list[Content]]:
    for session in found.sessions:
        tally = checked(session.commands)
        weakest = to_practise(
            reliabilities_in(session.commands, {s: r.words for s, r in found.meanings.items()}).values()
        )
        yield [
            tag("span", tag("span", f"{session.at:%Y-%m-%d}", class_="unbroken"), f" {session.at:%H:%M}"),
            session.kind.value,
            str(len(session.commands) - tally.total),
            *_cells(tally, "no check"),
            ", ".join(map(found.name_of, weakest)),
        ]


def _meanings(found: Findings) -> Iterator[Element]:
    yield tag("h2", "The player's words")
    yield tag(
        "p",
        f"Spelled as the recogniser hears them. Each is judged by its last {LATEST} commands.",
        class_="quiet",
    )
    for group in Group:
        every = [one for one in found.meanings.values() if one.sense.group is group]
        yield tag("h3", group.value.capitalize())
        if used := [one for one in every if one.words or one.tally.total]:
            header = ("Meaning", "The player says", *_OUTCOMES, "Mistaken for")
            yield table(header, (_meaning_row(found, one) for one in used))
        if unused := [found.name_of(one.sense) for one in every if one not in used]:
            yield tag("p", f"Not taught or tried: {', '.join(unused)}.", class_="quiet")


def _meaning_row(found: Findings, known: Reliability) -> list[Content]:
    return [
        found.name_of(known.sense),
        _said(found, known),
        *_cells(known.tally),
        known.mistakes(found.language),
    ]


def _said(found: Findings, known: Reliability) -> Element:
    words = [tag("bdi", f"“{said}”" if said else "a sound") for said in known.words[:MOST_WORDS]]
    parts: list[Content] = [part for word in words for part in (", ", word)][1:] or ["no word yet"]
    if len(known.words) > MOST_WORDS:
        parts.append(f" and {len(known.words) - MOST_WORDS} more")
    if recording := (found.recordings or {}).get(known.sense):
        label = f"A command with {found.name_of(known.sense)}"
        parts.append(tag("audio", controls="", preload="none", aria_label=label, src=_as_address(recording)))
    return tag("span", *parts)


def _patterns(found: Findings) -> Iterator[Element]:
    if found.patterns:
        yield tag("h3", "Commonest sentence patterns")
        rows = ((tag("bdi", pattern), str(times)) for pattern, times in found.patterns[:MOST_PATTERNS])
        yield table(("Pattern", "Times"), rows)


def _method(_: Findings) -> Iterator[Element]:
    yield tag("h2", "How to read this")
    yield tag("dl", *(part for term, text in _METHOD.items() for part in (tag("dt", term), tag("dd", text))))


def _cells(tally: Tally, nothing: str = "not tried") -> list[Content]:
    return (
        [tag("span", _share(tally), class_="unbroken"), *map(str, tally[1:])]
        if tally.total
        else [nothing, "", "", ""]
    )


def _share(tally: Tally) -> str:
    count, bounds = f"{tally.right} of {tally.total}", interval(tally)
    if bounds is None:
        return f"{count} (too few)"
    return f"{count}, {tally.share:.0%} ({bounds[0] * 100:.0f}\N{EN DASH}{bounds[1]:.0%})"


def _as_address(recording: bytes) -> str:
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((1, 2, RATE, 0, "NONE", ""))
        writer.writeframes(recording)
    return f"data:audio/wav;base64,{b64encode(file.getvalue()).decode()}"
