"""`patience wizard`: the console that follows a study or a shared game."""

from contextlib import closing

import click

from patience_app.research.study.link import LOOPBACK, PORT, ConsoleEnd
from patience_app.speech.devices.loudspeaker import Loudspeaker

port_option = click.option(
    "--port", type=click.IntRange(0, 65535), default=PORT, show_default=True, help="The game's port."
)


@click.command()
@click.option("--host", default=LOOPBACK, show_default=True, metavar="ADDRESS", help="The game's computer.")
@port_option
@click.option(
    "--code",
    prompt="Pairing code",
    envvar="PATIENCE_CODE",
    show_envvar=True,
    help="The pairing code that the game printed. Leave it out to be asked, which keeps it from other users.",
)
def wizard(host: str, port: int, code: str) -> None:
    """Hear the player and make their moves, for `patience study` or `patience share`."""
    from patience_app.research.windows.console import run_console

    with closing(Loudspeaker()) as loudspeaker, ConsoleEnd(host, port, code, loudspeaker.play) as link:
        if unsent := run_console(link, loudspeaker):
            click.echo(f"This note was not kept. Add it with `patience study notes`: {unsent}")
