"""Playing a voice, as it arrives or from a recording. The device is held by `output`, in another process."""

import subprocess
import sys
import threading
import time
from collections import deque
from contextlib import suppress

import numpy as np

from patience_app.messages import tr, tr_later
from patience_app.speech.audio import RATE, loudness, to_samples
from patience_app.speech.devices import output

NO_SOUND = tr_later("The sound cannot be played. Plug in headphones, and check that PortAudio is installed.")
RETRY_SECONDS = 2.0


class Loudspeaker:
    """Live sound. It goes on trying for a device, so headphones may be plugged in later."""

    def __init__(self) -> None:
        self.trouble = ""
        self._blocks: deque[bytes] = deque(maxlen=output.MOST_BLOCKS)
        self._loudness, self._heard_at = 0.0, 0.0
        self._arrived, self._closed = threading.Event(), threading.Event()
        self._process: subprocess.Popen[bytes] | None = None
        self._thread = threading.Thread(target=self._keep_playing, name="loudspeaker", daemon=True)
        self._thread.start()

    @property
    def level(self) -> float:
        return self._loudness if time.monotonic() - self._heard_at < 0.5 else 0.0

    def play(self, audio: bytes) -> None:
        peak = float(np.abs(to_samples(audio)).max(initial=0))
        self._loudness = max(self._loudness - 0.04, loudness(peak))
        self._heard_at = time.monotonic()
        self._blocks.append(audio)
        self._arrived.set()

    def close(self) -> None:
        self._closed.set()
        if self._process:
            self._process.kill()
        self._thread.join(1.0)

    def _keep_playing(self) -> None:
        while not self._closed.is_set():
            with suppress(OSError), _start("live") as self._process:
                try:
                    self._feed(self._process)
                finally:
                    self._process.kill()
            self.trouble = tr(NO_SOUND)
            self._closed.wait(RETRY_SECONDS)

    def _feed(self, process: "subprocess.Popen[bytes]") -> None:
        assert process.stdin and process.stdout
        if not process.stdout.readline():
            return
        self.trouble = ""
        while process.poll() is None and not self._closed.is_set():
            self._arrived.wait(0.25)
            self._arrived.clear()
            while self._blocks:
                process.stdin.write(self._blocks.popleft())
            process.stdin.flush()


class PlayingProcess:
    """One recording."""

    def __init__(self, recording: bytes) -> None:
        self._process = _start()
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


def _start(*arguments: str) -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        [sys.executable, "-P", "-m", output.__name__, str(RATE), *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    )
