"""Find out how late the game's own sound reaches the microphone, or that it never does.

An echo begins and ends equally late. Times are on the audio clock.
"""

from dataclasses import dataclass
from math import inf

from rapidfuzz import fuzz

from grammar_learner.examples import Words

LATEST = 3.0  # Seconds by which a wireless loudspeaker may lag.
ONSET = 1.0  # Seconds that a voice may take to start.
PROOF = 1.25  # Seconds. No voice pauses for so long within a message.
ALIKE = 80  # Per cent, by spelling, between words heard and some of the words spoken.
UNHEARD = 2  # Messages in a row that show that there is no loudspeaker.
_TELLING = 0.5  # Seconds. A shorter message may have been cut off before it sounded.
_AGREE = 0.5  # Seconds between two measures of one delay.
_ENDING = 3  # Words by which the end of a message is known.


@dataclass
class _Watch:
    """A message, with any that follow before it is judged, and what may have been their echo."""

    began: float
    words: Words
    ended: float = inf
    first_ended: float = inf
    onset: float = inf
    until: float = -inf
    heard: Words = ()


class EchoDelay:
    def __init__(self) -> None:
        self._delay: float | None = None
        self._measured = inf  # The last measure, which a second may bear out.
        self._unheard = 0
        self._watch: _Watch | None = None

    @property
    def is_known(self) -> bool:
        return self._delay is not None

    @property
    def seconds(self) -> float:
        """Until it is known, the longest that it could be."""
        return LATEST if self._delay is None else self._delay

    @property
    def is_headset(self) -> bool:
        return self._unheard >= UNHEARD

    def begin(self, time: float, words: Words) -> None:
        self._watch = self._watch or _Watch(time, words)
        self._watch.words, self._watch.ended = words, inf

    def end(self, time: float) -> None:
        if watch := self._watch:
            watch.ended, watch.first_ended = time, min(time, watch.first_ended)

    def noise(self, began: float, ended: float, words: Words = ()) -> None:
        """The microphone had something that may be the game's."""
        if (watch := self._watch) and ended > watch.began:
            watch.onset, watch.until = min(watch.onset, began), ended
            watch.heard = (watch.heard + words)[-_ENDING:]

    def doubt_headset(self) -> None:
        if self._unheard:
            self._unheard, self._delay = 0, None

    def silent_at(self, time: float) -> None:
        """All that the microphone had before now has been told of."""
        if not (watch := self._watch):
            return
        due = watch.began + self.seconds + ONSET
        if not self._unheard and watch.onset > due and time > due:
            self._delay = None  # The loudspeaker has been changed.
        if watch.onset < inf:
            self._measure(watch, time)
        elif time > max(watch.first_ended, watch.began + LATEST + ONSET):
            self._watch, length = None, watch.first_ended - watch.began
            self._unheard += length > _TELLING
            if self.is_headset or length > LATEST:
                self._delay = 0.0

    def _measure(self, watch: _Watch, time: float) -> None:
        at_start, at_end = watch.onset - watch.began, watch.until - watch.ended
        ending = fuzz.ratio(" ".join(watch.heard), " ".join(watch.words[-_ENDING:]))
        is_over = time > watch.until + PROOF or (bool(watch.heard) and ending >= ALIKE)
        if is_over and abs(at_start - at_end) < ONSET and watch.heard and not self._unheard:
            delay = max(0.0, at_end, at_start - _AGREE)
            # A player may chance to speak for as long as one short message.
            if watch.ended - watch.began > LATEST or abs(delay - self._measured) < _AGREE:
                self._delay = delay
            self._watch, self._measured = None, delay
        elif time > watch.ended + LATEST + ONSET:
            self._watch = None
