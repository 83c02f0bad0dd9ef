"""`patience shortcut`: start the game with no terminal."""

from pathlib import Path

import click

from patience_app.cli.options import model_option
from patience_app.computer import launchers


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
