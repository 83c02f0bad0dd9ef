"""Speech for tests: synthetic clips, and waiting for things to happen."""

import os
import shutil
import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pytest

from patience_app.speech.audio import RATE, read_audio, to_audio, to_samples
from tests.support.make_clips import clip_path

TIMEOUT = 120


def clip(phrase):
    """The phrase in a synthetic voice, as 16 kHz PCM."""
    if not clip_path(phrase).exists():
        pytest.fail(f'No such clip yet. Make it with: uv run tests/support/make_clips.py "{phrase}"')
    return read_audio(clip_path(phrase))


def trimmed(phrase):
    """The clip from its first sound to its last."""
    samples = to_samples(clip(phrase))
    loud = np.flatnonzero(np.abs(samples) > 0.01)
    return to_audio(samples[loud[0] : loud[-1]])


def espoken(text, pace=150, voice="en"):
    """In eSpeak's voice, at so many words a minute, with a little silence around it."""
    need_tools("espeak-ng")
    with TemporaryDirectory() as folder:
        file = Path(folder, "said.wav")
        subprocess.run(["espeak-ng", "-v", voice, "-s", str(pace), "-w", file, text], check=True)
        return silence(0.3) + read_audio(file) + silence(0.1)


def silence(seconds):
    return bytes(2 * round(seconds * RATE))


def hiss(seconds, level=0.01):
    return to_audio(np.random.default_rng(0).normal(0, level, round(seconds * RATE)))


def mixed(*tracks):
    length = max(map(len, tracks))
    return to_audio(sum(to_samples(track.ljust(length, b"\0")) for track in tracks))


def recording(*parts):
    """Phrases, pauses in seconds and PCM, one after another."""
    makers = {str: clip, int: silence, float: silence, bytes: bytes}
    return b"".join(makers[type(part)](part) for part in parts)


def wait_for(condition, what="the condition"):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + TIMEOUT
    while not (value := condition()):
        if time.monotonic() > deadline:
            pytest.fail(f"Gave up waiting for {what}")
        time.sleep(0.02)
    return value


def unavailable(reason):
    """Skip on a developer's computer; in CI, these tests must run."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def need_tools(*tools):
    if missing := [tool for tool in tools if not shutil.which(tool)]:
        unavailable(f"Needs {', '.join(missing)}: see docs/reference/developing.md for the packages")
