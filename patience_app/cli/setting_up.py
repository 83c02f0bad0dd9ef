"""`patience doctor`, `download` and `shortcut`: making this computer ready to play."""

from collections.abc import Callable, Generator
from contextlib import closing
from functools import cache, partial
from pathlib import Path

import click
from tqdm import tqdm

from patience_app.cli.options import lang_option, model_option, profile_option
from patience_app.errors import PatienceError
from patience_app.folders import log_file
from patience_app.language.pack import load_language
from patience_app.language.starter_models import is_ours, stored_model
from patience_app.session.launch import Launch
from patience_app.speech.download import install, install_encoder
from patience_app.speech.model_check import check_model
from patience_app.speech.models import chosen_folder, language_model
from patience_app.speech.shared_encoder import cached_file, find_encoder
from patience_app.storage.profiles import profile_folder
from patience_app.storage.roster import current_profile, folders, glimpse, name_in
from patience_app.system import checks, launchers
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


@click.command()
@lang_option
@model_option
def download(lang: str | None, model: Path | None) -> None:
    """Fetch the speech model and the speech encoder, unless they are here already or given as folders."""
    jobs: dict[str, Callable[[], str]] = {
        "speech model": partial(_model, lang, model),
        "speech encoder": _encoder,
    }
    missing = []
    for subject, obtain in jobs.items():
        try:
            click.echo(f"The {subject} {obtain()}")
        except PatienceError as error:
            click.echo(error, err=True)
            missing.append(f"the {subject}")
    if missing:
        raise click.ClickException(f"Still missing: {' and '.join(missing)}.")


def _model(lang: str | None, given: Path | None) -> str:
    if chosen := chosen_folder(given):
        return f"is not downloaded, since you gave {click.format_filename(chosen)}"
    model = language_model(lang or Launch().settings(glimpse(current_profile())[0]).language)
    try:
        check_model(model.folder)
    except PatienceError:
        follow(install(model), "Speech model")
        return f"is now in {click.format_filename(model.folder)}"
    return f"is already in {click.format_filename(model.folder)}"


def _encoder() -> str:
    if file := find_encoder():
        return f"is already in {click.format_filename(file.parent)}"
    follow(install_encoder(), "Speech encoder")
    return f"is now in {click.format_filename(cached_file().parent)}"


def follow(shares: Generator[float, None, None], title: str) -> None:
    layout = "{l_bar}{bar}| {remaining}"
    with closing(shares), tqdm(desc=title, total=100, bar_format=layout, leave=False, disable=None) as bar:
        for share in shares:
            bar.update(int(100 * share) - bar.n)


@click.command()
@model_option
@click.option("--login", is_flag=True, help="Start the game at rest when you log in, instead.")
@click.option("--remove", is_flag=True, help="Take it away again.")
def shortcut(model: Path | None, login: bool, remove: bool) -> None:
    """Add a launcher to this computer's usual place for programs.

    It keeps the model, the encoder and PATIENCE_HOME that are in use now.
    """
    chosen = launchers.at_login() if login else launchers.shortcut()
    paths = chosen.remove() if remove else chosen.add(model)
    for path in paths:
        click.echo(f"{'Removed' if remove else 'Added'} {click.format_filename(path)}")
    if not paths:
        click.echo("There was none to remove.")
