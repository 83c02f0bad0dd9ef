"""`patience play` and `patience adapt`. The game is imported inside them, where a failure can be shown."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from patience_app.cli.faults import shown_in_window
from patience_app.cli.options import blank_option, lang_option, model_option, profile_option
from patience_app.game.cards import parse_deck
from patience_app.game.catalogue import rules_of
from patience_app.game.deals import numbered_game
from patience_app.game.game import Game
from patience_app.storage.names import tidy_name
from patience_app.system.launcher_command import environment_from


def _take_folders(context: click.Context, _: click.Parameter, code: str | None) -> None:
    """Through the environment they reach the other options, and a restarted game too."""
    if code is not None:
        with shown_in_window():
            context.with_resource(_setting(environment_from(code)))


@contextmanager
def _setting(variables: dict[str, str]) -> Iterator[None]:
    before = {name: os.environ[name] for name in variables if name in os.environ}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name in variables:
            os.environ.pop(name, None)
        os.environ.update(before)


@click.command()
@blank_option
@lang_option
@model_option
@profile_option
@click.option("--game", "kind", metavar="NAME", help="Play this kind of game, such as freecell.")
@click.option("--deck", metavar="CARDS", help='Deal these cards, as in "8D TC ...".')
@click.option("--deal", type=int, metavar="NUMBER", help="Play the deal with this number.")
@click.option("--draw", type=click.Choice([1, 3]), help="Cards turned at a time; 1 with --deck or --deal.")
@click.option("--trace", is_flag=True, help="Go straight to the table, and print each decision as JSON.")
@click.option("--resting", is_flag=True, help="Start asleep, until woken by voice or by any key or click.")
@click.option("--launcher", hidden=True, is_eager=True, expose_value=False, callback=_take_folders)
def play(
    blank: bool,
    lang: str | None,
    model: Path | None,
    profile: str | None,
    kind: str | None,
    deck: str | None,
    deal: int | None,
    draw: int | None,
    trace: bool,
    resting: bool,
) -> None:
    """Open the table, at the game that was left."""
    # A mistake in what was typed needs no window.
    if deck is not None and deal is not None:
        raise click.UsageError("Give --deck or --deal, not both.")
    game, rules = None, rules_of(kind, draw or 1)
    if draw not in (None, rules.draw):
        raise click.UsageError(f"{rules.title} has no draw of {draw}. Leave --draw out.")
    if deck is not None:
        game = Game.dealt(rules, parse_deck(deck, rules.pack))
    elif deal is not None:
        game = numbered_game(rules, deal)
    name = None if profile is None else tidy_name(profile)
    with shown_in_window(not trace) as faults:
        from patience_app.cli.game_window import Start, open_game
        from patience_app.session.launch import Launch

        launch = Launch(blank, lang, draw, game, welcome=not trace, kind=rules.name if kind or draw else None)
        open_game(Start(name, model, launch, trace, resting=resting), faults)


@click.command()
@blank_option
@lang_option
@model_option
@profile_option
def adapt(blank: bool, lang: str | None, model: Path | None, profile: str | None) -> None:
    """Teach the game your words in a guided session."""
    name = None if profile is None else tidy_name(profile)
    with shown_in_window() as faults:
        from patience_app.cli.game_window import Start, open_game
        from patience_app.session.launch import Launch

        open_game(Start(name, model, Launch(blank, lang, welcome=False), guided=True), faults)
