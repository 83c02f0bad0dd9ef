"""Language packs: the starter vocabulary and control phrases of each language, checked as they are read."""

import re
import unicodedata
from dataclasses import dataclass, field
from functools import cache, cached_property
from gettext import NullTranslations
from pathlib import Path

from grammar_learner.examples import Words, split_words
from grammar_learner.frames import ANY, Concept
from grammar_learner.language.examples import Examples
from grammar_learner.starter import Pattern, Starter
from patience_app.language.catalogue import read_catalogue
from patience_app.language.controls import ANSWERS
from patience_app.language.frames import DEALCARD, MOVECARD
from patience_app.language.obscenities import Obscenities, read_obscenities
from patience_app.language.starter_models import examples_in, is_ours
from patience_app.pack_files import PACKS, PackFile, Place, pack_folder

MOST_WEIGHT = 100
_SECTIONS = {"words", "patterns", "parts", "phrases", "fillers", "talk", "sounds_like"}
_SLOTS = {slot.name: slot.concept for slot in MOVECARD.slots}

_PLAIN_CARDS = (
    "{END_value}",
    "({END_value} {END_suit}|{END_suit} {END_value})",
    "({END_value} {END_suit:groups}|{END_suit:groups} {END_value})",
)
_PLAIN_PLACES = ("{to_foundation:*}", "{to_columnempty:*}", "{to_column:*} {to_column}")

Phrases = dict[str, list[str]]


@dataclass(frozen=True)
class Language:
    code: str
    starter: Starter
    controls: dict[str, tuple[str, ...]]
    folder: Path = field(repr=False)
    messages: NullTranslations = field(repr=False)
    obscenities: Obscenities = field(repr=False)
    examples: Examples | None = field(repr=False)  # Only of a user's own pack. Ours come ready trained.

    def phrase(self, control: str) -> str:
        """What to say for it, to quote in a sentence."""
        return self.controls[control][0]

    @cached_property
    def deal_label(self) -> str:
        """What to say for a deal, in one word if the language has one, since it must fit on a card."""
        phrases = self.starter.phrases.get(DEALCARD.name, ())
        return min(phrases, key=lambda phrase: len(split_words(phrase)), default="").capitalize()


def load_language(code: str) -> Language:
    return _read_once(pack_folder(code))


def read_pack(folder: Path) -> Language:
    starter = _starter(PackFile(folder / "starter.toml"))
    controls = _controls(PackFile(folder / "controls.toml"))
    # One language's obscenity may be another's word for "end".
    named = (
        said for table in (controls, starter.phrases, *starter.words.values()) for said in table.values()
    )
    innocent = {*starter.fillers, *split_words(" ".join(phrase for said in named for phrase in said))}
    obscenities = read_obscenities(folder, innocent)
    examples = None if is_ours(folder) else examples_in(folder, controls)
    return Language(
        folder.name.lower(), starter, controls, folder, read_catalogue(folder), obscenities, examples
    )


_read_once = cache(read_pack)


def _controls(file: PackFile) -> dict[str, tuple[str, ...]]:
    """A button that the pack does not name keeps its English label, so a pack outlives new buttons."""
    english = PackFile(PACKS / "en" / "controls.toml").data
    controls = _phrases(file, file.data, (), set(english))
    if missing := [name for name in ANSWERS if name not in controls]:
        raise file.fault((), f'There is no {missing[0]!r}. Add a line such as {missing[0]} = ["..."].')
    meant: dict[Words, str] = {}
    for name, phrases in controls.items():
        for phrase in phrases:
            if (other := meant.setdefault(split_words(phrase), name)) != name:
                raise file.fault((name, phrase), f"{phrase[:40]!r} already asks for {other!r}. Change one.")
    for name in english.keys() - controls.keys():
        free = [phrase for phrase in english[name] if split_words(phrase) not in meant]
        controls[name] = free or english[name]
    return {name: tuple(controls[name]) for name in english}


def _starter(file: PackFile) -> Starter:
    pack = file.table(file.data, (), _SECTIONS)
    if not pack:
        raise file.fault((), "It is empty. Copy another pack's, and translate the words.")
    concepts = {concept.name: concept for concept in _SLOTS.values()}
    words = {
        name: _lowered(_phrases(file, entries, ("words", name), _names(concepts[name])))
        for name, entries in file.table(pack.get("words", {}), ("words",), set(concepts)).items()
    }
    parts = {
        name: file.texts(texts, ("parts", name))
        for name, texts in file.table(pack.get("parts", {}), ("parts",)).items()
    }
    patterns = pack.get("patterns", [])
    if not isinstance(patterns, list):
        raise file.fault(("patterns",), "Begin each pattern with [[patterns]], in double brackets.")
    fillers = _words(file, pack.get("fillers", []), ("fillers",))
    return Starter(
        words=words,
        patterns=[
            _pattern(file, pattern, ("patterns",) * n, parts, words) for n, pattern in enumerate(patterns, 1)
        ]
        or _plain_patterns(words, fillers),
        phrases=_lowered(_phrases(file, pack.get("phrases", {}), ("phrases",), {DEALCARD.name})),
        fillers=fillers,
        talk=_words(file, pack.get("talk", []), ("talk",)),
        sounds_like={
            word: _words(file, others, ("sounds_like", word))
            for word, others in file.table(pack.get("sounds_like", {}), ("sounds_like",)).items()
        },
    )


