"""When to speak: never over the player, at once after anything that they do, and otherwise in turn."""

from dataclasses import replace
from functools import cache
from typing import Protocol

from grammar_learner.examples import Words, split_words
from patience_app.messages import tr
from patience_app.session.listening import Listening
from patience_app.session.narration import narration
from patience_app.session.settings import Settings
from patience_app.session.view import View
from patience_app.speech.events import Event

LONGEST_WAIT = 3.0  # Seconds that it lets the player finish. It may be the television that never does.


class Speaks(Protocol):
    @property
    def trouble(self) -> str: ...
    @property
    def held_up(self) -> bool: ...
    @property
    def speaking(self) -> bool: ...
    def say(self, text: str, language: str, rate: int) -> None: ...
    def stop(self) -> None: ...
    def close(self) -> None: ...


class Narrator:
    def __init__(self, voice: Speaks | None, listening: Listening) -> None:
        self._voice, self._listening = voice, listening
        self._told: View | None = None
        self._last = ""
        self._latest, self._on_guard = (
            "",
            False,
        )  # What the voice was last given, and if its echo is expected.
        self._again = False
        self._waiting_since: float | None = None

    @property
    def is_on(self) -> bool:
        return self._told is not None

    @property
    def speaking(self) -> bool:
        return self._voice is not None and self._voice.speaking

    @property
    def holds_the_light(self) -> bool:
        """Scanning must not pass anything that it cannot name."""
        return self.speaking or (self.is_on and self._listening.playback.playing)

    def trouble(self, settings: Settings) -> str:
        return self._voice.trouble if self._voice and settings.speech != "off" else ""

    def repeat(self) -> None:
        self._again = True

    def hush(self) -> None:
        if self._voice:
            self._voice.stop()

    def close(self) -> None:
        if self._voice:
            self._voice.close()

    def poll(self, hush_phrases: tuple[str, ...]) -> list[Event]:
        """What the microphone has heard, without the game's own voice, which the phrases stop."""
        if not self.speaking:
            self._listening.sound_ends()
            self._on_guard = False
        elif not self._on_guard:  # A voice that was held up has begun after all.
            self._expect_echo()
        return self._listening.poll(_as_words(hush_phrases), self.hush)

    def follow(self, view: View, now: float, player_is_speaking: bool, way_back: str) -> None:
        """Call it for every frame. `way_back` is the phrase that turns speech on."""
        told, settings = self._told, view.settings
        # A new player may be unable to see the welcome, and has not yet had the chance to say so.
        if not self._voice or (settings.speech == "off" and not (view.screen and view.screen.spoken)):
            if told and told.settings.speech != "off":
                self._say(tr("Speech is off. To hear me again, say “{phrase}”.", phrase=way_back), settings)
            elif told:
                self.hush()
            self._told = None
            return
        if self._listening.playback.playing:
            self.hush()
            return
        if self._voice.held_up:
            view = replace(view, notice=None)  # By the time that it could be said, it would be untrue.
        acted = self._again or told is None or _place(told) != _place(view)
        if not acted and (self.speaking or _unprompted(told) == _unprompted(view)):
            return
        self._waiting_since = now if self._waiting_since is None else self._waiting_since
        # A press would take what is lit, and not what was last named.
        stepped = told is not None and told.reply == view.reply and view.focus not in (None, told.focus)
        if player_is_speaking and not stepped and now - self._waiting_since < LONGEST_WAIT:
            return
        if told and told.settings.speech == "off" and settings.speech != "off":
            told = None  # They have been told next to nothing yet.
        text = self._last if self._again else narration.news(told, view, settings.speech == "full")
        self._last = text or self._last
        if view.focus is not None and (text or not told or told.focus != view.focus):
            text = f"{text} {narration.lit(view)}".strip()
        self._told, self._again, self._waiting_since = view, False, None
        if text:
            self._say(text, settings)
        elif acted:
            self.hush()

    def _say(self, text: str, settings: Settings) -> None:
        if self._voice:
            self._latest = text
            if not self._voice.held_up:
                self._expect_echo()
            self._voice.say(text, settings.language, settings.speech_rate)

    def _expect_echo(self) -> None:
        self._listening.sound_begins(self._latest)
        self._on_guard = True


@cache
def _as_words(phrases: tuple[str, ...]) -> tuple[Words, ...]:
    """They are wanted at every frame."""
    return tuple(map(split_words, phrases))


def _place(view: View) -> object:
    """What changes when the player acts."""
    return view.reply, view.screen, view.focus, view.choices


def _unprompted(view: View | None) -> object:
    return view and (view.game, view.notice and view.notice.text, view.sharing)
