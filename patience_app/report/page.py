"""The report as one HTML page, which needs no other file, no script and no network."""

import io
import wave
from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from xml.etree.ElementTree import Element

from grammar_learner.markup import Content, document, table, tag
from patience_app.report import charts
from patience_app.report.findings import Findings, interval
from patience_app.speech.audio import RATE
from patience_app.storage.commands import Given, GuidedSession
from patience_app.teaching.named_slots import HABIT
from patience_app.teaching.progress import (
    FEWEST_FAILURES,
    FEWEST_FOR_A_SHARE,
    LATEST,
    NONE,
    RELIABLE,
    TRIES_TO_LEARN,
    Reliability,
    Tally,
    checked,
    learning_curve,
    to_practise,
    untaught,
)
from patience_app.teaching.spellings import SpokenWord
from patience_app.teaching.word_topics import Group

MOST_PATTERNS, MOST_WORDS, MOST_SPELLINGS = 12, 5, 3

_OUTCOMES = ("Understood at once", "Asked", "Missed", "Wrong")
_TYPED, _UNKNOWN = "Typed, understood at once", "Unknown if typed"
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
    "Typed commands": (
        "They are in no figure or chart but those marked as typed. Older versions did not record whether a "
        "command was typed. Where its lesson does not tell, it is marked as unknown and counted with speech, "
        "since failures are the likeliest to have no lesson."
    ),
    "Words": (
        "A command counts for a rank, suit or place only if the game finds that word in it, which it can get "
        "wrong. One whose words are no longer at hand, which may be talk before a move by hand, counts for "
        f"the parts that this player names in at least {HABIT:.0%} of their lessons. "
        "A command that fails counts against each of its words. "
        "“Mistaken for” is what stood in its place in the game's best guess. Sayings of a deal or a control "
        "are grouped by sound. All that is heard for one rank, suit or place is listed together."
    ),
    "To practise": (
        f"A word that failed at least {FEWEST_FAILURES} times, and more often than bad luck would explain if "
        f"it worked {RELIABLE:.0%} of the time. Once it has worked, up to {TRIES_TO_LEARN} failures at the "
        "very start are put down to the game's learning."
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
        f"Made on {found.made} by Patience {found.version}. Patience is a card game that is played by "
        "voice, and learns each player's "
        f"own words. This page holds the player's words, and {sound}.",
        class_="quiet",
    )
    guided = found.checks
    checks = [one for one in guided if one[1].share is not None] or [one for one in guided if one[1].total]
    days = sorted({one.at.date() for one in found.moves(tuple(Given))})
    facts = {
        "Commands for moves": f"{_counts(found)}, {_span(days[0], days[-1])}" if days else "None yet",
        "Speech model": found.speech_models,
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


def _span(first: date, last: date) -> str:
    return f"on {first}" if first == last else f"from {first} to {last}"


def _counts(found: Findings) -> str:
    kinds = {Given.SPOKEN: "spoken", Given.TYPED: "typed", Given.UNKNOWN: "not known to be spoken or typed"}
    return ", ".join(f"{n} {kind}" for given, kind in kinds.items() if (n := len(found.moves([given]))))


def _over_time(found: Findings) -> Iterator[Element]:
    if not found.moves(tuple(Given)) and not found.sessions:
        return
    yield tag("h2", "Progress")
    if (chart := charts.by_date(found.checks, list(found.days().items()))) is not None:
        legend = (
            "Speech understood at once. ● A guided session's check, with its 95% interval. □ A day of play."
        )
        yield tag("figure", chart, tag("figcaption", legend))
    if curve := learning_curve([one.attempt.outcome for one in found.moves()]):
        legend = "Speech understood at once, in sessions and in play. Each step is a run of commands."
        yield tag("figure", charts.by_command(curve), tag("figcaption", legend))
    if found.sessions:
        yield tag("h3", "Sessions")
        header = ("Date", "Kind", "Taught", *_OUTCOMES, _UNKNOWN, _TYPED, "To practise")
        yield _table(header, _session_rows(found))
        yield tag("h3", "Microphones and notes")
        rows = (
            [_when(one), tag("bdi", one.microphone or "not recorded"), one.note and tag("bdi", one.note)]
            for one in found.sessions
        )
        yield _table(("Date", "Microphone", "Notes"), rows)
    if found.days(tuple(Given)):
        yield tag("h3", "Days of play")
        yield _table(("Date", *_OUTCOMES, _UNKNOWN, _TYPED), _day_rows(found))


def _day_rows(found: Findings) -> Iterator[list[Content]]:
    speech, unknown, typed = found.days(), found.days([Given.UNKNOWN]), found.days([Given.TYPED])
    for day in sorted({*speech, *typed}):
        yield [
            tag("span", str(day), class_="unbroken"),
            *_cells(speech.get(day, NONE), "none spoken"),
            str(unknown.get(day, NONE).total or ""),
            _count(typed.get(day, NONE)),
        ]


def _session_rows(found: Findings) -> Iterator[list[Content]]:
    for session in found.sessions:
        tally, typed = checked(session.commands), checked(session.commands, [Given.TYPED])
        yield [
            _when(session),
            session.kind.value,
            str(len(session.commands) - tally.total - typed.total),
            *_cells(tally, "none spoken" if typed.total else "no check"),
            str(checked(session.commands, [Given.UNKNOWN]).total or ""),
            _count(typed),
            ", ".join(map(found.name_of, found.weakest[session.id])),
        ]


def _when(session: GuidedSession) -> Element:
    return tag("span", tag("span", f"{session.at:%Y-%m-%d}", class_="unbroken"), f" {session.at:%H:%M}")


def _meanings(found: Findings) -> Iterator[Element]:
    yield tag("h2", "The player's words")
    yield tag(
        "p",
        f"Each is judged by the last {LATEST} commands in which it was said. "
        "A word in bold is a person's label. "
        "Quotation marks show what the recogniser made of it, which may be nothing like it.",
        class_="quiet",
    )
    for group in Group:
        every = [one for one in found.meanings.values() if one.sense.group is group]
        yield tag("h3", group.value.capitalize())
        if used := [one for one in every if one.words or one.tally.total or one.typed.total]:
            header = ("Meaning", "The player says", *_OUTCOMES, "Mistaken for", _TYPED)
            yield _table(header, (_meaning_row(found, one) for one in used))
        if unused := [found.name_of(one.sense) for one in every if one not in used]:
            yield tag("p", f"Not found in what the player said: {', '.join(unused)}.", class_="quiet")


def _meaning_row(found: Findings, known: Reliability) -> list[Content]:
    return [
        found.name_of(known.sense),
        _said(found, known),
        *_cells(known.tally),
        known.mistakes(found.language),
        _count(known.typed),
    ]


def _said(found: Findings, known: Reliability) -> Element:
    parts: list[Content] = [*map(_word, known.words[:MOST_WORDS])] or ["no word yet"]
    if len(known.words) > MOST_WORDS:
        parts.append(f"and {len(known.words) - MOST_WORDS} more")
    if recording := (found.recordings or {}).get(known.sense):
        label = f"A command with {found.name_of(known.sense)}"
        parts.append(tag("audio", controls="", preload="none", aria_label=label, src=_as_address(recording)))
    return tag("div", *parts)


def _word(word: SpokenWord) -> Element:
    heard = ", ".join(f"“{one}”" if one else "a sound" for one in word.spellings[:MOST_SPELLINGS])
    more = len(word.spellings) - MOST_SPELLINGS
    rest = " (typed)" if word.typed else f" and {more} more" if more > 0 else ""
    label = (tag("strong", tag("bdi", word.label)), ", heard as ") if word.label else ()
    return tag("div", *label, tag("bdi", heard), rest)


def _patterns(found: Findings) -> Iterator[Element]:
    if found.patterns:
        yield tag("h3", "Commonest sentence patterns")
        yield tag(
            "p",
            "The game's own reading of the lessons, spoken and typed. Where the recogniser is guessing, a "
            "stray syllable may be read as a suit or a column.",
            class_="quiet",
        )
        rows = ((tag("bdi", pattern), str(times)) for pattern, times in found.patterns[:MOST_PATTERNS])
        yield table(("Pattern", "Times"), rows)


def _method(_: Findings) -> Iterator[Element]:
    yield tag("h2", "How to read this")
    yield tag("dl", *(part for term, text in _METHOD.items() for part in (tag("dt", term), tag("dd", text))))


def _table(header: Sequence[str], rows: Iterable[Sequence[Content]]) -> Element:
    """A column that is empty throughout is left out."""
    rows = list(rows)
    kept = [n for n in range(len(header)) if any(row[n] != "" for row in rows)]
    return table([header[n] for n in kept], ([row[n] for n in kept] for row in rows))


def _count(tally: Tally) -> str:
    return f"{tally.right} of {tally.total}" if tally.total else ""


def _cells(tally: Tally, nothing: str = "not said") -> list[Content]:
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
