"""One player's folder: the database, its automatic backups, and copies that were set aside."""

import logging
import shutil
import sqlite3
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from sqlite_utils import Database

from patience_app.errors import PatienceError
from patience_app.storage import database, roster, schema
from patience_app.storage.faults import ProfileDamaged, explained
from patience_app.storage.files import private_file, remove_drafts, replacing

BACKUP_DAYS = 3
BACKUP_SECONDS = 3600

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ProfileFolder:
    path: Path

    @property
    def database(self) -> Path:
        return self.path / roster.DATABASE

    @property
    def name_file(self) -> Path:
        return self.path / roster.NAME_FILE

    @property
    def name(self) -> str:
        return roster.name_in(self.path)

    def lock(self) -> sqlite3.Connection:
        return database.lock(self.path / "lock")

    def check(self) -> int:
        """The version of a sound database that can be written. Call it only while it is closed."""
        # SQLite would open a read-only file in silence, and give its WAL that mode for good.
        with explained(self.database), suppress(FileNotFoundError), self.database.open("r+b") as file:
            # It takes a header whose write version is spoilt to mean read-only, too.
            if file.read(19)[18:] not in (b"\1", b"\2"):
                raise ProfileDamaged(self.database)
        return database.check(self.database)

    def backups(self) -> list[Path]:
        """Newest first, by time of writing."""
        return sorted(self.path.glob("backup-*.db"), key=lambda path: path.stat().st_mtime, reverse=True)

    def back_up(self, label: str = "") -> Path:
        """Write today's backup. It takes the place of an earlier one only once it is known to be sound."""
        backup = self.path / f"backup-{date.today()}{label}.db"
        with explained(backup):
            with replacing(backup) as draft:
                database.copy(self.database, draft)
                database.check(draft)
            for old in [path for path in self.backups() if path != backup][BACKUP_DAYS - 1 :]:
                old.unlink()
        return backup

    def try_back_up(self) -> Path | None:
        """A backup that nobody asked for must not stop the game."""
        try:
            return self.back_up()
        except PatienceError as error:
            _log.warning("No automatic backup was made. %s", error)
            return None

    def renew_copies(self) -> None:
        """Leave no copy of the past, and a backup of the present if there is room for one."""
        fresh = self.try_back_up()
        for backup in self.backups():
            if backup != fresh:
                backup.unlink()
        for kept in self.path.glob("set-aside-*"):
            shutil.rmtree(kept)
        remove_drafts(self.path)

    def set_aside(self) -> Path:
        """Keep the database as it is, however damaged, and clear the way for another."""
        kept = Path(tempfile.mkdtemp(dir=self.path, prefix=f"set-aside-{date.today()}-"))
        for file in self.path.glob(f"{self.database.name}*"):
            shutil.copyfile(file, private_file(kept / file.name))
        # Closing a sound database empties its WAL into it, so that a kill from here on loses nothing.
        with suppress(PatienceError), explained(self.database):
            self.check()
            database.connect(self.database).close()
        for file in self.path.glob(f"{self.database.name}-*"):
            file.unlink()
        return kept


class Tenancy:
    """The sole use of a folder, and the duty to keep its backup fresh."""

    def __init__(self, folder: ProfileFolder, make: Callable[[], object] | None = None) -> None:
        """`make` is for a folder that there has been no room to make yet."""
        self.folder, self._make = folder, make
        self._lock = None if make else folder.lock()
        self._version = schema.VERSION
        self._backing_up: threading.Thread | None = None
        self._backed_up_at = max((path.stat().st_mtime for path in folder.backups()), default=0.0)

    @property
    def begun(self) -> bool:
        return self._lock is not None

    def check(self) -> None:
        self._version = self.folder.check()

    def connect(self) -> Database:
        """A database that `check` found in an old format is backed up before it is migrated."""
        if self._make and not self.folder.path.exists():
            self._make()
        self._lock = self._lock or self.folder.lock()
        # SQLite would put an empty database in the place of one that has gone.
        self.folder.database.stat()
        if self._version < schema.VERSION:
            self.folder.back_up(f"-format-{self._version}")
            self._version = schema.VERSION
        return database.connect(self.folder.database)

    def back_up_if_due(self) -> None:
        """On a thread, so that no move waits for it."""
        if abs(time.time() - self._backed_up_at) > BACKUP_SECONDS:
            self.wait()
            self._backed_up_at = time.time()
            self._backing_up = threading.Thread(target=self.folder.try_back_up, name="backup")
            self._backing_up.start()

    def wait(self) -> None:
        if self._backing_up:
            self._backing_up.join()

    def end(self) -> None:
        self.wait()
        if self._lock:
            self._lock.close()
