"""CoNLL: comments, then a word and its tag on each line, then a blank line."""

import re
import unicodedata
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from grammar_learner.evaluation.chunks import PREFIXED, tagged_words
from grammar_learner.evaluation.corpus import (
    MOST_IN_ALL,
    MOST_WORDS,
    NAME,
    Corpus,
    Item,
    check_size,
    frame_of,
)
from grammar_learner.examples import Example, Hypothesis, Utterance, Words
from grammar_learner.frames import OUTSIDE
from patience_app.errors import PatienceError
from patience_app.language.frames import TAGS
from patience_app.research.formats.about import read_origin
from patience_app.research.formats.fields import (
    ExportedUtterance,
    described,
    paper_tag,
    records_corpus,
)
from patience_app.research.formats.files import (
    check_count,
    count_in,
    one_line,
    read_text,
    write_lines,
)
from patience_app.research.review.collection import Collection
from patience_app.research.review.speakers import Spoken
from patience_app.text_files import files_named

MOST_BYTES = 20_000_000

_FILE = "commands.conll"
_WORD = r"(?m)^(?!-DOCSTART-)[^#\s].*"
_LAST_WORD = rf"{_WORD}\n(?=[ \t]*\n|#\s*(?:goal|intent))"
_NOTE = re.compile(r"#\s*(\w+)\s*[=:]\s*(.*)")


class _Block(NamedTuple):
    """One utterance as it is written."""

    line: int  # Of its first word.
    notes: Mapping[str, str]  # Its `# key = value` lines, with the keys in lower case.
    words: Words
    tags: tuple[str, ...]


def write(collection: Collection, draft: Path, folder: Path) -> list[str]:
    blocks = list(command_lines(collection))
    if not blocks:
        raise PatienceError("No command has any words yet. Play, or transcribe some with `patience review`.")
    write_lines(draft / _FILE, (line for block in blocks for line in block))
    left_out = sum(len(speaker.spoken) for speaker in collection.speakers) - len(blocks)
    return [f"Left out, as talk, controls or wordless: {left_out}."] if left_out else []


def command_lines(collection: Collection, without: Container[Spoken] = ()) -> Iterator[list[str]]:
    for speaker in collection.speakers:
        for spoken in (one for one in speaker.commands if one not in without):
            annotation = collection.annotate(speaker, spoken)
            if annotation.words:
                notes = {"goal": annotation.oracle[0].name, "text": annotation.transcript}
                notes |= described(collection, speaker, spoken, annotation)
                yield [
                    *(f"# {key} = {one_line(value)}" for key, value in notes.items() if value),
                    *(f"{word}\t{tag}" for word, tag in zip(annotation.words, annotation.tags, strict=True)),
                    "",
                ]


def files_in(folder: Path) -> list[Path]:
    return files_named(folder, _FILE)


def read(paths: Sequence[Path]) -> Iterator[ExportedUtterance]:
    return (one for path in paths for one in _exported(path, _blocks(path)))


def conll_corpus(path: Path, with_action_frames: bool = True) -> Corpus:
    """Any file. An export that has been tagged again in another scheme is CoNLL like any other."""
    blocks = list(_blocks(path))
    exported = all(
        "action_frame" in one.notes and set(map(paper_tag, one.tags)) <= set(TAGS) for one in blocks
    )
    if exported and with_action_frames:
        return records_corpus(path.name, _exported(path, blocks), origin=read_origin(path.parent, "conll"))
    return Corpus(path.name, [_item(block) for block in blocks])


def _exported(path: Path, blocks: Iterable[_Block]) -> Iterator[ExportedUtterance]:
    for line, notes, words, tags in blocks:
        yield ExportedUtterance(f"{path}, line {line}", notes, words, tags)


def _blocks(path: Path) -> Iterator[_Block]:
    text = read_text(path, MOST_BYTES)
    check_count([path], _LAST_WORD)
    check_size(str(path), 0, count_in([path], _WORD, MOST_IN_ALL))
    rows: list[list[str]] = []
    notes: dict[str, str] = {}
    spellings: dict[str, str] = {}
    first = 0
    # The last utterance needs no blank line after it.
    for number, written in enumerate([*text.split("\n"), ""], 1):
        cased = unicodedata.normalize("NFC", written).strip()
        line = cased.lower()
        fields = [field.strip() for field in line.split("\t")] if "\t" in line else line.split()
        note = _NOTE.fullmatch(cased)
        key = note[1].lower() if note else ""
        key = "goal" if key == "intent" else key
        if rows and (not fields or fields[0] == "-docstart-" or key in ("goal", "speaker")):
            yield _block(first, notes, rows)
            # A speaker goes on until another is named.
            rows, notes = [], {"speaker": notes.get("speaker", "")}
        if note:
            value = " ".join(note[2].split())
            notes[key] = spellings.setdefault(value.casefold(), value) if key == "speaker" else value
        elif not fields or fields[0] == "-docstart-":
            continue
        elif len(fields) > 1 and (tag := _tag(fields[-1])) and not _is_prose(line):
            first = first if rows else number
            rows.append([*fields[:-1], tag])
            if len(rows) > MOST_WORDS:
                raise PatienceError(
                    f"{path}, line {number}: this utterance has over {MOST_WORDS} words. "
                    "Put a blank line after each utterance."
                )
        elif not fields[0].startswith("#"):
            raise PatienceError(
                f"{path}, line {number}: {written.strip()[:40]!r} is not a word and its tag. "
                "Write the word first and its tag last, such as O, B-city or I-city, with a tab between."
            )


def _is_prose(line: str) -> bool:
    """A comment may happen to end in something like a tag, and "#" may be a word."""
    return line.startswith("# ") and len(line.split()) > 4


def _tag(text: str) -> str | None:
    if prefixed := PREFIXED.fullmatch(text):
        return f"{prefixed[1].upper()}-{prefixed[2]}"
    return OUTSIDE if text.upper() == OUTSIDE else None


def _block(line: int, notes: Mapping[str, str], rows: list[list[str]]) -> _Block:
    numbered = all(len(row) > 2 and row[0] == str(number) for number, row in enumerate(rows, 1))
    return _Block(
        line, notes, tuple(row[1 if numbered else 0] for row in rows), tuple(row[-1] for row in rows)
    )


def _item(block: _Block) -> Item:
    _, notes, words, tags = block
    frame = frame_of([(NAME, notes.get("goal", "").lower()), *tagged_words(words, tags)])
    return Item(
        Example(Utterance((Hypothesis(words),)), frame, tags=tags),
        speaker=notes.get("speaker", ""),
        id=notes.get("id", ""),
        checked=notes.get("tags_by", "").lower() != "machine",
        groups={key: notes[key].lower() for key in ("visit", "condition") if notes.get(key)},
    )
