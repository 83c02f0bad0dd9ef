"""How a game listens while a console follows it."""

from collections.abc import Callable, Sequence
from math import inf
from typing import Protocol

from grammar_learner.examples import Utterance, Words, split_words
from patience_app.session.app import App
from patience_app.session.conversation import Conversation
from patience_app.session.listening import Listens
from patience_app.speech.events import Event, Level, Lull, NothingHeard, SpeechBegan
from patience_app.speech.heard import Heard
from patience_app.speech.listener import Tap
from patience_app.speech.recognisers import Enough
from patience_app.turns.pairing.console import REACTION
from patience_app.understanding.decision import Action, Decision

_BEAT = 0.15  # Seconds. Levels come more often than this.


class Tappable(Listens, Protocol):
    def tap(self, receive: Tap | None) -> None: ...


class TappedListener:
    """It knows how far recognition has got, and lets nothing be acted on early in the wizard's place."""

    def __init__(self, listener: Tappable, tap: Tap, wizard_acts: Callable[[], bool]) -> None:
        self._listener, self._wizard_acts = listener, wizard_acts
        self.began = -inf  # The latest speech.
        self._speaking, self._heard_until = False, -inf
        listener.tap(tap)

    @property
    def time(self) -> float:
        return self._listener.time

    def has_finished(self, time: float) -> bool:
        """Whether all that an order given at this time may be about has been reported."""
        return (not self._speaking or self.began > time - REACTION) and self._heard_until >= time - _BEAT

    def poll(self) -> list[Event]:
        events = self._listener.poll()
        for event in events:
            if isinstance(event, Level):
                self._heard_until = event.time
            elif isinstance(event, SpeechBegan):
                self._speaking, self.began = True, event.time
            elif isinstance(event, Heard | NothingHeard):
                self._speaking = False
        return [event for event in events if not (isinstance(event, Lull) and self._wizard_acts())]

    def expect(self, phrases: Sequence[Words], enough: Enough | None = None) -> None:
        self._listener.expect(phrases)  # A study's transcript is always the open recogniser's.

    def attend(self, level: float) -> None:
        self._listener.attend(level)

    def choose_device(self, name: str | None, /) -> None:
        self._listener.choose_device(name)

    def close(self) -> None:
        self._listener.close()


class SharedConversation(Conversation):
    """Buttons answer to the voice whoever is in charge, so a player can always pause or leave."""

    def __init__(self, app: App, wizard_acts: Callable[[], bool], may_teach: Callable[[], bool]) -> None:
        super().__init__(app, None)
        self.pressed_by = ""  # How the last button was worked.
        self._wizard_acts, self._may_teach = wizard_acts, may_teach

    @property
    def leaves_moves_to_wizard(self) -> bool:
        return self._at_table and self._wizard_acts()

    def control_phrases(self) -> list[Words]:
        extras = self._app.player.phrases(item.key for item in self._app.extras())
        return [*super().control_phrases(), *(split_words(p) for group in extras.values() for p in group)]

    def hear(self, utterance: Utterance, audio: bytes | None) -> Decision:
        self.pressed_by = "voice" if audio else "keyboard"
        self._forget_unless_teaching()
        if self.leaves_moves_to_wizard and self.glance(utterance).action is not Action.CONTROL:
            self.moved_on()
            return Decision.talk(utterance, "left-to-the-wizard")
        return super().hear(utterance, audio)

    def press(self, name: str, by: str) -> None:
        self.pressed_by = by
        self._forget_unless_teaching()
        super().press(name, by)

    def _forget_unless_teaching(self) -> None:
        """Words from before consent, or from a pause, must teach nothing."""
        if not self._may_teach():
            self._app.player.dialogue.pairing.drop()
