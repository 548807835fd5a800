"""dlib's face network, run with NumPy: dlib's wheels have no BLAS, which makes them over ten times slower."""

import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from whose.perception.geometry import Floats, Image

_MEAN_COLOUR = np.array([122.782, 117.001, 104.298], np.float32)
_BLOCKS = (32, 32, 32, 64, 64, 64, 64, 128, 128, 128, 256, 256, 256, 256)
"""The channels of each residual block."""
_HALVING_BLOCKS = (3, 7, 10, 13)
_LAYER_WITH_WEIGHTS = re.compile(rb"\x01\x05con_\d|\x01\x07affine_|\x01\x04fc_2\x01\x80\x02\x00\x01")


class _Convolution(NamedTuple):
    kernel: Floats
    """Rows, columns, channels in, channels out."""
    bias: Floats

    def __call__(self, maps: Floats, stride: int) -> Floats:
        side = len(self.kernel)
        padded = np.pad(maps, ((1, 1), (1, 1), (0, 0))) if stride == 1 else maps
        return np.asarray(np.tensordot(_windows(padded, side, stride), self.kernel, 3) + self.bias)


class DlibNetwork:
    def __init__(self, weights: Path) -> None:
        """Raises ValueError if the file holds another network."""
        *layers, last = _layer_weights(weights.read_bytes())
        channels = [3, 32, *np.repeat(_BLOCKS, 2)]
        shapes = zip(layers[::2], layers[1::2], channels[:-1], channels[1:], strict=True)
        self._first, *self._convolutions = (_folded(*each) for each in shapes)
        self._projection = last.reshape(_BLOCKS[-1], -1)

    def __call__(self, chip: Image) -> Floats:
        """The embedding of an aligned face of 150 by 150 pixels."""
        maps = _windows(np.maximum(self._first((chip - _MEAN_COLOUR) / 256, 2), 0), 3, 2).max(axis=(2, 3))
        for block, (first, second) in enumerate(zip(self._convolutions[::2], self._convolutions[1::2], strict=True)):
            stride = 2 if block in _HALVING_BLOCKS else 1
            change = second(np.maximum(first(maps, stride), 0), 1)
            maps = _windows(maps, stride, stride).mean(axis=(2, 3))
            total = np.zeros(np.maximum(maps.shape, change.shape), np.float32)
            for part in (maps, change):
                total[tuple(map(slice, part.shape))] += part
            maps = np.maximum(total, 0)
        return np.asarray(maps.mean(axis=(0, 1)) @ self._projection, np.float32)


def _windows(maps: Floats, side: int, stride: int) -> Floats:
    return sliding_window_view(maps, (side, side, maps.shape[2]))[::stride, ::stride, 0]


def _folded(convolution: Floats, affine: Floats, inputs: int, outputs: int) -> _Convolution:
    """A convolution and the scaling that follows it, as one."""
    scale, shift = affine.reshape(2, outputs)
    side = math.isqrt((len(convolution) - outputs) // (inputs * outputs))
    kernel = convolution[:-outputs].reshape(outputs, inputs, side, side).transpose(2, 3, 1, 0)
    return _Convolution(np.ascontiguousarray(kernel * scale), convolution[-outputs:] * scale + shift)


def _layer_weights(saved: bytes) -> Iterator[Floats]:
    """After a layer's name come a version, four dimensions, and its weights. An integer starts with its length."""
    at = 0
    while layer := _LAYER_WITH_WEIGHTS.search(saved, at):
        at, integers = layer.end(), []
        for _ in range(5):
            integers.append(int.from_bytes(saved[at + 1 : at + 1 + saved[at]], "little"))
            at += 1 + saved[at]
        weights = np.frombuffer(saved, "<f4", math.prod(integers[1:]), at)
        at += weights.nbytes
        yield weights
