"""CSV files that a spreadsheet opens as they were meant, with no text taken for a formula."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path

Cell = str | float | None

# Some spreadsheets take the full-width forms for the same signs.
_FORMULA_SIGNS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    """Pass numbers as numbers: only text is guarded. None is an empty cell."""
    # Without the byte order mark Excel misreads accents.
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerows(
            [_as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in [header, *rows]
        )


def _as_text(text: str) -> str:
    """An apostrophe keeps it text. Where cells are parted by semicolons, one may start after any of those."""
    parts = " ".join(text.replace("\0", " ").split()).split(";")
    return ";".join("'" + part if part.lstrip(' "').startswith(_FORMULA_SIGNS) else part for part in parts)
