"""The files of the language packs, and the line to blame when one is wrong."""

import re
import tomllib
from importlib.resources import files
from pathlib import Path
from typing import Any

from patience_app.errors import PatienceError

PACKS = Path(str(files("patience_assets") / "languages"))
LANGUAGES = tuple(sorted(path.parent.name for path in PACKS.glob("*/starter.toml")))
MOST_BYTES = 200_000

Place = tuple[str, ...]  # The keys that lead to a value, and perhaps a piece of its text.


class PackFile:
    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            if path.stat().st_size > MOST_BYTES:
                raise PatienceError(
                    f"{path} is over {MOST_BYTES // 1000} kB. Check that it is the right file."
                )
            self._text = path.read_text(encoding="utf-8-sig")
            self.data = tomllib.loads(self._text)
        except OSError as error:
            raise PatienceError(
                f"{path} cannot be read: {error.strerror}. Install Patience again."
            ) from error
        except UnicodeDecodeError as error:
            line = error.object[: error.start].count(b"\n") + 1
            raise PatienceError(f"{path}, line {line}: this is not UTF-8 text. Save it as UTF-8.") from error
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
