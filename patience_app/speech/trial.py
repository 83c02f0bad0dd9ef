"""A damaged model crashes Vosk, so each new or changed one is first tried in a process of its own."""

import hashlib
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import numpy as np

from patience_app.errors import PatienceError
from patience_app.folders import cache_folder
from patience_app.speech.audio import RATE, to_audio
from patience_app.speech.recognisers import Recognisers

_LONGEST_TRIAL = 600  # Seconds. The largest models take minutes to load from a slow disk.


def looks_like_model(folder: Path) -> bool:
    return (folder / "am" / "final.mdl").is_file() or (folder / "final.mdl").is_file()


def check_model(folder: Path) -> None:
    """Raise PatienceError unless the model is safe to load. A pass is remembered until a file changes."""
    try:
        if not looks_like_model(folder):
            raise PatienceError(
                f"There is no speech model in {folder}. "
                "Unpack a Vosk model in full, and give --model the folder that holds am, conf and graph."
            )
        verdict = cache_folder() / "sound-models" / _fingerprint(folder)
    except OSError as error:
        raise PatienceError(
            f"Cannot read the speech model in {folder}: {error.strerror}. "
            "Make it readable, or give --model another folder."
        ) from error
    if verdict.exists():
        return
    if not _survives_trial(folder):
        remedy = "Unpack it again, or give --model another folder."
        if sys.platform == "win32" and not str(folder).isascii():
            remedy = "Vosk cannot read paths with accents on Windows: give --model a folder without them."
        raise PatienceError(f"The speech model in {folder} is damaged or incomplete. {remedy}")
    with suppress(OSError):  # With a read-only cache, the trial is merely repeated at each start.
        verdict.parent.mkdir(parents=True, exist_ok=True)
        verdict.touch()


def _survives_trial(folder: Path) -> bool:
    command = [sys.executable, "-P", "-m", __name__, str(folder)]
    try:
        trial = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_LONGEST_TRIAL)
    except subprocess.TimeoutExpired:
        return False
    return trial.returncode == 0


def _fingerprint(folder: Path) -> str:
    """It survives renaming the folder, as installing does, unless that adds accents."""
    files = [(path.relative_to(folder), path.stat()) for path in sorted(folder.rglob("*")) if path.is_file()]
    facts = [(name.parts, file.st_size, file.st_mtime_ns, file.st_ctime_ns) for name, file in files]
    return hashlib.sha256(ascii((facts, str(folder).isascii())).encode()).hexdigest()


def _exercise(folder: Path) -> None:
    """Loading is not enough: a cut-off graph loads, and crashes only once it is used."""
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # A crash here is foreseen; it needs no dump.
    recognisers = Recognisers(folder)
    recognisers.restrict([("a", "de", "in")])
    recognisers.feed(to_audio(np.random.default_rng(0).normal(0, 0.1, RATE).astype(np.float32)))
    recognisers.partial()
    recognisers.finish()


if __name__ == "__main__":
    _exercise(Path(sys.argv[1]))
