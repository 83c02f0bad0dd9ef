"""Finding and reading a file that a person brings. Each caller gives its limit, and the remedies."""

import codecs
import io
import os
from fnmatch import fnmatchcase
from pathlib import Path

from patience_app.errors import PatienceError


def files_named(folder: Path, pattern: str) -> list[Path]:
    """A lower-case pattern fits names in any case, but not the hidden twins that macOS and editors leave."""
    found = [folder]
    for part in pattern.split("/"):
        within = (path for parent in found for path in parent.glob("[!.]*"))
        found = [path for path in within if fnmatchcase(path.name.lower(), part)]
    return sorted(filter(os.path.isfile, found), key=lambda path: str(path).lower())


def as_saved(path: Path) -> Path:
    """That file, or else one whose name differs only in case."""
    twins = () if os.path.lexists(path) else path.parent.glob("*")
    return next((twin for twin in twins if twin.name.lower() == path.name.lower()), path)


def read_bytes(path: Path, most_bytes: int, if_large: str, if_missing: str = "Check the path.") -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(most_bytes + 1)
    except OSError as error:
        raise PatienceError(f"{path} cannot be read: {error.strerror}. {if_missing}") from error
    if len(data) > most_bytes:
        size = f"{most_bytes // 1_000_000} MB" if most_bytes >= 1_000_000 else f"{most_bytes // 1000} kB"
        raise PatienceError(f"{path} is over {size}. {if_large}")
    return data


def read_text(path: Path, most_bytes: int, if_large: str, if_missing: str = "Check the path.") -> str:
    """Praat saves UTF-16 once a file has an accent in it, and Windows' "Unicode" is that too."""
    data = read_bytes(path, most_bytes, if_large, if_missing)
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return io.TextIOWrapper(io.BytesIO(data), "utf-16" if wide else "utf-8-sig").read()
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise PatienceError(f"{path}, line {line}: this is not UTF-8 text. Save it as UTF-8.") from error
