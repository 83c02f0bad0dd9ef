"""Read a CoNLL file: a word and its tag on each line, and a blank line after each utterance."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from grammar_learner.evaluation.chunks import PREFIXED, tagged_words
from grammar_learner.evaluation.corpus import MOST_WORDS, NAME, Corpus, CorpusError, Item, frame_of
from grammar_learner.examples import Example, Hypothesis, Utterance
from grammar_learner.frames import OUTSIDE

MOST_BYTES = 10_000_000

_NOTE = re.compile(r"#\s*(\w+)\s*[=:]\s*(.*)")


def read_conll(path: Path) -> Corpus:
    try:
        if path.stat().st_size > MOST_BYTES:
            raise CorpusError(f"{path} is over {MOST_BYTES // 1_000_000} MB. Evaluate a part of it.")
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise CorpusError(f"{path} cannot be read: {error.strerror}. Check the path.") from error
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise CorpusError(f"{path}, line {line}: this is not UTF-8 text. Save it as UTF-8.") from error
    return Corpus(path.name, list(_items(text, path)))


def _items(text: str, path: Path) -> Iterator[Item]:
    rows: list[list[str]] = []
    goal = ""
    # The last utterance needs no blank line after it.
    for number, written in enumerate([*text.split("\n"), ""], 1):
        line = unicodedata.normalize("NFC", written).strip().lower()
        fields = [field.strip() for field in line.split("\t")] if "\t" in line else line.split()
        note = _NOTE.fullmatch(line)
        names_goal = note is not None and note[1] in ("goal", "intent")
        if not fields or fields[0] == "-docstart-" or names_goal:
            if rows:
                yield _item(rows, goal)
                rows, goal = [], ""
            if note:
                goal = " ".join(note[2].split())
        elif len(fields) > 1 and not note and (tag := _tag(fields[-1])) and not _is_prose(line):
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


def _item(rows: list[list[str]], goal: str) -> Item:
    numbered = all(len(row) > 2 and row[0] == str(number) for number, row in enumerate(rows, 1))
    words, tags = tuple(row[1 if numbered else 0] for row in rows), tuple(row[-1] for row in rows)
    frame = frame_of([(NAME, goal), *tagged_words(words, tags)])
    return Item(Example(Utterance((Hypothesis(words),)), frame, tags=tags))
