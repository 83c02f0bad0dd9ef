"""Opening an SQLite file to read it, even on a disk that has no room for the index of its WAL."""

import sqlite3
from contextlib import suppress
from pathlib import Path

from patience_app.storage.faults import DiskRefused, explained


def open_to_read(path: Path, wait: float = 5.0) -> sqlite3.Connection:
    with suppress(DiskRefused), explained(path):
        return _opened(path, "mode=ro", wait)
    # SQLite builds the index in memory if it may not write it. With no WAL, the one file is all there is.
    wal = Path(f"{path}-wal")
    logged = wal.exists() and wal.stat().st_size
    return _opened(path, "mode=ro&readonly_shm=1" if logged else "immutable=1", wait)


def _opened(path: Path, options: str, wait: float) -> sqlite3.Connection:
    connection = sqlite3.connect(f"{path.absolute().as_uri()}?{options}", uri=True, timeout=wait)
    try:
        connection.execute("PRAGMA user_version")  # No file is touched until it is first used.
    except BaseException:
        connection.close()
        raise
    return connection
