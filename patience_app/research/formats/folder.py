"""An export's folder: private, whole or absent, and never in the place of anything."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from patience_app.errors import PatienceError
from patience_app.storage.files import private_folder


@contextmanager
def drafting(folder: Path) -> Iterator[Path]:
    """A hidden folder to fill, whose contents appear in `folder` if the block succeeds."""
    try:
        exists = folder.exists()
        if exists and not folder.is_dir():
            raise PatienceError(f"{folder} is a file. Name a folder to export into.")
        within = folder if exists else private_folder(folder.parent)
        draft = Path(tempfile.mkdtemp(dir=within, prefix=".export-", suffix=".part"))
        try:
            yield draft
            for path in draft.rglob("*"):
                path.chmod(0o700 if path.is_dir() else 0o600)
            if exists:
                _move_contents(draft, folder)
            else:
                draft.rename(folder)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
    except OSError as error:
        raise PatienceError(
            f"{folder} cannot be written: {error.strerror}. Free some space, or choose another folder. "
            "Nothing was exported."
        ) from error


def _move_contents(draft: Path, folder: Path) -> None:
    names = sorted(path.name for path in draft.iterdir())
    if taken := next((name for name in names if os.path.lexists(folder / name)), None):
        raise PatienceError(f"{folder / taken} already exists. Choose another folder. Nothing was exported.")
    moved: list[Path] = []
    try:
        for name in names:
            moved.append((draft / name).rename(folder / name))
    except BaseException:
        for path in moved:
            path.rename(draft / path.name)
        raise
