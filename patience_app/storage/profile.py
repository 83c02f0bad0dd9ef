"""All that is kept for one player."""

import json
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import date
from hashlib import sha256
from typing import Any, Self, TypeVar

from sqlite_utils import Database

from grammar_learner.examples import Example
from grammar_learner.frames import Frame
from patience_app.errors import PatienceError
from patience_app.game.game import Game
from patience_app.game.moves import Move
from patience_app.messages import tr
from patience_app.storage import commands, games, labels, lessons
from patience_app.storage.commands import Attempt, Given, GuidedSession, Logged, Outcome, SessionKind
from patience_app.storage.corrections import Correction
from patience_app.storage.faults import DiskFull, DiskRefused, ProfileDamaged, ProfileInUse, explained
from patience_app.storage.folder import Tenancy
from patience_app.storage.games import Played, Statistics
from patience_app.storage.lessons import Entry, Listed
from patience_app.storage.store import Store

RECORDING_BYTES = 64_000_000
RETRY_SECONDS = 2.0
_RETRY_SHARE = 0.05  # The most of the time that goes on tries that fail.

T = TypeVar("T")


class Profile:
    """Get one from `profiles`, and use it from one thread.

    What the disk has no room for is kept in memory until it has: see `unsaved`. Other faults raise
    PatienceError, and so does the end of a `with` block that leaves anything unsaved.
    """

    def __init__(self, name: str, store: Store, tenancy: Tenancy | None = None):
        self._name = name
        self.path = store.path  # None for a throwaway profile.
        self.speech_model = ""  # The one that is listening, which is noted with each spoken command.
        self._store = store
        self._tenancy = tenancy  # None where nothing is written to disk.
        self._changed = False
        self._damaged = False
        self._forgetting = False  # The open block forgets something.
        self._unerased: PatienceError | None = None  # Why forgetting is unfinished.
        self._lost: str | None = None  # What `unsaved` said on closing.
        self._retry_at = 0.0
        self._game: Game | None = None  # As it was last saved, if that is known.

    @property
    def name(self) -> str:
        return self._tenancy.folder.name if self._tenancy and self._tenancy.begun else self._name

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, *exception: object) -> None:
        fault = self._store.fault or self._unerased
        closed_here = self._lost is None
        self.close()
        if self._lost and closed_here and kind is None:
            raise PatienceError(
                tr("Not everything was saved to {name}'s profile. {cause}", name=self._name, cause=fault)
            )

    def close(self) -> None:
        """It tries once more to save. `unsaved` then tells whether anything was lost."""
        if self._lost is not None:
            return
        if self._tenancy:
            self._tenancy.wait()
            self._catch_up()
            if self._changed and not self._damaged and not self._store.fault:
                self._tenancy.folder.try_back_up()
        self._lost = self.unsaved
        self._db.close()
        if self._tenancy:
            self._tenancy.end()
            self._tenancy = None

    @property
    def unsaved(self) -> str:
        """Empty when all is on the disk, or else a sentence for the player with the cause and the remedy."""
        if self._lost is not None:
            return self._lost
        if self._unerased:
            cause = _why(self._store.fault or self._unerased)
            return tr("What you asked to forget is still on the disk: {cause}", cause=cause)
        if self._store.fault and self._store.behind:
            return tr(
                "Your latest moves, words and settings are not saved: {cause}", cause=_why(self._store.fault)
            )
        return ""

    def save_pending(self) -> None:
        """Save what is unsaved, if a try is due. It never raises, and may be called for every frame."""
        waiting = (self._store.fault or self._unerased) and self._lost is None
        if waiting and not self._store.in_block and time.monotonic() >= self._retry_at:
            self._catch_up()

    def _catch_up(self) -> None:
        began = time.monotonic()
        self._store.save()
        with suppress(PatienceError):
            self.finish_forgetting()
        now = time.monotonic()
        failed = self._store.fault or self._unerased
        self._retry_at = now + max(RETRY_SECONDS, (now - began) / _RETRY_SHARE if failed else 0)

    @contextmanager
    def atomic(self) -> Iterator[None]:
        """The writes inside are saved together or not at all."""
        outermost = not self._store.in_block
        try:
            with self._store.atomic():
                yield
        except BaseException:
            self._game = None
            raise
        if not outermost:
            return
        self._changed = True
        if self._forgetting:
            self._store.save()
            self.finish_forgetting()
        self.save_pending()
        if self._tenancy and not self._damaged and not self._store.fault:
            self._tenancy.back_up_if_due()

    # Lessons

    def add_lesson(
        self,
        example: Example,
        audio: bytes | None = None,
        move: int | None = None,
        command: int | None = None,
    ) -> int:
        """`move` and `command` are what `log_move` and `log_command` gave for it."""
        with self.atomic():
            lesson = self._change(lessons.insert, example, move)
            if command is not None:
                self._write("UPDATE commands SET lesson = ? WHERE id = ?", lesson, command)
            if self.keeps_audio:
                self._change(lessons.insert_recording, lesson, example.utterance, audio)
        return lesson

    def lessons(self, ids: Iterable[int] | None = None) -> dict[int, Example]:
        """Oldest first, with any corrections applied. Ids that are gone are left out."""
        with self._reading():
            return lessons.select(self._db, ids)

    def entries(self) -> list[Entry]:
        with self._reading():
            return lessons.entries(self._db)

    def listing(self) -> list[Listed]:
        with self._reading():
            return lessons.listing(self._db)

    def correct(self, lesson: int, correction: Correction) -> None:
        """The model goes too, so that the next game trains on the correction whatever happens now.

        A full disk raises here, since a review would otherwise learn of it only when its work was lost.
        """
        self.save_pending()
        with self.atomic():
            self._store.insist()
            self._change(lessons.correct, lesson, correction)
            self._write("DELETE FROM model")

    def lesson_ids(self, after: int = 0) -> list[int]:
        return self._column("SELECT id FROM lessons WHERE id > ? ORDER BY id", after)

    def lessons_with_word(self, word: str) -> list[int]:
        """The lessons that have it in any hypothesis, a corrected transcript or a label."""
        with self._reading():
            return lessons.with_word(self._db, word)

    def audio(self, lesson: int) -> bytes | None:
        """16 kHz mono 16-bit PCM, exactly as it was given."""
        found = self._column("SELECT flac FROM recordings WHERE lesson = ? AND flac IS NOT NULL", lesson)
        return lessons.from_flac(found[0]) if found else None

    def remove_lesson(self, lesson: int) -> None:
        """Withdraw a lesson cheaply. The model and the backups are left as they are."""
        with self.atomic():
            self._change(commands.detach, lesson)
            self._write("DELETE FROM lessons WHERE id = ?", lesson)

    def prune_audio(self, keep_ids: Iterable[int]) -> None:
        """Drop the oldest recordings beyond RECORDING_BYTES, those in `keep_ids` last. Words stay."""
        self._change(lessons.prune, list(keep_ids), RECORDING_BYTES)

    def labels(self) -> dict[tuple[int, str], str]:
        """By lesson, and by the meaning of the word in it."""
        with self._reading():
            return labels.select(self._db)

    def set_label(self, meaning: str, lesson_ids: Iterable[int], label: str) -> None:
        self._change(labels.put, meaning, list(lesson_ids), label)

    # Forgetting

    def forget_lessons(self, ids: Iterable[int], command_ids: Iterable[int] = ()) -> None:
        """Erase them, their commands and the model from every file, with any lessons withdrawn before.

        `command_ids` are those of lessons that were never stored.
        """
        ids = list(ids)
        with self.atomic():
            self._change(commands.remove, ids, list(command_ids))
            self._forget(
                "DELETE FROM lessons WHERE id IN (SELECT value FROM json_each(?))", lessons.id_list(ids)
            )

    def forget_audio(self) -> None:
        """Erase all audio and sound features, and the model trained on them, from every file."""
        self._forget("DELETE FROM recordings")

    def finish_forgetting(self) -> None:
        """Clear the free pages, the WAL and the copies, if that is still owed: a kill may cut it short.

        It raises while any of it is left on the disk. The profile reads as having forgotten all the same,
        and `save_pending` goes on trying.
        """
        self._forgetting, self._unerased = False, None
        if not self._column("SELECT 1 FROM notes WHERE key = 'forgetting'"):
            return
        try:
            self._erase()
        except PatienceError as fault:
            self._unerased = fault
            self._retry_at = time.monotonic() + RETRY_SECONDS
            raise PatienceError(self.unsaved) from fault

    def _erase(self) -> None:
        if self._store.fault:
            raise PatienceError(str(self._store.fault))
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
            self._change(games.save, game, self._game)
            self._game = game

    def load_game(self, kind: str | None = None) -> Game | None:
        """The one in progress, or the one of this kind that was played last."""
        with self._reading():
            return games.load(self._db, kind)

    def previous_game(self) -> Game | None:
        """The latest unfinished game with a move in it that was left, for another deal or by a restart."""
        with self._reading():
            found = games.previous(self._db)
        return found[1] if found else None

    def return_to_previous_game(self) -> Game:
        """It is the game in progress again, and the one that it replaces is left in its turn."""
        with self._reading():
            found = games.previous(self._db)
        if found is None:
            raise PatienceError(tr("There is no unfinished game to return to."))
        row, game = found
        with self.atomic():
            self._change(games.return_to, row)
            self._game = game
        return game

    def statistics(self, kind: str | None = None) -> Statistics:
        with self._reading():
            return games.statistics(self._db, kind)

    def note_win(self, seconds: int, score: int) -> None:
        self._change(games.note_win, seconds, score)

    def note_day(self, day: date) -> None:
        self._change(games.note_day, day)

    def days_won(self, kind: str) -> list[date]:
        with self._reading():
            return games.days_won(self._db, kind)

    def log_move(self, move: Move, frame: Frame, by: str) -> int:
        """Save the game first: this is filed as its last move. Returns the move's id."""
        return self._change(games.log_move, move, frame, by, self._game)

    def history(self) -> list[Played]:
        with self._reading():
            return games.history(self._db)

    # Progress

    def log_command(self, attempt: Attempt, lesson: int | None = None) -> int:
        """It is forgotten with `lesson`. Returns the command's id."""
        return self._change(commands.insert, attempt, lesson, self.speech_model)

    def amend_command(self, command: int, attempt: Attempt, lesson: int | None = None) -> None:
        self._change(commands.update, command, attempt, lesson)

    def commands(self, given: Iterable[Given] = Given, latest: int | None = None) -> list[Outcome]:
        """How every command for a move fared, or every one that was given in these ways, oldest first."""
        with self._reading():
            return commands.outcomes(self._db, given, latest)

    def command_log(self, latest: int | None = None) -> list[Logged]:
        """Moves and controls, oldest first."""
        with self._reading():
            return commands.select(self._db, latest)

    def begin_session(self, kind: SessionKind, again: int | None = None) -> int:
        """The id for a session's commands. Give that `again` for each later one."""
        return self._change(commands.begin_session, kind, again)

    def add_microphone(self, session: int, microphone: str) -> None:
        self._change(commands.add_microphone, session, microphone)

    def set_note(self, session: int, note: str) -> None:
        self._write("UPDATE sessions SET note = ? WHERE id = ?", note, session)

    def session_log(self, session: int) -> tuple[Logged, ...]:
        with self._reading():
            return commands.of_session(self._db, session)

    def sessions(self) -> list[GuidedSession]:
        """Oldest first."""
        with self._reading():
            return commands.sessions(self._db)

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

    @property
    def _db(self) -> Database:
        """To read from. Writes go through `_change`, or a full disk would lose them."""
        return self._store.db

    def _change(self, change: Callable[..., T], *arguments: object) -> T:
        with self.atomic():
            return self._store.write(lambda db: change(db, *arguments))

    def _write(self, sql: str, *values: object) -> None:
        self._change(Database.execute, sql, values)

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


def _why(fault: PatienceError) -> str:
    if isinstance(fault, DiskFull):
        return tr("the disk is full, so free some space.")
    if isinstance(fault, DiskRefused):
        return tr("the disk is refusing to write, so check that it is connected and not full.")
    return str(fault)
