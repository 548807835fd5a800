"""Boxes, and cutting them out of pictures."""

import math
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

import cv2
import numpy as np
from numpy.typing import NDArray

Image = NDArray[np.uint8]
"""Rows, columns, RGB."""
Floats = NDArray[np.float32]
Mask = NDArray[np.bool_]
Views = Sequence[Floats] | Floats
"""Embeddings of one face or thing, a row each."""

_Cell = TypeVar("_Cell", bound=np.generic)

GREY = 124, 116, 104


class Box(NamedTuple):
    x1: float
    y1: float
    x2: float
    y2: float

    @classmethod
    def around(cls, points: Floats) -> "Box":
        return cls(*points.min(axis=0).tolist(), *points.max(axis=0).tolist())

    @classmethod
    def square(cls, centre: Floats, side: float) -> "Box":
        return cls(*(centre - side / 2).tolist(), *(centre + side / 2).tolist())

    @classmethod
    def of(cls, image: Image) -> "Box":
        return cls(0, 0, image.shape[1], image.shape[0])

    @property
    def extent(self) -> Floats:
        return np.array([self.x2 - self.x1, self.y2 - self.y1], np.float32)

    @property
    def corners(self) -> Floats:
        return np.array(self, np.float32).reshape(2, 2)

    @property
    def centre(self) -> Floats:
        return np.array([self.x1 + self.x2, self.y1 + self.y2], np.float32) / 2

    @property
    def size(self) -> float:
        """The longer side."""
        return max(self.x2 - self.x1, self.y2 - self.y1)

    @property
    def area(self) -> float:
        return max(self.x2 - self.x1, 0) * max(self.y2 - self.y1, 0)

    def rounded(self) -> tuple[float, float, float, float]:
        return round(self.x1, 1), round(self.y1, 1), round(self.x2, 1), round(self.y2, 1)

    def scaled(self, factor: float) -> "Box":
        half = self.extent * factor / 2
        return Box(*(self.centre - half).tolist(), *(self.centre + half).tolist())

    def top(self, widths: float) -> "Box":
        """Its upper part, which is at most so many times as high as it is wide."""
        return self._replace(y2=min(self.y2, self.y1 + widths * float(self.extent[0])))

    def clipped(self, to: "Box") -> "Box":
        return Box(max(self.x1, to.x1), max(self.y1, to.y1), min(self.x2, to.x2), min(self.y2, to.y2))

    def moved_by(self, affine: Floats) -> "Box":
        corners = np.array(self).reshape(2, 2) @ affine[:, :2].T + affine[:, 2]
        return Box.around(corners)

    def iou(self, other: "Box") -> float:
        shared = self.clipped(other).area
        return shared / (self.area + other.area - shared or 1)

    def inside(self, other: "Box") -> float:
        """The share of this box that lies in the other."""
        return self.clipped(other).area / (self.area or 1)

    def nesting(self, other: "Box") -> float:
        """The share of the smaller one that lies in the larger."""
        return max(self.inside(other), other.inside(self))

    def distances(self, points: Floats) -> Floats:
        """From each point to the box; 0 for a point inside it."""
        outside = np.maximum(np.abs(points - self.centre) - self.extent / 2, 0)
        return np.asarray(np.linalg.norm(outside, axis=-1), np.float32)

    def locate(self, points: Floats) -> Floats:
        """Points of the picture, as fractions of this box."""
        return ((points - (self.x1, self.y1)) / self.extent).astype(np.float32)

    def place(self, fractions: Floats) -> Floats:
        """Points given as fractions of this box, in the picture's pixels."""
        return (fractions * self.extent + (self.x1, self.y1)).astype(np.float32)


class Depth(NamedTuple):
    metres: Floats
    """For each pixel of a picture. NaN where it is not known."""
    focal_length: float
    """In pixels."""

    def at(self, pixels: Floats) -> Floats:
        """The metres at points, which are along the last axis. Beyond the picture, those at its edge."""
        columns, rows = np.moveaxis(pixels.astype(int).clip(0, np.array(self.metres.shape[::-1]) - 1), -1, 0)
        return np.asarray(self.metres[rows, columns])


def cut_out(image: Image, box: Box, width: int, height: int | None = None, beyond: tuple[int, ...] = GREY) -> Image:
    """The box at this size. `beyond` is the colour outside the picture."""
    height = height or width
    # Warping skips pixels when it shrinks, so shrink with a filter first.
    shrink = max(1, int(min(box.extent / (width, height))))
    scale = np.array([width, height]) * shrink / np.maximum(box.extent, 1)
    warp = np.array([[scale[0], 0, -box.x1 * scale[0]], [0, scale[1], -box.y1 * scale[1]]])
    large = cv2.warpAffine(image, warp, (width * shrink, height * shrink), borderValue=beyond)
    return np.asarray(cv2.resize(large, (width, height), interpolation=cv2.INTER_AREA), np.uint8)


def fitted(image: Image, longest: int) -> Image:
    """The whole picture, with its longer side at this length."""
    width, height = np.maximum(Box.of(image).extent * longest / Box.of(image).size, 1).round()
    method = cv2.INTER_AREA if longest < Box.of(image).size else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(image, (int(width), int(height)), interpolation=method), np.uint8)


def part_of(cells: NDArray[_Cell], box: Box, image: Image) -> NDArray[_Cell]:
    """The cells that a box touches, of a map that covers the picture. It is a view, and can be written."""
    (left, top), (right, bottom) = Box.of(image).locate(box.corners).clip(0, 1) * cells.shape[::-1]
    return cells[int(top) : math.ceil(bottom), int(left) : math.ceil(right)]


def unit(vector: Floats) -> Floats:
    return np.asarray(vector / np.maximum(np.linalg.norm(vector, axis=-1, keepdims=True), 1e-9), np.float32)
