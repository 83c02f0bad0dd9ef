"""Where the encoder is on this computer, and the one copy of it that a process loads."""

import hashlib
import os
import threading
from dataclasses import dataclass, field
from pathlib import Path

from patience_app.errors import PatienceError
from patience_app.folders import model_folder
from patience_app.messages import tr
from patience_app.speech.encoder import Encoder
from patience_app.speech.events import ModelStatus

HUB = "https://huggingface.co"
REPOSITORY, FILE = "onnx-community/moonshine-tiny-ONNX", "encoder_model.onnx"
FOLDER = "moonshine-tiny"
# Some mirrors have only the main branch. The checksum pins the file either way.
REVISIONS = ("a6da1241cd305dcd64eab1edbd615f2bb9aabb95", "main")
SHA256 = "cbbf580f703b2af2137e0f6d14cd87f31cc67bd858bfd8715403a9489982d1a5"


@dataclass(frozen=True)
class EncoderRefused(ModelStatus):
    """Speech is ready, but without the encoder that the user named."""


@dataclass
class _Shared:
    encoder: Encoder | None = None
    tried: bool = False
    lock: threading.Lock = field(default_factory=threading.Lock)


_shared = _Shared()


def shared_encoder() -> Encoder | None:
    """Loaded on first use, which is too slow for the window's thread. It raises as `find_encoder` does."""
    with _shared.lock:
        _shared.tried = True
        if _shared.encoder is None and (file := find_encoder()):
            _shared.encoder = Encoder(file)
        return _shared.encoder


def loaded_encoder() -> Encoder | None:
    """It never loads or waits."""
    return _shared.encoder


def encoder_untried() -> bool:
    """There seems to be one, but nothing in this process has asked for it."""
    return not _shared.tried and bool(chosen_encoder_folder() or os.access(cached_file(), os.R_OK))


def find_encoder() -> Path | None:
    """The checked file. None if the cache has no sound one, and PatienceError if a chosen folder has none."""
    if folder := chosen_encoder_folder():
        return encoder_in(folder)
    try:
        return cached_file() if _is_sound(cached_file()) else None
    except OSError:
        return None


def encoder_in(folder: Path) -> Path:
    try:
        files = [file for file in (folder / FILE, folder / "onnx" / FILE) if file.is_file()]
        if sound := next(filter(_is_sound, files), None):
            return sound
    except OSError as error:
        raise PatienceError(
            tr(
                "Cannot read the speech encoder in {folder}: {cause}. "
                "Make it readable, or give --encoder another folder.",
                folder=folder,
                cause=error.strerror,
            )
        ) from error
    if files:
        fault = tr("The speech encoder in {folder} is damaged, or is another model.", folder=folder)
    else:
        fault = tr("There is no speech encoder in {folder}.", folder=folder)
    remedy = tr(
        "Put onnx/{file} of {repository} there, or leave out --encoder and PATIENCE_ENCODER.",
        file=FILE,
        repository=REPOSITORY,
    )
    raise PatienceError(f"{fault} {remedy}")


def chosen_encoder_folder() -> Path | None:
    """The folder that the user named. --encoder sets the same variable."""
    named = os.environ.get("PATIENCE_ENCODER")
    return Path(named).expanduser() if named else None


def cached_file() -> Path:
    return model_folder(FOLDER) / FILE


def addresses() -> list[str]:
    site = (os.environ.get("HF_ENDPOINT") or HUB).rstrip("/")
    return [f"{site}/{REPOSITORY}/resolve/{revision}/onnx/{FILE}" for revision in REVISIONS]


def _is_sound(file: Path) -> bool:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest() == SHA256
