"""Live hearing, on threads of its own. The window only polls it."""

import logging
import queue
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from math import inf
from pathlib import Path
from typing import NamedTuple

from grammar_learner.examples import Words
from patience_app.errors import PatienceError
from patience_app.messages import tr
from patience_app.speech.audio import BYTES_PER_SECOND
from patience_app.speech.devices.microphone import Microphone, Sound
from patience_app.speech.encoder import Encoder
from patience_app.speech.events import Event, Lull, MicrophoneStatus, ModelState, ModelStatus, NothingHeard
from patience_app.speech.heard import Heard
from patience_app.speech.hearing import Hearing
from patience_app.speech.model_check import check_model
from patience_app.speech.models import SpeechModel, chosen_folder, language_model
from patience_app.speech.recognisers import Enough
from patience_app.speech.shared_encoder import EncoderRefused, chosen_encoder_folder, shared_encoder
from patience_app.speech.transcriber import Transcriber

Tap = Callable[[float, bytes], None]

FIRST_RETRY = 5.0  # Seconds before a failed download is tried again. The wait then doubles.
STALE_AFTER = 15.0  # Seconds. A command may wait out a long job in the window, but not a hang.
_LONGEST_RETRY = 300.0
_LOADING = ModelStatus(ModelState.LOADING, "Loading the speech model.")
_READY = ModelStatus(ModelState.READY, "The speech model is ready.")

_log = logging.getLogger(__name__)


class _Command(NamedTuple):
    level: float


def _is_stale(moment: float) -> bool:
    return time.monotonic() - moment > STALE_AFTER


