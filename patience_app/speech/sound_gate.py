"""Telling sound from the room's steady background, cheaply enough to run all day."""

from collections import deque

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from patience_app.speech.audio import RATE, Samples

STEP = RATE // 40  # Samples in one step of the gate.
STEP_SECONDS = STEP / RATE

# A step's rise above the background, in decibels: to open an utterance, and to keep it open.
OPENS = 6.0
HOLDS = 4.0

Bands = NDArray[np.float64]  # Decibels below full scale in each band of pitch; or a row of them a step.

_WINDOW = np.hanning(2 * STEP)
# Hum and rumble lie below the first edge. The top bands are there for "s" and "f".
_EDGES = np.array([160, 400, 700, 1100, 1600, 2300, 3200, 4500, 7000]) * len(_WINDOW) // RATE
_FAINTEST = -82.0  # The background is never taken to be quieter, so faint hiss opens nothing.
_MEMORY = round(3 / STEP_SECONDS)  # A sound that lasts this long without a dip is background.
_SMOOTHING = 6
# In a steady room, a fifth of all steps rise less than this. More means clatter, which raises the bar.
_STEADY_RISE = 1.8
_CLATTER_MEMORY = round(20 / STEP_SECONDS)
_HIGHEST_BAR = 7.0


class Gate:
    """Follows the background in each band as the quietest recent moment, which speech hardly lifts."""

    def __init__(self) -> None:
        self._previous: Samples | None = None
        self._recent = np.zeros((_SMOOTHING, len(_EDGES) - 1))
        self._smoothed = np.full((_MEMORY, len(_EDGES) - 1), np.inf)
        self._steps = 0
        self._background: Bands = np.zeros(len(_EDGES) - 1)
        self._rises: deque[float] = deque([0.0] * (_CLATTER_MEMORY // 10), maxlen=_CLATTER_MEMORY)
        self._bar = 0.0

    def measure(self, step: Samples) -> tuple[Bands, float, float]:
        """Take in the next step of audio. It gives its bands, their level together, and its rise."""
        frame = np.concatenate([step[::-1] if self._previous is None else self._previous, step])
        self._previous = step
        spectrum = np.abs(np.fft.rfft((frame - frame.mean()) * _WINDOW)[: _EDGES[-1]]) ** 2
        power = np.add.reduceat(spectrum, _EDGES[:-1]) * (2 / len(_WINDOW) / (_WINDOW @ _WINDOW))
        self._recent[self._steps % _SMOOTHING] = power
        self._steps += 1
        smoothed = self._recent.sum(axis=0) / min(self._steps, _SMOOTHING)
        if self._steps <= _SMOOTHING:  # Too few steps for a steady reading: keep only the latest.
            self._smoothed[0] = smoothed
        else:
            self._smoothed[self._steps % _MEMORY] = smoothed
        self._background = np.maximum(_decibels(self._smoothed.min(axis=0)), _FAINTEST)
        bands = _decibels(power)
        rise = float(self.rise(bands))
        self._rises.append(rise + self._bar)
        if self._steps % _MEMORY == 0:
            usual = sorted(self._rises)[len(self._rises) // 5]
            self._bar = min(max(0.0, 4 * (usual - _STEADY_RISE)), _HIGHEST_BAR)
        return bands, float(_decibels(power.sum())), rise

    def rise(self, bands: Bands) -> NDArray[np.float64]:
        """How far each step stands above the present background, in its best half of the bands."""
        rises = np.sort(bands - self._background, axis=-1)
        return np.asarray(rises[..., rises.shape[-1] // 2 :].mean(axis=-1) - self._bar)


def voiced_seconds(samples: Samples, clarity: float) -> float:
    """For how long the sound has the pitch of a voice, at least this clearly (from 0 to 1)."""
    if len(samples) < len(_WINDOW):
        return 0.0
    frames = sliding_window_view(samples, len(_WINDOW))[::STEP]
    size = 2 * len(_WINDOW)
    spectra = np.abs(np.fft.rfft((frames - frames.mean(axis=1, keepdims=True)) * _WINDOW, size))
    hertz = np.fft.rfftfreq(size, 1 / RATE)
    # Magnitudes, not powers: a comb of harmonics must count for more than one ringing note.
    likeness = np.fft.irfft(spectra * ((hertz > 70) & (hertz < 900)), axis=1)
    periods = slice(RATE // 450, RATE // 65)
    voiced = likeness[:, periods].max(axis=1) > clarity * likeness[:, 0] + 1e-6
    return float((voiced[1:] & voiced[:-1]).sum() * STEP_SECONDS)


def _decibels(power: NDArray[np.float64]) -> Bands:
    return 10 * np.log10(power + 1e-12)
