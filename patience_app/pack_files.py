"""Where the language packs are, their files, and the line to blame when one is wrong."""

import os
import re
import tomllib
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

from patience_app import text_files
from patience_app.errors import PatienceError
from patience_app.folders import data_folder

PACKS = Path(str(files("patience_assets") / "languages"))
MOST_BYTES = 200_000

Place = tuple[str, ...]  # The keys that lead to a value, and perhaps a piece of its text.


class About(NamedTuple):
    name: str
    model: str | None = None  # As Vosk's makers call it.
    sha256: str | None = None  # Of its archive.


def own_packs() -> Path:
    return data_folder() / "languages"


def packs() -> dict[str, Path]:
    """By language code. A user's own takes the place of ours."""
    places = filter(os.path.isdir, (PACKS, own_packs()))
    folders = (path.parent for place in places for path in text_files.files_named(place, "*/*.toml"))
    return dict(sorted({folder.name.lower(): folder for folder in folders}.items()))


def pack_folder(code: str) -> Path:
    if code not in (found := packs()):
        raise PatienceError(
            f"There is no language pack for {code!r}. Choose from {', '.join(found)}, "
            f"or add a folder of that name to {own_packs()}."
        )
    return found[code]


def about(code: str) -> About:
    file = PackFile(pack_folder(code) / "language.toml", needed=False)
    given = {}
    for key, value in file.table(file.data, (), set(About._fields)).items():
        # The model's name becomes part of an address and of a path.
        if not isinstance(value, str) or not re.fullmatch(
            r".{1,40}" if key == "name" else r"\w[\w.-]*", value.strip()
        ):
            raise file.fault(
                (key,), f"This must be one short name in quotes, as in {PACKS / 'en' / 'language.toml'}."
            )
        given[key] = value.strip() if key == "name" else value.strip().lower()
    return About(**{"name": code} | given)


def language_name(code: str) -> str:
    """A faulty pack is still listed. Choosing it says what is wrong."""
    try:
        return about(code).name
    except PatienceError:
        return code


def read_text(path: Path, most_bytes: int = MOST_BYTES) -> str:
    remedy = "Install Patience again." if PACKS in path.parents else f"Copy one from {PACKS / 'en'}."
    return text_files.read_text(path, most_bytes, "Check that it is the right file.", remedy)


class PackFile:
    def __init__(self, path: Path, needed: bool = True) -> None:
        self._path = path = text_files.as_saved(path)
        self._text = read_text(path) if needed or path.exists() else ""
        try:
            self.data = tomllib.loads(self._text)
        except (ValueError, RecursionError) as error:
            cause, _, where = str(error).partition(" (at ")
            line = int(found[1]) if (found := re.match(r"line (\d+)", where)) else self._text.count("\n") + 1
            raise PatienceError(f"{path}, line {line}: this is not TOML ({cause[:80]}). Mend it.") from error

    def table(self, value: object, place: Place, keys: set[str] | None = None) -> dict[str, Any]:
        """With its keys in lower case. If `keys` are given, no other is allowed."""
        if not isinstance(value, dict):
            raise self.fault(place, "This must be a table of names and values.")
        table = {}
        for written, entry in value.items():
            key = written.strip().lower()
            if key in table:
                raise self.fault((*place, written), f"{written[:40]!r} is given twice. Join the two.")
            if keys is not None and key not in keys:
                known = ", ".join(sorted(keys))
                raise self.fault((*place, written), f"{written[:40]!r} is unknown here. Use one of: {known}.")
            table[key] = entry
        return table

    def texts(self, value: object, place: Place) -> list[str]:
        """One text needs no brackets."""
        values: list[Any] = value if isinstance(value, list) else [value]
        if not all(isinstance(text, str) for text in values):
            raise self.fault(place, 'This must be a list of texts in quotes, such as ["one", "two"].')
        return [" ".join(text.split()) for text in values]

    def fault(self, place: Place, cause: str) -> PatienceError:
        """The TOML reader keeps no line numbers, so each step of the place is sought after the one before."""
        text, at = re.sub(r"(?m)^[ \t]*#.*", "", self._text), 0
        for step in map(re.escape, place):
            as_key = re.compile(rf"""(?im)(^[ \t]*|[\[.{{])["']?(?P<it>{step})["']?[ \t]*[=.\]]""")
            if found := as_key.search(text, at) or re.compile(f"(?P<it>{step})").search(text, at):
                at = found.end("it")
        line = text.count("\n", 0, at) + 1
        return PatienceError(f"{self._path}, line {line}: {cause}")
