"""A language pack's examples, and the model that is trained from them."""

import logging
from collections.abc import Collection
from contextlib import suppress
from functools import cache
from pathlib import Path

from grammar_learner.language.examples import Examples, read_examples
from grammar_learner.language.model import FORMAT, StarterModel
from patience_app.errors import PatienceError
from patience_app.folders import cache_folder
from patience_app.language.acts import ACTS, TAGS
from patience_app.pack_files import PACKS, read_text
from patience_app.storage.files import private_folder, replacing
from patience_app.text_files import as_saved, files_named

MODEL = "starter.model"
MOST_CACHED = 8  # Each edit of a pack makes another, of about a megabyte.

_log = logging.getLogger(__name__)
_in_use: dict[str, StarterModel] = {}  # By fingerprint. One that could not be saved is only here.


def examples_in(folder: Path, controls: Collection[str]) -> Examples | None:
    """None for a pack that has none."""
    files = {str(file): read_text(file) for file in files_named(folder, "examples/*.txt")}
    try:
        return read_examples(files, {*ACTS, *controls}, TAGS) if files else None
    except ValueError as error:
        raise PatienceError(str(error)) from error


def is_ours(folder: Path) -> bool:
    return folder.parent == PACKS


def stored_model(folder: Path, examples: Examples | None) -> StarterModel | None:
    """It never trains. Ours are taken on trust, since a test holds them to their examples."""
    if examples is None:
        return _shipped(folder) if is_ours(folder) else None
    if examples.fingerprint not in _in_use:
        for file in (as_saved(folder / MODEL), cached_file(examples.fingerprint)):
            if (model := _read(file)) and model.fingerprint == examples.fingerprint:
                return remember(model)
    return _in_use.get(examples.fingerprint)


def remember(model: StarterModel) -> StarterModel:
    return _in_use.setdefault(model.fingerprint, model)


def cached_file(fingerprint: str) -> Path:
    return cache_folder() / "starters" / f"{fingerprint[:32]}-{FORMAT}.model"


def save(model: StarterModel) -> None:
    """If it cannot be saved, all that is lost is the time to train it again."""
    file = cached_file(model.fingerprint)
    try:
        private_folder(file.parent)
        with replacing(file) as draft:
            draft.write_bytes(model.to_bytes())
        others = sorted(set(file.parent.iterdir()) - {file}, key=lambda one: -one.stat().st_mtime)
        for old in others[MOST_CACHED - 1 :]:
            old.unlink()
    except OSError as error:
        _log.warning("A language's model could not be cached: %s", error.strerror)


def _read(file: Path) -> StarterModel | None:
    with suppress(OSError, ValueError):
        return StarterModel.from_bytes(file.read_bytes())
    return None


@cache
def _shipped(folder: Path) -> StarterModel | None:
    return _read(folder / MODEL)
