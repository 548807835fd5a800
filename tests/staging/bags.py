"""What a robot publishes, as plain values, and writing that to bags of every kind."""

import math
from functools import cache
from typing import NamedTuple

import numpy as np
from rosbags import rosbag1, rosbag2
from rosbags.interfaces import Nodetype
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

SECOND = 10**9
OPTICAL = "camera_optical"
LOOKING_AHEAD = (-0.5, 0.5, -0.5, 0.5)
"""The turn from a body's axes to those of a camera on it."""


class Published(NamedTuple):
    topic: str
    type: str
    time: int
    """When it is recorded, in nanoseconds."""
    fields: dict

    def serialised(self, *, ros1=False):
        types = _types(ros1)
        message = _filled(types, (Nodetype.NAME, self.type), self.fields)
        return bytes((types.serialize_ros1 if ros1 else types.serialize_cdr)(message, self.type))

    def later(self, seconds):
        return self._replace(time=self.time + round(seconds * SECOND))


def image(stamp, pixels, encoding="rgb8", topic="/camera/image_raw", frame=OPTICAL, padding=0):
    rows = np.ascontiguousarray(pixels).reshape(len(pixels), -1).view(np.uint8)
    rows = np.pad(rows, ((0, 0), (0, padding)), constant_values=77)
    fields = {"height": pixels.shape[0], "width": pixels.shape[1], "encoding": encoding, "step": rows.shape[1]}
    fields |= {"header": _header(stamp, frame), "is_bigendian": pixels.dtype.byteorder == ">", "data": rows.ravel()}
    return Published(topic, "sensor_msgs/msg/Image", stamp, fields)


def depth(stamp, metres, topic="/camera/depth/image_raw", frame=OPTICAL):
    return image(stamp, np.round(np.nan_to_num(metres) * 1000).astype(np.uint16), "16UC1", topic, frame)


def compressed(stamp, data, form, topic="/camera/image_raw/compressed", frame=OPTICAL):
    fields = {"header": _header(stamp, frame), "format": form, "data": np.frombuffer(bytes(data), np.uint8)}
    return Published(topic, "sensor_msgs/msg/CompressedImage", stamp, fields)


def info(stamp, width, height, focal_length, topic="/camera/camera_info", frame=OPTICAL, **more):
    lens = np.array([[focal_length, 0, (width - 1) / 2, 0], [0, focal_length, (height - 1) / 2, 0], [0, 0, 1, 0]])
    fields = {"header": _header(stamp, frame), "width": width, "height": height, "distortion_model": "plumb_bob"}
    fields |= {"k": lens[:, :3].ravel(), "p": lens.ravel(), **more}
    return Published(topic, "sensor_msgs/msg/CameraInfo", stamp, fields)


def transform(stamp, parent, child, shift=(0, 0, 0), turn=(0, 0, 0, 1), topic="/tf"):
    moved = {"translation": dict(zip("xyz", shift, strict=True)), "rotation": dict(zip("xyzw", turn, strict=True))}
    link = {"header": _header(stamp, parent), "child_frame_id": child, "transform": moved}
    return Published(topic, "tf2_msgs/msg/TFMessage", stamp, {"transforms": [link]})


def mounted(stamp, height=1.0):
    return transform(stamp, "base_link", OPTICAL, (0, 0, height), LOOKING_AHEAD, "/tf_static")


def standing(stamp, x, y, yaw, *, is_localised=True):
    """The odometry began a metre from the map's origin."""
    driven = transform(stamp, "odom", "base_link", (x - 1, y, 0), (0, 0, math.sin(yaw / 2), math.cos(yaw / 2)))
    return [driven, transform(stamp, "map", "odom", (1, 0, 0))] if is_localised else [driven]


def write_bag(path, published, storage="sqlite3", compression=None):
    """A path that ends in .bag is ROS 1's. `compression` is bz2 or lz4 there, and else file, message or storage."""
    if ros1 := path.suffix == ".bag":
        writer = rosbag1.Writer(path)
        writer.chunk_threshold = 100_000
        if compression:
            writer.set_compression(rosbag1.Writer.CompressionFormat[compression.upper()])
    else:
        writer = rosbag2.Writer(path, version=8, storage_plugin=rosbag2.StoragePlugin[storage.upper()])
        if compression:
            writer.set_compression(rosbag2.CompressionMode[compression.upper()], rosbag2.CompressionFormat.ZSTD)
    with writer:
        topics = {each.topic: each.type for each in published}
        lines = {topic: writer.add_connection(topic, form, typestore=_types(ros1)) for topic, form in topics.items()}
        for each in sorted(published, key=lambda each: each.time):
            writer.write(lines[each.topic], each.time, each.serialised(ros1=ros1))
    return path


def _header(stamp, frame):
    return {"stamp": {"sec": stamp // SECOND, "nanosec": stamp % SECOND}, "frame_id": frame}


@cache
def _types(ros1):
    types = get_typestore(Stores.ROS1_NOETIC if ros1 else Stores.ROS2_JAZZY)
    types.register(get_types_from_msg("geometry_msgs/TransformStamped[] transforms", "tf2_msgs/msg/TFMessage"))
    return types


def _filled(types, form, given):
    """What is not given is empty."""
    kind, detail = form
    if kind == Nodetype.BASE:
        return ("" if detail[0] == "string" else 0) if given is None else given
    if kind == Nodetype.NAME:
        fields = types.fielddefs[detail][1]
        return types.types[detail](*(_filled(types, each, (given or {}).get(name.lower())) for name, each in fields))
    element, length = detail
    if element[0] == Nodetype.NAME:
        return [_filled(types, element, each) for each in given]
    return np.asarray(np.zeros(length) if given is None else given, element[1][0])
