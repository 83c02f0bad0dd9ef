"""What a person calls a player's word. It is kept with each lesson that had the word, and goes with them."""

import unicodedata
from collections.abc import Iterable

from sqlite_utils import Database

from patience_app.errors import PatienceError
from patience_app.storage.lessons import id_list


def tidy_text(text: str, longest: int) -> str:
    """A label or a note, as one line."""
    text = " ".join(unicodedata.normalize("NFC", text).split())
    if len(text) > longest:
        raise PatienceError(f"That makes {len(text)} characters. Use at most {longest}.")
    if any(unicodedata.category(sign) in ("Cc", "Cs") for sign in text):
        raise PatienceError("That has a character that cannot be shown. Type it again, without pasting.")
    return text


def put(db: Database, meaning: str, lessons: Iterable[int], label: str) -> None:
    """`meaning` tells apart the words of one lesson. An empty label removes the old one."""
    chosen = "IN (SELECT value FROM json_each(?))"
    ids = id_list(lessons)
    db.execute(f"DELETE FROM labels WHERE meaning = ? AND lesson {chosen}", [meaning, ids])
    if label:
        db.execute(
            f"INSERT INTO labels SELECT id, ?, ? FROM lessons WHERE id {chosen}", [meaning, label, ids]
        )


def select(db: Database) -> dict[tuple[int, str], str]:
    rows = db.execute("SELECT lesson, meaning, label FROM labels")
    return {(lesson, str(meaning)): str(label) for lesson, meaning, label in rows}
