"""The standard messages that a camera is made of, as they are on the wire."""

import struct
from functools import cache
from typing import Any, Literal, NamedTuple

from rosbags.serde import SerdeError
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

from whose.errors import InputError

Nanoseconds = int
SECOND: Nanoseconds = 10**9

IMAGE, COMPRESSED_IMAGE = "sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage"
CAMERA_INFO = "sensor_msgs/msg/CameraInfo"
TRANSFORMS = "tf2_msgs/msg/TFMessage", "tf/msg/tfMessage"

Role = Literal["picture", "picture info", "depth", "depth info", "tf", "static tf"]


class Message(NamedTuple):
    """It is decoded only if it is wanted."""

    type: str
    data: bytes
    arrived: Nanoseconds
    is_ros1: bool = False

    @property
    def stamp(self) -> Nanoseconds:
        """That of its header, or if the publisher left that empty, when it arrived."""
        # ROS 1 begins with a sequence number, and ROS 2 with as many bytes that give the byte order.
        is_big_endian = not self.is_ros1 and self.data[1:2] == b"\0"
        try:
            seconds, nanoseconds = struct.unpack_from(">iI" if is_big_endian else "<iI", self.data, 4)
        except struct.error:
            raise InputError("it is cut short") from None
        return max(int(seconds * SECOND + nanoseconds), 0) or self.arrived

    def decoded(self) -> Any:
        types = _types(self.is_ros1)
        try:
            return (types.deserialize_ros1 if self.is_ros1 else types.deserialize_cdr)(memoryview(self.data), self.type)
        except (SerdeError, AssertionError, IndexError, OverflowError, MemoryError):
            raise InputError(f"it is not a whole {self.type}") from None


def stamp_of(header: Any) -> Nanoseconds:
    return int(header.stamp.sec * SECOND + header.stamp.nanosec)


def frame_name(written: str) -> str:
    """ROS 1 often wrote a slash before it."""
    return written.lstrip("/")


@cache
def _types(is_ros1: bool) -> Typestore:
    """These have been the same in every release, so a bag's own definitions are not needed."""
    types = get_typestore(Stores.ROS1_NOETIC if is_ros1 else Stores.ROS2_HUMBLE)
    for name in TRANSFORMS:
        types.register(get_types_from_msg("geometry_msgs/TransformStamped[] transforms", name))
    return types
