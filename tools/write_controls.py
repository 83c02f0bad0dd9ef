"""Bring the manual's list of controls up to date with the packs: uv run tools/write_controls.py

It rewrites what follows MARK on the page, and leaves the rest as it is.
"""

from collections.abc import Iterable
from pathlib import Path

from patience_app.language.controls import ANSWERS, NUMBERS
from patience_app.language.pack import read_pack
from patience_app.pack_files import PACKS
from patience_app.session.named_settings import setting_phrases
from patience_app.session.screens.menu import EFFECTS

PAGE = Path(__file__).resolve().parents[1] / "docs" / "reference" / "controls.md"
MARK = "<!-- tools/write_controls.py writes the rest. -->"


def controls_page() -> str:
    english, dutch = read_pack(PACKS / "en"), read_pack(PACKS / "nl")

    def row(name: str) -> str:
        return f"| {english.phrase(name)} | {dutch.phrase(name)} | {EFFECTS[name]} |"

    def listed(names: Iterable[str]) -> str:
        return ", ".join(f'"{english.phrase(name)}" (*{dutch.phrase(name)}*)' for name in names)

    settings = (name for name in setting_phrases(english) if name in english.controls.keys() - EFFECTS)
    parts = (
        PAGE.read_text(encoding="utf-8").partition(MARK)[0] + MARK,
        "## The list",
        "\n".join(("| Say | In Dutch | To |", "|---|---|---|", *map(row, EFFECTS))),
        f"**Settings:** {listed(settings)}.",
        f"**Answers:** {listed(name for name in ANSWERS if name not in NUMBERS)}.",
        f"**Agreeing:** {listed(name for name in english.controls if name.startswith('yes_'))}.",
    )
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    PAGE.write_text(controls_page(), encoding="utf-8", newline="\n")
