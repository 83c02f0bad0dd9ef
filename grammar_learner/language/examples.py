"""Read a language's marked-up examples, and name the line that is wrong."""

import json
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from hashlib import sha256
from typing import NamedTuple

from grammar_learner.choices import BRACES
from grammar_learner.examples import split_words

STRANGE = "strange"  # The section that stands for any word that the language lacks.
ITEM = re.compile(r"([^:/]*):?([^/]*)/?(.*)")  # A word, $section or @class; its side; its tag.
_NEEDED = ("mix", "words", "plain")
# These bound the time and memory that one sentence can take.
MOST_LETTERS, MOST_DEPTH, MOST_ITEMS, MOST_JOINED = 2000, 20, 1000, 1000


class Word(NamedTuple):
    kind: str  # Its class.
    values: tuple[str, ...]


class MixShare(NamedTuple):
    weight: float
    act: str
    pattern: str


@dataclass(frozen=True, eq=False)
class Examples:
    mix: list[MixShare]
    sections: dict[str, list[str]]
    classes: dict[str, list[list[str]]]  # For each of a class's meanings, its words, commonest first.
    words: dict[str, Word]
    misheard: dict[str, list[str]]

    @cached_property
    def fingerprint(self) -> str:
        """Comments, blank lines and the way that it is split into files make no difference."""
        tables = (self.sections, self.classes, self.words, self.misheard)
        parts = (self.mix, *(sorted(table.items()) for table in tables))
        return sha256(json.dumps(parts).encode()).hexdigest()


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
    words: dict[str, Word] = {}
    for line in lines.pop("words"):
        if len(parts := line.text.lower().split()) < 3:
            raise line.fault("Give a class, its values and at least one word, as in: court 12 queen lady")
        classes[parts[0]].append(_single_words(line, parts[2:]))
        words |= dict.fromkeys(parts[2:], Word(parts[0], tuple(parts[1].split(","))))
    heard = (_single_words(line, line.text.lower().split()) for line in lines.pop("heard", ()))
    misheard = {word: others for word, *others in heard}
    mix = [(line, _share(line, acts)) for line in lines.pop("mix")]
    names = {"$": {*lines, STRANGE}, "@": set(classes)}
    _check({**lines, "mix": [line._replace(text=share.pattern) for line, share in mix]}, names, tags)
    sections = {name: [_lowered(line.text) for line in own] for name, own in lines.items()}
    shares = [share._replace(pattern=_lowered(share.pattern)) for _, share in mix]
    return Examples(shares, sections, dict(classes), words, {w: o for w, o in misheard.items() if o})


def _by_section(files: Mapping[str, str]) -> dict[str, list[_Line]]:
    found: dict[str, list[_Line]] = defaultdict(list)
    for file, text in files.items():
        section = None
        plain = unicodedata.normalize("NFKC", text).replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
        for number, row in enumerate(re.split(r"\r\n?|\n", plain), 1):
            line = _Line(f"{file}, line {number}", " ".join(row.split()).partition(" # ")[0])
            if line.text.startswith("##"):
                section = line.text[2:].strip()
                if not re.fullmatch(r"[^ #{}|$@:/,]+", section):
                    raise line.fault("A section's name is one word, as in '## talk'. A comment has one #.")
            elif line.text and not line.text.startswith("#"):
                if section is None:
                    raise line.fault("This is in no section. Put a line such as '## talk' above it.")
                if len(line.text) > MOST_LETTERS:
                    raise line.fault(f"This is over {MOST_LETTERS} letters long. Split it.")
                found[section].append(line)
    return dict(found)


def _single_words(line: _Line, words: list[str]) -> list[str]:
    for word in words:
        if split_words(word) != (word,):
            raise line.fault(f"{word[:40]!r} is not one word. Put spaces between words, and no punctuation.")
    return words


def _share(line: _Line, acts: Collection[str]) -> MixShare:
    found = re.fullmatch(r"(\d{1,4}(?:\.\d+)?) (\S+) (.+)", line.text)
    if not found or not float(found[1]):
        raise line.fault("Give a share above 0, an act and a pattern, as in: 4 undo $undo")
    if found[2].lower() not in acts:
        raise line.fault(f"{found[2][:40]!r} is no act. Use one that the English pack has, or a control.")
    return MixShare(float(found[1]), found[2].lower(), found[3])


