"""Playing a voice: as it arrives, or from a recording."""

import os
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Iterator
from itertools import takewhile

import numpy as np

from patience_app.messages import tr, tr_later
from patience_app.processes import die_with_parent
from patience_app.speech.audio import BYTES_PER_SECOND, RATE, loudness, to_samples
from patience_app.speech.capture import BLOCKS_PER_SECOND

NO_SOUND = tr_later("The sound cannot be played. Plug in headphones, and check that PortAudio is installed.")

_CUSHION = 4  # Blocks gathered before playing starts, against a network's unevenness.
_MOST_BLOCKS = 20  # Half a second. Beyond that, sound is dropped so that the wizard stays up to date.
_AFTER = 16  # Blocks of silence after a recording, since a wireless speaker plays late.
_SILENCE = bytes(BYTES_PER_SECOND // BLOCKS_PER_SECOND)


class Loudspeaker:
    """The device is used on a thread of its own, since PortAudio can hang on one that has gone."""

    def __init__(self, recording: bytes | None = None) -> None:
        """With a recording, it plays the whole of that and no more."""
        self._recording = recording
        self.trouble = ""
        self._blocks: deque[bytes] = deque(maxlen=_MOST_BLOCKS)
        self._loudness, self._heard_at = 0.0, 0.0
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._keep_playing, name="loudspeaker", daemon=True)
        self._thread.start()

    @property
    def level(self) -> float:
        return self._loudness if time.monotonic() - self._heard_at < 0.5 else 0.0

    def wait(self) -> None:
        self._thread.join()

    def play(self, audio: bytes) -> None:
        peak = float(np.abs(to_samples(audio)).max(initial=0))
        self._loudness = max(self._loudness - 0.04, loudness(peak))
        self._heard_at = time.monotonic()
        self._blocks.append(audio)

    def close(self) -> None:
        self._closed.set()
        self._thread.join(1.0)

    def _keep_playing(self) -> None:
        try:
            import sounddevice
        except OSError:
            self.trouble = tr(NO_SOUND)
            return
        while not self._closed.is_set():
            try:
                with sounddevice.RawOutputStream(RATE, channels=1, dtype="int16", latency=0.1) as stream:
                    self.trouble = ""
                    for block in takewhile(lambda _: not self._closed.is_set(), self._to_play()):
                        stream.write(block)
            except sounddevice.PortAudioError:
                self.trouble = tr(NO_SOUND)
            if self._recording is not None:
                return
            self._closed.wait(2.0)

    def _to_play(self) -> Iterator[bytes]:
        if self._recording is not None:
            whole, size = self._recording + _SILENCE * _AFTER, len(_SILENCE)
            yield from (whole[start : start + size] for start in range(0, len(whole), size))
            return
        flowing = False
        # Each write waits its turn, and a device that is left with nothing clicks.
        while True:
            flowing = len(self._blocks) >= (1 if flowing else _CUSHION)
            yield self._blocks.popleft() if flowing else _SILENCE


class PlayingProcess:
    """One recording, played where PortAudio cannot take the game with it: it aborts if it finds no device."""

    def __init__(self, recording: bytes) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        self._thread = threading.Thread(target=self._process.communicate, args=[recording], daemon=True)
        self._thread.start()

    @property
    def finished(self) -> bool:
        return not self._thread.is_alive()

    @property
    def failed(self) -> bool:
        return self.finished and self._process.returncode != 0

    def close(self) -> None:
        self._process.kill()
        self._thread.join(1.0)


if __name__ == "__main__":
    die_with_parent()
    loudspeaker = Loudspeaker(sys.stdin.buffer.read())
    loudspeaker.wait()
    os._exit(bool(loudspeaker.trouble))
