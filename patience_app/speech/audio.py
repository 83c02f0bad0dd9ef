"""Audio as the game passes it around: 16 kHz mono little-endian 16-bit PCM."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from grammar_learner.sound import audio
from grammar_learner.sound.audio import LONGEST_RECORDING, RATE, Samples, duration, to_audio, to_samples
from patience_app.errors import PatienceError

__all__ = ["LONGEST_RECORDING", "RATE", "Samples", "duration", "to_audio", "to_samples"]

BYTES_PER_SECOND = 2 * RATE
_METER_RANGE = 70.0  # Decibels.


def loudness(peak: float) -> float:
    """For a meter: 0 is silence and 1 is full scale, in equal steps of decibels."""
    return max(0.0, 1 + 20 * float(np.log10(peak + 1e-9)) / _METER_RANGE)


@contextmanager
def _shown_to_the_user() -> Iterator[None]:
    try:
        yield
    except audio.SoundError as error:
        raise PatienceError(str(error)) from error


def read_audio(path: Path, start: float | None = None, end: float | None = None) -> bytes:
    with _shown_to_the_user():
        return audio.read_audio(path, start, end)


def check_audio(path: Path, start: float | None = None, end: float | None = None) -> None:
    with _shown_to_the_user():
        audio.check_audio(path, start, end)
