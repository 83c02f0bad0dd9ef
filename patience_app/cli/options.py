"""The options that several commands share."""

import os
from collections.abc import Callable
from pathlib import Path

import click

from patience_app.pack_files import packs

blank_option = click.option(
    "--blank", is_flag=True, help="Start with no words for moves. Control words stay."
)
lang_option = click.option(
    "--lang",
    type=click.Choice(list(packs()), case_sensitive=False),
    help="Starter vocabulary and speech model.  [default: the profile's]",
)
_vosk_option = click.option(
    "--model",
    type=click.Path(path_type=Path),
    metavar="DIR",
    envvar="PATIENCE_MODEL",
    show_envvar=True,
    help="A Vosk model folder to use instead of the downloaded one.",
)
profile_option = click.option("--profile", metavar="NAME", help="The player whose words to use and add to.")


def model_option(command: Callable[..., None]) -> Callable[..., None]:
    """--model, and --encoder with it, since whatever hears uses both."""
    encoder_option = click.option(
        "--encoder",
        type=click.Path(),
        metavar="DIR",
        envvar="PATIENCE_ENCODER",
        show_envvar=True,
        expose_value=False,
        callback=_choose_encoder,
        help="A folder with the speech encoder, to use instead of the downloaded one.",
    )
    return _vosk_option(encoder_option(command))


def _choose_encoder(context: click.Context, _: click.Parameter, folder: str | None) -> None:
    """Through the environment it reaches whatever hears, and a restarted game too."""
    name = "PATIENCE_ENCODER"
    before = os.environ.get(name)
    if folder:
        os.environ[name] = folder
        context.call_on_close(lambda: os.environ.update({name: before}) if before else os.environ.pop(name))
