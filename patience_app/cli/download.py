"""`patience download`: fetch the models that are missing, so that the game can be played offline."""

from collections.abc import Callable, Generator
from contextlib import closing
from functools import partial
from pathlib import Path

import click
from tqdm import tqdm

from patience_app.cli.options import lang_option, model_option
from patience_app.errors import PatienceError
from patience_app.session.launch import Launch
from patience_app.speech.download import install, install_encoder
from patience_app.speech.models import chosen_folder, language_model
from patience_app.speech.shared_encoder import cached_file, find_encoder
from patience_app.speech.trial import check_model
from patience_app.storage.roster import current_profile, glimpse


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
