"""The small process that holds the loudspeaker. PortAudio can hang or abort where there is no device.

It plays the 16-bit mono audio on its input, at the rate that it is given. With `live` it plays as the sound
arrives, and writes a line once the device is open. It fails if it cannot play.
"""

import os
import sys
import threading
from collections import deque
from collections.abc import Iterator

from patience_app.processes import crash_without_dialogs, die_with_parent
from patience_app.speech.devices.capture import BLOCKS_PER_SECOND

MOST_BLOCKS = 20  # Half a second. Beyond that, sound is dropped so that the wizard stays up to date.
_CUSHION = 4  # Blocks gathered before playing starts, against a network's unevenness.
_AFTER = 16  # Blocks of silence after a recording, since a wireless speaker plays late.


def _recording(size: int) -> Iterator[bytes]:
    whole = sys.stdin.buffer.read() + bytes(size * _AFTER)
    return (whole[start : start + size] for start in range(0, len(whole), size))


def _live(size: int) -> Iterator[bytes]:
    blocks: deque[bytes] = deque(maxlen=MOST_BLOCKS)

    def receive() -> None:
        while block := sys.stdin.buffer.read(size):
            blocks.append(block)
        os._exit(0)  # The console has gone, and the device may have hung.

    threading.Thread(target=receive, daemon=True).start()
    print(flush=True)
    flowing = False
    # Each write waits its turn, and a device that is left with nothing clicks.
    while True:
        flowing = len(blocks) >= (1 if flowing else _CUSHION)
        yield blocks.popleft() if flowing else bytes(size)


def _play(rate: int, live: bool) -> bool:
    try:
        import sounddevice
    except OSError:
        return False
    blocks = (_live if live else _recording)(2 * rate // BLOCKS_PER_SECOND)
    try:
        with sounddevice.RawOutputStream(rate, channels=1, dtype="int16", latency=0.1) as stream:
            for block in blocks:
                stream.write(block)
    except sounddevice.PortAudioError:
        return False
    return True


if __name__ == "__main__":
    die_with_parent()
    crash_without_dialogs()
    os._exit(not _play(int(sys.argv[1]), "live" in sys.argv))
