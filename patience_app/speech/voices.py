"""The computer's own voices. Only one that tells when it has finished will do, or the game would obey it."""

import subprocess
import sys
import time
from contextlib import suppress
from typing import Protocol

from patience_app.errors import PatienceError
from patience_app.messages import tr

_USUAL_LETTER = 0.07  # Seconds, at the usual rate.
_MOST_STOPS = 25


class Voice(Protocol):
    def begin(self, text: str, language: str, rate: int) -> str:
        """It cuts off what went before. `rate` runs from -100 to 100. Returns any advice for the player."""

    def is_speaking(self) -> bool: ...
    def stop(self) -> None: ...


def open_voice() -> Voice:
    return SpeechDispatcher() if sys.platform == "linux" else Prism()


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


class SpeechDispatcher:
    """Through its own client, since Prism cannot tell when it has finished.

    A client is never killed. The server would then report each message's end to the client after it.
    """

    def __init__(self) -> None:
        self._client: subprocess.Popen[bytes] | None = None
        self._began = self._usual = self._until = 0.0

    def begin(self, text: str, language: str, rate: int) -> str:
        self.stop()
        self._began, self._usual = time.monotonic(), len(text) * _USUAL_LETTER * 2 ** (-rate / 70)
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


class Prism:
    """A running screen reader if there is one, and otherwise the system's speech."""

    def __init__(self, registry: object = None) -> None:
        import prism

        self._context = prism.Context(registry)
        for n in range(self._context.backends_count):
            try:
                self._backend = self._context.create(self._context.id_of(n))
            except (prism.PrismError, ValueError):
                continue
            self._can = self._backend.features
            if self._can.is_supported_at_runtime and self._can.supports_is_speaking:
                break
        else:
            raise PatienceError(no_voice())
        self._language, self._advice = "", ""

    def begin(self, text: str, language: str, rate: int) -> str:
        if (
            self._can.supports_set_voice
            and self._can.supports_get_voice_language
            and language != self._language
        ):
            self._language, self._advice = language, "" if self._choose_voice(language) else no_voice()
        if self._can.supports_set_rate:
            self._backend.rate = (rate + 100) / 200
        self._backend.speak(text.replace("\0", " "), interrupt=True)
        return self._advice

    def is_speaking(self) -> bool:
        return bool(self._backend.speaking)

    def stop(self) -> None:
        if self.is_speaking():
            self._backend.stop()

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
