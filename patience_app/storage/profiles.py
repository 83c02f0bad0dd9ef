"""The players on this computer: creating, opening, switching, renaming and deleting their profiles."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from patience_app.errors import PatienceError
from patience_app.folders import data_folder
from patience_app.storage import database, schema
from patience_app.storage.faults import explained
from patience_app.storage.files import private_file, private_folder, remove_drafts, write_text
from patience_app.storage.folder import ProfileFolder, Tenancy
from patience_app.storage.names import name_key, tidy_name
from patience_app.storage.profile import Profile

DEFAULT_NAME = "Player"
_LIST_WAIT_SECONDS = 30


def open_profile(name: str) -> Profile:
    """For this program's sole use, created if it is absent. It does not become the current profile."""
    with _changing_list():
        folder = find_folder(name) or _create(name)
    with explained(folder.database), ExitStack() as undo:
        tenancy = Tenancy(folder)
        undo.callback(tenancy.end)
        version = folder.check()
        remove_drafts(folder.path)
        if version < schema.VERSION:
            folder.back_up(f"-format-{version}")
        db = undo.enter_context(database.connect(folder.database))
        profile = Profile(folder.name, db, folder.database, tenancy)
        # On a full disk this would keep the player out. It is tried again on closing.
        with suppress(PatienceError):
            profile.finish_forgetting()
        undo.pop_all()
    return profile


def read_profile(name: str) -> Profile:
    """An existing profile, to look at only. It may be open in a game meanwhile."""
    folder = profile_folder(name)
    if database.check(folder.database) < schema.VERSION:
        open_profile(name).close()
    return Profile(folder.name, database.connect_to_read(folder.database), folder.database)


def throwaway_profile() -> Profile:
    """It lives in memory, and nothing of it reaches the disk."""
    return Profile("Guest", database.connect(None))


def profile_names() -> list[str]:
    return sorted((folder.name for folder in _folders()), key=name_key)


def current_profile() -> str:
    """The name last switched to; failing that the first, or the one that a first game will create."""
    with suppress(OSError, UnicodeError):
        chosen = (_root() / "current.txt").read_text(encoding="utf-8-sig").strip()
        for folder in _folders():
            if folder.path.name == chosen:
                return folder.name
    return next(iter(profile_names()), DEFAULT_NAME)


def switch_profile(name: str) -> None:
    with _changing_list():
        write_text(_root() / "current.txt", profile_folder(name).path.name)


def create_profile(name: str) -> None:
    with _changing_list():
        _create(name)


def rename_profile(name: str, new_name: str) -> None:
    """It may be open meanwhile."""
    with _changing_list():
        folder = profile_folder(name)
        if find_folder(new_name) not in (None, folder):
            raise _taken(new_name)
        write_text(folder.name_file, tidy_name(new_name))


def delete_profile(name: str) -> None:
    """Remove a closed profile with its automatic backups."""
    with _changing_list():
        folder = profile_folder(name)
        folder.lock().close()
        # It leaves the list in one step. If a kill stops the rest, the next change to the list ends it.
        shutil.rmtree(folder.path.rename(folder.path.with_suffix(".part")))


def find_folder(name: str) -> ProfileFolder | None:
    key = name_key(tidy_name(name))
    return next((folder for folder in _folders() if name_key(folder.name) == key), None)


def profile_folder(name: str) -> ProfileFolder:
    if folder := find_folder(name):
        return folder
    raise PatienceError(f"There is no profile called {tidy_name(name)}. `patience profiles list` shows them.")


@contextmanager
def new_folder(name: str) -> Iterator[ProfileFolder]:
    """A folder to put a database in, which joins the list of profiles if the block succeeds."""
    with _changing_list(), _new_folder(name) as folder:
        yield folder


@contextmanager
def _new_folder(name: str) -> Iterator[ProfileFolder]:
    if find_folder(name):
        raise _taken(name)
    first = not _folders()
    draft = ProfileFolder(private_folder(_root() / f"{secrets.token_hex(4)}.part"))
    try:
        write_text(draft.name_file, tidy_name(name))
        yield draft
        draft.path.rename(draft.path.with_suffix(""))
    finally:
        shutil.rmtree(draft.path, ignore_errors=True)
    if first:
        write_text(_root() / "current.txt", draft.path.stem)


def _create(name: str) -> ProfileFolder:
    with _new_folder(name) as draft:
        database.connect(private_file(draft.database)).close()
    return profile_folder(name)


@contextmanager
def _changing_list() -> Iterator[None]:
    """One program at a time, so that two cannot both create one name."""
    with explained(_root()), closing(database.lock(private_folder(_root()) / "lock", _LIST_WAIT_SECONDS)):
        remove_drafts(_root())
        for unfinished in _root().glob("*.part"):
            shutil.rmtree(unfinished)
        yield


def _root() -> Path:
    return data_folder() / "profiles"


def _folders() -> list[ProfileFolder]:
    with explained(_root()):
        paths = sorted(_root().iterdir()) if _root().exists() else []
        return [ProfileFolder(path) for path in paths if path.is_dir() and not path.suffix]


def _taken(name: str) -> PatienceError:
    return PatienceError(f"There is already a profile called {tidy_name(name)}. Choose another name.")
