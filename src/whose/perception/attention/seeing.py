"""What stands out in one camera's pictures, and where it looks."""

from dataclasses import dataclass

import cv2
import numpy as np

from whose.errors import InputError
from whose.perception.attention.gaze import Gaze, checked_time
from whose.perception.attention.maps import depth_map, entropy_weight, motion_map, static_maps
from whose.perception.attention.motion import Motion, Movement
from whose.perception.attention.pictures import Size, despeckled, grid_for, in_pixels, size_of
from whose.perception.geometry import Depth, Floats, Image

FAINTEST = 0.02
"""A saliency below this is not worth a look."""

Point = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Attended:
    """One picture. Its maps run from 0 to 1, over the same cells as a `Movement`."""

    time_ms: float
    size: Size
    maps: dict[str, Floats]
    """Intensity, colour, orientation, depth and motion."""
    weights: dict[str, float]
    """They sum to 1, unless all maps are empty."""
    saliency: Floats
    focus: Point | None
    """In pixels. None if nothing stands out."""
    metres: Floats
    """Each cell's depth, or NaN."""

    def full_size(self) -> Floats:
        """The saliency of each pixel."""
        return np.asarray(cv2.resize(self.saliency, self.size), np.float32)

    def foci(self, count: int = 5) -> list[Point]:
        """The first places to look at in this picture by itself, or as many as there are."""
        points, values = _peaks(self.saliency, self.size)
        left, found = points[np.argsort(-values, kind="stable")], list[Point]()
        while len(left) and len(found) < count:
            found.append(_point(left[0]))
            left = left[np.linalg.norm(left - left[0], axis=1) >= focus_radius(self.size)]
        return found


class Attention:
    """For one camera. `centre_bias` favours the middle of the picture; give 0 if nobody aims the camera."""

    def __init__(self, centre_bias: float = 0.5) -> None:
        if not (isinstance(centre_bias, int | float | np.integer | np.floating) and 0 <= centre_bias <= 10):
            raise InputError(f"centre_bias is {centre_bias!r}; give a number from 0 to 10")
        self._centre_bias = float(centre_bias)
        self._motion = Motion()
        self._size: Size | None = None
        self._gaze: Gaze

    def see(
        self, time_ms: float, image: Image, depth: Depth | None = None, movement: Movement | None = None
    ) -> Attended:
        """Give `movement` if a `Motion` has already stepped to this picture."""
        time_ms, size = checked_time(time_ms), size_of(image)
        metres = _cell_depths(depth, size)
        movement = self._motion.step(image) if movement is None else _checked(movement, size)
        maps = static_maps(despeckled(image))
        maps["depth"] = np.zeros_like(metres) if depth is None else depth_map(metres)
        maps["motion"] = motion_map(movement.strength)
        weights = {name: entropy_weight(values) for name, values in maps.items()}
        total = sum(weights.values()) or 1
        weights = {name: weight / total for name, weight in weights.items()}
        saliency = sum((weights[name] * values for name, values in maps.items()), np.zeros_like(metres))
        saliency *= np.outer(*(np.exp(-self._centre_bias * np.linspace(-1, 1, side) ** 2) for side in metres.shape))

        if movement.is_cut or size != self._size:
            self._size, self._gaze = size, Gaze(focus_radius(size))
        self._gaze.follow(movement.camera)
        focus = self._gaze.choose(time_ms, *_peaks(saliency, size))
        return Attended(time_ms, size, maps, weights, saliency, None if focus is None else _point(focus), metres)


def focus_radius(size: Size) -> float:
    return min(size) / 6


def _peaks(saliency: Floats, size: Size) -> tuple[Floats, Floats]:
    """Only peaks compete, or the next focus would be the flank of the last."""
    is_peak = (saliency == cv2.dilate(saliency, np.ones((3, 3)))) & (saliency >= FAINTEST)
    return in_pixels(np.argwhere(is_peak)[:, ::-1].astype(np.float32), size), saliency[is_peak]


def _point(pixel: Floats) -> Point:
    return float(pixel[0]), float(pixel[1])


def _cell_depths(depth: Depth | None, size: Size) -> Floats:
    if depth is None:
        return np.full(grid_for(size)[::-1], np.nan, np.float32)
    if not isinstance(depth, Depth):
        raise InputError(f"the depth is of type {type(depth).__name__}; give Depth(metres, focal_length)")
    metres = np.asarray(depth.metres)
    if metres.shape != size[::-1] or metres.dtype.kind != "f":
        raise InputError(
            f"the depth is {metres.dtype} of shape {metres.shape}; "
            f"give floats in metres of shape {size[::-1]}, registered to the picture"
        )
    # One reading for each cell: the mean across an edge would hang in the air.
    columns, rows = (
        ((np.arange(cells) + 0.5) * side / cells).astype(int) for side, cells in zip(size, grid_for(size), strict=True)
    )
    cells = metres[np.ix_(rows, columns)]
    return np.where(np.isfinite(cells) & (cells > 0), cells, np.nan).astype(np.float32)


def _checked(movement: Movement, size: Size) -> Movement:
    if not isinstance(movement, Movement) or movement.strength.shape != grid_for(size)[::-1]:
        raise InputError("the movement is not this picture's; give what Motion.step returned for it, or leave it out")
    return movement
