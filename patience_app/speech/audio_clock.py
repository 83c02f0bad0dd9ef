"""The present on the audio clock, which falls behind the computer's when a device drops samples."""

from collections.abc import Callable
from math import inf


class AudioClock:
    """Sound that a stalled microphone has yet to hand over counts too, so it runs on between sounds."""

    def __init__(self, clock: Callable[[], float], captured: Callable[[], float | None]) -> None:
        """`captured` gives the end of the latest sound, or None with no listener."""
        self._clock, self._captured = clock, captured
        self._end: float | None = None
        self._lag, self._latest = 0.0, -inf

    def follow(self) -> None:
        """Call it for every frame, since a sound is taken to have arrived when it is first seen."""
        if (end := self._captured()) is not None and end != self._end:
            self._end, self._lag = end, self._clock() - end

    def now(self) -> float:
        """It steps back once samples prove to have been dropped."""
        self.follow()
        return self._clock() - self._lag

    def steady(self) -> float:
        """The same, but it waits and never steps back, so that a record stays in order."""
        self._latest = max(self._latest, self.now())
        return self._latest
