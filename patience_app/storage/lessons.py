"""Lessons and their recordings, as rows."""

import io
import json
from collections.abc import Iterable
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from sqlite_utils import Database

from grammar_learner.examples import Example, Hypothesis, Origin, Trial, Utterance
from grammar_learner.frames import Frame
from patience_app.errors import PatienceError
from patience_app.messages import tr
from patience_app.storage.corrections import Correction, words_in

SAMPLE_RATE = 16_000

_WITH_ALL = "lessons LEFT JOIN recordings r ON r.lesson = id LEFT JOIN corrections c ON c.lesson = id"


class Entry(NamedTuple):
    """A lesson as it was first stored, with its correction beside it."""

    lesson: int
    utterance: Utterance  # Without sound features.
    frame: Frame
    correction: Correction
    move: int | None  # The id of the logged move that it asked for.
    has_audio: bool


class Listed(NamedTuple):
    """Enough of a lesson to find it by."""

    lesson: int
    at: datetime
    words: str
    frame: Frame
    has_audio: bool


def to_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def insert(db: Database, example: Example, move: int | None) -> int:
    trial = example.trial and {
        "sources": example.trial.sources,
        "scores": [[float(score) for score in row] for row in example.trial.scores],
    }
    cursor = db.execute(
        "INSERT INTO lessons (words, frame, slots, origin, hypotheses, trial, move) VALUES (?,?,?,?,?,?,?)",
        [
            " ".join(example.utterance.words),
            example.frame.name,
            to_json(example.frame.slots),
            example.origin.value,
            hypotheses_text(example.utterance),
            trial and to_json(trial),
            move,
        ],
    )
    assert cursor.lastrowid is not None
    if example.tags is not None:
        correct(db, cursor.lastrowid, Correction(tags=example.tags))
    return cursor.lastrowid


def correct(db: Database, lesson: int, correction: Correction) -> None:
    db.execute("DELETE FROM corrections WHERE lesson = ?", [lesson])
    if correction != Correction():
        tags = None if correction.tags is None else to_json(correction.tags)
        db.execute(
            "INSERT INTO corrections (lesson, transcript, tags, made_by) "
            "SELECT id, ?, ?, ? FROM lessons WHERE id = ?",
            [correction.transcript, tags, correction.by, lesson],
        )


def insert_recording(db: Database, lesson: int, utterance: Utterance, audio: bytes | None) -> None:
    sound = utterance.sound
    if sound is None and not audio:
        return
    width, features = (None, None) if sound is None else (sound.shape[1], sound.astype("<f2").tobytes())
    flac = _to_flac(audio) if audio else None
    size = len(features or b"") + len(flac or b"")
    db.execute("INSERT INTO recordings VALUES (?,?,?,?,?)", [lesson, size, width, features, flac])


def select(db: Database, ids: Iterable[int] | None) -> dict[int, Example]:
    """Raises ValueError, TypeError or LookupError on a row that `insert` could not have written."""
    where, chosen = (
        ("", []) if ids is None else ("WHERE id IN (SELECT value FROM json_each(?))", [id_list(ids)])
    )
    rows = db.execute(
        "SELECT id, frame, slots, origin, hypotheses, transcript, tags, trial, sound_width, sound "
        f"FROM {_WITH_ALL} {where} ORDER BY id",
        chosen,
    )
    examples = {}
    for lesson, frame, slots, origin, guesses, transcript, tags, trial, width, sound in rows:
        features = None if sound is None else np.frombuffer(sound, "<f2").reshape(-1, width)
        example = Example(
            Utterance(read_hypotheses(guesses), None if features is None else features.astype(np.float32)),
            read_frame(frame, slots),
            Origin(origin),
            trial=None if trial is None else _trial(trial),
        )
        examples[lesson] = Correction.from_row(transcript, tags).applied_to(example)
    return examples


