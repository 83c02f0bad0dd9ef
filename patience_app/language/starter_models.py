"""A language pack's examples, and the model that is trained from them."""

from collections.abc import Collection
from contextlib import suppress
from functools import cache
from pathlib import Path

from grammar_learner.language.examples import Examples, read_examples
from grammar_learner.language.model import StarterModel
from patience_app.errors import PatienceError
from patience_app.language.acts import ACTS, TAGS
from patience_app.pack_files import read_text

MODEL = "starter.model"


def examples_in(folder: Path, controls: Collection[str]) -> Examples | None:
    """None for a pack that has none."""
    files = {str(file): read_text(file) for file in sorted(folder.glob("examples/*.txt"))}
    try:
        return read_examples(files, {*ACTS, *controls}, TAGS) if files else None
    except ValueError as error:
        raise PatienceError(str(error)) from error


@cache
def shipped_model(folder: Path) -> StarterModel | None:
    with suppress(OSError, ValueError):
        return StarterModel.from_bytes((folder / MODEL).read_bytes())
    return None
