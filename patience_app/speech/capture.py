"""The small process that holds the microphone.

PortAudio can hang for ever on a frozen device, abort on an unplugged one, and lists devices only once.
Here none of that can reach the game, which simply starts another. The output is one line of JSON, an
`Opened`, and then raw 16-bit audio. The exit status is a `Fault`.
"""

import json
import os
import queue
import re
import sys
import threading
import time
from dataclasses import asdict, dataclass
from enum import IntEnum
from itertools import product
from typing import Any

from patience_app.processes import die_with_parent

BLOCKS_PER_SECOND = 40
_FROZEN_AFTER = 2.0  # Seconds without audio.
SLOWEST_OPENING = 10.0


class Fault(IntEnum):
    NO_PORTAUDIO = 10
    NO_DEVICE = 11
    REFUSED = 12
    STOPPED = 13


@dataclass(frozen=True)
class Opened:
    device: str
    devices: list[str]
    rate: int
    channels: int
    time: float  # By `time.monotonic`, which all processes share.


def _capture(wanted: str) -> Fault:
    watchdog = threading.Timer(SLOWEST_OPENING, os._exit, [Fault.STOPPED])
    watchdog.start()
    try:
        import sounddevice
    except OSError:
        return Fault.NO_PORTAUDIO
    inputs = _inputs(sounddevice)
    if not inputs:
        return Fault.NO_DEVICE
    blocks: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    # The one wanted, or else the system's default, or else any that opens.
    for name in sorted(
        inputs, key=lambda n: (n != wanted, inputs[n]["index"] != sounddevice.default.device[0])
    ):
        if stream := _open(sounddevice, inputs[name], blocks):
            break
    else:
        return Fault.REFUSED
    watchdog.cancel()
    opened = Opened(name, list(inputs), round(stream.samplerate), stream.channels, time.monotonic())
    output = sys.stdout.buffer
    output.write(json.dumps(asdict(opened)).encode() + b"\n")
    try:
        while True:
            output.flush()
            output.write(blocks.get(timeout=_FROZEN_AFTER))
    except (queue.Empty, OSError):  # The device has stopped, or the game has gone.
        return Fault.STOPPED


def _inputs(sounddevice: Any) -> dict[str, Any]:
    """By name, less the card number that changes with each plugging in."""
    return {
        re.sub(r" \(hw:\d+,\d+\)$", "", device["name"]): device
        for device in sounddevice.query_devices()
        # Windows lists each device once for each of its sound systems.
        if device["max_input_channels"] and device["hostapi"] == sounddevice.default.hostapi
    }


def _open(sounddevice: Any, device: Any, blocks: "queue.SimpleQueue[bytes]") -> Any:
    rates = dict.fromkeys([16_000, round(device["default_samplerate"]), 48_000, 44_100])
    for rate, channels in product(rates, dict.fromkeys([1, 2, device["max_input_channels"]])):
        try:
            stream = sounddevice.RawInputStream(
                device=device["index"],
                samplerate=rate,
                channels=channels,
                dtype="int16",
                blocksize=rate // BLOCKS_PER_SECOND,
                latency=0.1,  # Room for a busy computer to be late. PulseAudio sends half of it at a time.
                callback=lambda block, *_: blocks.put(bytes(block)),
            )
            stream.start()
        except sounddevice.PortAudioError:
            continue
        return stream
    return None


if __name__ == "__main__":
    die_with_parent()
    if sys.argv[1] == "list":
        import sounddevice

        print(json.dumps(list(_inputs(sounddevice))), flush=True)
        os._exit(0)
    os._exit(_capture(sys.argv[2]))  # A normal exit would close the stream, which may hang.
