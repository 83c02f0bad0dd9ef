"""Which profiles there are, and a glimpse into one. It imports little, since the first frame waits for it."""

import json
import os
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from patience_app.errors import PatienceError
from patience_app.folders import data_folder
from patience_app.game.game import Game
from patience_app.storage import games
from patience_app.storage.faults import explained
from patience_app.storage.names import name_key, tidy_name
from patience_app.storage.reading import open_to_read

DEFAULT_NAME = "Player"
DATABASE, NAME_FILE, CURRENT_FILE = "profile.db", "name.txt", "current.txt"


def root() -> Path:
    return data_folder() / "profiles"


def folders() -> list[Path]:
    with explained(root()):
        paths = sorted(root().iterdir()) if root().exists() else []
        return [path for path in paths if path.is_dir() and not path.suffix]


def name_in(folder: Path) -> str:
    """Kept outside the database, so that a damaged profile can still be found."""
    with suppress(OSError, UnicodeError):
        return (folder / NAME_FILE).read_text(encoding="utf-8-sig").strip() or folder.name
    return folder.name


def folder_of(name: str) -> Path | None:
    key = name_key(tidy_name(name))
    return next((folder for folder in folders() if name_key(name_in(folder)) == key), None)


def profile_names() -> list[str]:
    return sorted(map(name_in, folders()), key=name_key)


def current_profile() -> str:
    """The name last switched to; failing that the first, or the one that a first game will create."""
    with suppress(OSError, UnicodeError):
        chosen = root() / (root() / CURRENT_FILE).read_text(encoding="utf-8-sig").strip()
        if chosen in folders():
            return name_in(chosen)
    return next(iter(profile_names()), DEFAULT_NAME)


def glimpse(name: str, kind: str | None = None) -> tuple[dict[str, Any], Game | None]:
    """The settings and saved game, unchecked and only for showing. Opening the profile explains faults."""
    folder = folder_of(name)
    # SQLite would give a read-only file's mode to its WAL, for good.
    if folder and os.access(folder / DATABASE, os.W_OK):
        with (
            suppress(sqlite3.Error, PatienceError, ValueError, TypeError, AttributeError),
            closing(open_to_read(folder / DATABASE, wait=0)) as db,
        ):
            return {
                key: json.loads(value) for key, value in db.execute("SELECT * FROM settings")
            }, games.load(db, kind)
    return {}, None
