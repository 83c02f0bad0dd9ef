"""A damaged model crashes Vosk, so each new or changed one is first tried in a process of its own."""

import hashlib
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import numpy as np

from patience_app.errors import PatienceError
from patience_app.folders import bundled_models, cache_folder
from patience_app.messages import tr
from patience_app.processes import crash_without_dialogs
from patience_app.speech.audio import RATE, to_audio
from patience_app.speech.recognisers import Recognisers

_LONGEST_TRIAL = 600  # Seconds. The largest models take minutes to load from a slow disk.


def looks_like_model(folder: Path) -> bool:
    return (folder / "am" / "final.mdl").is_file() or (folder / "final.mdl").is_file()


def check_model(folder: Path) -> None:
    """Raise PatienceError unless the model is safe to load. A pass is remembered until a file changes."""
    try:
        if not looks_like_model(folder):
            raise _refusal(
                folder,
                tr("There is no speech model in {folder}.", folder=folder),
                tr("Unpack a Vosk model in full, and give --model the folder that holds am, conf and graph."),
            )
        verdict = cache_folder() / "sound-models" / _fingerprint(folder)
    except OSError as error:
        raise _refusal(
            folder,
            tr("Cannot read the speech model in {folder}: {cause}.", folder=folder, cause=error.strerror),
            tr("Make it readable, or give --model another folder."),
        ) from error
    if verdict.exists():
        return
    if not _survives_trial(folder):
        raise _refusal(
            folder,
            tr("The speech model in {folder} is damaged or incomplete.", folder=folder),
            tr("Unpack it again, or give --model another folder."),
        )
    with suppress(OSError):  # With a read-only cache, the trial is merely repeated at each start.
        verdict.parent.mkdir(parents=True, exist_ok=True)
        verdict.touch()


def _refusal(folder: Path, fault: str, remedy: str) -> PatienceError:
    if folder.parent == bundled_models():
        remedy = tr("Install Patience again. Your games and words will be kept.")
    return PatienceError(f"{fault} {remedy}")


def _survives_trial(folder: Path) -> bool:
    command = [sys.executable, "-P", "-m", __name__, str(folder)]
    try:
        trial = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_LONGEST_TRIAL)
    except subprocess.TimeoutExpired:
        return False
    return trial.returncode == 0


def _fingerprint(folder: Path) -> str:
    """It survives renaming the folder, as installing does."""
    files = [(path.relative_to(folder), path.stat()) for path in sorted(folder.rglob("*")) if path.is_file()]
    facts = [(name.parts, file.st_size, file.st_mtime_ns, file.st_ctime_ns) for name, file in files]
    return hashlib.sha256(ascii(facts).encode()).hexdigest()


def _exercise(folder: Path) -> None:
    """Loading is not enough: a cut-off graph loads, and crashes only once it is used."""
    crash_without_dialogs()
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
