"""Fetching a speech model or the encoder, so that it is installed whole and sound or not at all."""

import hashlib
import shutil
import time
import zipfile
import zlib
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory

import requests

from patience_app.errors import PatienceError
from patience_app.folders import bundled_models
from patience_app.messages import tr
from patience_app.speech import shared_encoder
from patience_app.speech.model_check import check_model
from patience_app.speech.models import SpeechModel, model_within

TIMEOUT = 20.0  # Seconds without a byte.
LARGEST = 500_000_000  # Bytes, packed or unpacked. The models take under a fifth of this.
_STAGING = ".download-"
_ABANDONED_AFTER = 24 * 3600


class Interrupted(PatienceError):
    """The network failed, so a later try may work."""


class _NotOffered(Interrupted):
    """The site answered, but not with the file."""


def install(model: SpeechModel) -> Generator[float, None, None]:
    """Yields the share downloaded, from 0 to 1. Closing the generator abandons the download."""
    home = model.folder.parent
    try:
        with _staging(home) as staging:
            yield from _fetch(model.address, model.sha256, staging / "model.zip", partial(_failure, model))
            unpacked = _unpack(model, staging / "model.zip", staging / "unpacked")
            try:
                check_model(unpacked)
            except PatienceError as error:
                raise PatienceError(_failure(model, tr("It does not load."))) from error
            with suppress(FileNotFoundError):
                model.folder.rename(staging / "replaced")
            unpacked.rename(model.folder)
    except OSError as error:
        raise PatienceError(
            tr(
                "Cannot save the speech model in {folder}: {cause}. "
                "Free 150 MB there and make it writable, or give --model a Vosk model folder.",
                folder=home,
                cause=error.strerror,
            )
        ) from error


def install_encoder() -> Generator[float, None, None]:
    """As `install`, for the encoder."""
    file, (pinned, latest) = shared_encoder.cached_file(), shared_encoder.addresses()
    home = file.parent.parent

    def failure(cause: str) -> str:
        remedy = tr(
            "You can also fetch {address} yourself, and put it in {folder} or give --encoder its folder.",
            address=pinned,
            folder=file.parent,
        )
        return " ".join([tr("The speech encoder was not installed."), cause, remedy])

    try:
        with _staging(home) as staging:
            draft = staging / file.name
            try:
                yield from _fetch(pinned, shared_encoder.SHA256, draft, failure)
            except _NotOffered:
                yield from _fetch(latest, shared_encoder.SHA256, draft, failure)
            file.parent.mkdir(exist_ok=True)
            draft.replace(file)
    except OSError as error:
        raise PatienceError(
            tr(
                "Cannot save the speech encoder in {folder}: {cause}. "
                "Free 35 MB there and make it writable, or give --encoder a folder that has it.",
                folder=home,
                cause=error.strerror,
            )
        ) from error


@contextmanager
def _staging(home: Path) -> Iterator[Path]:
    home.mkdir(parents=True, exist_ok=True)
    _clear_abandoned(home)
    with TemporaryDirectory(prefix=_STAGING, dir=home) as name:
        yield Path(name)


def _fetch(
    address: str, sha256: str | None, target: Path, failure: Callable[[str], str]
) -> Generator[float, None, None]:
    digest = hashlib.sha256()
    yield 0.0
    try:
        with requests.get(address, stream=True, timeout=TIMEOUT) as reply, target.open("wb") as file:
            if not reply.ok:
                raise _NotOffered(failure(tr("The site answered with error {code}.", code=reply.status_code)))
            stated = reply.headers.get("Content-Length", "")
            size = int(stated) if stated.isdecimal() else 0
            for block in reply.iter_content(128 * 1024):
                file.write(block)
                digest.update(block)
                if max(size, file.tell()) > LARGEST:
                    raise PatienceError(failure(tr("It is far too large.")))
                yield min(file.tell() / size, 1.0) if size else 0.0
    except requests.RequestException as error:
        raise Interrupted(failure(_network_fault(error))) from error
    if not sha256 and not all(step.url.startswith("https:") for step in [*reply.history, reply]):
        raise PatienceError(failure(tr("It has no known checksum, and did not come by HTTPS.")))
    if sha256 and digest.hexdigest() != sha256:
        raise PatienceError(failure(tr("Its checksum is wrong.")))
    yield 1.0


def _network_fault(error: requests.RequestException) -> str:
    # A connection that drops during the handshake is an SSLError too.
    if isinstance(error, requests.exceptions.SSLError) and "certificate" in str(error).lower():
        return tr(
            "The site's certificate is not trusted. Check this computer's date, or if your network "
            "has certificates of its own, name their file in REQUESTS_CA_BUNDLE."
        )
    return tr("The connection failed. Check the internet connection.")


def _unpack(model: SpeechModel, archive: Path, folder: Path) -> Path:
    try:
        with zipfile.ZipFile(archive) as members:
            # Windows' rules are the stricter: both kinds of slash, and drives.
            paths = [PureWindowsPath(name) for name in members.namelist()]
            if any(path.anchor or ".." in path.parts for path in paths):
                raise PatienceError(_failure(model, tr("It holds files that would land outside its folder.")))
            if sum(member.file_size for member in members.infolist()) > LARGEST:
                raise PatienceError(_failure(model, tr("It is far too large.")))
            members.extractall(folder)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise PatienceError(_failure(model, tr("The archive is damaged."))) from error
    return model_within(folder)


def _clear_abandoned(home: Path) -> None:
    """A killed program leaves its download behind. A recent one may be another copy's, still at work."""
    for staging in home.glob(f"{_STAGING}*"):
        if time.time() - staging.stat().st_mtime > _ABANDONED_AFTER:
            shutil.rmtree(staging, ignore_errors=True)


def _failure(model: SpeechModel, cause: str) -> str:
    if model.folder.parent == bundled_models():
        remedy = tr("You can also install Patience again, which needs no network.")
    else:
        remedy = tr(
            "You can also fetch {address} yourself, and unpack it in {folder} or give --model its folder.",
            address=model.address,
            folder=model.folder.parent,
        )
    return " ".join([tr("The speech model was not installed."), cause, remedy])
