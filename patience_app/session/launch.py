"""How a session starts. It imports little, since the first frame is drawn from it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from random import Random

from patience_app.game.deals import new_game
from patience_app.game.game import Game
from patience_app.session.settings import Settings


@dataclass(frozen=True)
class Launch:
    """None of it changes the profile's settings."""

    blank: bool = False
    language: str | None = None
    draw: int | None = None
    game: Game | None = None  # Played instead of the saved game.
    welcome: bool = True  # Greet a profile that has not been greeted yet.
    unaided: bool = False  # Nothing moves or opens by itself, so that a script can play.
    background: bool = True  # Retrain in another process.
    worded: bool = True  # Moves are put into words. A study's participant would copy those.

    def settings(self, stored: Mapping[str, object]) -> Settings:
        own = Settings.from_stored(stored)
        return replace(own, language=self.language or own.language, draw=self.draw or own.draw)

    def first_game(self, saved: Game | None, settings: Settings, rng: Random) -> Game:
        if saved and (saved.table.won or self.draw not in (None, saved.table.draw)):
            saved = None
        return self.game or saved or new_game(settings.draw, settings.winnable, rng)