class Listener:
    """Starts at once and never raises: whatever goes wrong arrives as a status."""

    def __init__(
        self, language: str = "en", model_folder: Path | None = None, device: str | None = None
    ) -> None:
        self._events: queue.SimpleQueue[Event] = queue.SimpleQueue()
        self._inbox: queue.SimpleQueue[Sound | MicrophoneStatus | Hearing | _Command | None] = (
            queue.SimpleQueue()
        )
        self._transcriber = Transcriber(None)
        self._expected: tuple[tuple[Words, ...], Enough | None] = (), None
        self._time = 0.0
        self.time = time.monotonic()  # On the audio clock, at the end of the latest sound to arrive.
        self._withheld_until = -inf
        self._tap: Tap | None = None
        self._closed = threading.Event()
        self._loading = threading.Lock()
        self._language, self._model_folder = language, model_folder
        self._ready = _READY
        self._loader = self._start_loading()
        self._thread = threading.Thread(target=self._transcribe, name="hearing", daemon=True)
        self._thread.start()
        self._microphone = Microphone(device, self._receive)

    def poll(self) -> list[Event]:
        """All that has happened since the last poll, in order. Speech from too long ago is withheld."""
        events: list[Event] = []
        for _ in range(self._events.qsize()):
            match self._events.get():
                case Lull(heard) if self._is_withheld(heard.ended):
                    pass
                case Heard(ended=ended) if self._is_withheld(ended):
                    events.append(NothingHeard(ended))
                case event:
                    events.append(event)
        return events

    def withhold_speech_so_far(self) -> None:
        self._withheld_until = self.time

    def _is_withheld(self, ended: float) -> bool:
        return ended <= self._withheld_until or _is_stale(ended)

    def expect(self, phrases: Sequence[Words], enough: Enough | None = None) -> None:
        """The restricted recogniser's phrases, from the next utterance on. Repeats add weight."""
        self._expected = tuple(phrases), enough

    def attend(self, level: float) -> None:
        """The player has given a command at this `Heard.level`."""
        self._inbox.put(_Command(level))

    def choose_device(self, device: str | None) -> None:
        """One of `MicrophoneStatus.devices`, or None for the default. That list is refreshed as well."""
        self._microphone.choose(device)

    def tap(self, receive: Tap | None) -> None:
        """Pass all audio, with the time of its first sample, to `receive` on the microphone's thread."""
        self._tap = receive

    def close(self) -> None:
        self._closed.set()
        self._microphone.close()
        self._inbox.put(None)
        # Python must not exit while a thread is inside Vosk.
        with self._loading:
            self._thread.join()
        self._loader.join(0.5)  # Long enough for a download to clear up after itself.

    def _transcribe(self) -> None:
        transcriber = self._transcriber
        while (item := self._inbox.get()) and not self._closed.is_set():
            events: list[Event] = []
            if isinstance(item, Hearing):
                transcriber.hearing = item
                events.append(replace(self._ready, name=item.model_name))
            elif isinstance(item, _Command):
                transcriber.talk.attend(item.level)
            elif isinstance(item, MicrophoneStatus):
                events += [item] if item.is_open else [*self._hear(None), item]
            else:
                events += self._hear(item)
            for event in events:
                self._events.put(event)

    def _hear(self, sound: Sound | None) -> Sequence[Event]:
        """None is a break in the audio."""
        transcriber = self._transcriber
        if transcriber.hearing:
            transcriber.hearing.expect(*self._expected)
        try:
            # Skipping lets recognition catch up. What is left of an utterance cut here is still stale.
            if sound is None or _is_stale(sound.time + STALE_AFTER):
                return transcriber.interrupt()
            self._time = sound.time
            return transcriber.feed(sound.audio, sound.time)
        except Exception:  # Vosk raises nothing more specific, and the player cannot restart the game.
            _log.exception("Recognition failed, so the model is being loaded again")
            if transcriber.hearing:
                transcriber.hearing = None
                self._loader = self._start_loading()
            return [*(transcriber.interrupt() or [NothingHeard(self._time)]), _LOADING]

    def _receive(self, item: Sound | MicrophoneStatus) -> None:
        """The tap comes first, so that slow recognition never holds back a recording."""
        if isinstance(item, Sound):
            self.time = item.time + len(item.audio) / BYTES_PER_SECOND
            self._pass_to_tap(item)
        self._inbox.put(item)

    def _pass_to_tap(self, sound: Sound) -> None:
        if tap := self._tap:
            try:
                tap(sound.time, sound.audio)
            except Exception:  # A recording that fails must not leave the game deaf.
                self._tap = None
                _log.exception("The audio tap failed, and has been removed")

    def _start_loading(self, wait: float = FIRST_RETRY) -> threading.Thread:
        loader = threading.Thread(target=self._load, args=[wait], name="model", daemon=True)
        loader.start()
        return loader

    def _load(self, wait: float) -> None:
        try:
            chosen = chosen_folder(self._model_folder)
            folder = chosen or self._installed(language_model(self._language))
            check_model(folder)  # Outside the lock, so that closing need not wait for a trial.
            with self._loading:
                if self._closed.is_set():
                    return
                hearing = Hearing(folder, encoder=None)
            hearing.encoder = self._encoder()
            self._inbox.put(hearing)
        except PatienceError as error:
            self._events.put(ModelStatus(ModelState.FAILED, str(error)))
        except Exception:  # Such as a lack of memory, which may pass.
            _log.exception("The speech model did not load")
            self._events.put(
                ModelStatus(ModelState.FAILED, tr("The speech model did not load. Trying again."))
            )
            if not self._closed.wait(min(wait, _LONGEST_RETRY)):
                self._loader = self._start_loading(2 * wait)
        else:
            if not (hearing.encoder or chosen or chosen_encoder_folder()) and self._download_encoder():
                hearing.encoder = self._encoder()

    def _encoder(self) -> Encoder | None:
        """Speech goes on without it, whatever is wrong."""
        try:
            with self._loading:  # It is read by native code too.
                return None if self._closed.is_set() else shared_encoder()
        except PatienceError as error:
            self._ready = EncoderRefused(ModelState.READY, str(error))
        except Exception:
            _log.exception("The speech encoder did not load")
        return None

    def _download_encoder(self) -> bool:
        """One quiet try, since the game can hear already. The next start tries again."""
        from patience_app.speech.download import install_encoder

        with suppress(PatienceError), closing(install_encoder()) as shares:
            return not any(self._closed.is_set() for _ in shares)
        return False

    def _installed(self, model: SpeechModel) -> Path:
        """The model's folder, after downloading it if it is absent or damaged."""
        with suppress(PatienceError):
            check_model(model.folder)
            return model.folder
        from patience_app.speech.download import Interrupted

        wait = FIRST_RETRY
        while not self._closed.is_set():
            try:
                self._download(model)
                break
            except Interrupted as error:
                self._events.put(
                    ModelStatus(ModelState.FAILED, " ".join([str(error), tr("The game will keep trying.")]))
                )
                self._closed.wait(wait)
                wait = min(2 * wait, _LONGEST_RETRY)
        return model.folder

    def _download(self, model: SpeechModel) -> None:
        from patience_app.speech.download import install

        with closing(install(model)) as shares:
            for share in shares:
                if self._closed.is_set():
                    return
                self._events.put(
                    ModelStatus(ModelState.DOWNLOADING, tr("Downloading the speech model."), share)
                )
        self._events.put(_LOADING)
