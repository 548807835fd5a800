"""Photos, as upright RGB arrays."""

import os
import warnings

import numpy as np
from PIL import Image as Pillow
from PIL import ImageOps, UnidentifiedImageError

from whose.errors import InputError
from whose.perception.geometry import Image

Photo = str | os.PathLike[str] | Image

MOST_PIXELS = 120_000_000


def read_photo(photo: Photo) -> Image:
    if isinstance(photo, np.ndarray):
        if photo.dtype != np.uint8 or photo.ndim != 3 or photo.shape[2] != 3 or not photo.size:
            raise InputError(f"a photo's array is rows x columns x RGB of uint8, not {photo.shape} of {photo.dtype}")
        return np.ascontiguousarray(photo)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", Pillow.DecompressionBombWarning)
            with Pillow.open(photo) as opened:
                if opened.width * opened.height > MOST_PIXELS:
                    raise Pillow.DecompressionBombError
                return _rgb(ImageOps.exif_transpose(opened))
    except Pillow.DecompressionBombError:
        raise InputError(f"{photo} has over {MOST_PIXELS:,} pixels; scale it down") from None
    except UnidentifiedImageError:
        raise InputError(f"{photo} is not a photo that can be read; save it as JPEG or PNG") from None
    except (OSError, SyntaxError, ValueError) as error:
        raise InputError(f"cannot read {photo} ({getattr(error, 'strerror', None) or error}); check the file") from None


def _rgb(picture: Pillow.Image) -> Image:
    if picture.mode.startswith("I;16"):
        picture = Pillow.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    if picture.has_transparency_data:
        picture = Pillow.alpha_composite(Pillow.new("RGBA", picture.size, "white"), picture.convert("RGBA"))
    return np.array(picture.convert("RGB"))
