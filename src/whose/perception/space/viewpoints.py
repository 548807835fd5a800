"""From where a moving camera took a frame."""

from typing import NamedTuple

from whose.perception.attention import Calibration

MAPS_AXES, CAMERAS_AXES = "map", "camera"
"""The `frame_id` where no robot has named one."""


class Viewpoint(NamedTuple):
    calibration: Calibration
    """At the frame's time. Its pose leads to the map, or while the robot is lost only to the camera's own axes."""
    is_localised: bool
    frame_id: str
    """The name of the axes that the pose leads to."""
