"""`patience play` and `patience adapt`: the game's window."""

import json
from collections.abc import Mapping
from functools import partial
from pathlib import Path

import click

from patience_app.cli.options import blank_option, lang_option, model_option, profile_option
from patience_app.game.cards import parse_deck
from patience_app.game.deals import numbered_game
from patience_app.game.game import Game
from patience_app.session.session import Launch, Session
from patience_app.speech.listener import Listener
from patience_app.storage.faults import ProfileDamaged
from patience_app.storage.profiles import current_profile, open_profile, throwaway_profile
from patience_app.ui.window import run


@click.command()
@blank_option
@lang_option
@model_option
@profile_option
@click.option("--deck", metavar="CARDS", help='Deal these 52 cards, as in "8D TC ...".')
@click.option("--deal", type=int, metavar="NUMBER", help="Play the deal with this number.")
@click.option("--draw", type=click.Choice([1, 3]), help="Cards turned at a time; 1 with --deck or --deal.")
@click.option("--trace", is_flag=True, help="Go straight to the table, and print each decision as JSON.")
def play(
    blank: bool,
    lang: str | None,
    model: Path | None,
    profile: str | None,
    deck: str | None,
    deal: int | None,
    draw: int | None,
    trace: bool,
) -> None:
    """Open the table, at the game that was left."""
    if deck is not None and deal is not None:
        raise click.UsageError("Give --deck or --deal, not both.")
    game = None
    if deck is not None:
        game = Game.dealt(parse_deck(deck), draw or 1)
    elif deal is not None:
        game = numbered_game(deal, draw or 1)
    with _session(profile, model, Launch(blank, lang, draw, game, welcome=not trace), trace) as session:
        run(session)


@click.command()
@blank_option
@lang_option
@model_option
@profile_option
def adapt(blank: bool, lang: str | None, model: Path | None, profile: str | None) -> None:
    """Teach the game your words in a guided session."""
    with _session(profile, model, Launch(blank, lang, welcome=False), trace=False) as session:
        if session.view.screen is None:
            session.press("guide")
        run(session)


def _session(profile: str | None, model: Path | None, launch: Launch, trace: bool) -> Session:
    name = current_profile() if profile is None else profile
    start = partial(
        Session,
        listener=lambda language, device: Listener(language, model, device),
        observer=(lambda decision: _print(decision.as_json())) if trace else None,
        on_listening=(lambda: _print({"action": "listening"})) if trace else None,
    )
    try:
        return start(open_profile(name), launch)
    except ProfileDamaged as damage:
        if trace:
            raise
        # A player with no use of their hands cannot type the command that mends it.
        click.echo(damage, err=True)
        session = start(throwaway_profile(), launch)
        session.offer_recovery(name)
        return session


def _print(line: Mapping[str, object]) -> None:
    click.echo(json.dumps(line))
