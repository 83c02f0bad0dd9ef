"""A participant's profile, and their withdrawal, which finds every copy of it by the token inside."""

import mmap
import shutil
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from patience_app.errors import PatienceError
from patience_app.folders import data_folder
from patience_app.research.study.participants import (
    DEFAULT_STUDY,
    Participant,
    count_withdrawal,
    enrol,
    find_participant,
    participants,
    record_faults,
)
from patience_app.storage import backups, profiles
from patience_app.storage.faults import explained
from patience_app.storage.files import write_text
from patience_app.storage.folder import ProfileFolder
from patience_app.storage.profile import Profile
from patience_app.storage.roster import profile_names


def admit(pseudonym: str, study: str | None) -> Participant:
    """The participant of this name, who is enrolled if they are new."""
    if participant := find_participant(pseudonym):
        if study is not None and participant not in participants(study):
            raise PatienceError(
                f"{participant.pseudonym} takes part in {participant.study}. Leave out --study, "
                "or choose another pseudonym."
            )
        return participant
    _refuse_if_taken(pseudonym)
    return enrol(pseudonym, DEFAULT_STUDY if study is None else study)


def profile_name_of(participant: Participant) -> str | None:
    return next((folder.name for folder in _profiles_of(participant)), None)


def participants_with(profile: Profile) -> list[Participant]:
    """The one whose profile this is, if there is one."""
    token = profile.settings().get(backups.TRACKED_AS)
    return [one for one in participants() if one.token == token]


def open_profile_of(participant: Participant) -> Profile:
    """An ordinary profile, at first named by the pseudonym. It is made if they have none."""
    if (name := profile_name_of(participant)) is None:
        name = participant.pseudonym
        _refuse_if_taken(name)
        profiles.create_profile(name)
    with record_faults(participant.path):
        write_text(participant.path / "profile.txt", profiles.profile_folder(name).path.name)
    profile = profiles.open_profile(name)
    try:
        profile.set_setting(backups.TRACKED_AS, participant.token)
    except BaseException:
        profile.close()
        raise
    return profile


def withdraw(participant: Participant) -> list[str]:
    """Erase them, and count one more withdrawal from their study."""
    study, left = participant.study, erase(participant)
    try:
        count_withdrawal(study)
    except PatienceError as error:
        left.append(f"Count this withdrawal by hand, since the count could not be saved. {error}")
    return left


def erase(participant: Participant) -> list[str]:
    """Erase their record, their profile and every backup of it. Returns the places left to see to by hand.

    The folder that knows the token goes last, so a withdrawal that is cut short can be run again.
    """
    token = participant.token
    left = [
        f"Delete the export or report {place}. If others are in it, make it again."
        for place in participant.exports()
    ]
    with closing(participant.lock()):
        own = list(_profiles_of(participant))
        for folder in own:
            folder.lock().close()  # If one is in use, nothing has been erased yet.
        for folder in own:
            profiles.delete_profile(folder.name)
        with explained(data_folder()):
            # Another profile that once had their backup restored over it keeps copies of that.
            for file in [*(data_folder() / "profiles").rglob("*.db*"), *backups.backups_folder().glob("*")]:
                if _holds(file, token):
                    _erase_database(file)
            left += [place for file in backups.made_elsewhere(token) if (place := _erase_backup(file, token))]
            backups.stop_tracking(token)
            _erase_database(participant.database)
    with record_faults(participant.path):
        shutil.rmtree(participant.path)
    return left


def _erase_backup(file: Path, token: str) -> str | None:
    try:
        if not file.exists():
            return f"The backup {file} is no longer there. If it was moved or unplugged, delete it."
        if _holds(file, token):
            _erase_database(file)
    except OSError as error:
        return f"Delete the backup {file}, which could not be erased ({error.strerror})."
    return None


def _erase_database(file: Path) -> None:
    name = file.name.removesuffix("-wal")
    for suffix in ("", "-shm", "-wal"):
        file.with_name(name + suffix).unlink(missing_ok=True)


def _profiles_of(participant: Participant) -> Iterator[ProfileFolder]:
    """Their own first, however it has been renamed or damaged; then any restored from its backups."""
    folders = [profiles.profile_folder(name) for name in profile_names()]
    own = [folder for folder in folders if folder.path.name == participant.profile_folder]
    yield from own
    for folder in (folder for folder in folders if folder not in own):
        with explained(folder.path):
            files = folder.path.glob(f"{folder.database.name}*")
            restored = any(_holds(file, participant.token) for file in files)
        if restored:
            yield folder


def _holds(file: Path, token: str) -> bool:
    """The bytes are searched, since a damaged database still holds a voice."""
    if not file.is_file() or not file.stat().st_size:
        return False
    with file.open("rb") as stream, mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return content.find(token.encode()) >= 0


def _refuse_if_taken(pseudonym: str) -> None:
    if profiles.find_folder(pseudonym):
        raise PatienceError(
            f"{pseudonym} is the name of a player's own profile, which a study must not touch. "
            "Choose another pseudonym, or rename that profile."
        )
