"""A visit's continuous audio, and the clock that it gives to everything else."""

import queue
import threading
from bisect import bisect_right
from collections import deque

from patience_app.errors import PatienceError
from patience_app.research.study.entries import Entries
from patience_app.research.study.visit import Gap
from patience_app.speech.audio import BYTES_PER_SECOND, RATE

SAVE_EVERY = 0.25  # Seconds. A kill loses about this much.
NO_MICROPHONE = "no microphone"

_SLIP = 0.03  # Seconds by which a block may be late with no sound having been lost.
_REMEMBERED_BLOCKS = 12_000  # Five minutes.


class Tape:
    """Times come in on the listener's clock, and go out as seconds into the recording.

    That counts samples, so an utterance is found at its time however the two clocks have drifted.
    It saves from a thread of its own, so a stalled window loses nothing.
    """

    def __init__(self, entries: Entries, start: float) -> None:
        self.fault = ""  # Set for as long as the disk refuses. What it refused is kept and tried again.
        self._entries = entries
        self._lock = threading.Lock()
        self._places = deque([(start, 0)], maxlen=_REMEMBERED_BLOCKS)  # A block's time, and its first sample.
        self._end = start, 0  # The same for the end of the last block.
        self._since: float | None = None  # Nothing is taken until `resume`.
        self._cause = ""  # Of the gap that is open.
        self._unsaved: queue.SimpleQueue[tuple[int, bytes] | Gap] = queue.SimpleQueue()
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._keep_saving, name="tape", daemon=True)
        self._thread.start()

    def seconds(self, time: float) -> float:
        with self._lock:
            place = max(0, bisect_right(self._places, time, key=lambda place: place[0]) - 1)
            then, sample = self._places[place]
        return max(0.0, sample / RATE + time - then)

    def add(self, time: float, audio: bytes) -> None:
        """From any thread. Sound from before the start, or from a pause, is not taken."""
        with self._lock:
            if self._since is None or time < self._since:
                return
            sample = self._cross_gap(time)
            self._places.append((time, sample))
            self._end = time + len(audio) / BYTES_PER_SECOND, sample + len(audio) // 2
            self._unsaved.put((sample, audio))

    def pause(self, cause: str) -> None:
        with self._lock:
            self._since, self._cause = None, self._cause or cause

    def resume(self, time: float) -> None:
        with self._lock:
            self._since = time

    def close(self, time: float) -> None:
        with self._lock:
            self._since = None
            # The last few blocks are always still on their way.
            if self._cause or time - self._end[0] > 1.0:
                self._cross_gap(time)
        self._closed.set()
        self._thread.join()

    def _cross_gap(self, time: float) -> int:
        """The sample at which sound of this time belongs."""
        ended, sample = self._end
        cause, self._cause = self._cause, ""
        if not cause and time - ended < _SLIP:
            return sample
        later = sample + max(0, round((time - ended) * RATE))
        self._unsaved.put(Gap(sample / RATE, later / RATE, cause or NO_MICROPHONE))
        return later

    def _keep_saving(self) -> None:
        try:
            with self._entries.on_this_thread() as entries:
                while not self._closed.wait(SAVE_EVERY):
                    self._save(entries)
                self._save(entries)
        except PatienceError as error:
            self.fault = str(error)

    def _save(self, entries: Entries) -> None:
        runs: list[tuple[int, bytearray]] = []
        for _ in range(self._unsaved.qsize()):
            item = self._unsaved.get()
            if isinstance(item, Gap):
                entries.gap(item)
            elif runs and runs[-1][0] + len(runs[-1][1]) // 2 == item[0]:
                runs[-1][1].extend(item[1])
            else:
                runs.append((item[0], bytearray(item[1])))
        for sample, audio in runs:
            entries.audio(sample, bytes(audio))
        entries.save()
        self.fault = entries.fault
