"""Audio as it is passed around: 16 kHz mono little-endian 16-bit PCM."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

RATE = 16_000
LONGEST_RECORDING = 120  # Seconds that `read_audio` takes as one utterance.

Samples = NDArray[np.float32]  # Full scale is 1.


class SoundError(ValueError):
    """A sound file cannot be used. The message names the cause and the remedy."""


def to_samples(audio: bytes) -> Samples:
    return np.frombuffer(audio, "<i2").astype(np.float32) / np.float32(32768)


def to_audio(samples: Samples) -> bytes:
    return bytes(np.rint(samples * 32768).clip(-32768, 32767).astype("<i2").data)


def read_audio(path: Path, start: float | None = None, end: float | None = None) -> bytes:
    """One utterance, cut in seconds from a sound file of any rate and number of channels."""
    import soxr

    samples, rate = _cut(path, start, end)
    return to_audio(samples if rate == RATE else soxr.resample(samples, rate, RATE))


def duration(path: Path) -> float:
    """In seconds, of a file that `check_audio` has passed."""
    from grammar_learner.sound.files import extent_of, open_sound

    with open_sound(path) as file:
        return float(extent_of(path, file)[0] / file.samplerate)


def check_audio(path: Path, start: float | None = None, end: float | None = None) -> None:
    """Raise what `read_audio` would. Only decoding finds damage, so it decodes the cut, and no more."""
    _cut(path, start, end)


def _cut(path: Path, start: float | None, end: float | None) -> tuple[Samples, int]:
    """In mono, with the file's rate."""
    import soundfile

    from grammar_learner.sound.files import extent_of, open_sound

    start = start or 0.0
    try:
        with open_sound(path) as file:
            rate, (total, cut_short) = file.samplerate, extent_of(path, file)
            length = total / rate
            if cut_short and (end is None or end > length):
                raise _damaged(path, f"after {length:.2f} seconds")
            seconds = _seconds(path, start, end, length)
            first = round(start * rate)
            frames = min(round(seconds * rate), total - first)
            where = f"between {start:.2f} and {start + seconds:.2f} seconds"
            try:
                file.seek(first)
                samples = file.read(frames, dtype="float32", always_2d=True)
            except soundfile.LibsndfileError as error:
                raise _damaged(path, where) from error
            if len(samples) < frames or file.skipped:
                raise _damaged(path, where)
            return samples.mean(axis=1), rate
    except OSError as error:
        raise SoundError(f"Cannot open {path}: {error.strerror}. Check the file's name.") from error
    except soundfile.LibsndfileError as error:
        raise SoundError(
            f"Cannot read {path} as sound: {error.error_string} Save it as WAV, FLAC or Ogg."
        ) from error


def _seconds(path: Path, start: float, end: float | None, length: float) -> float:
    if not 0 <= start < length or (end is not None and not start < end):
        raise SoundError(
            f"{path} has no sound between that start and end. "
            f"Give a start before the end, within its {length:.2f} seconds."
        )
    seconds = (length if end is None else min(end, length)) - start
    if seconds > LONGEST_RECORDING:
        raise SoundError(
            f"{seconds:.0f} seconds of {path} is too long for one utterance. "
            f"Give a start and an end at most {LONGEST_RECORDING} seconds apart."
        )
    return seconds


def _damaged(path: Path, where: str) -> SoundError:
    return SoundError(f"{path} is cut short or damaged {where}. Copy or record it again.")
