"""Pieces of pictures with soft edges, and laying them over a frame."""

from typing import NamedTuple

import cv2
import numpy as np


class Cutout(NamedTuple):
    colours: np.ndarray
    """BGR, from 0 to 255."""
    opacity: np.ndarray
    anchor: tuple[float, float]
    """The pixel that `paste` puts at the place it is given."""


def paste(frame, cutout, at):
    left, top = np.round(np.subtract(at, cutout.anchor)).astype(int)
    height, width = cutout.opacity.shape
    x1, x2 = np.clip([left, left + width], 0, frame.shape[1])
    y1, y2 = np.clip([top, top + height], 0, frame.shape[0])
    if x1 < x2 and y1 < y2:
        inside = np.s_[y1 - top : y2 - top, x1 - left : x2 - left]
        frame[y1:y2, x1:x2] += (cutout.colours[inside] - frame[y1:y2, x1:x2]) * cutout.opacity[inside][..., None]


def softened(mask, inset=1, blur=1.0):
    """The inset drops the fringe of the photo's own background."""
    inner = cv2.erode(mask.astype(np.uint8), cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * inset + 1,) * 2))
    return cv2.GaussianBlur(inner.astype(np.float32), (0, 0), blur)


def blob(colour, width, height):
    """A shaded ellipse, anchored at its centre."""
    across, down = np.meshgrid(*(np.linspace(-1.2, 1.2, round(1.2 * side)) for side in (width, height)))
    radius = np.hypot(across, down)
    colours = np.multiply.outer(1.05 - 0.3 * radius**2, colour).astype(np.float32)
    return Cutout(colours, softened(radius < 1, inset=0, blur=0.7), (0.6 * width, 0.6 * height))
