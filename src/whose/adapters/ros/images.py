"""The pixels of a sensor_msgs Image or CompressedImage."""

import io
import struct
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image as Pillow

from whose.adapters.photos import in_metres
from whose.adapters.ros import rvl
from whose.errors import InputError
from whose.perception.geometry import Floats, Image

MOST_PIXELS = 40_000_000

_PICTURES: dict[str, tuple[str, int, int | None]] = {
    **{f"rgb{bits}": (f"u{bits // 8}", 3, None) for bits in (8, 16)},
    **{f"bgr{bits}": (f"u{bits // 8}", 3, cv2.COLOR_BGR2RGB) for bits in (8, 16)},
    **{f"rgba{bits}": (f"u{bits // 8}", 4, cv2.COLOR_RGBA2RGB) for bits in (8, 16)},
    **{f"bgra{bits}": (f"u{bits // 8}", 4, cv2.COLOR_BGRA2RGB) for bits in (8, 16)},
    **{f"mono{bits}": (f"u{bits // 8}", 1, cv2.COLOR_GRAY2RGB) for bits in (8, 16)},
    "8uc1": ("u1", 1, cv2.COLOR_GRAY2RGB),
    "8uc3": ("u1", 3, cv2.COLOR_BGR2RGB),
    "8uc4": ("u1", 4, cv2.COLOR_BGRA2RGB),
    **dict.fromkeys(("yuv422", "uyvy"), ("u1", 2, cv2.COLOR_YUV2RGB_UYVY)),
    **dict.fromkeys(("yuv422_yuy2", "yuyv"), ("u1", 2, cv2.COLOR_YUV2RGB_YUY2)),
    "bayer_rggb8": ("u1", 1, cv2.COLOR_BayerRGGB2RGB),
    "bayer_bggr8": ("u1", 1, cv2.COLOR_BayerBGGR2RGB),
    "bayer_gbrg8": ("u1", 1, cv2.COLOR_BayerGBRG2RGB),
    "bayer_grbg8": ("u1", 1, cv2.COLOR_BayerGRBG2RGB),
}
"""For each encoding: the type of a channel, their number, and the way to RGB."""
_DEPTHS = {"16uc1": "u2", "mono16": "u2", "32fc1": "f4"}
_DEPTH_HEADER = struct.Struct("<4xff")
"""Of compressedDepth: the two numbers with which metres were made inverse depths."""


def encoding_of(image: Any) -> str:
    """Of a compressed image, that from before it was compressed, if it says so."""
    return str(image.format.partition(";")[0] if _is_compressed(image) else image.encoding).strip().lower()


def read_picture(image: Any) -> Image:
    encoding = encoding_of(image)
    if _is_compressed(image) and encoding.startswith("bayer"):
        pixels = _unpacked(image.data, cv2.IMREAD_GRAYSCALE)
    elif _is_compressed(image):
        pixels = _unpacked(image.data, cv2.IMREAD_COLOR | cv2.IMREAD_IGNORE_ORIENTATION)
        encoding = "rgb8" if "compressed rgb" in image.format else "bgr8"
    else:
        pixels = None
    if encoding not in _PICTURES:
        raise InputError(f"its encoding is {encoding[:30]!r}; publish rgb8, bgr8 or mono8")
    channel, channels, conversion = _PICTURES[encoding]
    pixels = _rows(image, channel, channels) if pixels is None else pixels
    pixels = np.array(pixels >> 8 if pixels.itemsize == 2 else pixels, np.uint8, order="C")
    try:
        return np.asarray(pixels if conversion is None else cv2.cvtColor(pixels, conversion), np.uint8)
    except cv2.error:
        raise InputError(f"its size does not suit {encoding}") from None


def read_depth(image: Any) -> Floats:
    """In metres, with NaN where it is not known."""
    if _is_compressed(image):
        return in_metres(_compressed_depth(image))
    if (encoding := encoding_of(image)) not in _DEPTHS:
        raise InputError(f"its encoding is {encoding[:30]!r}; publish depth as 16UC1 or 32FC1")
    return in_metres(_rows(image, _DEPTHS[encoding], 1)[..., 0])


def _is_compressed(image: Any) -> bool:
    return hasattr(image, "format")


def _rows(image: Any, channel: str, channels: int) -> NDArray[Any]:
    form = np.dtype(f"{'>' if image.is_bigendian else '<'}{channel}")
    width, height, pixel = image.width, image.height, channels * form.itemsize
    _check_size(width, height)
    step = image.step or width * pixel
    if step < width * pixel or len(image.data) < step * (height - 1) + width * pixel:
        raise InputError(f"{len(image.data)} bytes in rows of {step} are too few for {width}x{height} pixels")
    return np.ndarray((height, width, channels), form, image.data, strides=(step, pixel, form.itemsize))


def _compressed_depth(image: Any) -> NDArray[Any]:
    has_header = "compressedDepth" in image.format
    packed = image.data[_DEPTH_HEADER.size * has_header :]
    if image.format.endswith("rvl") and len(packed) >= 8:
        width, height = struct.unpack_from("<II", packed)
        _check_size(width, height)
        levels = rvl.decoded(packed[8:], width * height).reshape(height, width)
    else:
        levels = _unpacked(packed, cv2.IMREAD_UNCHANGED)
    if levels.ndim != 2 or levels.dtype not in (np.uint16, np.float32):
        raise InputError("it is a picture of depth, not its values; publish it as compressedDepth")
    if not has_header or encoding_of(image) != "32fc1":
        return levels
    scale, offset = _DEPTH_HEADER.unpack_from(image.data)
    with np.errstate(all="ignore"):
        return np.where(levels, scale / (levels.astype(np.float32) - offset), np.nan)


def _unpacked(packed: NDArray[np.uint8], flags: int) -> NDArray[Any]:
    try:
        with Pillow.open(io.BytesIO(packed.data), formats=("JPEG", "PNG", "TIFF", "WEBP")) as unread:
            size = unread.size
    except (OSError, ValueError, SyntaxError, Pillow.DecompressionBombError):
        raise InputError("it is not a JPEG or PNG that can be read") from None
    _check_size(*size)
    if (pixels := cv2.imdecode(packed, flags)) is None:
        raise InputError("its JPEG or PNG is damaged")
    return np.asarray(pixels)


def _check_size(width: int, height: int) -> None:
    if not 0 < width * height <= MOST_PIXELS:
        raise InputError(f"it has {width}x{height} pixels; publish from 1 to {MOST_PIXELS:,}")
