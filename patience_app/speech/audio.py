"""Audio as the game passes it around: 16 kHz mono little-endian 16-bit PCM."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from patience_app.errors import PatienceError

RATE = 16_000
BYTES_PER_SECOND = 2 * RATE
LONGEST_RECORDING = 120  # Seconds that `read_audio` takes as one utterance.

Samples = NDArray[np.float32]  # Full scale is 1.


def to_samples(audio: bytes) -> Samples:
    return np.frombuffer(audio, "<i2").astype(np.float32) / np.float32(32768)


def to_audio(samples: Samples) -> bytes:
    return bytes(np.rint(samples * 32768).clip(-32768, 32767).astype("<i2").data)


def read_audio(path: Path, start: float | None = None, end: float | None = None) -> bytes:
    """One utterance, cut in seconds from a sound file of any rate and number of channels."""
    import soundfile
    import soxr

    try:
        with path.open("rb") as stream, soundfile.SoundFile(stream) as file:
            rate, length = file.samplerate, file.frames / file.samplerate
            start = start or 0.0
            if not 0 <= start < length or (end is not None and not start < end):
                raise PatienceError(
                    f"{path} has no sound between that start and end. "
                    f"Give a start before the end, within its {length:.2f} seconds."
                )
            seconds = (length if end is None else min(end, length)) - start
            if seconds > LONGEST_RECORDING:
                raise PatienceError(
                    f"{seconds:.0f} seconds of {path} is too long for one utterance. "
                    f"Give a start and an end at most {LONGEST_RECORDING} seconds apart."
                )
            file.seek(round(start * rate))
            samples = file.read(round(seconds * rate), dtype="float32", always_2d=True).mean(axis=1)
    except OSError as error:
        raise PatienceError(f"Cannot open {path}: {error.strerror}. Check the file's name.") from error
    except soundfile.LibsndfileError as error:
        raise PatienceError(
            f"Cannot read {path} as sound: {error.error_string} Save it as WAV, FLAC or Ogg."
        ) from error
    return to_audio(samples if rate == RATE else soxr.resample(samples, rate, RATE))
