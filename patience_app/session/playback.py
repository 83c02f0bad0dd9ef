"""A stored recording that is being played. Start one with `Listening.play`, or the game will obey it."""

from collections.abc import Callable

from patience_app.messages import tr
from patience_app.speech.audio import BYTES_PER_SECOND
from patience_app.speech.loudspeaker import NO_SOUND, PlayingProcess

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
