"""How a session starts. It imports little, since the first frame is drawn from it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from patience_app.game.catalogue import rules_of
from patience_app.game.deals import new_game
from patience_app.game.game import Game
from patience_app.session.settings import Settings
from patience_app.system.placement import WindowChange


@dataclass(frozen=True)
class Computer:
    """What the pages about this computer need from the program that has the window."""

    model: Path | None  # As it was given, for a launcher to give again.
    adjust_window: Callable[[WindowChange], bool]  # False if it can go no further.


@dataclass(frozen=True)
class Launch:
    """None of it changes a setting that the profile has."""

    blank: bool = False
    language: str | None = None
    draw: int | None = None
    game: Game | None = None  # Played instead of the saved game.
    welcome: bool = True  # Greet a profile that has not been greeted yet.
    unaided: bool = False  # Nothing moves or opens by itself, so that a script can play.
    background: bool = True  # Retrain in another process.
    first_language: str | None = None  # For a profile that has never been used, which then keeps it.
    speech: str | None = None
    series: bool = False  # The seed alone fixes the deals, whatever kind the player has chosen.
    computer: Computer | None = None  # Only for a player at their own game.
    worded: bool = True  # Moves are put into words. A study's participant would copy those.
    deals_round: bool = True  # To a card that is named. In a study each command has one move.
    kind: str | None = None  # The kind of game to take up, in place of the one that was played last.

    def settings(self, stored: Mapping[str, object]) -> Settings:
        own = Settings.from_stored(stored)
        return replace(
            own,
            language=self.language or own.language,
            draw=self.draw or own.draw,
            speech=self.speech or own.speech,
        )

    def first_game(self, saved: Game | None, settings: Settings, rng: Random) -> Game:
        """`saved` is of this launch's `kind`."""
        goes_on = saved if saved and not saved.table.won and self.draw in (None, saved.rules.draw) else None
        return self.game or goes_on or self.new_game(saved.rules.name if saved else self.kind, settings, rng)

    def new_game(self, kind: str | None, settings: Settings, rng: Random) -> Game:
        rules = rules_of(kind, settings.draw)
        if self.series:
            return new_game(rules, True, rng)
        return new_game(rules, settings.winnable, rng, settings.difficulty)
