"""Painting over what a camera sees of private rooms through their doors, before anything looks at the frame."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby

import cv2
import numpy as np

from whose.ontology.layout import CEILING, Layout, Outline
from whose.ontology.occupancy import OnTheFloor
from whose.perception.attention import Calibration
from whose.perception.geometry import GREY, Depth, Floats, Image
from whose.perception.space.placing import is_open

_Edge = tuple[OnTheFloor, OnTheFloor]

_CELLS = 128
"""Along the picture's longer side."""
_WALL = 0.15
"""So far within an outline there may still be the outside of its wall, which would flicker if it were veiled."""
_SAMPLE, _NARROWEST_DOOR, _JAMB = 0.05, 0.4, 0.2


class Veil:
    """Where a pixel has no depth, it is veiled if it looks towards a door, whatever stands in front of that."""

    def __init__(self, layout: Layout, rooms: Sequence[Outline]) -> None:
        self.layout, self.rooms = layout, rooms
        self._edges = [edge for room in rooms for edge in room.edges]
        # A door that was shut when the map was made is not on it.
        self._doors = [edge for room in rooms for edge in [*_doors_of(room, layout)] or room.edges]
        self._view: object = None
        self._to_edges: Floats
        self._to_doors: Floats

    def over(self, image: Image, depth: Depth | None, calibration: Calibration) -> tuple[Image, Depth | None]:
        height, width = image.shape[:2]
        step = math.ceil(max(height, width) / _CELLS)
        if (view := (height, width, calibration.intrinsics.tobytes(), calibration.pose.tobytes())) != self._view:
            rays = _rays(calibration, np.mgrid[:height:step, :width:step][::-1].transpose(1, 2, 0))
            self._view, self._to_edges = view, _metres_to(self._edges, calibration, rays)
            self._to_doors = _metres_to(self._doors, calibration, rays)
        is_private = np.isfinite(self._to_doors)
        if depth:
            metres = _furthest(depth.metres, step)
            is_private = np.where(metres > 0, metres > self._to_edges + _WALL, is_private)
        if not is_private.any():
            return image, depth
        cells = cv2.dilate(is_private.astype(np.uint8), np.ones((3, 3)))
        veiled = np.ascontiguousarray(cells.repeat(step, axis=0).repeat(step, axis=1)[:height, :width])
        painted = cv2.copyTo(np.tile(np.array(GREY, np.uint8), (height, width, 1)), veiled, image.copy())
        if depth:
            depth = depth._replace(metres=np.where(veiled, np.float32(np.nan), depth.metres))
        return np.asarray(painted, np.uint8), depth


def _doors_of(room: Outline, layout: Layout) -> Iterator[_Edge]:
    for start, end in room.edges:
        length, angle = math.dist(start, end), math.atan2(end[1] - start[1], end[0] - start[0])

        def along(metres: float, start: OnTheFloor = start, angle: float = angle) -> OnTheFloor:
            return start[0] + metres * math.cos(angle), start[1] + metres * math.sin(angle)

        steps = np.arange(0, length, _SAMPLE).tolist()
        for is_a_gap, run in groupby(steps, lambda metres: is_open(layout, along(metres), angle + math.pi / 2)):  # noqa: B023
            first, last = min(gap := list(run)), max(gap) + _SAMPLE
            if is_a_gap and last - first >= min(_NARROWEST_DOOR, length):
                yield along(max(first - _JAMB, 0)), along(min(last + _JAMB, length))


def _furthest(metres: Floats, step: int) -> Floats:
    """Around every so many pixels, or 0. That closes the small holes, and keeps a view through a chink."""
    known = np.fmax(metres, 0, dtype=np.float32)
    return np.asarray(cv2.dilate(known, np.ones((step, step)))[::step, ::step], np.float32)


def _rays(calibration: Calibration, pixels: Floats) -> Floats:
    """How far each pixel's line of sight goes in x, y and z for a metre of depth."""
    ends = calibration.to_room(pixels.reshape(-1, 2), np.ones(pixels.size // 2, np.float32))
    return np.asarray((ends - calibration.position).T.reshape(3, *pixels.shape[:2]), np.float32)


def _metres_to(edges: Sequence[_Edge], calibration: Calibration, rays: Floats) -> Floats:
    """The depth at which each ray first passes over one of the edges, or infinity."""
    (x, y, z), (across, along, up) = calibration.position, rays
    nearest = np.full(up.shape, np.inf, np.float32)
    for (x1, y1), (x2, y2) in edges:
        with np.errstate(divide="ignore", invalid="ignore"):
            slant = across * (y2 - y1) - along * (x2 - x1)
            metres = ((x1 - x) * (y2 - y1) - (y1 - y) * (x2 - x1)) / slant
            share, height = ((x1 - x) * along - (y1 - y) * across) / slant, z + metres * up
        passes = (metres >= 0) & (share >= 0) & (share <= 1) & (height >= -_WALL) & (height <= CEILING)
        nearest = np.where(passes, np.minimum(nearest, metres), nearest)
    return nearest
