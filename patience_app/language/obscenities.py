"""Keep a recogniser's obscenities from players and carers. It makes them of a stammer, or of slurring."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from grammar_learner.examples import split_words
from patience_app.pack_files import PACKS, PackFile

FILE = "obscenities.toml"

_WORD = re.compile(r"[^\W_]+")


@dataclass(frozen=True, eq=False)
class Obscenities:
    masks: Mapping[str, str]  # Each has a number of its own, so that it can be told apart and forgotten.
    names: frozenset[str]  # With a capital these are somebody's name. No recogniser writes one.

    def masked(self, text: str) -> str:
        def mask(word: re.Match[str]) -> str:
            return word[0] if word[0] in self.names else self.masks.get(word[0].lower(), word[0])

        return _WORD.sub(mask, text)

    def unmasked(self, text: str) -> str:
        """For a mask that has been typed back."""
        words = {mask: word for word, mask in self.masks.items()}
        return re.sub(r"[^\W_]+-\d+", lambda mask: words.get(mask[0].lower(), mask[0]), text)


def read_obscenities(folder: Path, innocent: Collection[str]) -> Obscenities:
    """Our own lists always count too, since a profile keeps its words when its language is changed."""
    words: list[str] = []
    names: set[str] = set()
    stem = ""
    for path in (PACKS / "en" / FILE, *sorted(PACKS.glob(f"*/{FILE}")), folder / FILE):
        file = PackFile(path, needed=False)
        pack = file.table(file.data, (), {"shown_as", "words", "names"})
        words += split_words(" ".join(file.texts(pack.get("words", []), ("words",))))
        names.update(file.texts(pack.get("names", []), ("names",)))
        if "shown_as" in pack and (not stem or path.parent == folder):
            stem = " ".join(file.texts(pack["shown_as"], ("shown_as",))).lower()
            if not _WORD.fullmatch(stem):
                raise file.fault(("shown_as",), 'This must be one word in quotes, such as "unclear".')
    numbered = enumerate(dict.fromkeys(words), 1)
    return Obscenities(
        {word: f"{stem}-{n}" for n, word in numbered if word not in innocent}, frozenset(names)
    )
