"""A microphone that keeps itself open: it says what is wrong, and comes back unaided."""

import json
import logging
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import IO

import numpy as np

from patience_app.messages import tr, tr_later
from patience_app.processes import Watchdog
from patience_app.speech.audio import BYTES_PER_SECOND, RATE, to_audio, to_samples
from patience_app.speech.devices import capture
from patience_app.speech.devices.capture import Fault, Opened, is_called
from patience_app.speech.events import MicrophoneState, MicrophoneStatus

# Some headsets send pure silence between words, so one that has been heard from gets longer.
MUTED_AT_START = 5.0
MUTED_LATER = 30.0
LOOK_FOR_CHOSEN_EVERY = 10.0
# The capture process gives up on a frozen device sooner. These are for when it is frozen itself.
FROZEN_AFTER = 3.0
SLOWEST_OPENING = capture.SLOWEST_OPENING + 5
STALE_AFTER = 5.0  # Sound that is read so long after it was made has piled up behind a stoppage.
_FAINTEST_SIGNAL = 2 / 32768
_RETRY_WAITS = (0.2, 0.5, 1.0, 1.0, 2.0, 2.0, 4.0)
_GREATEST_DRIFT = 0.001
_CAPTURE = (sys.executable, "-P", "-m", capture.__name__)

_log = logging.getLogger(__name__)

ADVICE = {
    MicrophoneState.NO_PORTAUDIO: tr_later(
        "The microphone needs PortAudio. Install it with `sudo apt install libportaudio2` "
        "or `sudo dnf install portaudio`."
    ),
    MicrophoneState.MISSING: tr_later("No microphone was found. Plug one in."),
    MicrophoneState.REFUSED: tr_later(
        "The microphone will not open. Close other programs that use it, and allow it "
        "in the system's privacy settings."
    ),
    MicrophoneState.LOST: tr_later("The microphone has stopped. Check its plug."),
}


@dataclass(frozen=True)
class Sound:
    time: float  # Of its first sample, on the audio clock.
    audio: bytes = field(repr=False)


def has_signal(audio: bytes) -> bool:
    return bool(audio) and bool(np.ptp(to_samples(audio)) > _FAINTEST_SIGNAL)


def list_microphones() -> list[str]:
    """Those plugged in now. This takes a moment, so keep it off the drawing thread."""
    try:
        listing = subprocess.run([*_CAPTURE, "list"], capture_output=True, check=True, timeout=15)
        return list(json.loads(listing.stdout.splitlines()[-1]))  # A sound driver may print first.
    except (subprocess.SubprocessError, OSError, ValueError):
        return []


def _is_among(names: Iterable[str], wanted: str | None) -> bool:
    return any(is_called(name, wanted) for name in names)


def _listening_message(device: str, wanted: str | None) -> str:
    if wanted is None or is_called(device, wanted):
        if device == "default":
            return tr("Listening with the default microphone.")
        return tr("Listening with {device}.", device=device)
    if device == "default":
        return tr("Listening with the default microphone, as {wanted} is not available.", wanted=wanted)
    return tr("Listening with {device}, as {wanted} is not available.", device=device, wanted=wanted)


def _silence_message(device: str, ever_heard: bool) -> str:
    if device == "default":
        fault = tr("No sound is coming from the default microphone.")
    else:
        fault = tr("No sound is coming from {device}.", device=device)
    remedies = [tr("Unmute it, turn it up, or choose another in the settings.")]
    # A program that is denied the microphone there gets silence, and no error.
    if sys.platform == "darwin" and not ever_heard:
        permission = tr(
            "In System Settings, under Privacy & Security and then Microphone, "
            "allow Patience or the terminal that started it. Then start it again."
        )
        remedies.insert(0, permission)
    return " ".join([fault, *remedies])


