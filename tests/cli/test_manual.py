from pathlib import Path

import click
import pytest

from patience_app.cli.main import main
from patience_app.dialogue.language import load_language
from patience_app.dialogue.packs import LANGUAGES

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_manual_has_every_spoken_control(language):
    manual = (DOCS / "controls.md").read_text(encoding="utf-8")
    phrases = [phrase for phrases in load_language(language).controls.values() for phrase in phrases]
    assert [phrase for phrase in phrases if f"`{phrase}`" not in manual] == []


def _commands(command, name):
    yield name, command
    if isinstance(command, click.Group):
        context = click.Context(command)
        for child in command.list_commands(context):
            yield from _commands(command.get_command(context, child), f"{name} {child}")


def test_the_manual_has_every_command_and_option():
    manual = "".join(page.read_text(encoding="utf-8") for page in DOCS.glob("*.md"))
    wanted = set()
    for name, command in _commands(main, "patience"):
        wanted |= {name, *(param.opts[0] for param in command.params if isinstance(param, click.Option))}
    assert sorted(text for text in wanted if text not in manual) == []
