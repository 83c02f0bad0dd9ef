"""Backups that a person asks for, restoring from them, and recovering a damaged profile."""

import json
import shutil
import sqlite3
from contextlib import closing, suppress
from datetime import datetime
from hashlib import sha256
from itertools import count
from pathlib import Path

from sqlite_utils import Database

from patience_app.errors import PatienceError
from patience_app.folders import data_folder
from patience_app.messages import tr
from patience_app.storage import database
from patience_app.storage.faults import ProfileDamaged, ProfileTooNew, explained
from patience_app.storage.files import private_file, private_folder, remove_drafts, replacing, write_text
from patience_app.storage.folder import ProfileFolder
from patience_app.storage.names import file_stem
from patience_app.storage.profile import Profile
from patience_app.storage.profiles import find_folder, new_folder, profile_folder, read_profile
from patience_app.storage.reading import address
from patience_app.storage.store import Store

LARGEST_BACKUP = 1_000_000_000
# A setting. The backups of a profile that has it are listed under its value, to be found and erased later.
TRACKED_AS = "tracked_as"


def backups_folder() -> Path:
    return data_folder() / "backups"


def saved_backups() -> list[Path]:
    """Those made with no place named, newest first."""
    with explained(backups_folder()):
        return sorted(backups_folder().glob("*.db"), key=lambda path: path.stat().st_mtime, reverse=True)


def back_up_profile(name: str, path: Path | None = None) -> Path:
    """Copy a profile, open or not, to a new file or into a folder. Forgetting never reaches this copy."""
    folder = profile_folder(name)
    database.check(folder.database)
    with explained(path or backups_folder()):
        path = path or private_folder(backups_folder())
        if path.is_dir():
            path = _unused_file(path, folder.name)
        elif path.exists():
            raise PatienceError(tr("{path} already exists. Choose another name for the backup.", path=path))
        _track(name, path)
        with replacing(path) as draft:
            database.copy(folder.database, draft)
            with Database(draft, execute_plugins=False) as db:
                db.execute("REPLACE INTO notes VALUES ('name', ?)", [folder.name])
    return path


def made_elsewhere(token: str) -> list[Path]:
    """Where the backups of a tracked profile were put, apart from the `saved_backups`."""
    places = _places_file(token)
    return list(map(Path, json.loads(places.read_text(encoding="utf-8")))) if places.exists() else []


def stop_tracking(token: str) -> None:
    _places_file(token).unlink(missing_ok=True)


def _track(name: str, backup: Path) -> None:
    with read_profile(name) as profile:
        token = str(profile.settings().get(TRACKED_AS, ""))
    if token and backup.parent != backups_folder():
        private_folder(backups_folder())
        places = dict.fromkeys([*made_elsewhere(token), backup.resolve()])
        write_text(_places_file(token), json.dumps(list(map(str, places))))


def _places_file(token: str) -> Path:
    return backups_folder() / f"{sha256(token.encode()).hexdigest()[:16]}.json"


def delete_backup(path: Path) -> None:
    """Remove one of the `saved_backups`."""
    with explained(path):
        (backups_folder() / path.name).unlink()


def restore_profile(path: Path, name: str | None = None, replace: bool = False) -> str:
    """Make a profile from a backup, by default under the name it had. Returns that name.

    With `replace`, a closed profile of that name gives way, and its database is set aside.
    """
    with explained(path):
        if not path.is_file():
            raise PatienceError(
                tr("{path} is not a file. Give a backup made by `patience profiles backup`.", path=path)
            )
        if path.stat().st_size > LARGEST_BACKUP:
            raise PatienceError(
                tr("{path} is over 1 GB, too large for a backup. Check that it is the right file.", path=path)
            )
    try:
        name = _name_in(path) if name is None else name
        if replace and (folder := find_folder(name)):
            with closing(folder.lock()):
                _replace(folder, path)
        else:
            with new_folder(name) as folder:
                _copy_checked(path, private_file(folder.database))
    except ProfileDamaged as error:
        raise PatienceError(
            tr(
                "{path} is damaged, or is not a backup of a Patience profile. Try another. "
                "Nothing was changed.",
                path=path,
            )
        ) from error
    except ProfileTooNew as error:
        raise ProfileTooNew(f"{path}: {error}") from error
    return profile_folder(name).name


