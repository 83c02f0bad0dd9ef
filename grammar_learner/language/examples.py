"""Read a language's marked-up examples, and name the line that is wrong."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from hashlib import sha256
from typing import NamedTuple

STRANGE = "strange"  # The section that stands for any word that the language lacks.
CHOICE = re.compile(r"\{([^{}]*)\}")
ITEM = re.compile(r"([^:/]*):?([^/]*)/?(.*)")  # A word, $section or @class; its side; its tag.
_NEEDED = ("mix", "words", "plain")


class Word(NamedTuple):
    kind: str  # Its class.
    values: tuple[str, ...]


class Share(NamedTuple):
    weight: float
    act: str
    pattern: str


@dataclass(frozen=True, eq=False)
class Examples:
    mix: list[Share]
    sections: dict[str, list[str]]
    classes: dict[str, list[list[str]]]  # For each of a class's meanings, its words, commonest first.
    words: dict[str, Word]
    misheard: dict[str, list[str]]

    @property
    def fingerprint(self) -> str:
        """Comments, blank lines and the way that it is split into files make no difference."""
        parts = (self.mix, *(sorted(part.items()) for part in (self.sections, self.words, self.misheard)))
        return sha256(repr(parts).encode()).hexdigest()


class _Line(NamedTuple):
    place: str
    text: str

    def fault(self, cause: str) -> ValueError:
        return ValueError(f"{self.place}: {cause}")


def read_examples(files: Mapping[str, str], acts: Collection[str], tags: Collection[str]) -> Examples:
    """From each file's name and text. A ValueError names the file, the line, the cause and the remedy."""
    lines = _by_section(files)
    for name in _NEEDED:
        if not lines.get(name):
            raise ValueError(
                f"{next(iter(files))}: no file has the section '## {name}'. Copy the English one."
            )
    classes: dict[str, list[list[str]]] = defaultdict(list)
    words = {}
    for line in lines.pop("words"):
        if len(parts := line.text.lower().split()) < 3:
            raise line.fault("Give a class, its values and at least one word, as in: court 12 queen lady")
        classes[parts[0]].append(parts[2:])
        words |= dict.fromkeys(parts[2:], Word(parts[0], tuple(parts[1].split(","))))
    misheard = {
        word: others for line in lines.pop("heard", ()) for word, *others in [line.text.lower().split()]
    }
    mix = [(line, _share(line, acts)) for line in lines.pop("mix")]
    names = {"$": {*lines, STRANGE}, "@": set(classes)}
    for line, share in mix:
        _sections_in(line._replace(text=share.pattern), names, tags)
    uses = {name: {s for line in own for s in _sections_in(line, names, tags)} for name, own in lines.items()}
    try:
        TopologicalSorter(uses).prepare()
    except CycleError as error:
        loop = error.args[1]
        raise lines[loop[0]][0].fault(f"${loop[0]} leads back to itself. Break the circle.") from error
    sections = {name: [_lowered(line.text) for line in own] for name, own in lines.items()}
    shares = [share._replace(pattern=_lowered(share.pattern)) for _, share in mix]
    return Examples(shares, sections, dict(classes), words, {w: o for w, o in misheard.items() if o})


def _by_section(files: Mapping[str, str]) -> dict[str, list[_Line]]:
    found: dict[str, list[_Line]] = defaultdict(list)
    for file, text in files.items():
        section = None
        plain = unicodedata.normalize("NFKC", text).replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
        for number, row in enumerate(plain.splitlines(), 1):
            line = _Line(f"{file}, line {number}", " ".join(row.split()))
            if line.text.startswith("##"):
                section = line.text[2:].strip()
            elif line.text and not line.text.startswith("#"):
                if section is None:
                    raise line.fault("This is in no section. Put a line such as '## talk' above it.")
                found[section].append(line)
    return dict(found)


def _share(line: _Line, acts: Collection[str]) -> Share:
    found = re.fullmatch(r"(\d{1,4}(?:\.\d+)?) (\S+) (.+)", line.text)
    if not found or not float(found[1]):
        raise line.fault("Give a share above 0, an act and a pattern, as in: 4 undo $undo")
    if found[2].lower() not in acts:
        raise line.fault(f"{found[2][:40]!r} is no act. Use one that the English pack has, or a control.")
    return Share(float(found[1]), found[2].lower(), found[3])


def _sections_in(line: _Line, names: Mapping[str, Collection[str]], tags: Collection[str]) -> set[str]:
    """Checks the pattern too."""
    rest, used = line.text, set()
    while (folded := CHOICE.sub("", rest)) != rest:
        rest = folded
    if stray := re.search(r"[{}|]", rest):
        raise line.fault(f"There is a stray {stray[0]!r}. Pair the braces, and keep each | inside them.")
    for item in re.split(r"[ {}|]", line.text):
        name, side, tag = ITEM.findall(item)[0]
        if side not in ("", "F", "T", "X") or (tag and tag not in tags):
            raise line.fault(f"{item[:40]!r} has an unknown side or tag. The tags are: {', '.join(tags)}.")
        for one in name[1:].split(",") if name[:1] in names else ():
            if one not in names[name[0]]:
                raise line.fault(f"There is no {name[0]}{one[:40]}. Correct it, or add it.")
            used |= {one} if name[0] == "$" else set()
    return used


def _lowered(pattern: str) -> str:
    """The words alone: sections and tags keep their capitals."""
    return re.sub(r"(?<![^ {}|])[^ {}|$@:/]+", lambda word: word[0].lower(), pattern)
