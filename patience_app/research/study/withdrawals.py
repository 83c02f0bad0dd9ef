"""How many have left each study: a bare number, with no name, date, condition or order."""

import os
from hashlib import sha256
from pathlib import Path

from patience_app.errors import PatienceError
from patience_app.research.study.participants import changing_the_list, participants_folder, record_faults
from patience_app.storage.files import write_text
from patience_app.storage.names import name_key

_SUFFIX = ".withdrawn"
_NO_DATE = 946_684_800  # The first second of 2000. Some file systems cannot hold an earlier one.


def withdrawals(study: str | None = None) -> int:
    """From one study, or from all."""
    with record_faults(participants_folder()):
        files = participants_folder().glob(f"*{_SUFFIX}") if study is None else [_file(study)]
        return sum(_count(file) for file in files if file.exists())


def count_withdrawal(study: str) -> None:
    with changing_the_list():
        write_text(_file(study), str(withdrawals(study) + 1))
        os.utime(_file(study), (_NO_DATE, _NO_DATE))


def _file(study: str) -> Path:
    """Not named after the study, since a study of one person may be named after them."""
    return participants_folder() / (sha256(name_key(study).encode()).hexdigest()[:12] + _SUFFIX)


def _count(file: Path) -> int:
    try:
        return int(file.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise PatienceError(
            f"{file} should hold the number of withdrawals from a study. Put it right, or delete the file."
        ) from error
