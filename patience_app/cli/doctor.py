"""`patience doctor`: check all that the game needs, and say how to mend what is amiss."""

import os
import queue
import shutil
import tempfile
from collections.abc import Callable
from contextlib import closing
from datetime import datetime
from functools import cache, partial
from pathlib import Path

import click

from patience_app.cli.options import lang_option, model_option, profile_option
from patience_app.errors import PatienceError
from patience_app.folders import data_folder, log_file
from patience_app.language.pack import load_language
from patience_app.session.launch import Launch
from patience_app.speech.events import MicrophoneState, MicrophoneStatus
from patience_app.speech.microphone import ADVICE, Microphone, Sound, has_signal
from patience_app.speech.models import find_model
from patience_app.speech.shared_encoder import cached_file, find_encoder
from patience_app.speech.trial import check_model
from patience_app.storage.backups import examine_profile
from patience_app.storage.faults import ProfileDamaged, explained
from patience_app.storage.profiles import profile_folder
from patience_app.storage.roster import current_profile, folders, glimpse, name_in
from patience_app.ui.window import describe_display

ROOM_NEEDED = 500_000_000  # Bytes, for a large profile with its automatic backups.


@click.command()
@lang_option
@model_option
@profile_option
def doctor(lang: str | None, model: Path | None, profile: str | None) -> None:
    """Check the display, microphone, speech models and profiles. Nothing is changed or downloaded."""
    problems = []

    def check(subject: str, look: Callable[[], str]) -> bool:
        try:
            click.echo(f"ok       {subject}: {look()}")
        except PatienceError as error:
            click.echo(f"PROBLEM  {subject}: {error}")
            problems.append(subject)
            return False
        return True

    check("Display", describe_display)
    readable = check("Data folder", _data_folder)
    name = (current_profile() if profile is None else profile_folder(profile).name) if readable else None
    settings = Launch(language=lang).settings(glimpse(name)[0] if name else {})
    listen = cache(partial(_listen, settings.microphone))
    if check("PortAudio", lambda: _portaudio(listen())):
        check("Microphone", lambda: _microphone(listen()))
    check("Language pack", lambda: load_language(settings.language).code)
    check("Speech model", lambda: _model(settings.language, model))
    check("Speech encoder", _encoder)
    for folder in folders() if readable else ():
        check(f"Profile {name_in(folder)}", partial(_profile, name_in(folder)))
    log = click.format_filename(log_file())
    click.echo(f"Past faults are logged in {log}" if log_file().exists() else f"No fault is logged in {log}")
    if problems:
        raise click.ClickException(f"To mend, as told above: {', '.join(problems)}.")


def _listen(device: str | None) -> MicrophoneStatus:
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


def _portaudio(status: MicrophoneStatus) -> str:
    if status.state is MicrophoneState.NO_PORTAUDIO:
        raise PatienceError(ADVICE[status.state])
    return "installed"


def _microphone(status: MicrophoneStatus) -> str:
    if status.state is not MicrophoneState.LISTENING:
        raise PatienceError(ADVICE.get(status.state, status.message))
    return status.message


def _model(language: str, given: Path | None) -> str:
    folder = find_model(language, given)
    check_model(folder)
    return click.format_filename(folder)


def _encoder() -> str:
    if file := find_encoder():
        return click.format_filename(file)
    state = "damaged, so not used" if os.access(cached_file(), os.F_OK) else "not installed"
    return f"{state}. The game works without it, but learns your words faster after `patience download`."


def _data_folder() -> str:
    with explained(data_folder()):
        existing = next(path for path in (data_folder(), *data_folder().parents) if path.exists())
        tempfile.TemporaryFile(dir=existing).close()
        free = shutil.disk_usage(existing).free
    folders()
    if free < ROOM_NEEDED:
        raise PatienceError(f"Only {free / 1e6:.0f} MB is free for {data_folder()}. Free some space.")
    return f"{click.format_filename(data_folder())}, with {free / 1e9:.1f} GB free"


def _profile(name: str) -> str:
    try:
        examine_profile(name)
    except ProfileDamaged as damage:
        raise PatienceError(str(damage).replace("NAME", f'"{name}"')) from damage
    backups = profile_folder(name).backups()
    if not backups:
        return "sound, with no automatic backup yet"
    return f"sound, and backed up on {datetime.fromtimestamp(backups[0].stat().st_mtime):%Y-%m-%d at %H:%M}"
