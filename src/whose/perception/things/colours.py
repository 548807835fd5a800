"""The colours of some pixels, as a histogram."""

import cv2
import numpy as np

from whose.perception.geometry import Box, Floats, Image, cut_out, unit
from whose.perception.things.palette import (
    CHROMA_POWER,
    HUES,
    LIGHTNESS_RANGE,
    LIGHTNESSES,
    MIDDLE_LIGHTNESS,
    MOST_CHROMA,
)

_MOST_GAIN, _MOST_TINT = 1.8, 0.6
_PATCH = 24
_CENTRE_WEIGHTS = np.outer(*[np.hanning(_PATCH + 2)[1:-1] ** 2] * 2).astype(np.float32)


def histogram(pixels: Image, weights: Floats) -> Floats:
    """A unit vector. The bins are soft, so that a small change of light moves no pixel wholly into another."""
    lab = cv2.cvtColor(pixels.astype(np.float32) / 255, cv2.COLOR_RGB2LAB).reshape(-1, 3)
    a, b = (np.sign(lab[:, 1:]) * abs(lab[:, 1:] / MOST_CHROMA) ** CHROMA_POWER).T
    lightness = _soft_bins((lab[:, 0] - MIDDLE_LIGHTNESS) / LIGHTNESS_RANGE, LIGHTNESSES) * weights.reshape(-1, 1)
    hues = _soft_bins(a, HUES)[:, :, None] * _soft_bins(b, HUES)[:, None, :]
    return unit(np.sqrt(lightness.T @ hues.reshape(len(lab), -1)).ravel())


def colours_in(image: Image, box: Box) -> Floats:
    """Quick and rough: the middle of the box counts most, as hands and background are at its edge."""
    return histogram(cut_out(image, box, _PATCH), _CENTRE_WEIGHTS)


def white_balance(image: Image) -> Floats:
    """Gains that make the picture's brightest parts white, so that a cup keeps its colour under a lamp."""
    step = max(max(image.shape) // 56, 1)
    pixels = image[::step, ::step].reshape(-1, 3).astype(np.float32)
    brightness = pixels.sum(axis=1)
    brightest = pixels[brightness >= np.percentile(brightness, 97)].mean(axis=0) + 1
    # If they are strongly coloured, that is a yellow toy and not the light.
    is_tinted = brightest.min() < _MOST_TINT * brightest.max()
    return np.asarray(
        np.minimum(245 / (np.full(3, brightest.max()) if is_tinted else brightest), _MOST_GAIN), np.float32
    )


def drabness(histograms: Floats) -> float:
    """The share that is white, grey or black."""
    near_grey = slice(HUES // 2 - 1, HUES // 2 + 2)
    shares = (histograms**2).mean(axis=0).reshape(LIGHTNESSES, HUES, HUES)
    return float(shares[:, near_grey, near_grey].sum())


def entropy(histograms: Floats) -> float:
    """About 2 for a thing of one colour, with its shading."""
    shares = histograms**2 + 1e-9
    return float(-(shares * np.log(shares)).sum(axis=1).mean())


def _soft_bins(values: Floats, count: int) -> Floats:
    """The bins span -1 to 1."""
    positions = (values.clip(-1, 1)[:, None] + 1) * (count - 1) / 2
    return np.asarray(np.maximum(0, 1 - abs(positions - np.arange(count))), np.float32)
