"""The `patience` command. Each subcommand is imported only when it is used, to keep start-up quick."""

import io
import sys
from importlib import import_module
from typing import Any

import click

from patience_app.errors import PatienceError

# Each command is the function of its own name in this module of the package.
_MODULES = {
    "play": "cli.play",
    "adapt": "cli.play",
    "demo": "research.commands.demo",
    "words": "cli.words",
    "notes": "cli.report",
    "report": "cli.report",
    "profiles": "cli.profiles",
    "download": "cli.setting_up",
    "doctor": "cli.setting_up",
    "shortcut": "cli.setting_up",
    "replay": "research.commands.replay",
    "study": "research.commands.study",
    "share": "research.commands.study",
    "wizard": "research.commands.wizard",
    "review": "research.commands.corpus",
    "corpus": "research.commands.corpus",
    "export": "research.commands.corpus",
    "evaluate": "research.commands.evaluate",
}


def _left_out(name: str) -> click.Command:
    """It stands in for a command whose libraries the Windows installer does not carry."""

    def refuse() -> None:
        raise click.ClickException(
            f"`patience {name}` is left out of the installed game, because its libraries are large. "
            "To use it, install Patience with Python, as its README says. Both use the same profiles."
        )

    anything = {"ignore_unknown_options": True, "allow_extra_args": True}
    summary = "Left out of the installed game."
    return click.Command(name, anything, refuse, help=summary, add_help_option=False)


class _Commands(click.Group):
    def main(self, *args: Any, **options: Any) -> Any:
        # Windows writes to a file or a pipe in an old code page, which lacks most of the world's letters.
        for stream in (sys.stdout, sys.stderr):
            if sys.platform == "win32" and isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        return super().main(*args, **options)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        module = f"patience_app.{_MODULES[cmd_name]}"
        try:
            command: click.Command = getattr(import_module(module), cmd_name)
        except ModuleNotFoundError as error:
            if error.name == module and getattr(sys, "frozen", False):
                return _left_out(cmd_name)
            raise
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
@click.version_option(package_name="voice-patience")
def main() -> None:
    """Patience played by voice, offline, in your own words.

    With no command, `patience` is `patience play`.
    """
