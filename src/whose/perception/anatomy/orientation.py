"""Which way a body faces, from the landmarks that were already found."""

import math
from typing import NamedTuple

from whose.perception.anatomy.bodies import Body
from whose.perception.anatomy.landmarks import EARS, HIPS, SHOULDERS

_FACING = math.radians(50)
_FACE_SHOWS_FROM = 40
"""Pixels of a head. If a larger one shows no face, it is turned aside, whatever the trunk does."""
_DEPTH_COUNTS = 0.45
"""The pose model overstates depth."""
_LEFT, _RIGHT = (list(side) for side in zip(EARS, SHOULDERS, HIPS, strict=True))


class Orientation(NamedTuple):
    turn: float | None
    """Radians from facing the camera: towards the picture's right is positive, which is anticlockwise from above."""
    faces_the_camera: bool
    """By the head where that can be seen, and else by the trunk."""

    def heading(self, at: tuple[float, float], camera: tuple[float, float]) -> float | None:
        """On the map, in radians from x towards y, given where the person and the camera are."""
        if self.turn is None:
            return None
        return math.remainder(math.atan2(camera[1] - at[1], camera[0] - at[0]) + self.turn, math.tau)


def orientation_of(body: Body) -> Orientation:
    """The turn is None with neither a pose nor a face."""
    if body.pose is None:
        return Orientation(0 if body.face else None, bool(body.face and body.face.is_frontal))
    pose = body.pose
    across, behind = pose.at(_LEFT)[0] - pose.at(_RIGHT)[0], pose.depths[_LEFT].mean() - pose.depths[_RIGHT].mean()
    turn = math.atan2(_DEPTH_COUNTS * behind, across)
    if body.face:
        return Orientation(turn, body.face.is_frontal)
    return Orientation(turn, abs(turn) <= _FACING and body.head_size < _FACE_SHOWS_FROM)
