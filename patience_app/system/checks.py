"""Checks of all that the game needs. Nothing is changed or downloaded.

Each `look_at_` function says what it found, or raises PatienceError with the remedy, for a terminal.
"""

import os
import queue
import shutil
import tempfile
from contextlib import closing
from datetime import datetime
from pathlib import Path

from patience_app.errors import PatienceError
from patience_app.folders import data_folder
from patience_app.speech.devices.microphone import ADVICE, Microphone, Sound, has_signal
from patience_app.speech.events import MicrophoneState, MicrophoneStatus
from patience_app.speech.model_check import check_model
from patience_app.speech.models import find_model
from patience_app.speech.shared_encoder import cached_file, find_encoder
from patience_app.storage.backups import examine_profile
from patience_app.storage.faults import DiskFull, ProfileDamaged, explained
from patience_app.storage.profiles import profile_folder
from patience_app.storage.roster import folders

ROOM_NEEDED = 500_000_000  # Bytes, for a large profile with its automatic backups.


def listen(device: str | None) -> MicrophoneStatus:
    """Until there is a signal, or it is clear that there will be none. The sound is not kept."""
    reports: queue.SimpleQueue[Sound | MicrophoneStatus] = queue.SimpleQueue()
    with closing(Microphone(device, reports.put)):
        while True:
            report = reports.get()
            if isinstance(report, MicrophoneStatus):
                status = report
                if status.state is not MicrophoneState.LISTENING:
                    return status
            elif has_signal(report.audio):
                return status


def look_at_portaudio(status: MicrophoneStatus) -> str:
    if status.state is MicrophoneState.NO_PORTAUDIO:
        raise PatienceError(ADVICE[status.state])
    return "installed"


def look_at_microphone(status: MicrophoneStatus) -> str:
    if status.state is not MicrophoneState.LISTENING:
        raise PatienceError(ADVICE.get(status.state, status.message))
    return status.message


def look_at_model(language: str, given: Path | None) -> str:
    folder = find_model(language, given)
    check_model(folder)
    return str(folder)


def look_at_encoder() -> str:
    if file := find_encoder():
        return str(file)
    state = "damaged, so not used" if os.access(cached_file(), os.F_OK) else "not installed"
    return f"{state}. The game works without it, but learns your words faster after `patience download`."


def look_at_data_folder() -> str:
    with explained(data_folder()):
        existing = next(path for path in (data_folder(), *data_folder().parents) if path.exists())
        tempfile.TemporaryFile(dir=existing).close()
        free = shutil.disk_usage(existing).free
    folders()
    if free < ROOM_NEEDED:
        raise DiskFull(f"Only {free / 1e6:.0f} MB is free for {data_folder()}. Free some space.")
    return f"{data_folder()}, with {free / 1e9:.1f} GB free"


def look_at_profile(name: str) -> str:
    """Not from a process that has it open, which would lose its locks."""
    try:
        examine_profile(name)
    except ProfileDamaged as damage:
        raise PatienceError(str(damage).replace("NAME", f'"{name}"')) from damage
    backups = profile_folder(name).backups()
    if not backups:
        return "sound, with no automatic backup yet"
    return f"sound, and backed up on {datetime.fromtimestamp(backups[0].stat().st_mtime):%Y-%m-%d at %H:%M}"
