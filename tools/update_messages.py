"""Bring each pack's `messages.po` up to date with the source: uv run tools/update_messages.py

New messages are added with no translation, and those that are gone are dropped.
"""

from pathlib import Path

import polib
from babel.messages.extract import extract_from_dir

ROOT = Path(__file__).resolve().parents[1]
KEYWORDS = {"tr": None, "tr_later": None, "tr_plural": (1, 2)}


def source_messages() -> dict[str, str]:
    """Each message with its plural, if it has one, file by file."""
    found: dict[str, str] = {}
    for _, _, message, _, _ in extract_from_dir(ROOT / "patience_app", keywords=KEYWORDS):
        one, many = message if isinstance(message, tuple) else (message, "")
        found[one] = many or found.get(one, "")
    return found


def update(path: Path) -> None:
    old = polib.pofile(path)
    new = polib.POFile(wrapwidth=0)
    new.header, new.metadata = old.header, old.metadata
    for one, many in source_messages().items():
        entry = old.find(one)
        if not entry or entry.msgid_plural != many:
            entry = polib.POEntry(msgid=one, msgid_plural=many, msgstr_plural={0: "", 1: ""} if many else {})
        new.append(entry)
    new.save(str(path))
    print(f"{path}: {len(new.untranslated_entries())} of {len(new)} to translate")


if __name__ == "__main__":
    for path in ROOT.glob("assets/languages/*/messages.po"):
        update(path)
