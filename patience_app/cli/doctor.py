"""`patience doctor`: check all that the game needs, and say how to mend what is amiss."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import click

from patience_app.cli.options import lang_option, model_option, profile_option
from patience_app.computer import checks
from patience_app.errors import PatienceError
from patience_app.folders import log_file
from patience_app.language.pack import load_language
from patience_app.language.starter_models import is_ours, stored_model
from patience_app.session.launch import Launch
from patience_app.storage.profiles import profile_folder
from patience_app.storage.roster import current_profile, folders, glimpse, name_in
from patience_app.teaching.pack_training import train_now
from patience_app.ui.window import describe_display


@click.command()
@lang_option
@model_option
@profile_option
def doctor(lang: str | None, model: Path | None, profile: str | None) -> None:
    """Check the display, microphone, speech models and profiles. Nothing is changed or downloaded.

    With --lang, a language pack of your own is trained too, if it needs it.
    """
    problems = []

    def check(subject: str, look: Callable[[], str]) -> bool:
        try:
            click.echo(f"ok       {subject}: {click.format_filename(look())}")
        except PatienceError as error:
            click.echo(f"PROBLEM  {subject}: {error}")
            problems.append(subject)
            return False
        return True

    check("Display", describe_display)
    readable = check("Data folder", checks.look_at_data_folder)
    name = (current_profile() if profile is None else profile_folder(profile).name) if readable else None
    settings = Launch(language=lang).settings(glimpse(name)[0] if name else {})
    listen = cache(partial(checks.listen, settings.microphone))
    if check("PortAudio", lambda: checks.look_at_portaudio(listen())):
        check("Microphone", lambda: checks.look_at_microphone(listen()))
    check("Language pack", lambda: _look_at_pack(settings.language, train=lang is not None))
    check("Speech model", lambda: checks.look_at_model(settings.language, model))
    check("Speech encoder", checks.look_at_encoder)
    for folder in folders() if readable else ():
        check(f"Profile {name_in(folder)}", partial(checks.look_at_profile, name_in(folder)))
    log = click.format_filename(log_file())
    click.echo(f"Past faults are logged in {log}" if log_file().exists() else f"No fault is logged in {log}")
    if problems:
        raise click.ClickException(f"To mend, as told above: {', '.join(problems)}.")


def _look_at_pack(code: str, train: bool) -> str:
    language = load_language(code)
    if train:
        train_now(language)
    if stored_model(language.folder, language.examples):
        return code
    if is_ours(language.folder):
        raise PatienceError(f"The model in {language.folder} is missing or damaged. Install Patience again.")
    if language.examples:
        return f"{code}, whose examples will be learned when it is first played"
    return f"{code}, which has no examples, so only its plain commands are understood"