class Microphone:
    """Passes sound and changes of status to `report`, in order, from a thread of its own."""

    def __init__(self, device: str | None, report: Callable[[Sound | MicrophoneStatus], None]) -> None:
        self._wanted = device
        self._report = report
        self._status: MicrophoneStatus | None = None
        self._clock = 0.0
        self._process: subprocess.Popen[bytes] | None = None
        self._reopening = False
        self._changing = threading.Lock()
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._keep_open, name="microphone", daemon=True)
        self._thread.start()
        threading.Thread(target=self._await_chosen, name="microphone search", daemon=True).start()

    def choose(self, device: str | None) -> None:
        """None is the system's default, which also stands in while the one chosen is away."""
        self._wanted = device
        self._reopen()

    def close(self) -> None:
        self._closed.set()
        self._reopen()
        self._thread.join()

    def _reopen(self) -> None:
        with self._changing:
            if self._process:
                self._reopening = True
                self._process.kill()

    def _await_chosen(self) -> None:
        while not self._closed.wait(LOOK_FOR_CHOSEN_EVERY):
            status, wanted = self._status, self._wanted
            absent = status and status.is_open and wanted and not _is_among(status.devices, wanted)
            if absent and _is_among(list_microphones(), wanted):
                self._reopen()

    def _keep_open(self) -> None:
        failures = 0
        ever_opened = False
        while not self._closed.is_set():
            opened, fault = self._capture()
            ever_opened |= opened
            if self._reopening:
                self._set(MicrophoneStatus(MicrophoneState.STARTING, tr("Opening the microphone.")))
                continue
            if fault == Fault.NO_PORTAUDIO:
                state = MicrophoneState.NO_PORTAUDIO
            elif fault == Fault.REFUSED:
                state = MicrophoneState.REFUSED
            elif fault != Fault.STOPPED and not ever_opened:  # PortAudio aborts where ALSA knows no device.
                state = MicrophoneState.MISSING
            else:
                state = MicrophoneState.LOST
            advice = " ".join([tr(ADVICE[state]), tr("Listening will then start by itself.")])
            self._set(MicrophoneStatus(state, advice))
            failures = 0 if opened else min(failures + 1, len(_RETRY_WAITS) - 1)
            self._closed.wait(_RETRY_WAITS[failures])

    def _capture(self) -> tuple[bool, int]:
        """Listen until the device fails. Returns whether it gave any sound, and the fault."""
        with self._changing:
            self._reopening = self._closed.is_set()
            if self._reopening:
                return False, Fault.STOPPED
            try:
                process = self._process = subprocess.Popen(
                    [*_CAPTURE, "open", self._wanted or ""],
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.DEVNULL,  # ALSA complains at length even when all is well.
                )
            except OSError:  # Out of memory or processes, which may pass.
                return False, Fault.STOPPED
        clock = self._clock
        with Watchdog(lambda: self._clock, SLOWEST_OPENING, process.kill) as watchdog, process:
            assert process.stdout
            try:
                # A sound driver may print to the same pipe first.
                if header := next((line for line in process.stdout if line.startswith(b'{"')), None):
                    self._relay(Opened(**json.loads(header)), process.stdout, watchdog)
            except Exception:  # Whatever it was, opening the microphone afresh beats going deaf.
                _log.exception("Reading the microphone failed")
                process.kill()
        with self._changing:
            self._process = None
        return self._clock > clock, Fault.STOPPED if watchdog.fired else process.returncode

    def _relay(self, opened: Opened, pipe: IO[bytes], watchdog: Watchdog) -> None:
        import soxr

        resampler = soxr.ResampleStream(opened.rate, RATE, 1, quality="MQ") if opened.rate != RATE else None
        message = _listening_message(opened.device, self._wanted)
        listening = MicrophoneStatus(MicrophoneState.LISTENING, message, opened.device, tuple(opened.devices))
        muted, gone_quiet = (
            replace(
                listening, state=MicrophoneState.NO_SIGNAL, message=_silence_message(opened.device, heard)
            )
            for heard in (False, True)
        )
        size = opened.rate // capture.BLOCKS_PER_SECOND * opened.channels * 2
        muted_at = None
        while len(block := pipe.read(size)) == size:
            if time.monotonic() - max(self._clock, opened.time) > STALE_AFTER:
                self._reopen()  # More is waiting in the other process, and in the sound system.
                return
            if muted_at is None:
                self._clock = max(self._clock, time.monotonic() - 1 / capture.BLOCKS_PER_SECOND)
                muted_at, watchdog.limit = self._clock + MUTED_AT_START, FROZEN_AFTER
            if resampler or opened.channels > 1:
                samples = to_samples(block).reshape(-1, opened.channels).mean(axis=1)
                block = to_audio(resampler.resample_chunk(samples) if resampler else samples)
            # Once a signal has been found, there is no need to look in every block.
            if muted_at - self._clock < MUTED_LATER * 0.95 and has_signal(block):
                muted_at, muted = self._clock + MUTED_LATER, gone_quiet
            self._set(muted if self._clock > muted_at else listening)
            self._pass_on(block)

    def _pass_on(self, audio: bytes) -> None:
        self._report(Sound(self._clock, audio))
        seconds = len(audio) / BYTES_PER_SECOND
        self._clock += seconds
        # Leaning gently towards the computer's clock cancels a day's drift, and leaves pauses true.
        lean = seconds * _GREATEST_DRIFT
        self._clock += lean if time.monotonic() > self._clock else -lean

    def _set(self, status: MicrophoneStatus) -> None:
        if status != self._status:
            self._status = status
            self._report(status)
