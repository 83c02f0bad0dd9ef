"""Playing a stored recording. It is a real command in the player's voice, so the game must not hear it."""

from collections.abc import Callable
from math import inf

from patience_app.messages import tr
from patience_app.speech.audio import BYTES_PER_SECOND
from patience_app.speech.events import Event, Lull, NothingHeard, Partial
from patience_app.speech.heard import Heard
from patience_app.speech.loudspeaker import NO_SOUND, PlayingProcess

ECHO = 0.7  # Seconds for which the sound may still be on its way through a wireless speaker, or the room.
OVERDUE = 5.0  # Seconds past a recording's length. A device that hangs must not leave the game deaf.


class Playback:
    def __init__(self, clock: Callable[[], float]) -> None:
        self.trouble = ""  # Why the last recording could not be played.
        self._clock = clock
        self._loudspeaker: PlayingProcess | None = None
        self._give_up_at = self._deaf_until = -inf

    @property
    def playing(self) -> bool:
        return self._loudspeaker is not None

    def play(self, recording: bytes) -> None:
        self.stop()
        try:
            self._loudspeaker, self.trouble = PlayingProcess(recording), ""
        except OSError:  # Out of memory or processes.
            self.trouble = tr(NO_SOUND)
            return
        self._deaf_until, self._give_up_at = inf, self._clock() + len(recording) / BYTES_PER_SECOND + OVERDUE

    def stop(self) -> None:
        if loudspeaker := self._loudspeaker:
            if loudspeaker.failed or self._clock() > self._give_up_at:
                self.trouble = tr(NO_SOUND)
            loudspeaker.close()
            self._loudspeaker, self._deaf_until = None, self._clock() + ECHO

    def without_echo(self, events: list[Event]) -> list[Event]:
        """Drop all of an utterance that began before the sound had died away, however late it is reported."""
        if self._loudspeaker and (self._loudspeaker.finished or self._clock() > self._give_up_at):
            self.stop()
        kept: list[Event] = []
        for event in events:
            match event:
                case Heard() if event.began < self._deaf_until:
                    kept.append(NothingHeard(event.ended))
                case Lull(Heard(began=moment)) | Partial(time=moment) if moment < self._deaf_until:
                    pass
                case Heard():
                    self.trouble = ""  # Like any fault it gives way to speech.
                    kept.append(event)
                case _:
                    kept.append(event)
        return kept
