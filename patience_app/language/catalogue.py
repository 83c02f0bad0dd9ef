"""A pack's `messages.po`, checked as it is read. It imports little, since the first frame needs it."""

import io
from functools import cache
from gettext import GNUTranslations, NullTranslations
from pathlib import Path
from string import Formatter

from patience_app.errors import PatienceError
from patience_app.pack_files import read_text
from patience_app.text_files import as_saved

MOST_BYTES = 1_000_000


@cache
def read_catalogue(pack: Path) -> NullTranslations:
    """Whatever it does not translate stays in English."""
    path = as_saved(pack / "messages.po")
    if not path.exists():
        return NullTranslations()
    import polib

    try:
        catalogue = polib.pofile(read_text(path, MOST_BYTES) + "\n", encoding="utf-8")
        for entry in catalogue.translated_entries():
            known = _blanks(entry.msgid) | _blanks(entry.msgid_plural)
            for text in (entry.msgstr, *entry.msgstr_plural.values()):
                if not _blanks(text) <= known | ({"count"} if entry.msgid_plural else set()):
                    raise PatienceError(
                        f"In {path}, {text[:60]!r} has a blank that the English lacks. "
                        "Leave what is between { and } as it is."
                    )
        catalogue.metadata["Content-Type"] = "text/plain; charset=UTF-8"
        return GNUTranslations(io.BytesIO(catalogue.to_binary()))
    except (OSError, ValueError, IndexError) as error:
        raise PatienceError(f"{path} is not a gettext catalogue ({str(error)[-80:]}). Mend it.") from error


def _blanks(text: str) -> set[str]:
    """With their formats, since only the English ones are known to suit the values."""
    try:
        parts = list(Formatter().parse(text))
    except ValueError:
        return {text}
    return {f"{name}{form}{conversion or ''}" for _, name, form, conversion in parts if name is not None}
