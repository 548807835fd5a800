"""Positions in the frame of the robot's map, in metres, with z up from the floor."""

from dataclasses import dataclass
from typing import NamedTuple

Point = tuple[float, float, float]


class Location(NamedTuple):
    """Where within its place something was seen."""

    surface: str = ""
    """The furniture that it was on or in."""
    position: Point | None = None
    seen_from: tuple[float, float] | None = None
    """Where the camera stood."""


@dataclass(frozen=True)
class Pose:
    """Where a robot stands. `yaw` is the way that it faces, in radians from x towards y."""

    x: float
    y: float
    yaw: float
