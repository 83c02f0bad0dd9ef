"""The `patience` command. Each subcommand is imported only when it is used, to keep start-up quick."""

from importlib import import_module

import click

from patience_app.errors import PatienceError

# Each command is the function of its own name in this module of the package.
_MODULES = {
    "play": "play",
    "adapt": "play",
    "demo": "demo",
    "words": "words",
    "report": "report",
    "profiles": "profiles",
    "download": "download",
    "doctor": "doctor",
    "shortcut": "shortcut",
    "replay": "replay",
    "study": "study",
    "share": "study",
    "wizard": "wizard",
    "review": "review",
    "corpus": "corpus",
    "export": "export",
    "evaluate": "evaluate",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        command: click.Command = getattr(import_module(f"patience_app.cli.{_MODULES[cmd_name]}"), cmd_name)
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        own = [*ctx.help_option_names, "--version"]
        if not args or (args[0].startswith("-") and args[0] not in own):
            args = ["play", *args]
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except PatienceError as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="patience")
def main() -> None:
    """Klondike played by voice, offline, in your own words.

    With no command, `patience` is `patience play`.
    """
