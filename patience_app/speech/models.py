"""Which speech model each language has, and where it is on this computer."""

import os
from dataclasses import dataclass
from pathlib import Path

from patience_app.errors import PatienceError
from patience_app.folders import model_folder
from patience_app.messages import tr
from patience_app.speech.trial import looks_like_model

MAKERS_SITE = "https://alphacephei.com/vosk/models"


@dataclass(frozen=True)
class SpeechModel:
    name: str
    sha256: str

    @property
    def address(self) -> str:
        site = os.environ.get("PATIENCE_MODEL_SITE") or MAKERS_SITE
        return f"{site.rstrip('/')}/{self.name}.zip"

    @property
    def folder(self) -> Path:
        return model_folder(self.name)


MODELS = {
    "en": SpeechModel(
        "vosk-model-small-en-us-0.15", "30f26242c4eb449f948e42cb302dd7a686cb29a3423a8367f99ff41780942498"
    ),
    "nl": SpeechModel(
        "vosk-model-small-nl-0.22", "039811c3b829de64e4f123a9f684a53784005b212a346ac0b899dc7efce2ed0a"
    ),
}


def language_model(language: str) -> SpeechModel:
    if language not in MODELS:
        raise PatienceError(
            tr(
                'No speech model is known for "{language}". '
                "Choose another language in the settings, or give --model a Vosk model folder.",
                language=language,
            )
        )
    return MODELS[language]


def chosen_folder(given: Path | None) -> Path | None:
    """The model that the user named, with --model or else PATIENCE_MODEL."""
    named = given or os.environ.get("PATIENCE_MODEL")
    return model_within(Path(named).expanduser()) if named else None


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