def examine_profile(name: str) -> None:
    """Raise what opening it and playing would, from a program that does not have it open."""
    folder = profile_folder(name)
    with explained(folder.database):
        folder.check()
        _read_through(folder.database)


def recover_profile(name: str) -> str:
    """Put a damaged profile back to its newest sound backup, and say what was done.

    With no sound backup it starts afresh, so that the player can at least play. The damaged file is kept.
    """
    folder = profile_folder(name)
    with explained(folder.database), closing(folder.lock()):
        with suppress(ProfileDamaged):
            examine_profile(name)
            return tr("{name} is not damaged. Nothing was changed.", name=folder.name)
        for backup in folder.backups():
            with suppress(ProfileDamaged):
                made = datetime.fromtimestamp(backup.stat().st_mtime)
                _replace(folder, backup)
                return tr(
                    "{name} is back as it was on {date} at {time}. The damaged file is kept.",
                    name=folder.name,
                    date=f"{made:%Y-%m-%d}",
                    time=f"{made:%H:%M}",
                )
        _replace(folder, None)
        return tr(
            "{name} had no sound backup, and starts afresh. The damaged file is kept.", name=folder.name
        )


def _replace(folder: ProfileFolder, backup: Path | None) -> None:
    with explained(folder.database):
        remove_drafts(folder.path)
        with replacing(folder.database) as draft:
            if backup:
                _copy_checked(backup, draft)
            else:
                database.connect(draft).close()
            folder.set_aside()


def _copy_checked(backup: Path, draft: Path) -> None:
    """Only the copy is opened for writing, and it is read right through before it is trusted."""
    shutil.copyfile(backup, draft)
    # A profile.db copied by hand from a running or killed game has its last moves in a second file.
    for ending in ("-wal", "-journal"):
        if (log := Path(f"{backup}{ending}")).is_file():
            shutil.copyfile(log, private_file(Path(f"{draft}{ending}")))
    database.check(draft)
    with explained(draft), database.expecting_our_tables(draft), database.connect(draft) as db:
        _read_through(draft)  # Which checks it again, now that it is up to date.
        # A model from elsewhere could crash CRFsuite whatever its checksum, and the lessons rebuild it.
        db.execute("DELETE FROM model")
        # Forgetting ends with a backup, whose note would have the file just set aside erased.
        db.execute("DELETE FROM notes")
        # Closing would do this too, but would keep quiet about a full disk.
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def _read_through(path: Path) -> None:
    with Profile("", Store(database.connect_to_view(path), path)) as profile:
        profile.settings()
        profile.statistics()
        profile.command_log()
        profile.sessions()
        profile.listing()
        profile.history()
        ids = profile.lesson_ids()
        for start in range(0, len(ids), 1000):
            profile.lessons(ids[start : start + 1000])


def _name_in(backup: Path) -> str:
    """An automatic backup holds no name, so it goes by that of its file."""
    # `immutable` keeps SQLite from writing anything beside a file that is not ours.
    uri = address(backup, "immutable=1")
    with suppress(sqlite3.Error), closing(sqlite3.connect(uri, uri=True)) as connection:
        if row := connection.execute("SELECT value FROM notes WHERE key = 'name'").fetchone():
            return str(row[0])
    return backup.stem


def _unused_file(folder: Path, name: str) -> Path:
    stem = file_stem(name, f"{datetime.now():%Y-%m-%d-%H%M}")
    paths = (folder / (f"{stem}-{copy}.db" if copy > 1 else f"{stem}.db") for copy in count(1))
    return next(path for path in paths if not path.exists())
