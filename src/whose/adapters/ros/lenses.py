"""What a CameraInfo says, and bringing a picture and its depth to one pinhole camera with it."""

from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

import cv2
import numpy as np
from numpy.typing import NDArray

from whose.adapters.ros.transforms import Matrix
from whose.errors import InputError
from whose.ontology.space import Point
from whose.perception.geometry import Floats

_Cell = TypeVar("_Cell", np.uint8, np.float32)

_FISHEYES = "equidistant", "fisheye"
_USUAL_FOCAL_LENGTH = 0.85
"""Of the picture's longer side."""
_COARSER = 0.8
"""Moved depth is gathered in cells that are larger than its own pixels, so that none stays empty."""


class Lens(NamedTuple):
    """In pixels of a picture of this size."""

    width: int
    height: int
    fx: float
    fy: float
    cx: float
    cy: float
    distortion: tuple[float, ...] = ()
    is_fisheye: bool = False

    @classmethod
    def described_by(cls, info: Any, *, is_rectified: bool) -> "Lens":
        raw, projection, bending = (getattr(info, name if hasattr(info, name) else name.upper()) for name in "kpd")
        is_projected = is_rectified and projection[0] > 0
        fx, fy, cx, cy = (projection[[0, 5, 2, 6]] if is_projected else raw[[0, 4, 2, 5]]).tolist()
        width, height = info.roi.width or info.width, info.roi.height or info.height
        if not (np.isfinite([fx, fy, cx, cy, *bending]).all() and min(fx, fy, width, height) >= 1):
            raise InputError("it describes no lens; calibrate the camera")
        distortion = () if is_rectified or not bending.any() else tuple(bending.tolist())
        cx, cy = cx - info.roi.x_offset, cy - info.roi.y_offset
        return cls(width, height, fx, fy, cx, cy, distortion, info.distortion_model in _FISHEYES)

    @classmethod
    def usual(cls, picture: NDArray[Any]) -> "Lens":
        height, width = picture.shape[:2]
        focal_length = _USUAL_FOCAL_LENGTH * max(width, height)
        return cls(width, height, focal_length, focal_length, (width - 1) / 2, (height - 1) / 2)

    @property
    def matrix(self) -> Matrix:
        return np.array([[self.fx, 0, self.cx], [0, self.fy, self.cy], [0, 0, 1]])

    def ray(self, x: float, y: float) -> Point:
        """What is seen at a pixel, a metre ahead."""
        return (x - self.cx) / self.fx, (y - self.cy) / self.fy, 1.0

    def resized(self, height: int, width: int) -> "Lens":
        across, down = width / self.width, height / self.height
        # A pixel's position is that of its middle.
        cx, cy = (self.cx + 0.5) * across - 0.5, (self.cy + 0.5) * down - 0.5
        return self._replace(width=width, height=height, fx=self.fx * across, fy=self.fy * down, cx=cx, cy=cy)

    def straightened(self, pixels: NDArray[_Cell]) -> NDArray[_Cell]:
        """Without the distortion. Depths are not blended, as that would make surfaces that are not there."""
        if not self.distortion:
            return pixels
        if pixels.dtype == np.float32:
            return np.asarray(cv2.remap(pixels, *_unbending(self), cv2.INTER_NEAREST, borderValue=(np.nan,)))
        return np.asarray(cv2.remap(pixels, *_unbending(self), cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE))


def registered(metres: Floats, taken_with: Lens, wanted: Lens, move: Matrix | None = None) -> Floats:
    """The depth for each pixel of the `wanted` lens. `move` leads to its axes, if they are not the depth's own."""
    metres = taken_with.straightened(metres)
    if move is not None and not np.allclose(move, np.eye(4), atol=1e-3):
        scale = min(_COARSER * taken_with.fx / wanted.fx, 1)
        grid = wanted.resized(max(round(wanted.height * scale), 1), max(round(wanted.width * scale), 1))
        metres, taken_with = _projected(metres, taken_with, grid, move), grid
    if taken_with[:6] == wanted[:6]:
        return metres
    warp, size = (wanted.matrix @ np.linalg.inv(taken_with.matrix))[:2], (wanted.width, wanted.height)
    return np.asarray(cv2.warpAffine(metres, warp, size, flags=cv2.INTER_NEAREST, borderValue=(np.nan,)), np.float32)


def _projected(metres: Floats, taken_with: Lens, onto: Lens, move: Matrix) -> Floats:
    """Where two points fall on one pixel, the nearer hides the other."""
    turn = (onto.matrix @ move[:3, :3] @ np.linalg.inv(taken_with.matrix)).astype(np.float32)
    shift = (onto.matrix @ move[:3, 3]).astype(np.float32)
    down, across = (each.astype(np.float32) for each in np.indices(metres.shape, sparse=True))
    with np.errstate(all="ignore"):
        x, y, z = ((a * across + (b * down + c)) * metres + d for (a, b, c), d in zip(turn, shift, strict=True))
        x, y = np.rint(x / z), np.rint(y / z)
    seen = (z > 0) & (x >= 0) & (x < onto.width) & (y >= 0) & (y < onto.height)
    nearest = np.full(onto.height * onto.width, np.inf, np.float32)
    np.minimum.at(nearest, y[seen].astype(np.intp) * onto.width + x[seen].astype(np.intp), z[seen])
    nearest[np.isinf(nearest)] = np.nan
    return nearest.reshape(onto.height, onto.width)


@lru_cache(maxsize=4)
def _unbending(lens: Lens) -> tuple[Any, Any]:
    make = cv2.fisheye.initUndistortRectifyMap if lens.is_fisheye else cv2.initUndistortRectifyMap
    # OpenCV takes only some numbers of coefficients, and those that are left out are 0.
    count = 4 if lens.is_fisheye else 14
    distortion = np.array([*lens.distortion, *[0] * count][:count])
    return make(lens.matrix, distortion, np.eye(3), lens.matrix, (lens.width, lens.height), cv2.CV_32FC1)
