"""The sound of an utterance as numbers, for finding words that no recogniser knows."""

from os import PathLike
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from grammar_learner.examples import Utterance
from grammar_learner.sound.audio import RATE, read_audio, to_samples

COEFFICIENTS = 13
_STEP = RATE // 100
_WINDOW = np.hamming(RATE // 40)
_FFT_SIZE = 512
_BANDS = 26
# About the rounding noise of 16-bit audio, so that digital silence is no outlier.
_LEAST_ENERGY = 1e-7
_LEAST_SWING = 6.0  # Decibels. Speech rises and falls by more, and silence, hiss and hum do not.


def _mel_filters() -> NDArray[np.float64]:
    def mel(hertz: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.log1p(hertz / 700)

    low, high = mel(np.array([60.0, 7600.0]))
    corners = np.linspace(low, high, _BANDS + 2)
    bins = mel(np.linspace(0, RATE / 2, _FFT_SIZE // 2 + 1))
    return np.array([np.interp(bins, corners[band : band + 3], [0, 1, 0]) for band in range(_BANDS)])


def _cosine_transform() -> NDArray[np.float64]:
    basis = np.cos(np.outer(np.arange(COEFFICIENTS), np.arange(_BANDS) + 0.5) * np.pi / _BANDS)
    return np.asarray(basis / np.linalg.norm(basis, axis=1, keepdims=True))


_FILTERS = _mel_filters()
_COSINES = _cosine_transform()


def mfccs(audio: bytes) -> NDArray[np.float32]:
    """A row of mel cepstra, c0 first, for each whole 10 ms. Each value fits a float16 exactly."""
    given = memoryview(audio)
    if given.format not in ("B", "h", "<h") or given.nbytes % 2:  # Floats would be read as loud noise.
        raise ValueError("Audio is 16 kHz mono 16-bit bytes. Convert samples with sound.audio.to_audio.")
    samples = to_samples(audio)
    emphasised = np.append(samples[:1], samples[1:] - 0.97 * samples[:-1])
    padded = np.pad(emphasised, (0, len(_WINDOW)))
    frames = sliding_window_view(padded, len(_WINDOW))[::_STEP][: len(samples) // _STEP]
    power = np.abs(np.fft.rfft(frames * _WINDOW, _FFT_SIZE)) ** 2
    # einsum stays off the threads of BLAS, which spin long after so small a product.
    energies = np.log(np.einsum("tf,bf->tb", power, _FILTERS) + _LEAST_ENERGY)
    return np.asarray(np.einsum("tb,cb->tc", energies, _COSINES)).astype(np.float16).astype(np.float32)


def utterance_in(
    path: str | PathLike[str], start: float | None = None, end: float | None = None
) -> Utterance:
    """A sound file, or the stretch between those seconds, as an utterance with no words."""
    return Utterance((), mfccs(read_audio(Path(path), start, end)))


def has_speech(utterance: Utterance) -> bool:
    """False if it has no sound, or only a steady one."""
    if utterance.sound is None or len(utterance.sound) < 10:
        return False
    # The last rows run past the end of the audio.
    level = utterance.sound[:-3, 0] / np.sqrt(_BANDS) * 10 / np.log(10)
    return bool(np.ptp(level) >= _LEAST_SWING)
