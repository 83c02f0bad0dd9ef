"""The players on this computer: creating, opening, switching, renaming and deleting their profiles."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import chain, count

from patience_app.errors import PatienceError
from patience_app.messages import tr
from patience_app.storage import database, roster
from patience_app.storage.faults import DiskRefused, explained
from patience_app.storage.files import private_file, private_folder, remove_drafts, write_text
from patience_app.storage.folder import ProfileFolder, Tenancy
from patience_app.storage.names import LONGEST_NAME, tidy_name
from patience_app.storage.profile import Profile
from patience_app.storage.store import Store

_LIST_WAIT_SECONDS = 30


def open_profile(name: str) -> Profile:
    """For this program's sole use, created if it is absent. It does not become the current profile.

    On a full disk it opens all the same, and is created, migrated or saved once there is room.
    """
    try:
        with _changing_list():
            folder = find_folder(name) or _create(name)
    except DiskRefused as fault:
        if (found := find_folder(name)) is None:
            return _profile_to_be(name, fault)
        folder = found
    with explained(folder.database), ExitStack() as undo:
        tenancy = Tenancy(folder)
        undo.callback(tenancy.end)
        tenancy.check()
        remove_drafts(folder.path)
        try:
            with explained(folder.database):
                store = Store(tenancy.connect(), folder.database, tenancy.connect)
        except DiskRefused as fault:
            store = Store.holding(fault, folder.database, tenancy.connect)
        undo.callback(store.db.close)
        profile = Profile(folder.name, store, tenancy)
        # On a full disk this would keep the player out. It is tried again with whatever else is unsaved.
        with suppress(PatienceError):
            profile.finish_forgetting()
        undo.pop_all()
    return profile


def _profile_to_be(name: str, fault: DiskRefused) -> Profile:
    folder = _unused_folder()

    def make() -> None:
        with _changing_list():
            # Another copy of Patience may have taken the name meanwhile.
            numbered = (f"{tidy_name(name)[: LONGEST_NAME - 4]} {number}" for number in count(2))
            _create(next(one for one in chain([name], numbered) if not find_folder(one)), folder)

    tenancy = Tenancy(folder, make)
    return Profile(tidy_name(name), Store.holding(fault, folder.database, tenancy.connect), tenancy)


def read_profile(name: str) -> Profile:
    """An existing profile, to look at only. It may be open in a game meanwhile."""
    folder = profile_folder(name)
    return Profile(folder.name, Store(database.connect_to_view(folder.database), folder.database))


def throwaway_profile() -> Profile:
    """It lives in memory, and nothing of it reaches the disk."""
    return Profile(tr("Guest"), Store(database.connect(None)))


def switch_profile(name: str) -> None:
    with _changing_list():
        write_text(roster.root() / roster.CURRENT_FILE, profile_folder(name).path.name)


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
    path = roster.folder_of(name)
    return ProfileFolder(path) if path else None


def profile_folder(name: str) -> ProfileFolder:
    if folder := find_folder(name):
        return folder
    raise PatienceError(
        tr("There is no profile called {name}. `patience profiles list` shows them.", name=tidy_name(name))
    )


@contextmanager
def new_folder(name: str) -> Iterator[ProfileFolder]:
    """A folder to put a database in, which joins the list of profiles if the block succeeds."""
    with _changing_list(), _new_folder(name) as folder:
        yield folder


@contextmanager
def _new_folder(name: str, place: ProfileFolder | None = None) -> Iterator[ProfileFolder]:
    if find_folder(name):
        raise _taken(name)
    path = (place or _unused_folder()).path
    draft = ProfileFolder(private_folder(path.with_suffix(".part")))
    try:
        write_text(draft.name_file, tidy_name(name))
        yield draft
        # All that needs room comes before the folder joins the list.
        draft.lock().close()
        if not roster.folders():
            write_text(roster.root() / roster.CURRENT_FILE, path.name)
        draft.path.rename(path)
    finally:
        shutil.rmtree(draft.path, ignore_errors=True)


def _unused_folder() -> ProfileFolder:
    return ProfileFolder(roster.root() / secrets.token_hex(4))


def _create(name: str, place: ProfileFolder | None = None) -> ProfileFolder:
    with _new_folder(name, place) as draft, database.connect(private_file(draft.database)) as db:
        # Closing would do this too, but would keep quiet about a full disk.
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    return profile_folder(name)


@contextmanager
def _changing_list() -> Iterator[None]:
    """One program at a time, so that two cannot both create one name."""
    with (
        explained(roster.root()),
        closing(database.lock(private_folder(roster.root()) / "lock", _LIST_WAIT_SECONDS)),
    ):
        remove_drafts(roster.root())
        for unfinished in roster.root().glob("*.part"):
            shutil.rmtree(unfinished)
        yield


def _taken(name: str) -> PatienceError:
    return PatienceError(
        tr("There is already a profile called {name}. Choose another name.", name=tidy_name(name))
    )
