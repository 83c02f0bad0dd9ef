"""The listener as the session sees it: one for the player's language, and how it is faring."""

import time
from collections.abc import Callable, Collection, Sequence
from math import inf
from typing import Protocol

from grammar_learner.examples import Utterance, Words
from patience_app.messages import tr
from patience_app.session.view import MicrophoneSign, Notice
from patience_app.speech.audio import BYTES_PER_SECOND
from patience_app.speech.audio_clock import AudioClock
from patience_app.speech.devices.loudspeaker import NO_SOUND, PlayingProcess
from patience_app.speech.events import (
    Event,
    Level,
    MicrophoneState,
    MicrophoneStatus,
    ModelState,
    ModelStatus,
    NothingHeard,
    Partial,
)
from patience_app.speech.heard import Heard
from patience_app.speech.recognisers import Enough
from patience_app.speech.shared_encoder import EncoderRefused
from patience_app.speech.speaking.echo import EchoGuard
from patience_app.understanding.decision import Action, Decision

OVERDUE = 5.0  # Seconds past a recording's length. A device that hangs must not leave the game deaf.


class Playback:
    def __init__(self, clock: Callable[[], float]) -> None:
        self.trouble = ""  # Why the last recording could not be played.
        self._clock = clock
        self._process: PlayingProcess | None = None
        self._give_up_at = 0.0

    @property
    def playing(self) -> bool:
        return self._process is not None

    def play(self, recording: bytes) -> None:
        self.stop()
        self._give_up_at = self._clock() + len(recording) / BYTES_PER_SECOND + OVERDUE
        try:
            self._process, self.trouble = PlayingProcess(recording), ""
        except OSError:  # Out of memory or processes.
            self.trouble = tr(NO_SOUND)

    def goes_on(self) -> bool:
        """Ask it for every frame: it clears up after one that has ended."""
        if self._process and (self._process.finished or self._clock() > self._give_up_at):
            if self._process.failed or not self._process.finished:
                self.trouble = tr(NO_SOUND)
            self.stop()
        return self.playing

    def stop(self) -> None:
        if self._process:
            self._process.close()
        self._process = None


LEVEL_STEPS = 12


class Listens(Protocol):
    @property
    def time(self) -> float:
        """On the audio clock, at the end of the latest sound to reach the microphone."""

    def poll(self) -> list[Event]: ...
    def expect(self, phrases: Sequence[Words], enough: Enough | None = None) -> None: ...
    def attend(self, level: float) -> None: ...
    def choose_device(self, name: str | None, /) -> None: ...
    def close(self) -> None: ...


MakeListener = Callable[[str, str | None], Listens]  # From a language code and a device's name.


