"""How each command fared, and the adaptation sessions that some were part of. No row holds any words."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from sqlite_utils import Database

from grammar_learner.examples import TYPED, Utterance
from grammar_learner.frames import Frame
from patience_app.storage.lessons import id_list, read_frame, read_time, to_json


class Outcome(StrEnum):
    PLAYED = "played"  # At once, with no question.
    ASKED = "asked"  # What was meant was among a question's options.
    MISSED = "missed"
    WRONG = "wrong"  # Something else was done.
    UNDONE = "undone"  # It was played and at once taken back, with no sign of what was meant.


class Part(StrEnum):
    PLAY = "play"
    TEACHING = "teaching"  # Prompted because the game had yet to learn it.
    CHECK = "check"  # Prompted to see whether it works.


class SessionKind(StrEnum):
    GUIDED = "guided"
    PRACTICE = "practice"


class Given(StrEnum):
    SPOKEN = "spoken"
    TYPED = "typed"
    UNKNOWN = "unknown"  # Formats 1 to 3 did not record it.

    @classmethod
    def of(cls, utterance: Utterance) -> "Given":
        """Speech stays speech once a person has typed its transcript."""
        return cls.TYPED if utterance.sources == (TYPED,) else cls.SPOKEN


# The unknown ones are mostly failures, whose words were never stored. Without them speech would look better.
SPEECH = (Given.SPOKEN, Given.UNKNOWN)


@dataclass(frozen=True)
class Attempt:
    """What the game made of a command before it was told the answer."""

    outcome: Outcome
    meant: Frame | None = None  # None if that is not known.
    taken_for: Frame | None = None  # The game's best guess, where that was something else.
    is_move: bool = True  # Or else a control.
    part: Part = Part.PLAY
    session: int | None = None
    given: Given = Given.SPOKEN


@dataclass(frozen=True)
class Logged:
    at: datetime  # In the computer's time zone.
    attempt: Attempt
    id: int | None = None  # None until it is stored.
    lesson: int | None = None
    speech_model: str = ""  # The one that heard it, if that is known.


@dataclass(frozen=True)
class GuidedSession:
    at: datetime
    kind: SessionKind
    commands: tuple[Logged, ...]
    id: int
    microphone: str  # Empty if nothing was spoken, or it was not recorded.
    note: str


_SET = "understood, frame, slots, taken_frame, taken_slots, is_move, part, typed, session, lesson"
# A lesson or a session may have been forgotten since.
_MARKS = (
    "?, ?, ?, ?, ?, ?, ?, ?, (SELECT id FROM sessions WHERE id = ?), (SELECT id FROM lessons WHERE id = ?)"
)
_GET = f"id, at, speech_model, {_SET}"
_TYPED = {Given.SPOKEN: 0, Given.TYPED: 1, Given.UNKNOWN: None}
_GIVEN = {typed: given for given, typed in _TYPED.items()}


def insert(db: Database, attempt: Attempt, lesson: int | None, speech_model: str) -> int:
    heard_by = speech_model if speech_model and attempt.given is Given.SPOKEN else None
    cursor = db.execute(
        f"INSERT INTO commands (speech_model, {_SET}) VALUES (?, {_MARKS})",
        [heard_by, *_values(attempt, lesson)],
    )
    assert cursor.lastrowid is not None
    return cursor.lastrowid


def update(db: Database, command: int, attempt: Attempt, lesson: int | None) -> None:
    db.execute(
        f"UPDATE commands SET ({_SET}) = ({_MARKS}) WHERE id = ?", [*_values(attempt, lesson), command]
    )


def detach(db: Database, lesson: int) -> None:
    """They still count, but no longer say what was meant."""
    db.execute(
        "UPDATE commands SET lesson = NULL, frame = NULL, slots = NULL, taken_frame = NULL, "
        "taken_slots = NULL WHERE lesson = ?",
        [lesson],
    )


def remove(db: Database, lessons: Iterable[int], commands: Iterable[int]) -> None:
    """Those of these lessons, and those with these ids. A session goes with its last command."""
    for column, ids in (("lesson", lessons), ("id", commands)):
        db.execute(f"DELETE FROM commands WHERE {column} IN (SELECT value FROM json_each(?))", [id_list(ids)])
    db.execute("DELETE FROM sessions WHERE NOT EXISTS (SELECT 1 FROM commands WHERE session = sessions.id)")


def select(db: Database, latest: int | None) -> list[Logged]:
    rows = db.execute(f"SELECT {_GET} FROM commands ORDER BY id DESC LIMIT ?", [latest or -1]).fetchall()
    return [_logged(*row) for row in reversed(rows)]


def outcomes(db: Database, given: Iterable[Given], latest: int | None) -> list[Outcome]:
    wanted = [_TYPED[one] for one in given]
    ways = " OR ".join(["typed IS ?"] * len(wanted))
    query = f"SELECT understood FROM commands WHERE is_move AND ({ways}) ORDER BY id DESC LIMIT ?"
    return [Outcome(outcome) for (outcome,) in db.execute(query, [*wanted, latest or -1]).fetchall()[::-1]]


def begin_session(db: Database, kind: SessionKind, again: int | None) -> int:
    """`again` is the id that it had, which it keeps unless forgetting has removed it."""
    if again and db.execute("SELECT 1 FROM sessions WHERE id = ?", [again]).fetchone():
        return again
    cursor = db.execute("INSERT INTO sessions (kind) VALUES (?)", [kind.value])
    assert cursor.lastrowid is not None
    return cursor.lastrowid


def add_microphone(db: Database, session: int, microphone: str) -> None:
    """It may be changed part of the way through."""
    for (used,) in db.execute("SELECT microphone FROM sessions WHERE id = ?", [session]).fetchall():
        names = dict.fromkeys([*used.splitlines(), microphone])
        db.execute("UPDATE sessions SET microphone = ? WHERE id = ?", ["\n".join(names), session])


def of_session(db: Database, session: int) -> tuple[Logged, ...]:
    rows = db.execute(f"SELECT {_GET} FROM commands WHERE session = ? ORDER BY id", [session])
    return tuple(_logged(*row) for row in rows)


def sessions(db: Database) -> list[GuidedSession]:
    rows = db.execute("SELECT id, at, kind, microphone, note FROM sessions ORDER BY id").fetchall()
    return [
        GuidedSession(
            read_time(at),
            SessionKind(kind),
            of_session(db, key),
            key,
            "; ".join(str(used).splitlines()),
            str(note),
        )
        for key, at, kind, used, note in rows
    ]


def _values(attempt: Attempt, lesson: int | None) -> list[object]:
    frames = [
        cell
        for frame in (attempt.meant, attempt.taken_for)
        for cell in ((frame.name, to_json(frame.slots)) if frame else (None, None))
    ]
    return [
        attempt.outcome.value,
        *frames,
        attempt.is_move,
        attempt.part.value,
        _TYPED[attempt.given],
        attempt.session,
        lesson,
    ]


def _logged(
    key: int,
    at: str,
    speech_model: str | None,
    outcome: str,
    frame: str | None,
    slots: str,
    taken_frame: str | None,
    taken_slots: str,
    is_move: int,
    part: str,
    typed: int | None,
    session: int | None,
    lesson: int | None,
) -> Logged:
    meant = read_frame(frame, slots) if frame else None
    taken_for = read_frame(taken_frame, taken_slots) if taken_frame else None
    attempt = Attempt(Outcome(outcome), meant, taken_for, bool(is_move), Part(part), session, _GIVEN[typed])
    return Logged(read_time(at), attempt, key, lesson, str(speech_model or ""))
