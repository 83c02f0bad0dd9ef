"""Read a CoNLL file: a word and its tag on each line, and a blank line after each utterance."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from grammar_learner.evaluation.chunks import PREFIXED, tagged_words
from grammar_learner.evaluation.corpus import MOST_WORDS, NAME, Corpus, CorpusError, Item, frame_of, read_text
from grammar_learner.examples import Example, Hypothesis, Utterance, Words
from grammar_learner.frames import OUTSIDE

MOST_BYTES = 10_000_000

_NOTE = re.compile(r"#\s*(\w+)\s*[=:]\s*(.*)")


class ConllBlock(NamedTuple):
    """One utterance as it is written."""

    line: int  # Of its first word.
    notes: Mapping[str, str]  # Its `# key = value` lines, with the keys in lower case.
    words: Words
    tags: tuple[str, ...]


def read_conll(path: Path) -> Corpus:
    return conll_corpus(path.name, read_blocks(path))


def conll_corpus(name: str, blocks: Sequence[ConllBlock]) -> Corpus:
    return Corpus(name, [_item(block) for block in blocks])


def read_blocks(path: Path) -> list[ConllBlock]:
    return list(_blocks(read_text(path, MOST_BYTES), path))


def _blocks(text: str, path: Path) -> Iterator[ConllBlock]:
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
                raise CorpusError(
                    f"{path}, line {number}: this utterance has over {MOST_WORDS} words. "
                    "Put a blank line after each utterance."
                )
        elif not fields[0].startswith("#"):
            raise CorpusError(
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


def _block(line: int, notes: Mapping[str, str], rows: list[list[str]]) -> ConllBlock:
    numbered = all(len(row) > 2 and row[0] == str(number) for number, row in enumerate(rows, 1))
    return ConllBlock(
        line, notes, tuple(row[1 if numbered else 0] for row in rows), tuple(row[-1] for row in rows)
    )


def _item(block: ConllBlock) -> Item:
    _, notes, words, tags = block
    frame = frame_of([(NAME, notes.get("goal", "").lower()), *tagged_words(words, tags)])
    return Item(
        Example(Utterance((Hypothesis(words),)), frame, tags=tags),
        speaker=notes.get("speaker", ""),
        id=notes.get("id", ""),
        checked=notes.get("tags_by", "").lower() != "machine",
        groups={key: notes[key].lower() for key in ("visit", "condition") if notes.get(key)},
    )
