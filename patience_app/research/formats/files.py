"""What the formats share: reading and writing text and WAV files."""

import json
import re
import unicodedata
import wave
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from grammar_learner.evaluation.corpus import MOST_UTTERANCES, check_size
from patience_app import text_files
from patience_app.errors import PatienceError
from patience_app.speech.audio import BYTES_PER_SECOND, RATE

MOST_BYTES = 50_000_000  # In one file.

# JSON allows these bare, but many readers end a line at them.
_LINE_ENDS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


def read_text(path: Path, most_bytes: int = MOST_BYTES) -> str:
    return text_files.read_text(path, most_bytes, "Evaluate a part of it.")


def count_in(paths: Iterable[Path], pattern: str, most: int) -> int:
    """The matches, up to one more than `most`. It is far quicker than parsing the files."""
    found = (match for path in paths for match in re.finditer(pattern, read_text(path)))
    return sum(1 for _ in islice(found, most + 1))


def check_count(paths: Sequence[Path], utterance: str = r"\S.*") -> None:
    """Refuse files that hold too many utterances. By default each line is one."""
    name = paths[0] if len(paths) == 1 else paths[0].parent
    check_size(str(name), count_in(paths, utterance, MOST_UTTERANCES))


def json_lines(path: Path) -> Iterator[tuple[int, dict[str, str]]]:
    """Each line's number, and its values as text."""
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if line.strip():
            try:
                yield number, _texts(json.loads(line))
            except (ValueError, AttributeError, RecursionError) as error:
                raise PatienceError(
                    f"{path}, line {number}: This is not a JSON object. Write one whole {{...}} on each line."
                ) from error


def _texts(line: Mapping[str, Any]) -> dict[str, str]:
    return {
        key.strip().lower(): " ".join(map(str, value)) if isinstance(value, list) else str(value)
        for key, value in line.items()
        if value is not None
    }


def one_line(text: str) -> str:
    return " ".join("".join(" " if unicodedata.category(c) == "Cc" else c for c in text).split())


def json_line(fields: Mapping[str, object]) -> str:
    return json.dumps(fields, ensure_ascii=False).translate(_LINE_ENDS)


def write_lines(path: Path, lines: Iterable[str]) -> None:
    path.parent.mkdir(exist_ok=True)
    with path.open("x", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{line}\n" for line in lines)


@contextmanager
def open_wav(path: Path) -> Iterator[wave.Wave_write]:
    path.parent.mkdir(exist_ok=True)
    with path.open("xb") as file, wave.open(file, "wb") as wav:
        wav.setparams((1, 2, RATE, 0, "NONE", ""))
        yield wav


def write_wav(path: Path, audio: bytes) -> float:
    """Returns its length in seconds."""
    with open_wav(path) as wav:
        wav.writeframes(audio)
    return len(audio) / BYTES_PER_SECOND
