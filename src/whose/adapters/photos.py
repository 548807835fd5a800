"""Photos as people bring them, as upright RGB arrays, with their depth if they have one."""

import io
import math
import os
import warnings
from contextlib import suppress
from dataclasses import dataclass, field
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np
import pi_heif
from numpy.typing import NDArray
from PIL import Image as Pillow
from PIL import ImageCms, ImageOps, UnidentifiedImageError

from whose.errors import InputError
from whose.perception.geometry import Depth, Floats, Image

MOST_PIXELS = 120_000_000
MOST_PIXELS_SENT = 16_000_000

_MILLIMETRES = 1000

pi_heif.register_heif_opener()


class Sent(io.BytesIO):
    """A file that came over the network. Only the two plainest decoders are let near it."""

    def __init__(self, label: str, content: bytes) -> None:
        super().__init__(content)
        self._label = label
        try:
            with Pillow.open(io.BytesIO(content), formats=("JPEG", "PNG")) as picture:
                if picture.width * picture.height > MOST_PIXELS_SENT:
                    raise Pillow.DecompressionBombError
        except Pillow.DecompressionBombError:
            raise InputError(f"{label} has over {MOST_PIXELS_SENT:,} pixels; scale it down") from None
        except (OSError, SyntaxError, ValueError):
            raise InputError(f"{label} is no JPEG or PNG; send the bytes of such a file, in base64") from None

    def __str__(self) -> str:
        return self._label

    def as_a_photo(self) -> Image:
        return _from_file(self)


PlainPhoto = str | os.PathLike[str] | Image
_File = str | os.PathLike[str] | Sent


@dataclass(frozen=True, eq=False)
class DepthPhoto:
    """A photo from a depth camera."""

    photo: PlainPhoto
    depth: NDArray[Any] = field(repr=False)
    """For each pixel of the upright photo: metres as floats, or millimetres as uint16. 0 or NaN where unknown."""
    focal_length: float
    """In pixels of the photo."""

    @classmethod
    def from_files(
        cls, photo: PlainPhoto, depth: _File, focal_length: float, units_per_metre: float = _MILLIMETRES
    ) -> "DepthPhoto":
        """`depth` is a grey picture of 16 bits or more, such as a PNG."""
        try:
            with Pillow.open(depth) as picture:
                is_depth, levels = picture.mode.startswith(("I", "F")), np.asarray(picture)
        except (OSError, SyntaxError, ValueError, Pillow.DecompressionBombError):
            raise InputError(f"{depth} is not a depth map that can be read; save it as a 16-bit PNG") from None
        if not is_depth:
            raise InputError(f"{depth} is a picture of depth, not its values; save them as a 16-bit grey PNG")
        return cls(photo, np.maximum(levels.astype(np.float32), 0) / units_per_metre, focal_length)

    def __post_init__(self) -> None:
        depth = self.depth
        if not isinstance(depth, np.ndarray) or depth.ndim != 2 or not (depth.dtype.kind == "f" or _is_16_bit(depth)):
            raise InputError(
                f"depth is an array of rows x columns, in metres as floats or millimetres as uint16, not {_kind(depth)}"
            )
        if (np.isfinite(depth) & (depth < 0)).any():
            raise InputError("depth cannot be negative; put 0 or NaN where it is unknown")
        if not isinstance(self.focal_length, Real) or not 0 < self.focal_length < math.inf:
            raise InputError(f"the focal length is a positive number of pixels, not {self.focal_length!r}")


Photo = PlainPhoto | DepthPhoto


def read_photo(photo: Photo) -> Image:
    if isinstance(photo, DepthPhoto):
        image = read_photo(photo.photo)
        if photo.depth.shape != image.shape[:2]:
            raise InputError(
                f"the depth has {photo.depth.shape} rows and columns, and the upright photo {image.shape[:2]}; "
                "align the depth to the photo"
            )
        return image
    return _from_file(photo) if isinstance(photo, str | os.PathLike) else _from_array(photo)


def is_a_photo(path: str | os.PathLike[str]) -> bool:
    """By its name. Else it may be a video."""
    form = Pillow.registered_extensions().get(Path(path).suffix.lower())
    return form is not None and form != "MPEG"


