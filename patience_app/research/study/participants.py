"""The participants on this computer. All that a study keeps of one lies in one private folder."""

import os
import secrets
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from patience_app.errors import PatienceError
from patience_app.folders import data_folder
from patience_app.research.study import schema
from patience_app.storage import database
from patience_app.storage.faults import ProfileDamaged, ProfileInUse, ProfileTooNew, explained
from patience_app.storage.files import private_file, private_folder, write_text
from patience_app.storage.names import name_key, tidy_name

DEFAULT_STUDY = "Study"
_LIST_WAIT_SECONDS = 30
_WITHDRAWN = ".withdrawn"
_NO_DATE = 946_684_800  # The first second of 2000. Some file systems cannot hold an earlier one.


@dataclass(frozen=True)
class Participant:
    path: Path

    @property
    def token(self) -> str:
        """Random, and written into their profile, so that every copy of it can be told for theirs."""
        return self.path.stem

    @property
    def pseudonym(self) -> str:
        return self._text("pseudonym.txt") or self.token

    @property
    def study(self) -> str:
        return self._text("study.txt") or DEFAULT_STUDY

    @property
    def database(self) -> Path:
        return self.path / "record.db"

    @property
    def profile_folder(self) -> str:
        """The name of their profile's folder, which outlasts any renaming."""
        return self._text("profile.txt")

    def lock(self) -> sqlite3.Connection:
        """Held through a visit, a review or a withdrawal."""
        with record_faults(self.path):
            return database.lock(self.path / "lock")

    def exports(self) -> list[str]:
        return self._text("exports.txt").splitlines()

    def note_export(self, folder: Path) -> None:
        """So that a withdrawal can say where else their data went."""
        with record_faults(self.path):
            places = dict.fromkeys([*self.exports(), str(folder.absolute())])
            write_text(self.path / "exports.txt", "\n".join(places))

    def _text(self, name: str) -> str:
        with suppress(OSError, UnicodeError):
            return (self.path / name).read_text(encoding="utf-8-sig").strip()
        return ""


def study_names() -> list[str]:
    return sorted({name_key(one.study): one.study for one in participants()}.values(), key=name_key)


def participants(study: str | None = None) -> list[Participant]:
    """Those of one study, or of all, by pseudonym."""
    with record_faults(participants_folder()):
        everyone = [
            Participant(path) for path in participants_folder().glob("*") if path.is_dir() and not path.suffix
        ]
    chosen = [one for one in everyone if study is None or name_key(one.study) == name_key(study)]
    return sorted(chosen, key=lambda one: name_key(one.pseudonym))


def find_participant(pseudonym: str) -> Participant | None:
    key = name_key(tidy_name(pseudonym))
    return next((one for one in participants() if name_key(one.pseudonym) == key), None)


def participant_called(pseudonym: str) -> Participant:
    if found := find_participant(pseudonym):
        return found
    raise PatienceError(
        f"There is no participant called {tidy_name(pseudonym)}. `patience study list` shows them."
    )


def enrol(pseudonym: str, study: str = DEFAULT_STUDY) -> Participant:
    """A pseudonym names one person on this computer, whatever the study."""
    pseudonym, study = tidy_name(pseudonym), tidy_name(study)
    with changing_the_list():
        if find_participant(pseudonym):
            raise PatienceError(f"There is already a participant called {pseudonym}. Choose another.")
        for unfinished in participants_folder().glob("*.part"):
            shutil.rmtree(unfinished)
        draft = Participant(private_folder(participants_folder() / f"{secrets.token_hex(12)}.part"))
        write_text(draft.path / "pseudonym.txt", pseudonym)
        write_text(draft.path / "study.txt", study)
        database.connect(private_file(draft.database), schema).close()
        return Participant(draft.path.rename(draft.path.with_suffix("")))


@contextmanager
def changing_the_list() -> Iterator[None]:
    """One program at a time."""
    root = participants_folder()
    with record_faults(root), closing(database.lock(private_folder(root) / "lock", _LIST_WAIT_SECONDS)):
        yield


@contextmanager
def record_faults(path: Path) -> Iterator[None]:
    """As for a profile's files, but with the remedies that apply to a participant's."""
    try:
        with explained(path):
            yield
    except ProfileDamaged as error:
        raise PatienceError(
            f"This participant's record is damaged ({path}). It was left as it is. "
            "Put back a copy of its folder, or rescue what is left with SQLite's .recover command."
        ) from error
    except ProfileTooNew as error:
        raise PatienceError(f"{path} was saved by a newer Patience. Update Patience to use it.") from error
    except ProfileInUse as error:
        raise PatienceError(
            "This participant is open in another copy of Patience. End that visit or review first."
        ) from error


def participants_folder() -> Path:
    return data_folder() / "participants"


def withdrawals(study: str | None = None) -> int:
    """How many have left one study, or any: a bare number, with no name, date, condition or order."""
    with record_faults(participants_folder()):
        files = participants_folder().glob(f"*{_WITHDRAWN}") if study is None else [_withdrawals_file(study)]
        return sum(_withdrawals_in(file) for file in files if file.exists())


def count_withdrawal(study: str) -> None:
    with changing_the_list():
        write_text(_withdrawals_file(study), str(withdrawals(study) + 1))
        os.utime(_withdrawals_file(study), (_NO_DATE, _NO_DATE))


def _withdrawals_file(study: str) -> Path:
    """Not named after the study, since a study of one person may be named after them."""
    return participants_folder() / (sha256(name_key(study).encode()).hexdigest()[:12] + _WITHDRAWN)


def _withdrawals_in(file: Path) -> int:
    try:
        return int(file.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise PatienceError(
            f"{file} should hold the number of withdrawals from a study. Put it right, or delete the file."
        ) from error
