"""Speaking aloud, on a thread of its own, since a voice may be slow to start or may hang."""

import logging
import queue
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from patience_app.errors import PatienceError
from patience_app.messages import tr
from patience_app.speech.speaking.voices import Voice, no_voice, open_voice

_LOOK_EVERY = 0.02  # Seconds.
SLOWEST_OPENING = 2.0  # macOS may first ask a question, and wait two minutes for the answer.
_SLOWEST_START = 1.0  # A voice that has not begun by now had nothing to say.
_LONGEST_LETTER, _LONGEST_START = (
    0.3,
    10.0,
)  # Seconds. Past these the voice has hung, and must not keep us deaf.

_log = logging.getLogger(__name__)


class _Message(NamedTuple):
    text: str  # With none, it only stops the last.
    language: str = ""
    rate: int = 0


class Synthesiser:
    """It never raises: whatever goes wrong is in `trouble`."""

    def __init__(self, make_voice: Callable[[], Voice] = open_voice) -> None:
        self._trouble = ""
        self._opening_since: float | None = None
        self._make_voice = make_voice
        self._messages: queue.SimpleQueue[_Message | None] = queue.SimpleQueue()
        self._asked = self._done = 0
        self._thread = threading.Thread(target=self._keep_speaking, name="voice", daemon=True)

    @property
    def held_up(self) -> bool:
        """The voice is slow to open. The latest message waits for it."""
        since = self._opening_since
        return since is not None and time.monotonic() - since > SLOWEST_OPENING

    @property
    def speaking(self) -> bool:
        """From the moment that it is asked to, except while it is held up."""
        return self._done < self._asked and not self.held_up

    @property
    def trouble(self) -> str:
        if self.held_up:
            return tr(
                "The voice is slow to start. You can play on. If the computer asks a question, answer it."
            )
        return self._trouble

    def say(self, text: str, language: str, rate: int) -> None:
        """It cuts off whatever is being said."""
        if not self._asked:
            self._thread.start()
        self._asked += 1
        self._messages.put(_Message(text, language, rate))

    def stop(self) -> None:
        if self._done < self._asked:
            self.say("", "", 0)

    def close(self) -> None:
        if self._asked:
            self.stop()
            self._messages.put(None)
            self._thread.join(1.0)

    def _keep_speaking(self) -> None:
        voice = None
        while message := self._messages.get():
            try:
                voice = voice or self._open()
                self._speak(voice, message)
            except Exception as error:  # A voice fails in its own ways. The next message opens it afresh.
                if not isinstance(error, PatienceError):
                    _log.warning("The voice failed: %s", type(error).__name__)
                with suppress(Exception):
                    if voice:
                        voice.stop()
                voice, self._trouble = None, no_voice()
            self._done += 1

    def _open(self) -> Voice:
        self._opening_since = time.monotonic()
        try:
            return self._make_voice()
        finally:
            self._opening_since = None

    def _speak(self, voice: Voice, message: _Message) -> None:
        if not message.text:
            voice.stop()
            return
        if not self._messages.empty():  # It has been overtaken.
            return
        advice = voice.begin(*message)
        began, started = time.monotonic(), False
        while self._messages.empty():
            speaking, seconds = voice.is_speaking(), time.monotonic() - began
            started |= speaking
            if not speaking and (started or seconds > _SLOWEST_START):
                self._trouble = advice
                return
            if seconds > _LONGEST_START + _LONGEST_LETTER * len(message.text):
                raise TimeoutError
            time.sleep(_LOOK_EVERY)
