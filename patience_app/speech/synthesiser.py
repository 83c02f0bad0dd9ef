"""Speaking aloud, on a thread of its own, since a voice may be slow to start or may hang."""

import logging
import queue
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from patience_app.errors import PatienceError
from patience_app.speech.voices import Voice, no_voice, open_voice

_LOOK_EVERY = 0.02  # Seconds.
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
        self.trouble = ""
        self._make_voice = make_voice
        self._messages: queue.SimpleQueue[_Message | None] = queue.SimpleQueue()
        self._asked = self._done = 0
        self._thread = threading.Thread(target=self._keep_speaking, name="voice", daemon=True)

    @property
    def speaking(self) -> bool:
        """From the moment that it is asked to."""
        return self._done < self._asked

    def say(self, text: str, language: str, rate: int) -> None:
        """It cuts off whatever is being said."""
        if not self._asked:
            self._thread.start()
        self._asked += 1
        self._messages.put(_Message(text, language, rate))

    def stop(self) -> None:
        if self.speaking:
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
                voice = voice or self._make_voice()
                self._speak(voice, message)
            except Exception as error:  # A voice fails in its own ways. The next message opens it afresh.
                if not isinstance(error, PatienceError):
                    _log.warning("The voice failed: %s", type(error).__name__)
                with suppress(Exception):
                    if voice:
                        voice.stop()
                voice, self.trouble = None, no_voice()
            self._done += 1

    def _speak(self, voice: Voice, message: _Message) -> None:
        if not message.text:
            voice.stop()
            return
        advice = voice.begin(*message)
        began, started = time.monotonic(), False
        while self._messages.empty():
            speaking, seconds = voice.is_speaking(), time.monotonic() - began
            started |= speaking
            if not speaking and (started or seconds > _SLOWEST_START):
                self.trouble = advice
                return
            if seconds > _LONGEST_START + _LONGEST_LETTER * len(message.text):
                raise TimeoutError
            time.sleep(_LOOK_EVERY)
