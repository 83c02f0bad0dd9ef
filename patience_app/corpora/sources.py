"""Tell which kind of corpus the user has named."""

import os
import re
from collections.abc import Callable
from pathlib import Path

from grammar_learner.evaluation.conll import read_conll
from grammar_learner.evaluation.corpus import Corpus
from patience_app.corpora.patcor import patcor_corpus
from patience_app.corpora.profiles import profile_corpus
from patience_app.corpora.replays import replay_corpus
from patience_app.errors import PatienceError
from patience_app.speech.hearing import Hearing
from patience_app.storage.names import name_key
from patience_app.storage.profiles import profile_names


def open_corpus(source: str, hearing: Callable[[], Hearing], listen: bool = False) -> Corpus:
    """A file or folder of that name comes before a profile."""
    path = Path(source)
    if not os.path.exists(source):  # noqa: PTH110 - unlike Path.exists, it accepts any text at all.
        if name_key(source) in map(name_key, profile_names()):
            return profile_corpus(source)
        raise PatienceError(
            f"There is no file, folder or profile called {source}. "
            "Check the path, or see `patience profiles list`."
        )
    if path.is_dir():
        return patcor_corpus(path)
    if not path.is_file():  # A pipe would lose the lines that were read to tell its kind.
        raise PatienceError(f"{source} is a pipe or a device. Save the corpus as a file, and give that.")
    return replay_corpus(path, hearing, listen) if _is_replay(path) else read_conll(path)


def _is_replay(path: Path) -> bool:
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            return path.suffix.lower() == ".jsonl" or bool(re.match(r'\s*\{\s*"', file.read(1000)))
    except OSError as error:
        raise PatienceError(f"{path} cannot be read: {error.strerror}. Check its permissions.") from error
