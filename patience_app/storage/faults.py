"""What can go wrong with a profile's files, in words that a player can act on."""

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from patience_app.errors import PatienceError
from patience_app.messages import tr

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT)


class ProfileDamaged(PatienceError):
    """`backups.recover_profile` is the remedy."""

    def __init__(self, path: Path | None) -> None:
        super().__init__(
            tr(
                "This profile is damaged ({path}). Recover it from its automatic backup, in the window "
                "or with `{command}`. The damaged file will be kept.",
                path=path,
                command="patience profiles recover NAME",
            )
        )


class DiskRefused(PatienceError):
    """It is full or failing, which may pass."""


class DiskFull(DiskRefused):
    pass


class ProfileTooNew(PatienceError):
    pass


class ProfileInUse(PatienceError):
    def __init__(self) -> None:
        super().__init__(
            tr(
                "This profile is open in another copy of Patience. "
                "Close that copy, or choose another profile."
            )
        )


@contextmanager
def explained(path: Path | None) -> Iterator[None]:
    """Turn a failure of the disk or the database into an error with a remedy."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        # Python's own complaints carry no code. Of those, only text that is not UTF-8 is not our bug.
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        undecodable = not code and isinstance(error, sqlite3.OperationalError)
        if undecodable or code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise ProfileDamaged(path) from error
        if code == sqlite3.SQLITE_BUSY:
            raise ProfileInUse from error
        if code == sqlite3.SQLITE_FULL:
            raise _disk_full(path) from error
        if code == sqlite3.SQLITE_CANTOPEN and path and _takes_no_file(path.parent):
            raise _disk_full(path) from error
        if code in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM):
            raise _read_only(path) from error
        if code == sqlite3.SQLITE_IOERR:
            raise _disk_failed(path, str(error)) from error
        raise
    except OSError as error:
        if error.errno in _NO_ROOM:
            raise _disk_full(path) from error
        if error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
            raise _read_only(path) from error
        if error.errno in (errno.ENOENT, errno.ENOTDIR, errno.EEXIST, errno.ENAMETOOLONG):
            advice = tr("Cannot use {path}: {cause}. Check the path.", path=path, cause=error.strerror)
            raise PatienceError(advice) from error
        raise _disk_failed(path, str(error.strerror)) from error


def _takes_no_file(folder: Path) -> bool:
    """Some full disks refuse even an empty file, and SQLite does not say why it could not make one."""
    import tempfile  # The first frame need not wait for it.

    try:
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        return error.errno in _NO_ROOM
    return False


def _disk_full(path: Path | None) -> PatienceError:
    return DiskFull(
        tr(
            "The disk is full, so {path} could not be written. Free some space. "
            "What was saved before is safe.",
            path=path,
        )
    )


def _read_only(path: Path | None) -> PatienceError:
    return PatienceError(
        tr(
            "{path} is read-only, or belongs to another user. Allow writing to it and its folder, "
            "or choose another place (PATIENCE_HOME moves the profiles).",
            path=path,
        )
    )


def _disk_failed(path: Path | None, cause: str) -> PatienceError:
    return DiskRefused(
        tr(
            "The disk refused {path} ({cause}). Check that it is connected and not full, then try again.",
            path=path,
            cause=cause,
        )
    )
