"""Opening, checking, copying and locking an SQLite file: a profile's, unless another format is given."""

import ctypes
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Protocol

from sqlite_utils import Database, Migrations

from patience_app.messages import tr
from patience_app.storage import schema
from patience_app.storage.faults import ProfileDamaged, ProfileTooNew, explained
from patience_app.storage.files import private_file
from patience_app.storage.reading import Connection, open_to_read

_WAL_BYTES = 8_000_000
# With WAL, NORMAL survives a kill and spares each move a wait for the disk.
_LOCAL = ("journal_mode = WAL", "synchronous = NORMAL", f"journal_size_limit = {_WAL_BYTES}")
# WAL needs memory that all readers share, and two computers have none. Without it a move may have to wait
# for a backup to be read, though never for so long that the game would be taken for hung.
_ON_NETWORK = ("journal_mode = DELETE", "synchronous = FULL", "busy_timeout = 20000")


class Format(Protocol):
    """A module such as `schema`."""

    APPLICATION_ID: int
    VERSION: int
    migrations: Migrations


def connect(path: Path | None, schema: Format = schema) -> Database:
    """A database brought up to date, in memory if there is no path. `check` an old file first."""
    journal = _ON_NETWORK if path and is_on_network(path) else _LOCAL
    return _prepared(Database(Connection(path or ":memory:"), execute_plugins=False), schema, journal)


def connect_to_view(path: Path) -> Database:
    """A sound profile's database in today's format, to read only. An old one is migrated in memory."""
    old = check(path) < schema.VERSION
    with explained(path):
        db = in_memory(path) if old else connect_to_read(path)
    db.execute("PRAGMA query_only = ON")
    return db


def in_memory(path: Path | None) -> Database:
    """A profile's database copied and brought up to date with no use of the disk. Empty with no path."""
    db = Database(":memory:", execute_plugins=False)
    db.execute("PRAGMA temp_store = MEMORY")
    if path:
        with closing(open_to_read(path)) as original:
            original.backup(db.conn)
    return _prepared(db, schema)


def _prepared(db: Database, schema: Format, journal: tuple[str, ...] = ()) -> Database:
    try:
        for pragma in (*journal, "foreign_keys = ON", "secure_delete = ON"):
            db.execute(f"PRAGMA {pragma}").close()
        schema.migrations.apply(db)
    except BaseException:
        db.close()
        raise
    return db


def connect_to_read(path: Path) -> Database:
    return Database(open_to_read(path), execute_plugins=False)


def check(path: Path, schema: Format = schema) -> int:
    """The version of a sound profile, found without changing a byte of it."""
    with explained(path):
        path.parent.stat()  # A folder that is out of reach, as when the network is down, is not damage.
        # SQLite would take an emptied file for a new database, and the loss would go unnoticed.
        if not path.is_file() or not path.stat().st_size:
            raise ProfileDamaged(path)
        with expecting_our_tables(path), connect_to_read(path) as db:
            version: int = db.execute("PRAGMA user_version").fetchone()[0]
            if db.execute("PRAGMA application_id").fetchone()[0] != schema.APPLICATION_ID or version < 1:
                raise ProfileDamaged(path)
            if version > schema.VERSION:
                raise ProfileTooNew(
                    tr(
                        "This profile was saved by a newer Patience (format {found}; this one reads up to "
                        "{newest}). Update Patience to use it. Nothing was changed.",
                        found=version,
                        newest=schema.VERSION,
                    )
                )
            if db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
                raise ProfileDamaged(path)
            if not _is_as_we_made_it(db, version, schema):
                raise ProfileDamaged(path)
    return version


@contextmanager
def expecting_our_tables(path: Path) -> Iterator[None]:
    """SQLite reports a garbled table as it would a mistake in a query, or in words that do not decode."""
    try:
        yield
    except (UnicodeDecodeError, sqlite3.OperationalError) as error:
        if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) != sqlite3.SQLITE_ERROR:
            raise
        raise ProfileDamaged(path) from error


def _is_as_we_made_it(db: Database, version: int, schema: Format) -> bool:
    """A researcher's own tables may be there too, but no trigger that could act on ours."""
    pending = [migration.name for migration in schema.migrations.pending(db)]
    with Database(":memory:", execute_plugins=False) as ours:
        schema.migrations.apply(ours, stop_before=pending)
        same_version = ours.execute("PRAGMA user_version").fetchone()[0] == version
        return same_version and _columns(ours) <= _columns(db) and not db.triggers


def _columns(db: Database) -> set[tuple[object, ...]]:
    """With what they refer to."""
    return {
        row
        for pragma in ("pragma_table_info", "pragma_foreign_key_list")
        for row in db.execute(f"SELECT t.name, c.* FROM sqlite_master t, {pragma}(t.name) c")
    }


def copy(path: Path, empty_file: Path) -> None:
    """One moment of a database that may be in use, with none of its free pages."""
    with closing(connect_to_read(path).conn) as connection:
        connection.execute("VACUUM INTO ?", [str(empty_file.absolute())])


def lock(path: Path, wait: float = 0) -> sqlite3.Connection:
    """Held until it is closed. SQLite's own lock works on every platform and dies with its process."""
    with explained(path.parent):
        connection = sqlite3.connect(private_file(path), timeout=wait)
        try:
            connection.execute("PRAGMA journal_mode = OFF")
            connection.execute("BEGIN EXCLUSIVE")
        except BaseException:
            connection.close()
            raise
    return connection


_DRIVE_REMOTE = 4
_FILE_SYSTEMS = {"9p", "afpfs", "afs", "ceph", "cifs", "fuse.glusterfs", "fuse.sshfs", "lustre"}
_FILE_SYSTEMS |= {"nfs", "nfs4", "smb3", "smbfs", "webdav"}


def is_on_network(path: Path) -> bool:
    if sys.platform == "win32":
        roots = {path.absolute().anchor, path.resolve().anchor}
        # A root such as \\server\share\ has no drive letter.
        return any(
            ":" not in root or ctypes.windll.kernel32.GetDriveTypeW(root) == _DRIVE_REMOTE for root in roots
        )
    import psutil

    # Of two mounts in one place, the later hides the earlier.
    kinds = {Path(mount.mountpoint): mount.fstype for mount in psutil.disk_partitions(all=True)}
    return next((kinds[folder] for folder in path.resolve().parents if folder in kinds), "") in _FILE_SYSTEMS
