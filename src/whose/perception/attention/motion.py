"""What moves by itself in a camera's pictures."""

from typing import NamedTuple

import cv2
import numpy as np

from whose.perception.attention.alignment import UNMOVED, WIDESPREAD, Homography, View, moved, outline, spread
from whose.perception.attention.change import change
from whose.perception.attention.pictures import Size, despeckled, grid_for, halved, size_of
from whose.perception.geometry import Floats, Image, Mask

MOVED = 0.5
"""A strength from which something has moved."""

_UNNOTICED = 12
"""Of 255, in the mean colour of a cell."""
_NEARBY = 4
"""How far the camera may stray from the reference, in its pixels."""
_MUCH = 0.1
_STILL = np.eye(2, 3, dtype=np.float32)


class Movement(NamedTuple):
    strength: Floats
    """From 0 to 1, for cells that cover the picture. From `MOVED` up, something moved there by itself."""
    camera: Floats
    """The 2x3 affine transform that takes the background from the last frame to this one, in pixels."""
    is_cut: bool = False
    """The frames have nothing in common, or this is the first of its size. Then nothing is known to have moved."""

    @property
    def has_camera_moved(self) -> bool:
        return not np.array_equal(self.camera, _STILL)


class Motion:
    """Compares a camera's frames with a reference, which stays until something differs, so that creeping adds up."""

    def __init__(self) -> None:
        self._size: Size | None = None
        self._glimpse: Image
        """Of the last frame that was examined."""
        self._reference: View
        self._since_reference = UNMOVED
        self._is_under_way = False

    def step(self, image: Image) -> Movement:
        size = size_of(image)
        glimpse = halved(np.asarray(cv2.resize(image, grid_for(size, 2)), np.uint8))
        if size == self._size and cv2.norm(glimpse, self._glimpse, cv2.NORM_INF) <= _UNNOTICED:
            self._is_under_way = False
            return _nothing(size)
        view, self._glimpse = View(despeckled(image)), glimpse
        movement = self._examine(view, size) if size == self._size else None
        if movement is None:
            self._size = size
            self._refer_to(view)
        return movement or _nothing(size, is_cut=True)

    def _examine(self, view: View, size: Size) -> Movement | None:
        found = self._reference.motion_to(view, self._is_under_way)
        motion = UNMOVED if found is None else found
        corners = outline(view.picture)
        travel = float(np.linalg.norm(moved(corners, motion) - corners, axis=1).mean())
        strength, is_relit = change(self._reference.picture, view.picture, motion, travel)
        has_moved = strength >= MOVED
        if found is None and _is_everywhere(has_moved):
            return None
        camera = _affine(motion @ cv2.invert(self._since_reference)[1], view.picture, size)
        self._since_reference, self._is_under_way = motion, travel > 1
        if is_relit or travel > _NEARBY or (travel and has_moved.any()):
            self._refer_to(view)
        elif has_moved.any():
            # Only there, or a busy corner of the picture would hide what creeps in another.
            around = cv2.resize(cv2.dilate(has_moved.astype(np.uint8), np.ones((5, 5))), grid_for(size, 2))
            self._refer_to(View(np.asarray(cv2.copyTo(view.picture, around, self._reference.picture.copy()))))
        return Movement(strength, camera)

    def _refer_to(self, view: View) -> None:
        self._reference, self._since_reference = view, UNMOVED


def _nothing(size: Size, is_cut: bool = False) -> Movement:
    return Movement(np.zeros(grid_for(size)[::-1], np.float32), _STILL.copy(), is_cut)


def _is_everywhere(cells: Mask) -> bool:
    return bool(cells.mean() > _MUCH and spread(np.argwhere(cells).astype(np.float32), cells.size) > WIDESPREAD)


def _affine(motion: Homography, small: Image, size: Size) -> Floats:
    """The nearest to a motion of the small picture, in the pixels of the large one."""
    if np.allclose(motion, UNMOVED):
        return _STILL.copy()
    extent = np.array(small.shape[1::-1], np.float32)
    points = 0.2 * extent + 0.6 * outline(small)
    before, after = ((each + 0.5) * size / extent - 0.5 for each in (points, moved(points, motion)))
    return np.asarray(np.linalg.lstsq(np.c_[before, np.ones(4)], after, rcond=None)[0].T, np.float32)
