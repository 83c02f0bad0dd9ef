"""Working the game with one sound of the player's own, which wakes it and takes the button that is lit."""

from math import inf

from patience_app.messages import tr
from patience_app.session.app import App
from patience_app.session.conversation import Conversation
from patience_app.session.switches.focus import Focus
from patience_app.session.taught_sounds import Twice, is_among, may_be_waking, switch_takes
from patience_app.session.view import Tone
from patience_app.speech.heard import Heard
from patience_app.turns.turn_taking import TurnTaking
from patience_app.understanding.decision import Action

PACE = 3.0  # Seconds on each button at least, since a sound is slower to make than a press.
LASTS = 60.0  # Seconds without a use.


class SoundScanning:
    def __init__(self, app: App, focus: Focus) -> None:
        self._app, self._focus = app, focus
        self._twice = Twice()
        self._used_at = -inf

    @property
    def is_on(self) -> bool:
        return self._app.clock() - self._used_at < LASTS

    def reset(self) -> None:
        """The player has got through some other way."""
        self._twice, self._used_at = Twice(), -inf

    def scan(self, speaking: bool) -> None:
        """The light stands still while the sound is being made."""
        app = self._app
        if self._focus.is_due(app.clock(), inf if speaking else max(PACE, app.player.settings.pace)):
            self._focus.step(1)

    def takes(self, piece: Heard, conversation: Conversation, turns: TurnTaking) -> bool:
        """True if the piece has worked the switch, and so is no part of a command."""
        app, said = self._app, piece.utterance
        recording = not app.asleep and app.pages and app.pages.page.recording
        own = may_be_waking(app.player, said) if app.asleep else is_among(said, switch_takes(app.player))
        unclear = (Action.IGNORE, Action.ASK) if own else (Action.IGNORE,)
        if recording or turns.acted_early or conversation.glance(said).action not in unclear:
            if self.is_on:
                self._focus.hide()
            self.reset()
            return False
        if not (own if self.is_on else self._twice.hear(piece, own)):
            return False
        turns.nothing_heard()
        turns.drop()
        self._press(conversation)
        return True

    def _press(self, conversation: Conversation) -> None:
        app, target = self._app, self._focus.target
        if app.asleep:
            self.reset()
            app.wake()
            return
        if not self.is_on:
            app.say(tr("Make your sound again to take the button that is lit."), Tone.ASKED)
        elif isinstance(target, str):
            conversation.moved_on()
            conversation.press(target, "voice")
        self._used_at = -inf if app.asleep else app.clock()
        self._focus.hide()
        app.pages.refresh()
