"""Profile names. They are only ever text: no file is named after one."""

import unicodedata

from patience_app.errors import PatienceError

LONGEST_NAME = 60


def tidy_name(name: str) -> str:
    # A byte order mark comes along when a name is pasted from a file.
    name = " ".join(unicodedata.normalize("NFC", name.replace("\ufeff", "")).split())
    if len(name) > LONGEST_NAME:
        raise PatienceError(f"That profile name is too long. Use at most {LONGEST_NAME} characters.")
    kinds = {unicodedata.category(character) for character in name}
    if kinds & {"Cc", "Cs"} or kinds <= {"Cf", "Zs"}:
        raise PatienceError(
            f"{name!r} cannot be a profile's name. Use letters, digits or other visible signs."
        )
    return name


def name_key(name: str) -> str:
    """Names that differ only in case, spacing or how an accent is encoded are one name, on every system."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", " ".join(name.split())).casefold())
