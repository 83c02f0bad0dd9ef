"""Playing the participant's voice as it arrives."""

import threading
import time
from collections import deque

import numpy as np

from patience_app.speech.audio import BYTES_PER_SECOND, RATE, loudness, to_samples
from patience_app.speech.capture import BLOCKS_PER_SECOND

NO_SOUND = "The sound cannot be played. Plug in headphones, and check that PortAudio is installed."

_CUSHION = 4  # Blocks gathered before playing starts, against a network's unevenness.
_MOST_BLOCKS = 20  # Half a second. Beyond that, sound is dropped so that the wizard stays up to date.
_SILENCE = bytes(BYTES_PER_SECOND // BLOCKS_PER_SECOND)


class Loudspeaker:
    """The device is used on a thread of its own, since PortAudio can hang on one that has gone."""

    def __init__(self) -> None:
        self.trouble = ""
        self._blocks: deque[bytes] = deque(maxlen=_MOST_BLOCKS)
        self._loudness, self._heard_at = 0.0, 0.0
        self._closed = threading.Event()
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

    def close(self) -> None:
        self._closed.set()
        self._thread.join(1.0)

    def _keep_playing(self) -> None:
        try:
            import sounddevice
        except OSError:
            self.trouble = NO_SOUND
            return
        while not self._closed.is_set():
            try:
                with sounddevice.RawOutputStream(RATE, channels=1, dtype="int16", latency=0.1) as stream:
                    self.trouble = ""
                    flowing = False
                    # Each write waits its turn, and a device that is left with nothing clicks.
                    while not self._closed.is_set():
                        flowing = len(self._blocks) >= (1 if flowing else _CUSHION)
                        stream.write(self._blocks.popleft() if flowing else _SILENCE)
            except sounddevice.PortAudioError:
                self.trouble = NO_SOUND
                self._closed.wait(2.0)
