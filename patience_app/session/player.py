"""One player at the table: their profile, settings, learner and game."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import asdict, replace
from random import Random

from grammar_learner.examples import Origin, split_words
from patience_app.errors import PatienceError
from patience_app.game.game import Game
from patience_app.game.score import Scoring, score
from patience_app.language.frames import DEALCARD, control_name
from patience_app.language.pack import load_language
from patience_app.session.launch import Launch
from patience_app.session.settings import Settings
from patience_app.session.stopwatch import Stopwatch
from patience_app.storage.profile import Profile
from patience_app.teaching.lessons import Lesson
from patience_app.teaching.tutor import Tutor
from patience_app.teaching.word_topics import FIRST_CONTROLS
from patience_app.turns.dialogue import Dialogue
from patience_app.turns.events import Event, Moved, Started, Undone


class Player:
    def __init__(self, profile: Profile, launch: Launch, clock: Callable[[], float], rng: Random) -> None:
        self.profile = profile
        self._launch, self._rng = launch, rng
        saved = profile.load_game()
        if launch.first_language and saved is None and not profile.settings():
            profile.set_setting("language", launch.first_language)
        self.settings = launch.settings(profile.settings())
        self.pack_fault = ""  # Why the player's own language is not in use.
        try:
            load_language(self.settings.language)
        except PatienceError as error:
            if launch.language:
                raise
            self.settings, self.pack_fault = replace(self.settings, language="en"), str(error)
        game = launch.first_game(profile.load_game(launch.kind) if launch.kind else saved, self.settings, rng)
        self.stopwatch = Stopwatch(profile, saved, clock)
        if game != saved:
            self.stopwatch.turn_to(game)
        self._scored: tuple[Game | None, Scoring, int | None] = (None, Scoring.OFF, None)
        self._own_words: tuple[object, list[Lesson]] = (None, [])
        self.tutor = self._new_tutor()
        self.dialogue = Dialogue(game, self.tutor, clock)
        self.dialogue.caution, self.dialogue.left_handed = self.settings.caution, self.settings.left_handed
        self.dialogue.deals_round = launch.deals_round
        self.dialogue.followers.append(self._keep_time)

    def _keep_time(self, event: Event) -> None:
        if isinstance(event, Started):
            self.stopwatch.turn_to(event.game)
        elif isinstance(event, Moved | Undone):
            self.stopwatch.go_on(game := self.dialogue.game)
            if game.table.won:
                self.profile.note_win(self.stopwatch.seconds, game.rules.score(game.tables))

    @property
    def score(self) -> int | None:
        """It is asked for at every frame, so it is worked out only when something has changed."""
        game, scoring = self.dialogue.game, self.settings.score
        if self._scored[0] is not game or self._scored[1] is not scoring:
            self._scored = game, scoring, score(game, scoring)
        return self._scored[2]

    @property
    def own_words(self) -> list[Lesson]:
        """The words for a deal or a control that were taught, and that nobody else would say."""
        language, lessons = self.language, self.tutor.lessons
        if self._own_words[0] != (now := (language.code, lessons.version)):
            stock = (*language.controls.values(), language.starter.phrases.get(DEALCARD.name, ()))
            phrases = {split_words(phrase) for each in stock for phrase in each}
            wholes = (one for one in lessons.sure if not one.example.frame.filled)
            own = [
                one for one in wholes if one.example.origin is Origin.CONFIRMED and one.words not in phrases
            ]
            self._own_words = now, own
        return self._own_words[1]

    @property
    def has_own_controls(self) -> bool:
        return any(control_name(one.example.frame) in FIRST_CONTROLS for one in self.own_words)

    @property
    def has_few_words(self) -> bool:
        """They have taught the first controls in words of their own, and may be able to say no others."""
        return self.has_own_controls and "wake" in self.tutor.taught_controls()

    def new_game(self, kind: str | None = None) -> Game:
        return self._launch.new_game(kind or self.dialogue.game.rules.name, self.settings, self._rng)

    def change(self, settings: Settings) -> None:
        """The change holds for now even if it cannot be saved."""
        before, self.settings = self.settings, settings
        self.dialogue.caution, self.dialogue.left_handed = settings.caution, settings.left_handed
        if settings.language != before.language:
            earlier, self.pack_fault = self.tutor, ""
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
        with suppress(PatienceError):  # A few seconds are not worth leaving the profile open for.
            self.stopwatch.save()
        self.tutor.close()
        self.profile.close()

    def _new_tutor(self) -> Tutor:
        self.language = load_language(self.settings.language)
        return Tutor(self.profile, self.language, self._launch.blank, self._launch.background)
