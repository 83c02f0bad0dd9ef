"""Lessons and their recordings, as rows."""

import io
import json
from collections.abc import Iterable

import numpy as np
from sqlite_utils import Database

from grammar_learner.examples import Example, Hypothesis, Origin, Trial, Utterance
from grammar_learner.frames import Frame
from patience_app.errors import PatienceError

SAMPLE_RATE = 16_000


def to_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def insert(db: Database, example: Example) -> int:
    trial = example.trial and {
        "sources": example.trial.sources,
        "scores": [[float(score) for score in row] for row in example.trial.scores],
    }
    cursor = db.execute(
        "INSERT INTO lessons (words, frame, slots, origin, hypotheses, tags, trial) VALUES (?,?,?,?,?,?,?)",
        [
            " ".join(example.utterance.words),
            example.frame.name,
            to_json(example.frame.slots),
            example.origin.value,
            hypotheses_text(example.utterance),
            None if example.tags is None else to_json(example.tags),
            trial and to_json(trial),
        ],
    )
    assert cursor.lastrowid is not None
    return cursor.lastrowid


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
        "SELECT id, frame, slots, origin, hypotheses, tags, trial, sound_width, sound "
        f"FROM lessons LEFT JOIN recordings ON lesson = id {where} ORDER BY id",
        chosen,
    )
    return {
        lesson: Example(
            Utterance(
                read_hypotheses(guesses),
                None if sound is None else np.frombuffer(sound, "<f2").reshape(-1, width).astype(np.float32),
            ),
            Frame(frame, tuple(dict(json.loads(slots)).items())),
            Origin(origin),
            None if tags is None else _texts(json.loads(tags)),
            None if trial is None else _trial(trial),
        )
        for lesson, frame, slots, origin, guesses, tags, trial, width, sound in rows
    }


def with_word(db: Database, word: str) -> list[int]:
    rows = db.execute("SELECT id, hypotheses FROM lessons WHERE instr(hypotheses, ?)", [to_json(word)])
    return [
        lesson for lesson, guesses in rows if any(word in guess.words for guess in read_hypotheses(guesses))
    ]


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
            "A stored recording is damaged. Forget the stored audio to be rid of it."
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


def _trial(text: str) -> Trial:
    trial = json.loads(text)
    return Trial(_texts(trial["sources"]), tuple(tuple(map(float, row)) for row in trial["scores"]))


def _texts(values: Iterable[object]) -> tuple[str, ...]:
    return tuple(map(str, values))
