"""Checking what researchers write down: a participant's details, notes, and their own names."""

import re
import unicodedata
from collections.abc import Iterable

from patience_app.errors import PatienceError

LONGEST_NOTE = 200  # Characters. At four bytes each, a note still fits in one of the console's orders.


def plain_line(text: str) -> str:
    """One line, with nothing in it that could drive a terminal or fail to be stored."""
    visible = (" " if unicodedata.category(c) in ("Cc", "Cs") else c for c in text.replace("\ufeff", ""))
    return " ".join("".join(visible).split())


def remark(text: str, what: str) -> str:
    if not 0 < len(line := plain_line(text)) <= LONGEST_NOTE:
        raise PatienceError(f"{what} must have from 1 to {LONGEST_NOTE} characters.")
    return line


def read_details(pairs: Iterable[str]) -> dict[str, str]:
    """From "First language=Dutch" to {"first_language": "Dutch"}. An empty value asks for its removal."""
    details = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        name = re.sub(r"[ -]+", "_", plain_line(name).lower())
        # A name becomes a column, a tier or part of a file's name in an export.
        if not equals or not re.fullmatch(r"[a-z][a-z0-9_]{0,39}", name):
            raise PatienceError(
                f"{plain_line(pair)[:60]!r} is no detail. Write NAME=VALUE, as in age=67. A name starts with "
                "a letter, and has at most 40 unaccented letters, digits and spaces."
            )
        details[name] = plain_line(value) and remark(value, f"The value of {name}")
    return details
