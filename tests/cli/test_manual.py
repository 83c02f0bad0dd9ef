"""The manual and `--help` leave out nothing that can be typed, and point at nothing that is not there."""

import re
from pathlib import Path

import click

from patience_app.cli.main import main
from tools.write_controls import PAGE, controls_page

ROOT = Path(__file__).resolve().parents[2]
README, DOCS = ROOT / "README.md", ROOT / "docs"
PAGES = {path: path.read_text(encoding="utf-8") for path in (README, *sorted(DOCS.rglob("*.md")))}


def _commands(command=main, name="patience"):
    yield name, command
    if isinstance(command, click.Group):
        context = click.Context(command)
        for child in command.list_commands(context):
            yield from _commands(command.get_command(context, child), f"{name} {child}")


def _has(page, text):
    """As whole words, so that `--forget-last` does not pass for `--forget`."""
    return re.search(rf"(?<![\w-]){re.escape(text)}(?![\w-])", " ".join(page.split()))


def _links(path):
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", path.read_text(encoding="utf-8")):
        file, _, anchor = link.partition("#")
        yield (path.parent / file).resolve() if file else path, anchor


def _anchors(path):
    headings = re.findall(r"(?m)^#+ (.+)", PAGES.get(path, ""))
    return {"", *(re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings)}


def test_the_list_of_controls_is_that_of_the_packs():
    assert PAGES[PAGE] == controls_page(), "Run: uv run tools/write_controls.py"


def test_the_manual_names_every_command():
    def names(page, name):
        group, _, last = name.rpartition(" ")
        return _has(page, name) or (group != "patience" and _has(page, group) and f"`{last}`" in page)

    assert [name for name, _ in _commands() if not any(names(page, name) for page in PAGES.values())] == []


def test_help_explains_every_command_and_every_option_that_it_shows():
    missing = [name for name, command in _commands() if not command.help]
    for name, command in _commands():
        options = [param for param in command.params if isinstance(param, click.Option)]
        missing += [f"{name} {option.opts[0]}" for option in options if not (option.help or option.hidden)]
    assert missing == []


def test_every_command_line_in_the_manual_could_be_typed():
    commands = {name: [opt for param in one.params for opt in param.opts] for name, one in _commands()}
    commands["patience"] += [*commands["patience play"], "--help"]
    wrong = []
    for line in re.findall(r"(?m)(?:^|`|uv run )(patience [^`#\n]*)", "\n".join(PAGES.values())):
        name = max((name for name in commands if _has(line, name)), key=len)
        leaf = name != "patience" and not any(other.startswith(f"{name} ") for other in commands)
        unknown_command = not leaf and re.match(r" [a-z]", line.removeprefix(name))
        if unknown_command or not set(re.findall(r"--[\w-]+", line)) <= set(commands[name]):
            wrong.append(line)
    assert wrong == []


def test_the_manual_has_every_environment_variable_that_a_user_may_set():
    source = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "patience_app").rglob("*.py"))
    names = set(re.findall(r'(?:environ\.get\(|envvar=)"(PATIENCE_\w+)"', source))
    assert names and [name for name in names if not _has(" ".join(PAGES.values()), name)] == []


def test_every_link_leads_somewhere():
    links = [(path.name, *link) for path in (*PAGES, ROOT / "CHANGELOG.md") for link in _links(path)]
    assert [link for link in links if not (link[1].exists() and link[2] in _anchors(link[1]))] == []


def test_the_readme_links_every_page_and_some_page_shows_every_picture():
    assert set(PAGES) - {README, *(file for file, _ in _links(README))} == set()
    assert set((DOCS / "images").iterdir()) - {file for path in PAGES for file, _ in _links(path)} == set()
