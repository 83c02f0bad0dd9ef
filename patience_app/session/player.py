"""One player at the table: their profile, settings, learner and game."""

from collections.abc import Callable, Iterable
from dataclasses import asdict
from random import Random

from patience_app.game.deals import new_game
from patience_app.game.game import Game
from patience_app.language.pack import load_language
from patience_app.session.launch import Launch
from patience_app.session.settings import Settings
from patience_app.storage.profile import Profile
from patience_app.teaching.tutor import Tutor
from patience_app.turns.dialogue import Dialogue


class Player:
    def __init__(self, profile: Profile, launch: Launch, clock: Callable[[], float], rng: Random) -> None:
        self.profile = profile
        self._launch, self._rng = launch, rng
        self.settings = launch.settings(profile.settings())
        game = launch.first_game(profile.load_game(), self.settings, rng)
        self.tutor = self._new_tutor()
        self.dialogue = Dialogue(game, self.tutor, clock)
        self.dialogue.caution = self.settings.caution

    def new_game(self) -> Game:
        return new_game(self.settings.draw, self.settings.winnable, self._rng)

    def change(self, settings: Settings) -> None:
        """The change holds for now even if it cannot be saved."""
        before, self.settings = self.settings, settings
        self.dialogue.caution = settings.caution
        if settings.language != before.language:
            earlier = self.tutor
            earlier.close()
            self.tutor = self._new_tutor()
            self.tutor.inherit(earlier)
            self.dialogue.teach_with(self.tutor)
        for name, value in asdict(settings).items():
            if value != getattr(before, name):
                self.profile.set_setting(name, value)

    def label(self, control: str) -> str:
        phrase = self.language.controls.get(control, [control.replace("_", " ")])[0]
        return phrase[0].upper() + phrase[1:]

    def phrases(self, controls: Iterable[str]) -> dict[str, tuple[str, ...]]:
        return {name: self.language.controls[name] for name in controls}

    def close(self) -> None:
        self.tutor.close()
        self.profile.close()

    def _new_tutor(self) -> Tutor:
        self.language = load_language(self.settings.language)
        return Tutor(self.profile, self.language, self._launch.blank, self._launch.background)
