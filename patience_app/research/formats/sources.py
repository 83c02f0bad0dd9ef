"""Tell which kind of corpus the user has named."""

import os
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from grammar_learner.evaluation.conll import conll_corpus, read_blocks, read_conll
from grammar_learner.evaluation.corpus import Corpus
from patience_app.errors import PatienceError
from patience_app.language.frames import SCHEMA, TAGS
from patience_app.research.formats.about import read_origin
from patience_app.research.formats.exported import (
    conll_records,
    folder_records,
    is_exported_replay,
    replay_records,
    replays_in,
)
from patience_app.research.formats.patcor import patcor_corpus
from patience_app.research.formats.profiles import profile_corpus
from patience_app.research.formats.records import paper_tag, records_corpus
from patience_app.research.formats.replays import replay_corpus
from patience_app.speech.hearing import Hearing
from patience_app.storage.names import name_key
from patience_app.storage.roster import profile_names


def names_a_profile(source: str) -> bool:
    """A file or folder of that name comes first."""
    return not os.path.exists(source) and name_key(source) in map(name_key, profile_names())  # noqa: PTH110


def open_corpus(source: str, hearing: Callable[[], Hearing], listen: bool = False) -> Corpus:
    path = Path(source)
    if names_a_profile(source):
        return profile_corpus(source)
    if not os.path.exists(source):  # noqa: PTH110 - unlike Path.exists, it accepts any text at all.
        raise PatienceError(
            f"There is no file, folder or profile called {source}. "
            "Check the path, or see `patience profiles list`."
        )
    if path.is_dir():
        return _folder_corpus(path, hearing, listen)
    if not path.is_file():  # A pipe would lose the lines that were read to tell its kind.
        raise PatienceError(f"{source} is a pipe or a device. Save the corpus as a file, and give that.")
    return _replay_corpus(path, hearing, listen) if _is_replay(path) else _conll_corpus(path)


def open_pair(sources: tuple[str, str], hearing: Callable[[], Hearing], listen: bool) -> list[Corpus]:
    """Beside a CoNLL file from elsewhere, an exported one is read without its action frames too."""
    corpora, paths = [open_corpus(source, hearing, listen) for source in sources], list(map(Path, sources))
    if corpora[0].schema is not corpora[1].schema and all(
        path.is_file() and not _is_replay(path) for path in paths
    ):
        return [read_conll(path) for path in paths]
    return corpora


def _folder_corpus(folder: Path, hearing: Callable[[], Hearing], listen: bool) -> Corpus:
    name, replays = folder.resolve().name, replays_in(folder)
    if next(folder.glob("*.pjt"), None) or next(folder.glob("*/*.pjt"), None):
        return patcor_corpus(folder)
    if replays and (listen or not any(map(is_exported_replay, replays))):
        each = {path.stem: _replay_corpus(path, hearing, listen) for path in replays}
        items = [
            replace(item, speaker=item.speaker or stem) for stem, one in each.items() for item in one.items
        ]
        return Corpus(name, items, SCHEMA)
    records = folder_records(folder)
    if records is None:
        return patcor_corpus(folder)
    return replace(records_corpus(name, records), origin=read_origin(folder))


def _replay_corpus(path: Path, hearing: Callable[[], Hearing], listen: bool) -> Corpus:
    if listen or not is_exported_replay(path):
        return replay_corpus(path, hearing, listen)
    return replace(records_corpus(path.name, replay_records(path)), origin=read_origin(path.parent, "replay"))


def _conll_corpus(path: Path) -> Corpus:
    """An export that has been tagged again in another scheme is CoNLL like any other."""
    blocks = read_blocks(path)
    if blocks and all(
        "action_frame" in one.notes and set(map(paper_tag, one.tags)) <= set(TAGS) for one in blocks
    ):
        return replace(
            records_corpus(path.name, conll_records(path, blocks)), origin=read_origin(path.parent, "conll")
        )
    return conll_corpus(path.name, blocks)


def _is_replay(path: Path) -> bool:
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            return path.suffix.lower() == ".jsonl" or bool(re.match(r'\s*\{\s*"', file.read(1000)))
    except OSError as error:
        raise PatienceError(f"{path} cannot be read: {error.strerror}. Check its permissions.") from error