def entries(db: Database) -> list[Entry]:
    rows = db.execute(
        "SELECT id, hypotheses, frame, slots, transcript, tags, made_by, move, length(flac) > 0 "
        f"FROM {_WITH_ALL} ORDER BY id"
    )
    return [
        Entry(
            lesson,
            Utterance(read_hypotheses(guesses)),
            read_frame(frame, slots),
            Correction.from_row(transcript, tags, by),
            move,
            bool(has_audio),
        )
        for lesson, guesses, frame, slots, transcript, tags, by, move, has_audio in rows
    ]


def listing(db: Database) -> list[Listed]:
    rows = db.execute(
        "SELECT id, lessons.at, words, transcript, frame, slots, length(flac) > 0 "
        f"FROM {_WITH_ALL} ORDER BY id"
    )
    return [
        Listed(
            lesson,
            read_time(at),
            str(words) if transcript is None else " ".join(words_in(str(transcript))),
            read_frame(frame, slots),
            bool(has_audio),
        )
        for lesson, at, words, transcript, frame, slots, has_audio in rows
    ]


def with_word(db: Database, word: str) -> list[int]:
    rows = db.execute("SELECT id, hypotheses FROM lessons WHERE instr(hypotheses, ?)", [to_json(word)])
    heard = {
        lesson for lesson, guesses in rows if any(word in guess.words for guess in read_hypotheses(guesses))
    }
    rows = db.execute(
        "SELECT lesson, transcript FROM corrections WHERE transcript IS NOT NULL "
        "UNION SELECT lesson, label FROM labels"
    )
    return sorted(heard | {lesson for lesson, transcript in rows if word in words_in(str(transcript))})


def prune(db: Database, keep_ids: Iterable[int], limit: int) -> None:
    excess = db.execute("SELECT total(size) FROM recordings").fetchone()[0] - limit
    if excess <= 0:
        return
    keep = set(keep_ids)
    sizes = db.execute("SELECT lesson, size FROM recordings").fetchall()
    for lesson, size in sorted(sizes, key=lambda row: (row[0] in keep, row[0])):
        db.execute("DELETE FROM recordings WHERE lesson = ?", [lesson])
        if (excess := excess - size) <= 0:
            return


def id_list(ids: Iterable[int]) -> str:
    """For `json_each`, which has no limit on the number of ids as parameters do."""
    return to_json([int(lesson) for lesson in ids])


def from_flac(flac: bytes) -> bytes:
    import soundfile

    try:
        samples, _ = soundfile.read(io.BytesIO(flac), dtype="int16")
    except soundfile.SoundFileError as error:
        raise PatienceError(
            tr("A stored recording is damaged. Forget the stored audio to be rid of it.")
        ) from error
    return bytes(samples.astype("<i2").tobytes())


def _to_flac(audio: bytes) -> bytes:
    import soundfile

    flac = io.BytesIO()
    samples = np.frombuffer(audio, "<i2", count=len(audio) // 2)
    soundfile.write(flac, samples, SAMPLE_RATE, format="FLAC", subtype="PCM_16")
    return flac.getvalue()


def hypotheses_text(utterance: Utterance) -> str:
    return to_json(
        [
            {"words": guess.words, "source": guess.source, "weight": float(guess.weight)}
            for guess in utterance.hypotheses
        ]
    )


def read_hypotheses(text: str) -> tuple[Hypothesis, ...]:
    return tuple(
        Hypothesis(_texts(guess["words"]), str(guess["source"]), float(guess["weight"]))
        for guess in json.loads(text)
    )


@lru_cache(maxsize=8192)  # A long history has each move many times over.
def read_frame(name: str, slots: str) -> Frame:
    return Frame(name, tuple(dict(json.loads(slots)).items()))


def read_time(text: str) -> datetime:
    """In the computer's time zone."""
    return datetime.fromisoformat(text).astimezone()


def _trial(text: str) -> Trial:
    trial = json.loads(text)
    return Trial(_texts(trial["sources"]), tuple(tuple(map(float, row)) for row in trial["scores"]))


def _texts(values: Iterable[object]) -> tuple[str, ...]:
    return tuple(map(str, values))
