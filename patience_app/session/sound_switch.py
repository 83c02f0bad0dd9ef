"""The way out of any dead end: a sound that is tried three times over comes to work as a switch."""

from collections import deque

from patience_app.speech.heard import Heard
from patience_app.speech.likeness import said_again

TRIES, WITHIN = 3, 45.0  # Seconds.
SHORTEST, LONGEST = 0.2, 3.0  # Seconds. Talk seldom repeats itself, but a cough or a clink does.
LASTS = 60.0  # Seconds without a use.


class SoundSwitch:
    def __init__(self) -> None:
        self._tries: deque[Heard] = deque(maxlen=12)
        self._sound: list[Heard] = []
        self._used_at = 0.0

    def is_on(self, now: float) -> bool:
        return bool(self._sound) and now - self._used_at < LASTS

    def hear(self, heard: Heard, now: float) -> bool:
        """Take in speech that was not understood. True if it is the switch's sound, or has just become it."""
        if not SHORTEST <= heard.ended - heard.began <= LONGEST:
            return False
        if self.is_on(now):
            same = any(said_again(one.utterance, heard.utterance) for one in self._sound)
        else:
            recent = (one for one in self._tries if heard.began - one.ended < WITHIN)
            self._sound = [*(one for one in recent if said_again(one.utterance, heard.utterance)), heard]
            self._tries.append(heard)
            if not (same := len(self._sound) >= TRIES):
                self._sound = []
        self._used_at = now if same else self._used_at
        return same

    def reset(self) -> None:
        """The player has got through some other way."""
        self._tries.clear()
        self._sound = []
