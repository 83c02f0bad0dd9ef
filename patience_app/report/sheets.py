"""The report's figures as tables, for a spreadsheet."""

from collections.abc import Iterator, Sequence

from patience_app.report.findings import Findings, speech_models
from patience_app.spreadsheets import Cell
from patience_app.storage.commands import Given
from patience_app.teaching.progress import checked
from patience_app.teaching.spellings import SpokenWord
from patience_app.teaching.word_topics import frame_name

NAMES = ("sessions.csv", "words.csv", "commands.csv")

_OUTCOMES = ("understood", "asked", "missed", "wrong")


def sheets(found: Findings) -> dict[str, list[Sequence[Cell]]]:
    """By file name. The first row of each is its header. Every row says where it came from."""
    tables: dict[str, list[Sequence[Cell]]] = {}
    for name, table in zip(NAMES, (_sessions, _words, _commands), strict=True):
        header, *rows = table(found)
        tables[name] = [
            (*header, "patience_version", "report_date"),
            *((*row, found.version, str(found.made)) for row in rows),
        ]
    return tables


def _sessions(found: Findings) -> Iterator[Sequence[Cell]]:
    apart = "checked_unknown_if_typed", "typed_checked", "typed_understood"
    yield (
        "time",
        "kind",
        "taught",
        "checked",
        *_OUTCOMES,
        *apart,
        "session",
        "microphone",
        "note",
        "speech_model",
    )
    for session in found.sessions:
        tally, typed = checked(session.commands), checked(session.commands, [Given.TYPED])
        yield (
            f"{session.at:%Y-%m-%d %H:%M:%S}",
            session.kind.value,
            len(session.commands) - tally.total - typed.total,
            tally.total,
            *tally,
            checked(session.commands, [Given.UNKNOWN]).total,
            typed.total,
            typed.right,
            session.id,
            session.microphone,
            session.note,
            speech_models(session.commands),
        )


def _words(found: Findings) -> Iterator[Sequence[Cell]]:
    more = "labels", "spellings", "types", "typed_commands", "typed_understood", "speech_model"
    yield "group", "meaning", "says", "commands", *_OUTCOMES, "mistaken_for", *more
    models = found.speech_models
    for sense, known in found.meanings.items():
        spoken = [word for word in known.words if not word.typed]
        yield (
            sense.group.value,
            found.name_of(sense),
            _names(spoken),
            known.tally.total,
            *known.tally,
            known.mistakes(found.language),
            ", ".join(word.label for word in spoken if word.label),
            " | ".join(", ".join(word.spellings) for word in spoken),
            _names([word for word in known.words if word.typed]),
            known.typed.total,
            known.typed.right,
            models,
        )


def _names(words: Sequence[SpokenWord]) -> str:
    return ", ".join(word.name or "(a sound)" for word in words)


def _commands(found: Findings) -> Iterator[Sequence[Cell]]:
    yield "time", "part", "kind", "outcome", "meant", "taken_for", "given", "session", "speech_model"
    for one in found.commands:
        attempt = one.attempt
        yield (
            f"{one.at:%Y-%m-%d %H:%M:%S}",
            attempt.part.value,
            "move" if attempt.is_move else "control",
            attempt.outcome.value,
            *(
                frame_name(frame, found.language) if frame else None
                for frame in (attempt.meant, attempt.taken_for)
            ),
            attempt.given.value,
            attempt.session,
            speech_models([one]),
        )
