"""Centre against surround in colour and intensity, where the centre is given."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from whose.perception.geometry import Floats, Image, Mask

_LEVELS = 20
_BIN_WIDTHS = np.array([13, 7, 7], np.float32)
"""In OpenCV's Lab. Shading changes the lightness more than the hue."""
_SMOOTHING = np.exp(-(np.subtract.outer(np.arange(_LEVELS), np.arange(_LEVELS)) ** 2))


def contrast(picture: Image, centre: Floats, surround: Mask, foreign: Sequence[Image]) -> Floats:
    """For each pixel, from 0 if its colour is only in the surround or a `foreign` sample, to 1 if only in the centre.

    `centre` says how much each pixel counts as that.
    """
    bins = _bins(picture)
    within = _density(bins, centre)
    without = np.max([_density(bins[surround]), *(_density(_bins(each)) for each in foreign)], axis=0)
    return np.asarray(cv2.GaussianBlur((within / (within + without + 1e-9))[bins], (0, 0), 1), np.float32)


def _bins(picture: Image) -> NDArray[np.intp]:
    levels = (cv2.cvtColor(picture, cv2.COLOR_RGB2Lab).astype(np.float32) - 128) / _BIN_WIDTHS + _LEVELS / 2
    return np.asarray(levels.astype(int).clip(0, _LEVELS - 1) @ (_LEVELS**2, _LEVELS, 1), np.intp)


def _density(bins: NDArray[np.intp], weights: Floats | None = None) -> Floats:
    counts = np.bincount(bins.ravel(), None if weights is None else weights.ravel(), _LEVELS**3)
    cube = counts.reshape((_LEVELS,) * 3)
    for _ in range(cube.ndim):
        cube = (cube @ _SMOOTHING).transpose(2, 0, 1)
    return np.asarray(cube.ravel() / cube.sum(), np.float32)
