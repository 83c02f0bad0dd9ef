"""A replay's recordings as a microphone would give them: uncut, in one stretch for each utterance."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from grammar_learner.examples import Words
from patience_app.research.replay.script import Clip, Script, ScriptedTurn
from patience_app.speech.audio import BYTES_PER_SECOND, LONGEST_RECORDING, duration, read_audio, to_samples
from patience_app.speech.events import Event
from patience_app.speech.heard import Heard
from patience_app.speech.hearing import Hearing
from patience_app.speech.recognisers import Enough
from patience_app.speech.transcriber import CLOSING_SILENCE, Transcriber

BEFORE_THE_NEXT = 0.2  # Seconds before their next line at which the player puts the table right.
_MARGIN = 0.7  # Seconds of the recording before the first of a run of lines, and after the last.
_QUIET = BYTES_PER_SECOND // 10


class Stretch(NamedTuple):
    clip: Clip
    start: float
    end: float

    def holds(self, heard: Heard, began: float) -> bool:
        """Whether it lies within the line's own times, in a stretch that began at this time."""
        offset = self.start - began
        first, last = (self.clip.start or 0) - _MARGIN, (self.clip.end or np.inf) + _MARGIN
        return first < heard.began + offset and heard.ended + offset < last

    def audio(self) -> Iterator[bytes]:
        for start in np.arange(self.start, self.end - 1e-3, LONGEST_RECORDING / 2).tolist():
            yield read_audio(self.clip.path, start, min(self.end, start + LONGEST_RECORDING / 2))


def stretches(script: Script) -> dict[int, Stretch]:
    """By line. Where one line follows another in the same file, their stretches meet."""
    clips = {
        step.line: step.said
        for step in script
        if isinstance(step, ScriptedTurn) and isinstance(step.said, Clip)
    }
    lengths = {path: duration(path) for path in {clip.path for clip in clips.values()}}
    found = {
        line: Stretch(clip, max(0.0, (clip.start or 0) - _MARGIN), (clip.end or np.inf) + _MARGIN)
        for line, clip in clips.items()
    }
    for (line, clip), (next_line, following) in pairwise(clips.items()):
        if clip.path == following.path and clip.end and following.start and following.start >= clip.end:
            cut = max(clip.end, following.start - BEFORE_THE_NEXT)
            found[line], found[next_line] = (
                found[line]._replace(end=cut),
                found[next_line]._replace(start=cut),
            )
    return {line: one._replace(end=min(one.end, lengths[one.clip.path])) for line, one in found.items()}


def blocks(audio: bytes, seconds: float) -> Iterator[bytes]:
    size = 2 * round(seconds * BYTES_PER_SECOND / 2)
    return (audio[start : start + size] for start in range(0, len(audio), size))


def room_quiet(audio: bytes) -> bytes:
    """Its quietest tenth of a second, since no microphone gives pure silence. A short clip has none."""
    if len(audio) < 10 * _QUIET:
        return bytes(_QUIET)
    whole = (block for block in blocks(audio, 0.1) if len(block) == _QUIET)
    return min(whole, key=lambda block: float(to_samples(block).std()))


class RecordingListener:
    """It stands in for the microphone, and its clock is the audio's."""

    def __init__(self, hearing: Hearing | None, closing_silence: float = CLOSING_SILENCE) -> None:
        self.time = 0.0
        self.transcriber = Transcriber(hearing, closing_silence)
        self.heard: list[Heard] = []  # For the player to empty.
        self._events: list[Event] = []

    def feed(self, audio: bytes) -> None:
        events = self.transcriber.feed(audio, self.time)
        self._events += events
        self.heard += [event for event in events if isinstance(event, Heard)]
        self.time += len(audio) / BYTES_PER_SECOND

    def poll(self) -> list[Event]:
        events, self._events = self._events, []
        return events

    def expect(self, phrases: Sequence[Words], enough: Enough | None = None) -> None:
        if self.transcriber.hearing:
            self.transcriber.hearing.expect(phrases, enough)

    def attend(self, level: float) -> None:
        self.transcriber.talk.attend(level)

    def choose_device(self, name: str | None, /) -> None:
        """A recording has no device."""

    def close(self) -> None:
        self.transcriber.interrupt()