def _plain_patterns(words: dict[str, Phrases], fillers: list[str]) -> list[Pattern]:
    """For a pack that gives only words: the card, perhaps a filler, and then the place."""
    texts = (
        f"{card.replace('END', 'from')} ({'|'.join(fillers)}|) {place}"
        for card in _PLAIN_CARDS
        for place in (card.replace("END", "to"), *_PLAIN_PLACES)
    )
    return [Pattern(MOVECARD.name, text) for text in texts if not _flaw(text, words)]


def _pattern(
    file: PackFile, value: object, place: Place, parts: Phrases, words: dict[str, Phrases]
) -> Pattern:
    fields = file.table(value, place, {"text", "weight"})
    text, weight = fields.get("text"), fields.get("weight", 1)
    if not isinstance(text, str) or not text.strip():
        raise file.fault(place, 'This pattern has no text. Add a line such as text = "{from_value}".')
    if type(weight) is not int or not 1 <= weight <= MOST_WEIGHT:
        raise file.fault((*place, "weight"), f"A weight must be a whole number from 1 to {MOST_WEIGHT}.")

    def expand(part: re.Match[str]) -> str:
        name = part[1].lower()
        if name not in parts:
            raise file.fault((*place, "text"), f"There is no part called {part[0][:40]}. Add it to [parts].")
        for choice in parts[name]:
            if cause := _flaw(choice.lower(), words):
                raise file.fault(("parts", name, choice), cause)
        return f"({'|'.join(parts[name])})"

    expanded = unicodedata.normalize("NFKC", re.sub(r"<(\w+)>", expand, " ".join(text.split()))).lower()
    if cause := _flaw(expanded, words):
        raise file.fault((*place, "text"), cause)
    return Pattern(MOVECARD.name, expanded, weight)


def _flaw(text: str, words: dict[str, Phrases]) -> str | None:
    """What keeps sentences from being made of a pattern, if anything."""
    for blank in re.finditer(r"\{([^{}]*)\}", text):
        slot, colon, grain = blank[1].partition(":")
        if slot not in _SLOTS:
            return f"{blank[0][:40]} names no slot. Use one of: {', '.join(_SLOTS)}."
        concept = _SLOTS[slot]
        if not (colon and not grain) and not _grains(concept).get(grain, set()) & set(
            words.get(concept.name, ())
        ):
            return (
                f"There are no words for {blank[0][:40]}. Correct it, or add them to [words.{concept.name}]."
            )
    # With each innermost choice folded away, all that may be left is words and blanks, apart.
    text = re.sub(r"\{[^{}]*\}", "\0", text)
    if re.search(r"[^\s(|]\)*\(*\0|\0\)*\(*[^\s)|]|\)\(", text):
        return "A blank in {} or a choice in () is joined to what is beside it. Put a space between them."
    while (folded := re.sub(r"\(([^()]*)\)", lambda choice: choice[1].replace("|", " "), text)) != text:
        text = folded
    if stray := re.search(r"[(){}<>|]", text):
        return f"There is a stray {stray[0]!r}. Pair the brackets, and keep each | inside ()."
    return None


def _grains(concept: Concept) -> dict[str, set[str]]:
    """The names that `{slot}`, `{slot:groups}` and `{slot:*}` choose from."""
    return {
        "": set(concept.values) if concept.generic < 1 else set(),
        "groups": set(concept.groups),
        "*": {ANY} if concept.generic > 0 else set(),
    }


def _names(concept: Concept) -> set[str]:
    return set().union(*_grains(concept).values())


def _phrases(file: PackFile, value: object, place: Place, names: set[str]) -> Phrases:
    found = {
        name: file.texts(texts, (*place, name)) for name, texts in file.table(value, place, names).items()
    }
    for name, phrases in found.items():
        if not phrases or not all(map(split_words, phrases)):
            raise file.fault((*place, name), f"{name!r} has an empty phrase, or none. Give it words.")
    return found


def _lowered(found: Phrases) -> Phrases:
    return {name: [" ".join(split_words(phrase)) for phrase in phrases] for name, phrases in found.items()}


def _words(file: PackFile, value: object, place: Place) -> list[str]:
    return [word for text in file.texts(value, place) for word in split_words(text)]
