"""The computer's own voices. Only one that tells when it has finished will do, or the game would obey it."""

import math
import subprocess
import sys
import time
from contextlib import suppress
from typing import TYPE_CHECKING, Protocol

from patience_app.errors import PatienceError
from patience_app.messages import tr

if TYPE_CHECKING:
    import prism

_USUAL_LETTER = 0.07  # Seconds, at the usual rate.
_MOST_STOPS = 25
_ONE_CORE_SLOWEST, _ONE_CORE_FASTEST = 0.5, 6.0  # Times the usual speed.
_LONGEST_OPENING, _LONGEST_GAP = 2.0, 0.2  # Seconds for which OneCore may only seem to have finished.


class Voice(Protocol):
    def begin(self, text: str, language: str, rate: int) -> str:
        """It cuts off what went before. `rate` runs from -100 to 100. Returns any advice for the player."""

    def is_speaking(self) -> bool: ...
    def stop(self) -> None: ...


def open_voice() -> Voice:
    return SpeechDispatcher() if sys.platform == "linux" else open_prism()


def no_voice() -> str:
    if sys.platform == "win32":
        return tr(
            "This computer has no voice for this language. Add one in Settings, Time & language, Speech."
        )
    if sys.platform == "darwin":
        return tr(
            "This computer has no voice for this language. "
            "Add one in System Settings, Accessibility, Spoken Content."
        )
    return tr(
        "This computer has no voice to speak with. Install the packages speech-dispatcher and espeak-ng."
    )


def _speed(rate: int) -> float:
    """How many times the usual."""
    return 2 ** (rate / 70)


def _usual_seconds(text: str, rate: int) -> float:
    return len(text) * _USUAL_LETTER / _speed(rate)


class SpeechDispatcher:
    """Through its own client, since Prism cannot tell when it has finished.

    A client is never killed. The server would then report each message's end to the client after it.
    """

    def __init__(self) -> None:
        self._client: subprocess.Popen[bytes] | None = None
        self._began = self._usual = self._until = 0.0

    def begin(self, text: str, language: str, rate: int) -> str:
        self.stop()
        self._began, self._usual = time.monotonic(), _usual_seconds(text, rate)
        command = ["spd-say", "--wait", "--pipe-mode", f"--language={language}", f"--rate={rate}"]
        try:
            self._client = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,  # Out of Ctrl-C's reach.
            )
            assert self._client.stdin
            # Other users can read a command's arguments. The space keeps the line from being a command.
            with self._client.stdin as pipe:
                pipe.write(f" {' '.join(text.split())}\n".encode(errors="replace"))
        except OSError as error:
            raise PatienceError(no_voice()) from error
        return ""

    def is_speaking(self) -> bool:
        now = time.monotonic()
        if self._client and self._client.poll() is not None:
            failed, self._client = self._client.returncode, None
            if failed:
                raise PatienceError(no_voice())
            # An end that comes too soon was another's, as after some other program's client was killed.
            if now - self._began < self._usual / 2:
                self._until = self._began + self._usual * 2
        return self._client is not None or now < self._until

    def stop(self) -> None:
        """It is asked again until the client ends, since a message that has not begun cannot be stopped."""
        client, self._client, self._until = self._client, None, 0.0
        for _ in range(_MOST_STOPS):
            if client is None or client.poll() is not None:
                return
            subprocess.run(["spd-say", "-S"], capture_output=True, timeout=5)
            with suppress(subprocess.TimeoutExpired):
                client.wait(0.2)
        raise TimeoutError


def open_prism(registry: object = None) -> Voice:
    """A running screen reader if there is one, and otherwise the system's speech."""
    import prism

    context = prism.Context(registry)
    for n in range(context.backends_count):
        try:
            backend = context.create(context.id_of(n))
        except (prism.PrismError, ValueError):
            continue
        if backend.features.is_supported_at_runtime and backend.features.supports_is_speaking:
            return (OneCore if backend.name == "OneCore" else Prism)(context, backend)
    raise PatienceError(no_voice())


class Prism:
    def __init__(self, context: "prism.Context", backend: "prism.Backend") -> None:
        self._context, self._backend, self._can = context, backend, backend.features
        self._language, self._advice = "", ""

    def begin(self, text: str, language: str, rate: int) -> str:
        if (
            self._can.supports_set_voice
            and self._can.supports_get_voice_language
            and language != self._language
        ):
            self._language, self._advice = language, "" if self._choose_voice(language) else no_voice()
        if self._can.supports_set_rate:
            self._backend.rate = self._on_its_scale(rate)
        self._backend.speak(text.replace("\0", " "), interrupt=True)
        if rate and not self._can.supports_set_rate:
            return self._advice or tr(
                "Your screen reader keeps its own speed. Change it there, and set the game's back to normal."
            )
        return self._advice

    def is_speaking(self) -> bool:
        return bool(self._backend.speaking)

    def stop(self) -> None:
        if self.is_speaking():
            self._backend.stop()

    def _on_its_scale(self, rate: int) -> float:
        return (rate + 100) / 200

    def _choose_voice(self, language: str) -> bool:
        """The user's own choice stands, if it speaks the language."""
        backend = self._backend
        fitting = [
            n
            for n in range(backend.voices_count)
            if backend.get_voice_language(n).lower().replace("_", "-").split("-")[0] == language.split("-")[0]
        ]
        if fitting and not (self._can.supports_get_voice and backend.voice in fitting):
            backend.voice = fitting[0]
        return bool(fitting)


class OneCore(Prism):
    """Windows' own voice. It denies that it is speaking, and ignores a stop, while it opens or buffers."""

    _sounded = _least = 0.0  # Seconds for which it has spoken, and for which any reading of the text would.
    _spoke_at: float | None = None  # None once it has been stopped.
    _was_speaking = False

    def begin(self, text: str, language: str, rate: int) -> str:
        advice = super().begin(text, language, rate)
        self._sounded, self._least = 0.0, _usual_seconds(text, rate) / 3
        self._spoke_at, self._was_speaking = time.monotonic(), False
        return advice

    def is_speaking(self) -> bool:
        if self._spoke_at is None:
            return False
        speaking, now = super().is_speaking(), time.monotonic()
        if speaking:
            self._sounded += now - self._spoke_at if self._was_speaking else 0.0
            self._spoke_at = now
        self._was_speaking = speaking
        return now - self._spoke_at < (_LONGEST_OPENING if self._sounded < self._least else _LONGEST_GAP)

    def stop(self) -> None:
        if self.is_speaking():
            self._backend.speak(" ", interrupt=True)  # In any state, this takes the message's place.
        self._spoke_at = None

    def _on_its_scale(self, rate: int) -> float:
        """Each half of the scale is exponential, and the upper is much the steeper."""
        reach = _ONE_CORE_FASTEST if rate > 0 else 1 / _ONE_CORE_SLOWEST
        return max(0.0, 0.5 + math.log(_speed(rate), reach) / 2)
