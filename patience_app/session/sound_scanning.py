"""Scanning by sound: which speech works the sound switch, and what the switch then does."""

from math import inf

from patience_app.messages import tr
from patience_app.session.app import App
from patience_app.session.conversation import Conversation
from patience_app.session.focus import Focus
from patience_app.session.sound_switch import SoundSwitch
from patience_app.session.view import Tone
from patience_app.speech.heard import Heard
from patience_app.turns.turn_taking import TurnTaking
from patience_app.understanding.decision import Action

PACE = 3.0  # Seconds on each button at least, since a sound is slower to make than a press.


class SoundScanning:
    def __init__(self, app: App, focus: Focus) -> None:
        self._app, self._focus = app, focus
        self._switch = SoundSwitch()

    @property
    def is_on(self) -> bool:
        return self._switch.is_on(self._app.clock())

    def reset(self) -> None:
        self._switch.reset()

    def scan(self, speaking: bool) -> None:
        """The light stands still while the sound is being made."""
        app = self._app
        if self._focus.is_due(app.clock(), inf if speaking else max(PACE, app.player.settings.pace)):
            self._focus.step(1)

    def takes(self, piece: Heard, conversation: Conversation, turns: TurnTaking) -> bool:
        """True if the piece has worked the switch, and so is no part of a command."""
        app, was_on = self._app, self.is_on
        recording = not app.asleep and app.pages and app.pages.page.recording
        if recording or turns.acted_early or conversation.glance(piece.utterance).action is not Action.IGNORE:
            self.reset()
            if was_on:
                self._focus.hide()
            return False
        if not self._switch.hear(piece, app.clock()):
            return False
        turns.nothing_heard()
        turns.drop()
        self._press(conversation, was_on)
        return True

    def _press(self, conversation: Conversation, was_on: bool) -> None:
        app, target = self._app, self._focus.target
        if app.asleep:
            self.reset()
            app.wake()
        elif not was_on:
            app.say(
                tr("I can't make that out. Make the same sound again to take the button that is lit."),
                Tone.ASKED,
            )
        elif app.pages.guard and target == "yes":
            app.agree_by_steps(True)
            if app.pages.guard:
                app.say(tr("Once more, to be sure."), Tone.ASKED)
        elif isinstance(target, str):
            conversation.moved_on()
            conversation.press(target, "voice")
        self._focus.hide()
        app.pages.refresh()
