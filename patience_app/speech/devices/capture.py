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

from patience_app.processes import crash_without_dialogs, die_with_parent

BLOCKS_PER_SECOND = 40
_FROZEN_AFTER = 2.0  # Seconds without audio.
SLOWEST_OPENING = 10.0
_LONGEST_MME_NAME = 31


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


def is_called(name: str, wanted: str | None) -> bool:
    """A name may have been stored as Windows cut it short."""
    return wanted in (name, name[:_LONGEST_MME_NAME])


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
    default = sounddevice.default.device[0]
    for name in sorted(inputs, key=lambda n: (not is_called(n, wanted), inputs[n]["index"] != default)):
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
    inputs = [device for device in sounddevice.query_devices() if device["max_input_channels"]]
    # Windows lists each device once for each of its sound systems.
    system = sounddevice.default.hostapi
    usual = [device for device in inputs if device["hostapi"] == system]
    if usual and sounddevice.query_hostapis(system)["name"] == "MME":
        return _named_in_full(usual, [device["name"] for device in inputs if device["hostapi"] != system])
    return {re.sub(r" \(hw:\d+,\d+\)$", "", device["name"]): device for device in usual}


def _named_in_full(devices: list[Any], other_names: list[str]) -> dict[str, Any]:
    """MME opens any device at any rate, but cuts names short. DirectSound lists them whole, in one order."""
    named: dict[str, Any] = {}
    for device in devices:
        short = device["name"]
        # PortAudio marks the Sound Mapper so, in any language. It is only the default device again.
        if not short.endswith(" - Input"):
            whole = (name for name in other_names if is_called(name, short) and name not in named)
            named[next(whole, short)] = device
    return named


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
    crash_without_dialogs()
    if sys.argv[1] == "list":
        import sounddevice

        print(json.dumps(list(_inputs(sounddevice))), flush=True)
        os._exit(0)
    os._exit(_capture(sys.argv[2]))  # A normal exit would close the stream, which may hang.
