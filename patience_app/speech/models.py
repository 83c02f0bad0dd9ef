"""Which speech model each language has, and where it is on this computer."""

import os
from dataclasses import dataclass
from pathlib import Path

from patience_app.errors import PatienceError
from patience_app.folders import model_folder
from patience_app.messages import tr
from patience_app.pack_files import about
from patience_app.speech.model_check import looks_like_model

MAKERS_SITE = "https://alphacephei.com/vosk/models"


@dataclass(frozen=True)
class SpeechModel:
    name: str
    sha256: str | None  # Without one, HTTPS and the archive's own checksums have to do.

    @property
    def address(self) -> str:
        site = os.environ.get("PATIENCE_MODEL_SITE") or MAKERS_SITE
        return f"{site.rstrip('/')}/{self.name}.zip"

    @property
    def folder(self) -> Path:
        return model_folder(self.name)


def language_model(language: str) -> SpeechModel:
    _, name, sha256 = about(language)
    if name is None:
        raise PatienceError(
            tr(
                'No speech model is known for "{language}". '
                "Choose another language in the settings, or give --model a Vosk model folder.",
                language=language,
            )
        )
    return SpeechModel(name, sha256)


def chosen_folder(given: Path | None) -> Path | None:
    """The model that the user named, with --model or else PATIENCE_MODEL."""
    named = given or os.environ.get("PATIENCE_MODEL")
    return model_within(Path(named).expanduser()) if named else None


def model_name(language: str, given: Path | None = None) -> str:
    """Of the one that listening uses, for a record."""
    chosen = chosen_folder(given)
    return chosen.absolute().name if chosen else about(language)[1] or "none"


def model_within(folder: Path) -> Path:
    """Unpacking an archive often leaves the model one folder further down."""
    try:
        inner = [] if looks_like_model(folder) else list(filter(looks_like_model, folder.iterdir()))
    except OSError:
        return folder  # Its trial will say what is wrong.
    return inner[0] if len(inner) == 1 else folder


def find_model(language: str, given: Path | None = None) -> Path:
    """The chosen model, or else the one installed for this language. Nothing is downloaded."""
    if chosen := chosen_folder(given):
        return chosen
    model = language_model(language)
    if not model.folder.is_dir():
        raise PatienceError(
            tr(
                "The speech model {name} is not installed. The game fetches it when it is online. "
                "Run `patience download --lang {language}` to fetch it now, "
                "or give --model a Vosk model folder.",
                name=model.name,
                language=language,
            )
        )
    return model.folder
