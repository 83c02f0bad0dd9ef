"""`patience play` and `patience adapt`: the game's window."""

import json
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING

import click

from patience_app.cli.options import blank_option, lang_option, model_option, profile_option
from patience_app.game.cards import parse_deck
from patience_app.game.deals import numbered_game
from patience_app.game.game import Game
from patience_app.session.launch import Launch
from patience_app.session.view import MicrophoneSign, View
from patience_app.storage.roster import current_profile, glimpse
from patience_app.ui.scene import Scene
from patience_app.ui.window import open_window, show

# The rest takes longer to import than the table takes to draw, so it comes after the first frame.
if TYPE_CHECKING:
    from patience_app.session.session import Session

RESTARTED = "Patience stopped working, and has started again. Your game and your words were kept."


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
    _play(profile, model, Launch(blank, lang, draw, game, welcome=not trace), trace=trace)


@click.command()
@blank_option
@lang_option
@model_option
@profile_option
def adapt(blank: bool, lang: str | None, model: Path | None, profile: str | None) -> None:
    """Teach the game your words in a guided session."""
    _play(profile, model, Launch(blank, lang, welcome=False), guided=True)


def _play(
    profile: str | None, model: Path | None, launch: Launch, trace: bool = False, guided: bool = False
) -> None:
    name = current_profile() if profile is None else profile
    stored, saved = glimpse(name)
    settings, seed = launch.settings(stored), Random().random()  # One seed gives both the same new deal.
    game = launch.first_game(saved, settings, Random(seed))
    first = View(game, settings, name, microphone=MicrophoneSign(status="Starting"))
    with open_window("Patience") as window:
        show(window, Scene(first, window.get_surface().size), first)

        from patience_app.cli import guardian
        from patience_app.ui.loop import Loop

        resuming = partial(_resuming, model=model, blank=launch.blank, trace=trace)
        with (
            guardian.guarded(resuming(name, settings.language)) as guard,
            _session(name, model, launch, trace, Random(seed)) as session,
        ):

            def each_frame() -> bool:
                view = session.view
                # A guest stands in for a damaged profile, and is not to be made into a real one.
                player = name if session.is_guest else view.player
                guard.playing(resuming(player, view.settings.language), view.asleep)
                return not guard.told_to_stop

            if guardian.was_asleep():
                session.press("sleep")
            if guardian.restarts():
                session.warn(RESTARTED)
            if guided and session.view.screen is None:
                session.press("guide")
            loop = Loop(window, session)
            loop.follow(first)
            loop.run(each_frame)
            guard.leaving()


def _resuming(player: str, language: str, model: Path | None, blank: bool, trace: bool) -> list[str]:
    """Without --deck, --deal or --draw, which would throw away the game in progress."""
    options = {f"--model={model}": model, "--blank": blank, "--trace": trace}
    return ["play", f"--profile={player}", f"--lang={language}", *filter(options.get, options)]


def _session(name: str, model: Path | None, launch: Launch, trace: bool, rng: Random) -> "Session":
    from patience_app.session.session import Session
    from patience_app.speech.listener import Listener
    from patience_app.speech.synthesiser import Synthesiser
    from patience_app.storage.faults import ProfileDamaged
    from patience_app.storage.profiles import open_profile, throwaway_profile

    start = partial(
        Session,
        listener=lambda language, device: Listener(language, model, device),
        voice=Synthesiser(),
        observer=(lambda decision: _print(decision.as_json())) if trace else None,
        on_listening=(lambda: _print({"action": "listening"})) if trace else None,
        rng=rng,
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
