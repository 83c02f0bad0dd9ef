"""Exporting in any of the formats."""

from pathlib import Path

from patience_app.errors import PatienceError
from patience_app.research.formats.about import write_about
from patience_app.research.formats.audiofolder import write_audiofolder
from patience_app.research.formats.conll import write_conll
from patience_app.research.formats.folder import drafting
from patience_app.research.formats.kaldi import write_kaldi
from patience_app.research.formats.origin import origin_of
from patience_app.research.formats.replay import write_replay
from patience_app.research.formats.textgrid import write_textgrid
from patience_app.research.review.collection import Collection
from patience_app.spreadsheets import write_csv

_NOTES = "wizard-notes.csv"

# Each fills a draft that will become the folder, and returns remarks on what the format cannot hold.
WRITERS = {
    "conll": write_conll,
    "textgrid": write_textgrid,
    "kaldi": write_kaldi,
    "audiofolder": write_audiofolder,
    "replay": write_replay,
}


def export_to(collection: Collection, format_name: str, folder: Path) -> list[str]:
    """Returns remarks for the user."""
    if format_name != "replay" and not any(speaker.spoken for speaker in collection.speakers):
        raise PatienceError("Nothing has been said yet, so there is nothing to export. Play first.")
    with drafting(folder) as draft:
        # Beforehand, because a kill would leave their words in the draft.
        for participant in collection.participants:
            participant.note_export(folder)
        remarks = WRITERS[format_name](collection, draft, folder)
        write_about(draft, format_name, origin_of(collection))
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
