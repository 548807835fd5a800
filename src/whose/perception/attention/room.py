"""Several cameras' saliency in one grid of the room, and the point in it to look at."""

import math
from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from whose.errors import InputError
from whose.perception.attention.calibration import Calibration
from whose.perception.attention.gaze import Gaze, checked_time
from whose.perception.attention.pictures import in_pixels
from whose.perception.attention.seeing import FAINTEST, Attended
from whose.perception.geometry import Floats, Mask

_HALF_LIFE_MS = 1000
_FORGOTTEN_MS = 6 * _HALF_LIFE_MS
_MOST_CELLS, _MOST_VIEWS = 2_000_000, 32
_FOCUS_RADIUS, _STATURE = 0.5, 1.8
_PLATEAU = 0.9


class _View(NamedTuple):
    """What one camera says of each cell."""

    time_ms: float
    saliency: Floats
    is_surface: Mask
    is_empty: Mask
    is_on_a_ray: Mask
    """In sight, at a pixel with no depth."""


class RoomMap:
    """Cubes that fill a room, from `x[0]` to `x[1]`, from `y[0]` to `y[1]` and from the floor up. All in metres."""

    def __init__(self, x: tuple[float, float], y: tuple[float, float], height: float = 2.5, cell: float = 0.1) -> None:
        try:
            (low, high), self.cell = np.array([x, y, (0, height)], float).T, float(cell)
        except (TypeError, ValueError):
            raise InputError("cannot read the room's extent; give x=(from, to) and y=(from, to) in metres") from None
        if not (np.isfinite([low, high]).all() and (low < high).all() and 0 < self.cell < math.inf):
            raise InputError(f"x={x}, y={y}, height={height} and cell={cell} make no room; give sizes above 0")
        counts = np.round((high - low) / self.cell) + 1
        if counts.prod() > _MOST_CELLS:
            raise InputError(f"the room has over {_MOST_CELLS:,} cells; give its size in metres, or a larger cell")
        self._shape = tuple(counts.astype(int))
        self._centres = (np.indices(self._shape).reshape(3, -1).T * self.cell + low).astype(np.float32)
        self._views: dict[Hashable, _View] = {}
        self._gaze = Gaze(_FOCUS_RADIUS)

    def add(self, camera: Hashable, calibration: Calibration, seen: Attended) -> None:
        """Replaces that camera's last view."""
        if not (isinstance(calibration, Calibration) and isinstance(seen, Attended)):
            raise InputError(
                "cannot add that view; give the camera's name, its Calibration and what Attention.see gave"
            )
        calibration.check_size(camera, seen.size)
        self._views.pop(camera, None)
        self._views[camera] = self._view(calibration, seen)
        recent = [each for each in self._views.items() if abs(seen.time_ms - each[1].time_ms) < _FORGOTTEN_MS]
        self._views = dict(recent[-_MOST_VIEWS:])

    def saliency(self, time_ms: float) -> Floats:
        """From 0 to 1. Cell `[i, j, k]` has its middle at `(x[0] + i * cell, y[0] + j * cell, k * cell)`."""
        time_ms = checked_time(time_ms)
        total, seeing, freshest, empty = np.zeros((4, len(self._centres)), np.float32)
        is_surface = np.zeros(len(total), bool)
        for view in self._views.values():
            if (age := abs(time_ms - view.time_ms)) < _FORGOTTEN_MS:
                fresh = np.float32(0.5 ** (age / _HALF_LIFE_MS))
                weights = fresh * (view.is_surface | view.is_on_a_ray)
                total += fresh * view.saliency
                seeing += weights
                freshest, empty = np.maximum(freshest, weights), np.maximum(empty, fresh * view.is_empty)
                is_surface |= view.is_surface & ((weights >= freshest / 2) & (weights >= empty / 2))
        mean = freshest * total / np.maximum(seeing, np.float32(1e-9))
        # One ray does not say how far away a thing is. It takes depth, or a second ray.
        crossed = np.minimum(seeing / np.maximum(freshest, np.float32(1e-9)) - 1, 1).clip(0)
        fused = (mean * np.where(is_surface, 1, crossed * (1 - empty))).reshape(self._shape)
        unplaced = (~is_surface * (1 - crossed) * (1 - empty)).reshape(self._shape)
        fused[..., 0] += unplaced[..., 0] * self._standing(mean.reshape(self._shape), seeing.reshape(self._shape) > 0)
        return np.asarray(fused, np.float32)

    def focus(self, time_ms: float) -> tuple[float, float, float] | None:
        """The point to look at now, or None if nothing stands out. It moves on as a camera's focus does."""
        values = self.saliency(time_ms).ravel()
        worthwhile = values >= FAINTEST
        points, values = self._centres[worthwhile], values[worthwhile]
        if (winner := self._gaze.choose(time_ms, points, values)) is None:
            return None
        distances = np.linalg.norm(points - winner, axis=1)
        alike = (distances < _FOCUS_RADIUS) & (abs(values / values[distances.argmin()] - 1) < 1 - _PLATEAU)
        x, y, z = points[alike].mean(axis=0).tolist()
        return x, y, z

    def _view(self, calibration: Calibration, seen: Attended) -> _View:
        pixels, metres = calibration.to_picture(self._centres)
        (rows, columns), (width, height) = seen.saliency.shape, seen.size
        across, down = (pixels[:, 0] + 0.5) * (columns / width), (pixels[:, 1] + 0.5) * (rows / height)
        in_sight = (metres > 0) & (across >= 0) & (across < columns) & (down >= 0) & (down < rows)
        places = np.where(in_sight, np.floor(down) * columns + np.floor(across), 0).astype(int)
        readings = seen.metres.ravel()[places]
        is_on_a_ray = in_sight & np.isnan(readings)
        saliency = seen.saliency.ravel()[places] * is_on_a_ray
        cells, means = self._surfaces(calibration, seen)
        is_surface = np.zeros_like(in_sight)
        saliency[cells], is_surface[cells] = means, True
        is_empty = in_sight & ~is_surface & (metres < readings - self.cell)
        return _View(seen.time_ms, saliency, is_surface, is_empty, is_on_a_ray)

    def _surfaces(self, calibration: Calibration, seen: Attended) -> tuple[NDArray[np.intp], Floats]:
        """The cells in which there is a depth reading, and the mean saliency of each."""
        known = np.isfinite(seen.metres)
        pixels = in_pixels(np.argwhere(known)[:, ::-1].astype(np.float32), seen.size)
        places = np.round((calibration.to_room(pixels, seen.metres[known]) - self._centres[0]) / self.cell)
        inside = ((places >= 0) & (places < self._shape)).all(axis=1)
        flat = np.ravel_multi_index(tuple(places[inside].astype(int).T), self._shape)
        cells, which, counts = np.unique(flat, return_inverse=True, return_counts=True)
        return cells, (np.bincount(which, seen.saliency[known][inside]) / counts).astype(np.float32)

    def _standing(self, saliency: Floats, is_seen: Mask) -> Floats:
        """For the floor. A person's rays meet it from their feet to far behind, but only the feet have them above."""
        layers = np.s_[..., : round(_STATURE / self.cell) + 1]
        above = saliency[layers].sum(axis=2) / np.maximum(is_seen[layers].sum(axis=2), 1)
        return np.asarray(np.sqrt(saliency[..., 0] * above), np.float32)
