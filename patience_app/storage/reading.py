"""Opening an SQLite file to read it, even on a disk that has no room for the index of its WAL."""

import os
import sqlite3
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote
from weakref import WeakSet

from patience_app.storage.faults import DiskRefused, explained


class Connection(sqlite3.Connection):
    """Closing it lets go of the files at once.

    Otherwise a half-read query keeps them open, as it does from the traceback of an error about damage.
    Windows would then refuse to put a backup in their place.
    """

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._cursors = WeakSet[sqlite3.Cursor]()

    def execute(self, sql: str, parameters: Any = (), /) -> sqlite3.Cursor:
        self._cursors.add(cursor := self.cursor())
        return cursor.execute(sql, parameters)

    def close(self) -> None:
        while self._cursors:
            self._cursors.pop().close()
        super().close()


def open_to_read(path: Path, wait: float = 5.0) -> sqlite3.Connection:
    with suppress(DiskRefused), explained(path):
        try:
            return _opened(path, "mode=ro", wait)
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_READONLY_ROLLBACK:
                raise
        # On a network there is no WAL, and a kill has left half a write. Only a writer may take that back.
        _opened(path, "mode=rw", wait).close()
        return _opened(path, "mode=ro", wait)
    # SQLite builds the index in memory if it may not write it. With no WAL, the one file is all there is.
    wal = Path(f"{path}-wal")
    logged = wal.exists() and wal.stat().st_size
    return _opened(path, "mode=ro&readonly_shm=1" if logged else "immutable=1", wait)


def address(path: Path, options: str) -> str:
    """`Path.as_uri` would make a host of a network path's server, and SQLite refuses any host."""
    return f"file:{quote(os.fsencode(path.absolute()), safe='')}?{options}"


def _opened(path: Path, options: str, wait: float) -> sqlite3.Connection:
    connection = Connection(address(path, options), uri=True, timeout=wait)
    try:
        connection.execute("PRAGMA user_version")  # No file is touched until it is first used.
    except BaseException:
        connection.close()
        raise
    return connection