def _check(
    sections: Mapping[str, list[_Line]], names: Mapping[str, Collection[str]], tags: Collection[str]
) -> None:
    """That every pattern can be expanded, and comes to an end soon."""
    used = {line: _sections_in(line, names, tags) for own in sections.values() for line in own}
    uses = {name: sorted({one for line in own for one in used[line]}) for name, own in sections.items()}
    try:
        inner_first = list(TopologicalSorter(uses).static_order())
    except CycleError as error:
        inner, outer = error.args[1][:2]
        line = next(line for line in sections[outer] if inner in used[line])
        raise line.fault(f"${inner} leads back to itself. Break the circle.") from error
    depths, sizes = defaultdict[str, int](int), defaultdict[str, int](int)
    for name in inner_first:
        for line in sections.get(name, ()):
            depths[name] = max([depths[name], *(depths[one] + 1 for one in used[line])])
            sizes[name] = max(sizes[name], _longest(line.text, sizes))
            if depths[name] > MOST_DEPTH:
                raise line.fault(f"Its sections lie over {MOST_DEPTH} deep in each other. Use fewer.")
            if sizes[name] > MOST_ITEMS:
                raise line.fault(f"This can grow to over {MOST_ITEMS} words and sections. Shorten it.")


def _longest(pattern: str, sizes: Mapping[str, int]) -> int:
    """The most words and sections that one sentence of it can take."""

    def size(text: str) -> int:
        return len(re.findall(r"[\w'+]+", text)) + sum(sizes[one] for one in re.findall(r"\$([^ :/]+)", text))

    while "{" in pattern:
        pattern = BRACES.innermost.sub(lambda choice: f" {max(choice[1].split('|'), key=size)} ", pattern)
    return size(pattern)


def _sections_in(line: _Line, names: Mapping[str, Collection[str]], tags: Collection[str]) -> set[str]:
    """Checks the pattern too."""
    rest, used = line.text, set()
    while (folded := BRACES.innermost.sub("", rest)) != rest:
        rest = folded
    if stray := re.search(r"[{}|]", rest):
        raise line.fault(f"There is a stray {stray[0]!r}. Pair the braces, and keep each | inside them.")
    written = set(re.findall(r"(?<![^ {}|])[$@][^ {}|:/]*", line.text))
    for item in sorted(_items(line)):
        name, side, tag = ITEM.findall(item)[0]
        if side not in ("", "F", "T", "X") or (tag and tag not in tags):
            raise line.fault(f"{item[:40]!r} has an unknown side or tag. The tags are: {', '.join(tags)}.")
        if name not in written and re.search("[$@]", name):
            raise line.fault(
                f"{item[:40]!r} joins a section or class to something else. Put a space between."
            )
        for one in {"$": [name[1:]], "@": name[1:].split(",")}.get(name[:1], ()):
            if one not in names[name[0]]:
                raise line.fault(f"There is no {name[0]}{one[:40]}. Correct it, or add it.")
            used |= {one} if name[0] == "$" else set()
    return used


def _items(line: _Line) -> set[str]:
    """All that can stand between two spaces once the choices are made, as `{next|another}/D` gives two."""
    found, begun = set[str](), {""}
    choices: list[tuple[set[str], set[str]]] = []  # What was begun before each, and by its options so far.
    for piece in re.findall(r"[ {}|]|[^ {}|]+", line.text):
        if piece == " ":
            found |= begun
            begun = {""}
        elif piece == "{":
            choices.append((begun, set()))
        elif piece == "|":
            choices[-1][1].update(begun)
            begun = choices[-1][0]
        elif piece == "}":
            begun = begun | choices.pop()[1]
        else:
            begun = {start + piece for start in begun}
        if len(begun) > MOST_JOINED:
            raise line.fault("Too many choices are joined together. Put spaces between them.")
    return found | begun


def _lowered(pattern: str) -> str:
    """The words alone: sections and tags keep their capitals."""
    return re.sub(r"(?<![^ {}|])[^ {}|$@:/]+", lambda word: word[0].lower(), pattern)
