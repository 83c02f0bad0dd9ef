"""All that is kept for one player."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import Any, Self

from sqlite_utils import Database

from grammar_learner.examples import Example
from grammar_learner.frames import Frame
from patience_app.errors import PatienceError
from patience_app.game.game import Game
from patience_app.game.moves import Move
from patience_app.storage import games, lessons
from patience_app.storage.corrections import Correction
from patience_app.storage.faults import ProfileDamaged, ProfileInUse, explained
from patience_app.storage.folder import Tenancy
from patience_app.storage.games import Played, Statistics
from patience_app.storage.lessons import Entry

RECORDING_BYTES = 64_000_000


class Profile:
    """Get one from `profiles`, and use it from one thread. A fault of the disk raises PatienceError."""

    def __init__(self, name: str, db: Database, path: Path | None = None, tenancy: Tenancy | None = None):
        self._name = name
        self.path = path  # None for a throwaway profile.
        self._db = db
        self._tenancy = tenancy  # None where nothing is written to disk.
        self._changed = False
        self._damaged = False
        self._forgetting = False

    @property
    def name(self) -> str:
        return self._tenancy.folder.name if self._tenancy else self._name

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        if self._tenancy:
            self._tenancy.wait()
            with suppress(PatienceError):
                self.finish_forgetting()
            if self._changed and not self._damaged:
                self._tenancy.folder.try_back_up()
        self._db.close()
        if self._tenancy:
            self._tenancy.end()
            self._tenancy = None

    @contextmanager
    def atomic(self) -> Iterator[None]:
        """The writes inside are saved together or not at all."""
        if self._db.conn.in_transaction:
            with explained(self.path), self._db.atomic():
                yield
            return
        with explained(self.path), self._db.atomic():
            yield
        self._changed = True
        if self._forgetting:
            self.finish_forgetting()
        if self._tenancy and not self._damaged:
            self._tenancy.back_up_if_due()

    # Lessons

    def add_lesson(self, example: Example, audio: bytes | None = None, move: int | None = None) -> int:
        """`move` is what `log_move` gave for the move that it asked for."""
        with self.atomic():
            lesson = lessons.insert(self._db, example, move)
            if self.keeps_audio:
                lessons.insert_recording(self._db, lesson, example.utterance, audio)
        return lesson

    def lessons(self, ids: Iterable[int] | None = None) -> dict[int, Example]:
        """Oldest first, with any corrections applied. Ids that are gone are left out."""
        with self._reading():
            return lessons.select(self._db, ids)

    def entries(self) -> list[Entry]:
        with self._reading():
            return lessons.entries(self._db)

    def correct(self, lesson: int, correction: Correction) -> None:
        """The model goes too, so that the next game trains on the correction whatever happens now."""
        with self.atomic():
            lessons.correct(self._db, lesson, correction)
            self._write("DELETE FROM model")

    def lesson_ids(self, after: int = 0) -> list[int]:
        return self._column("SELECT id FROM lessons WHERE id > ? ORDER BY id", after)

    def lessons_with_word(self, word: str) -> list[int]:
        """The lessons that have it in any hypothesis or in a corrected transcript."""
        with self._reading():
            return lessons.with_word(self._db, word)

    def audio(self, lesson: int) -> bytes | None:
        """16 kHz mono 16-bit PCM, exactly as it was given."""
        found = self._column("SELECT flac FROM recordings WHERE lesson = ? AND flac IS NOT NULL", lesson)
        return lessons.from_flac(found[0]) if found else None

    def remove_lesson(self, lesson: int) -> None:
        """Withdraw a lesson cheaply. The model and the backups are left as they are."""
        self._write("DELETE FROM lessons WHERE id = ?", lesson)

    def prune_audio(self, keep_ids: Iterable[int]) -> None:
        """Drop the oldest recordings beyond RECORDING_BYTES, those in `keep_ids` last. Words stay."""
        with self.atomic():
            lessons.prune(self._db, keep_ids, RECORDING_BYTES)

    # Forgetting

    def forget_lessons(self, ids: Iterable[int]) -> None:
        """Erase them and the trained model from every file, with any lessons withdrawn before."""
        self._forget("DELETE FROM lessons WHERE id IN (SELECT value FROM json_each(?))", lessons.id_list(ids))

    def forget_audio(self) -> None:
        """Erase all audio and sound features, and the model trained on them, from every file."""
        self._forget("DELETE FROM recordings")

    def finish_forgetting(self) -> None:
        """Clear the free pages, the WAL and the copies, if that is still owed: a kill may cut it short."""
        self._forgetting = False
        if self._column("SELECT 1 FROM notes WHERE key = 'forgetting'"):
            with explained(self.path):
                if self._tenancy:
                    self._tenancy.wait()
                    self._tenancy.folder.renew_copies()
                # Deleted rows are zeroed, but pages that once split may hold stale copies of them.
                self._db.vacuum()
                if self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                    raise ProfileInUse
                self._db.execute("DELETE FROM notes WHERE key = 'forgetting'")

    def _forget(self, sql: str, *values: object) -> None:
        with self.atomic():
            self._write(sql, *values)
            self._write("DELETE FROM model")
            self._write("REPLACE INTO notes VALUES ('forgetting', '')")
            self._forgetting = True

    # The trained model

    def save_model(self, blob: bytes) -> None:
        self._write("REPLACE INTO model VALUES (1, ?, ?)", sha256(blob).hexdigest(), blob)

    def load_model(self) -> bytes | None:
        """None if it is absent or damaged, since CRFsuite crashes on a damaged model."""
        with self._reading():
            row = self._db.execute("SELECT CAST(sha256 AS BLOB), CAST(blob AS BLOB) FROM model").fetchone()
        return bytes(row[1]) if row and row[0] == sha256(row[1]).hexdigest().encode() else None

    # Play

    def save_game(self, game: Game) -> None:
        """The statistics follow from this alone."""
        with self.atomic():
            games.save(self._db, game)

    def load_game(self) -> Game | None:
        with self._reading():
            return games.load(self._db)

    def statistics(self) -> Statistics:
        with self._reading():
            return games.statistics(self._db)

    def log_move(self, move: Move, frame: Frame, by: str) -> int:
        """Save the game first: this is filed as its last move. Returns the move's id."""
        with self.atomic():
            return games.log_move(self._db, move, frame, by)

    def history(self) -> list[Played]:
        with self._reading():
            return games.history(self._db)

    def log_command(self, understood: str) -> None:
        """How a command fared, for the learning curve: "played", "asked", "missed" or "wrong"."""
        self._write("INSERT INTO commands (understood) VALUES (?)", understood)

    def commands(self) -> list[str]:
        return self._column("SELECT understood FROM commands ORDER BY id")

    # Settings

    def settings(self) -> dict[str, Any]:
        with self._reading():
            return {key: json.loads(value) for key, value in self._db.execute("SELECT * FROM settings")}

    def set_setting(self, key: str, value: object) -> None:
        self._write("REPLACE INTO settings VALUES (?, ?)", key, lessons.to_json(value))

    @property
    def keeps_audio(self) -> bool:
        """While false, new lessons are stored with neither audio nor sound features."""
        return bool(self.settings().get("keeps_audio", True))

    def _write(self, sql: str, *values: object) -> None:
        with self.atomic():
            self._db.execute(sql, values)

    def _column(self, sql: str, *values: object) -> list[Any]:
        with self._reading():
            return [value for (value,) in self._db.execute(sql, values)]

    @contextmanager
    def _reading(self) -> Iterator[None]:
        """SQLite checks its pages but not their contents, so a row that makes no sense is damage too."""
        try:
            with explained(self.path):
                yield
        except (ProfileDamaged, ValueError, TypeError, LookupError) as error:
            self._damaged = True  # From now on no backup is made, which might replace a sound one.
            raise ProfileDamaged(self.path) from error