def read_depth(photo: Photo) -> Depth | None:
    """None for a plain photo. It is `read_photo` that checks the depth's size against the photo's."""
    return Depth(in_metres(photo.depth), float(photo.focal_length)) if isinstance(photo, DepthPhoto) else None


def in_metres(levels: NDArray[Any]) -> Floats:
    """From metres as floats, or millimetres as uint16. NaN where it is not known."""
    metres = levels.astype(np.float32)
    if _is_16_bit(levels):
        metres /= _MILLIMETRES
    # ROS marks what is too near or too far with an infinity.
    metres[(metres <= 0) | np.isinf(metres)] = np.nan
    return metres


def _from_array(array: object) -> Image:
    if isinstance(array, np.ndarray) and array.dtype == np.uint8 and array.size:
        if array.shape[2:] == (3,):
            return np.ascontiguousarray(array)
        if array.ndim == 2 or array.shape[2:] in ((1,), (4,)):
            return _rgb(Pillow.fromarray(array[..., 0] if array.shape[2:] == (1,) else array))
    raise InputError(f"a photo is a path, or an array of rows x columns of uint8 grey, RGB or RGBA, not {_kind(array)}")


def _from_file(path: _File) -> Image:
    try:
        with warnings.catch_warnings():
            # Pillow warns of sizes that we allow, and of damaged metadata that we do not use.
            warnings.filterwarnings("ignore", module="PIL")
            with Pillow.open(path) as picture:
                if picture.width * picture.height > MOST_PIXELS:
                    raise Pillow.DecompressionBombError
                _turn_upright(picture)
                return _rgb(picture)
    except Pillow.DecompressionBombError:
        raise InputError(f"{path} has over {MOST_PIXELS:,} pixels; scale it down") from None
    except UnidentifiedImageError:
        raise InputError(f"{path} is not a photo that can be read; save it as JPEG or PNG") from None
    except (OSError, SyntaxError, ValueError, EOFError, RuntimeError) as error:
        cause = getattr(error, "strerror", None) or str(error).strip()
        raise InputError(f"cannot read {path} ({cause}); check the file") from None


def _turn_upright(picture: Pillow.Image) -> None:
    """A HEIC is turned by its decoder, which then resets the EXIF tag."""
    picture.load()
    # Damaged EXIF raises errors of all kinds, mostly as Pillow rewrites it after turning. The pixels are sound.
    with suppress(Exception):
        ImageOps.exif_transpose(picture, in_place=True)


def _rgb(picture: Pillow.Image) -> Image:
    profile = picture.info.get("icc_profile")
    if picture.mode.startswith("I"):
        picture = Pillow.fromarray((np.asarray(picture).clip(0, 0xFFFF) >> 8).astype(np.uint8))
    elif picture.mode == "F" and (levels := np.asarray(picture)).max() <= 1:
        picture = Pillow.fromarray(levels * 255)
    if picture.has_transparency_data:
        see_through, picture = picture.convert("RGBA"), Pillow.new("RGB", picture.size, "white")
        picture.paste(see_through, mask=see_through)
    if profile:
        picture = _in_srgb(picture, profile)
    return np.array(picture if picture.mode == "RGB" else picture.convert("RGB"))


def _in_srgb(picture: Pillow.Image, profile: bytes) -> Pillow.Image:
    """Phones save a wider range of colours than a robot's camera gives, and colour tells things apart."""
    with suppress(OSError, ImageCms.PyCMSError):  # With a broken profile, the photo is still of use.
        source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        if "sRGB" not in ImageCms.getProfileDescription(source):
            return (
                ImageCms.profileToProfile(picture, source, ImageCms.createProfile("sRGB"), outputMode="RGB") or picture
            )
    return picture


def _is_16_bit(array: NDArray[Any]) -> bool:
    return bool(np.issubdtype(array.dtype, np.uint16))


def _kind(value: object) -> str:
    return f"{value.shape} of {value.dtype}" if isinstance(value, np.ndarray) else f"a {type(value).__name__}"
