"""The options that several commands share."""

from pathlib import Path

import click

from patience_app.language.pack_files import LANGUAGES

blank_option = click.option(
    "--blank", is_flag=True, help="Start with no words for moves. Control words stay."
)
lang_option = click.option(
    "--lang",
    type=click.Choice(sorted(LANGUAGES), case_sensitive=False),
    help="Starter vocabulary and speech model.  [default: the profile's, at first en]",
)
model_option = click.option(
    "--model",
    type=click.Path(path_type=Path),
    metavar="DIR",
    envvar="PATIENCE_MODEL",
    show_envvar=True,
    help="A Vosk model folder to use instead of the downloaded one.",
)
profile_option = click.option("--profile", metavar="NAME", help="The player whose words to use and add to.")
