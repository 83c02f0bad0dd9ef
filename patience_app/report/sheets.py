"""The report's figures as tables, for a spreadsheet."""

from collections.abc import Iterator, Sequence

from patience_app.report.findings import Findings
from patience_app.tables import Cell
from patience_app.teaching.progress import checked
from patience_app.teaching.senses import frame_name

NAMES = ("sessions.csv", "words.csv", "commands.csv")

_OUTCOMES = ("understood", "asked", "missed", "wrong")


def sheets(found: Findings) -> dict[str, list[Sequence[Cell]]]:
    """By file name. The first row of each is its header."""
    return {name: list(rows(found)) for name, rows in zip(NAMES, (_sessions, _words, _commands), strict=True)}


def _sessions(found: Findings) -> Iterator[Sequence[Cell]]:
    yield "time", "kind", "taught", "checked", *_OUTCOMES
    for session in found.sessions:
        tally = checked(session.commands)
        yield (
            f"{session.at:%Y-%m-%d %H:%M:%S}",
            session.kind.value,
            len(session.commands) - tally.total,
            tally.total,
            *tally,
        )


def _words(found: Findings) -> Iterator[Sequence[Cell]]:
    yield "group", "meaning", "says", "commands", *_OUTCOMES, "mistaken_for"
    for sense, known in found.meanings.items():
        says = ", ".join(said or "(a sound)" for said in known.words)
        yield (
            sense.group.value,
            found.name_of(sense),
            says,
            known.tally.total,
            *known.tally,
            known.mistakes(found.language),
        )


def _commands(found: Findings) -> Iterator[Sequence[Cell]]:
    yield "time", "part", "kind", "outcome", "meant", "taken_for"
    for one in found.commands:
        attempt = one.attempt
        frames = (
            frame_name(frame, found.language) if frame else None
            for frame in (attempt.meant, attempt.taken_for)
        )
        kind = "move" if attempt.is_move else "control"
        yield f"{one.at:%Y-%m-%d %H:%M:%S}", attempt.part.value, kind, attempt.outcome.value, *frames
