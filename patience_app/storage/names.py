"""Profile names. They are only ever text: a file takes no more than the letters of one."""

import unicodedata

from patience_app.errors import PatienceError
from patience_app.messages import tr

LONGEST_NAME = 60
_LETTERS_IN_FILE_NAME = 30


def tidy_name(name: str) -> str:
    # A byte order mark comes along when a name is pasted from a file.
    name = " ".join(unicodedata.normalize("NFC", name.replace("\ufeff", "")).split())
    if len(name) > LONGEST_NAME:
        raise PatienceError(
            tr("That profile name is too long. Use at most {most} characters.", most=LONGEST_NAME)
        )
    kinds = {unicodedata.category(character) for character in name}
    if kinds & {"Cc", "Cs"} or kinds <= {"Cf", "Zs"}:
        raise PatienceError(
            tr(
                "{name} cannot be a profile's name. Use letters, digits or other visible signs.",
                name=repr(name),
            )
        )
    return name


def file_stem(name: str, ending: str) -> str:
    letters = "".join(sign if unicodedata.category(sign)[0] in "LMN" else " " for sign in name)
    return "-".join([*letters[:_LETTERS_IN_FILE_NAME].split(), ending])


def name_key(name: str) -> str:
    """Names that differ only in case, spacing or how an accent is encoded are one name, on every system."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", " ".join(name.split())).casefold())
