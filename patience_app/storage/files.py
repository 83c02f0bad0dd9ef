"""Files that only the user can read, and that appear whole or not at all."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def private_folder(path: Path) -> Path:
    if not path.is_dir():
        private_folder(path.parent)
        path.mkdir(mode=0o700, exist_ok=True)
    return path


def private_file(path: Path) -> Path:
    """SQLite gives a database's journal, WAL and SHM files the mode of the database."""
    if not path.exists():
        path.touch(mode=0o600)
    return path


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """An empty private file to fill, which takes the place of `path` if the block succeeds."""
    handle, name = tempfile.mkstemp(dir=path.parent, prefix=".", suffix=".part")
    os.close(handle)
    draft = Path(name)
    try:
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        for leftover in path.parent.glob(f"{draft.name}*"):
            leftover.unlink()


def remove_drafts(folder: Path) -> None:
    """Clear away what `replacing` left when a program was killed."""
    for draft in folder.glob(".*.part*"):
        draft.unlink()


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text + "\n", encoding="utf-8")
