"""Our values as ROS's standard messages, and the reverse."""

import array
import math
from typing import Any

from builtin_interfaces.msg import Time
from geometry_msgs.msg import PointStamped, PoseStamped
from sensor_msgs.msg import Image, RegionOfInterest
from std_msgs.msg import Header

from whose.ontology.layout import OccupancyMap
from whose.ontology.seen import Corners
from whose.ontology.space import Point, Pose


def header(nanoseconds: int, frame_id: str) -> Any:
    seconds, rest = divmod(nanoseconds, 10**9)
    return Header(stamp=Time(sec=seconds, nanosec=rest), frame_id=frame_id)


def point(at: Point, header: Any) -> Any:
    message = PointStamped(header=header)
    message.point.x, message.point.y, message.point.z = map(float, at)
    return message


def pose(at: Pose, header: Any) -> Any:
    message = PoseStamped(header=header)
    position, turn = message.pose.position, message.pose.orientation
    position.x, position.y, turn.z, turn.w = float(at.x), float(at.y), math.sin(at.yaw / 2), math.cos(at.yaw / 2)
    return message


def region(box: Corners) -> Any:
    left, top, right, bottom = (max(round(each), 0) for each in box)
    return RegionOfInterest(x_offset=left, y_offset=top, width=right - left, height=bottom - top)


def mask(pixels: Any, header: Any) -> Any:
    (height, width), data = pixels.shape, array.array("B", (pixels.astype("uint8") * 255).tobytes())
    return Image(header=header, height=height, width=width, encoding="mono8", step=width, data=data)


def map_of(message: Any) -> OccupancyMap:
    corner, turn = message.info.origin.position, message.info.origin.orientation
    origin = Pose(corner.x, corner.y, 2 * math.atan2(turn.z, turn.w))
    # It was sent with single precision.
    return OccupancyMap(round(message.info.resolution, 6), origin, message.info.width, bytes(message.data))