class Listening:
    def __init__(
        self, make_listener: MakeListener | None, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.playback = Playback(clock)
        self.clock = AudioClock(clock, lambda: self._listener.time if self._listener else None)
        self.partial = Utterance(())
        self.model_name = ""
        self._make_listener = make_listener
        self._listener: Listens | None = None
        self._language: str | None = None
        self._device: str | None = None
        self._level = 0.0
        self._echo = EchoGuard()
        self._sounding = False
        self._microphone: MicrophoneStatus | None = None
        self._model: ModelStatus | None = None

    def tune(self, language: str, device: str | None) -> None:
        if self._make_listener and language != self._language:
            self.close()
            self._listener = self._make_listener(language, device)
            self.clock.follow()
        elif self._listener and device != self._device:
            self._listener.choose_device(device)
        self._language, self._device = language, device

    def expect(self, phrases: Sequence[Words], enough: Enough | None = None) -> None:
        if self._listener:
            self._listener.expect(phrases, enough)

    def attend(self, heard: Heard, decision: Decision) -> None:
        """What is obeyed tells how loud the player is. A television can draw a question."""
        obeyed = decision.action in (Action.EXECUTE, Action.CONTROL)
        if self._listener and heard.audio and obeyed and not decision.strange_voice:
            self._listener.attend(heard.level)

    def sound_begins(self, text: str | None) -> None:
        """The game is about to say this or, with no text, to play a recording."""
        self._echo.begin(self._listener.time if self._listener else -inf, text)
        self._sounding = True

    def play(self, recording: bytes) -> None:
        self.sound_begins(None)
        self.playback.play(recording)

    def sound_ends(self) -> None:
        """The game has nothing more to say. A recording is left to finish."""
        if self.playback.goes_on():
            return
        if self._sounding:
            self._echo.end(self.clock.now())
        self._sounding = False

    def poll(self, hush_phrases: Collection[Words], hush: Callable[[], None]) -> list[Event]:
        self.clock.follow()
        events = []
        for reported in self._listener.poll() if self._listener else ():
            if interrupting := self._echo.interrupts(reported, hush_phrases):
                hush()
            if kept := self._echo.sift(reported, interrupting):
                events.append(kept)
        for event in events:
            match event:
                # A room at the edge of a step must not have the window repainted all day.
                case Level() if abs((event.loudness - self._level) * LEVEL_STEPS - 0.5) > 1:
                    self._level = int(event.loudness * LEVEL_STEPS) / LEVEL_STEPS
                case Partial():
                    self.partial = event.utterance
                case Heard() | NothingHeard():
                    self.partial = Utterance(())
                    if isinstance(event, Heard):
                        self.playback.trouble = ""
                    # Like any fault it gives way to speech, or it would hide other notices all day.
                    if isinstance(event, Heard) and isinstance(self._model, EncoderRefused):
                        self._model = ModelStatus(ModelState.READY, "")
                case MicrophoneStatus():
                    self._microphone, self._level = event, 0.0
                case ModelStatus():
                    self._model, self.model_name = event, event.name or self.model_name
        return events

    def close(self) -> None:
        self.playback.stop()
        if self._listener:
            self._listener.close()
        self._listener = self._microphone = self._model = None

    @property
    def device(self) -> str:
        return (self._microphone and self._microphone.device) or ""

    @property
    def devices(self) -> tuple[str, ...]:
        return self._microphone.devices if self._microphone else ()

    @property
    def microphone_state(self) -> MicrophoneState:
        return self._microphone.state if self._microphone else MicrophoneState.STARTING

    @property
    def has_no_model(self) -> bool:
        return self._model is not None and self._model.state is ModelState.FAILED

    @property
    def has_no_sound(self) -> bool:
        working = (MicrophoneState.STARTING, MicrophoneState.LISTENING)
        return self._microphone is not None and self._microphone.state not in working

    @property
    def microphone(self) -> MicrophoneSign:
        if self.playback.playing:
            return MicrophoneSign(status=tr("Playing a recording"))
        if not self._listener:
            return MicrophoneSign(status=tr("No microphone in use"))
        if self._microphone and not self._microphone.is_open:
            starting = self._microphone.state is MicrophoneState.STARTING
            return MicrophoneSign(status=tr("Opening the microphone") if starting else tr("No microphone"))
        if self._microphone and self._model and self._model.state is ModelState.READY:
            return MicrophoneSign(
                True, tr("Listening: {device}", device=self._microphone.device), self._level
            )
        status = tr("No speech model") if self.has_no_model else tr("Loading the speech model")
        return MicrophoneSign(False, status, self._level)

    @property
    def notice(self) -> Notice | None:
        """With both the model and the microphone amiss, it says how to mend both."""
        model, microphone, lines = self._model, self._microphone, [*filter(None, [self.playback.trouble])]
        amiss = (ModelState.DOWNLOADING, ModelState.FAILED)
        if model and (model.state in amiss or isinstance(model, EncoderRefused)):
            lines.append(model.message)
        if microphone and self.has_no_sound:
            lines.append(microphone.message)
        return Notice(" ".join(lines), model.progress if model else None) if lines else None
