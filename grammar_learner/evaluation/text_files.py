"""A corpus's file as text."""

import codecs
from pathlib import Path

from grammar_learner.evaluation.corpus import CorpusError


def read_text(path: Path, most_bytes: int) -> str:
    """Praat saves UTF-16 once a file has an accent in it, and Excel's "Unicode text" is that too."""
    try:
        if path.stat().st_size > most_bytes:
            raise CorpusError(f"{path} is over {most_bytes // 1_000_000} MB. Evaluate a part of it.")
        with path.open("rb") as file:
            wide = file.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
        return path.read_text(encoding="utf-16" if wide else "utf-8-sig")
    except OSError as error:
        raise CorpusError(f"{path} cannot be read: {error.strerror}. Check the path.") from error
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise CorpusError(f"{path}, line {line}: this is not UTF-8 text. Save it as UTF-8.") from error
