"""Exporting in any of the formats, into a folder that is private, and whole or absent."""

import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Protocol

from patience_app.errors import PatienceError
from patience_app.research.formats import audiofolder, conll, kaldi, replay, textgrid
from patience_app.research.formats.about import origin_of, write_about
from patience_app.research.formats.fields import ExportedUtterance
from patience_app.research.review.collection import Collection
from patience_app.spreadsheets import write_csv
from patience_app.storage.files import private_folder

_NOTES = "wizard-notes.csv"


class Format(Protocol):
    """What the module of each has."""

    def write(self, collection: Collection, draft: Path, folder: Path) -> list[str]:
        """Fill a draft that will become the folder. Returns remarks on what the format cannot hold."""

    def files_in(self, folder: Path) -> list[Path]: ...

    def read(self, paths: Sequence[Path]) -> Iterator[ExportedUtterance]:
        """Those files, also after they have been edited in another tool."""


# Several in one folder hold the same utterances, so only the first of them is read back.
FORMATS: dict[str, Format] = {
    "conll": conll,
    "audiofolder": audiofolder,
    "kaldi": kaldi,
    "textgrid": textgrid,
    "replay": replay,
}


def export_to(collection: Collection, format_name: str, folder: Path) -> list[str]:
    """Returns remarks for the user."""
    if format_name != "replay" and not any(speaker.spoken for speaker in collection.speakers):
        raise PatienceError("Nothing has been said yet, so there is nothing to export. Play first.")
    with _drafting(folder) as draft:
        # Beforehand, because a kill would leave their words in the draft.
        for participant in collection.participants:
            participant.note_export(folder)
        remarks = FORMATS[format_name].write(collection, draft, folder)
        write_about(draft, format_name, origin_of(collection.speakers))
        return [*remarks, *_write_notes(collection, draft), *collection.absences]


def _write_notes(collection: Collection, draft: Path) -> list[str]:
    """All of them, since a note need not be about an utterance."""
    rows = [
        (one.name, note.visit, round(note.time, 2), note.text)
        for one in collection.speakers
        for note in one.notes
    ]
    if rows:
        write_csv(draft / _NOTES, ("speaker", "visit", "seconds", "note"), rows)
    return [f"The wizard's notes, in {_NOTES}: {len(rows)}."] if rows else []


@contextmanager
def _drafting(folder: Path) -> Iterator[Path]:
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
