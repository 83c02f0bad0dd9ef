"""A pretrained encoder's view of speech. Two sayings of a word look more alike in it than in mel cepstra.

These are the first layers of Moonshine Tiny (Useful Sensors, MIT). They are run with NumPy, because ONNX
Runtime would add 100 MB, and reports on its use to its makers.
"""

import json
from importlib.resources import files
from math import prod
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from patience_app.speech.audio import Samples, to_samples

# Where each weight lies in the file. tools/index_encoder.py writes it.
INDEX = Path(str(files("patience_assets") / "encoder-index.json"))
LAYERS = 4  # Of six. Later ones told a player's words apart less well.
_HOP, _REACH = 384, 895  # Samples from one of its frames to the next, and in each.
_MOST_ROWS = 170  # Encoded together, since attention grows with the square of the length.
_HEADS, _ROTATED = 8, 16  # In each head, this many pairs of numbers turn with the frame's position.


class Encoder:
    """For a file that has passed its checksum. Any thread may use it."""

    def __init__(self, file: Path) -> None:
        self._weights: dict[str, list[Samples]] = {
            step: [np.fromfile(file, "<f4", prod(shape), offset=at).reshape(shape) for at, shape in places]
            for step, places in json.loads(INDEX.read_bytes()).items()
        }

    def encode(self, audio: bytes) -> NDArray[np.float16]:
        """A row for each 48 ms."""
        samples, edge, row = to_samples(audio), (_REACH - _HOP + 1) // 2, 2 * _HOP
        rows = max(1, round(len(samples) / row))
        padded = np.pad(samples, (edge, edge + row))[: rows * row + 2 * edge]
        starts = range(0, rows * row, _MOST_ROWS * row)
        frames = np.vstack([self.frames(padded[at : at + _MOST_ROWS * row + 2 * edge]) for at in starts])
        frames /= np.linalg.norm(frames, axis=1, keepdims=True)
        return np.asarray(frames.reshape(rows, 2, -1).mean(axis=1), np.float16)

    def frames(self, samples: Samples) -> Samples:
        """What the last of the layers gives, for each 24 ms."""
        x = _standard(np.tanh(self._convolve("/conv1/Conv", samples[:, None], 64)), axis=None)
        x = x * self._weights["/groupnorm/Mul"][0].T + self._weights["/groupnorm/Add"][0].T
        x = _gelu(self._convolve("/conv3/Conv", _gelu(self._convolve("/conv2/Conv", x, 3)), 2))
        angles = np.outer(np.arange(len(x)), self._weights["/rotary_emb/MatMul"][0].ravel())
        turns = np.exp(1j * angles).astype(np.complex64)[:, None]
        for layer in range(LAYERS):
            x = self._layer(f"/layers.{layer}/", x, turns)
        return x

    def _convolve(self, name: str, x: Samples, stride: int) -> Samples:
        kernel, *bias = self._weights[name]
        windows = sliding_window_view(x, kernel.shape[2], axis=0)[::stride]
        return np.asarray(windows.reshape(len(windows), -1) @ kernel.reshape(len(kernel), -1).T + sum(bias))

    def _layer(self, prefix: str, x: Samples, turns: NDArray[np.complex64]) -> Samples:
        def weight(name: str) -> Samples:
            return self._weights[prefix + name][0]

        normed = _standard(x) * weight("input_layernorm/Mul")
        query, key, value = (
            (normed @ weight(f"self_attn/{part}_proj/MatMul")).reshape(len(x), _HEADS, -1) for part in "qkv"
        )
        for turning in (query, key):
            turning.view(np.complex64)[:, :, :_ROTATED] *= turns
        scores = query.transpose(1, 0, 2) @ key.transpose(1, 2, 0) * query.shape[2] ** -0.5
        shares = np.exp(scores - scores.max(axis=2, keepdims=True))
        attended = (shares @ value.transpose(1, 0, 2)) / shares.sum(axis=2, keepdims=True)
        x = x + attended.transpose(1, 0, 2).reshape(x.shape) @ weight("self_attn/dense/MatMul")
        normed = _standard(x) * weight("post_attention_layernorm/Mul")
        hidden = _gelu(normed @ weight("mlp/fc1/MatMul") + weight("mlp/fc1/Add"))
        return np.asarray(x + hidden @ weight("mlp/fc2/MatMul") + weight("mlp/fc2/Add"))


def _standard(x: Samples, axis: int | None = 1) -> Samples:
    centred = x - x.mean(axis, keepdims=True)
    return np.asarray(centred / np.sqrt((centred * centred).mean(axis, keepdims=True) + 1e-5))


def _gelu(x: Samples) -> Samples:
    """The usual approximation, since NumPy has no error function."""
    return np.asarray(0.5 * x * (1 + np.tanh(x * (0.7978846 + 0.0356774 * x * x))))
