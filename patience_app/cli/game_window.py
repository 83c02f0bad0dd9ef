"""Starting the game: first a picture of the table, then all that takes longer to load."""

import json
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING

import click

from patience_app.cli.faults import Showing
from patience_app.errors import PatienceError
from patience_app.language.catalogue import read_catalogue
from patience_app.messages import tr, use_catalogue
from patience_app.pack_files import pack_folder, packs
from patience_app.processes import share_one_heap
from patience_app.session.launch import Computer, Launch
from patience_app.session.settings import Settings
from patience_app.session.view import MicrophoneSign, View
from patience_app.storage.early_moves import EarlyMoves
from patience_app.storage.faults import ProfileInUse
from patience_app.storage.roster import current_profile, glimpse
from patience_app.system import placement
from patience_app.ui.opening import Opening
from patience_app.ui.window import computers_languages, in_sight, open_window
from patience_app.ui.window_placing import Placing

if TYPE_CHECKING:
    from patience_app.session.listening import MakeListener
    from patience_app.session.session import Session
    from patience_app.speech.listener import Listener

# They take longer to import than the table takes to draw.
_THE_REST = (
    "ui.loop",
    "speech.speaking.synthesiser",
    "storage.profiles",
    "cli.guardian",
    "system.second_start",
)


@dataclass(frozen=True)
class Start:
    profile: str | None
    model: Path | None
    launch: Launch
    trace: bool = False
    guided: bool = False
    resting: bool = False

    @property
    def only_to_play(self) -> bool:
        """A game that is open already will do as well."""
        launch = self.launch
        return not (self.trace or self.guided or launch.blank or launch.game or launch.kind)


def open_game(start: Start, faults: Showing) -> None:
    share_one_heap()
    name = current_profile() if start.profile is None else start.profile
    try:
        _play(name, start, faults)
    except ProfileInUse as error:
        from patience_app.system.second_start import knock

        EarlyMoves(name, None).clear()  # The game that is open has the say.
        # Logging in must not wake a game, or put a fault in front of one.
        if start.resting:
            faults.foreseen = False
        elif start.only_to_play and knock(name):
            faults.foreseen = False
            text = "This profile is open in another copy of Patience, which has been brought to the front."
            raise PatienceError(text) from error
        raise


def _play(name: str, start: Start, faults: Showing) -> None:
    stored, saved = glimpse(name, start.launch.kind)
    launch, seed = start.launch, Random().random()  # One seed gives both the same new deal.
    # A model that is given is for a language that only the user knows.
    if not (stored or saved or start.model or start.trace or launch.language):
        language = next((code for code in computers_languages() if code in packs()), "en")
        launch, stored = replace(launch, first_language=language), {"language": language}
    settings = launch.settings(stored)
    with suppress(PatienceError):  # The session says what is wrong with it.
        use_catalogue(read_catalogue(pack_folder(settings.language)))
    early, made = EarlyMoves(name, saved), []
    # A deal that is asked for takes the place of these, as it does of the saved game.
    left = None if launch.game else early.left()
    if left and launch.draw in (None, left[0].rules.draw) and launch.kind in (None, left[0].rules.name):
        launch, made = replace(launch, game=None if left[0] is saved else left[0]), left[1]
    game = launch.first_game(saved, settings, Random(seed))
    sign = MicrophoneSign(status=tr("Starting"))
    first = View(game, settings, name, asleep=start.resting, microphone=sign)
    greeting = launch.welcome and not settings.welcomed
    playable = not (greeting or settings.switch or start.guided or start.resting)
    place = in_sight(placement.remembered())
    with open_window("Patience", place, settings.full_screen) as window, ExitStack() as closing:
        opening = Opening(window, first, playable, early.keep, made)
        first_listener, listener = opening.play_during(partial(_load, settings, start.model, closing))

        from patience_app.cli import guardian
        from patience_app.system.second_start import Door
        from patience_app.ui.loop import Loop

        placing, door = Placing(window, place, settings.full_screen, placement.remember), Door()
        launch = replace(launch, computer=Computer(start.model, placing.adjust))
        again = _resuming(name, settings.language, start) + (["--resting"] if start.resting else [])
        with guardian.guarded(again) as guard:
            faults.unforeseen = False  # The guardian will start the game again, or say that it cannot.
            with _session(name, start, launch, listener, Random(seed)) as session:
                loop = Loop(window, session, placing=placing)

                def each_frame() -> bool:
                    view = session.view
                    # A guest stands in for a damaged profile, and is not to be made into a real one.
                    player = name if session.is_guest else view.player
                    guard.playing(_resuming(player, view.settings.language, start), view.asleep)
                    if not session.is_guest and door.knocked(player):
                        loop.wake()
                    return not guard.told_to_stop

                if start.guided and session.view.screen is None:
                    session.press("guide")
                loop.follow(opening)
                early.clear()
                if start.resting:
                    loop.rest()
                elif guardian.was_asleep():
                    session.sleep_on()
                if guardian.restarts():
                    session.warn(
                        tr(
                            "Patience stopped working, and has started again. "
                            "Your game and your words were kept."
                        )
                    )
                # Having had no answer, the player may have said it again or made the move by hand.
                first_listener.withhold_speech_so_far()
                loop.run(each_frame)
                guard.leaving()
                faults.foreseen &= not guard.told_to_stop  # No window may hold up logging out.


def _load(settings: Settings, model: Path | None, closing: ExitStack) -> "tuple[Listener, MakeListener]":
    """The first listener starts before the rest is imported, since its model loads on another core."""
    from patience_app.speech.listener import Listener

    with suppress(Exception):  # The listener reports it. Here, no two threads import at once.
        import_module("vosk")
    first = Listener(settings.language, model, settings.microphone)
    closing.callback(first.close)
    started = {(settings.language, settings.microphone): first}
    for module in _THE_REST:
        import_module(f"patience_app.{module}")

    def listener(language: str, device: str | None) -> Listener:
        ready = started.pop((language, device), None)
        while started:
            started.popitem()[1].close()
        return ready or Listener(language, model, device)

    return first, listener


def _resuming(player: str, language: str, start: Start) -> list[str]:
    """Without --deck, --deal, --draw or --game, which would throw away the game in progress."""
    options = {f"--model={start.model}": start.model, "--blank": start.launch.blank, "--trace": start.trace}
    return ["play", f"--profile={player}", f"--lang={language}", *filter(options.get, options)]


def _session(name: str, start: Start, launch: Launch, listener: "MakeListener", rng: Random) -> "Session":
    from patience_app.session.session import Session
    from patience_app.speech.speaking.synthesiser import Synthesiser
    from patience_app.storage.faults import ProfileDamaged
    from patience_app.storage.profiles import open_profile, throwaway_profile

    session_for = partial(
        Session,
        listener=listener,
        voice=Synthesiser(),
        observer=(lambda decision: _print(decision.as_json())) if start.trace else None,
        on_listening=(lambda: _print({"action": "listening"})) if start.trace else None,
        rng=rng,
    )
    try:
        return session_for(open_profile(name), launch)
    except ProfileDamaged as damage:
        if start.trace:
            raise
        # A player with no use of their hands cannot type the command that mends it.
        click.echo(damage, err=True)
        session = session_for(throwaway_profile(), launch)
        session.offer_recovery(name)
        return session


def _print(line: Mapping[str, object]) -> None:
    click.echo(json.dumps(line))
