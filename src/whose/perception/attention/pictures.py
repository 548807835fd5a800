"""Checking a camera's picture, and making it small."""

from typing import TypeVar, cast

import cv2
import numpy as np

from whose.errors import InputError
from whose.perception.geometry import Floats, Image

CELLS = 80
"""Along the longer side of a map."""

_FEWEST_CELLS = 8
_ENOUGH_PIXELS = 640

Size = tuple[int, int]
"""Width and height."""
Array = TypeVar("Array", Image, Floats)


def size_of(image: Image) -> Size:
    if not (isinstance(image, np.ndarray) and image.dtype == np.uint8 and image.shape[2:] == (3,) and image.size):
        given = f"{image.dtype} of shape {image.shape}" if isinstance(image, np.ndarray) else type(image).__name__
        raise InputError(f"the picture is {given}; give a uint8 array of rows, columns and RGB")
    return image.shape[1], image.shape[0]


def grid_for(size: Size, times: int = 1) -> Size:
    """The size of a picture's maps, or a multiple of it."""
    width, height = (times * max(round(side * CELLS / max(size)), _FEWEST_CELLS) for side in size)
    return width, height


def in_pixels(cells: Floats, size: Size) -> Floats:
    """The middles of cells, each given as its column and row."""
    return ((cells + 0.5) * size / grid_for(size) - 0.5).astype(np.float32)


def despeckled(image: Image) -> Image:
    """At twice the size of a map. The median comes first, as averaging would smear salt and pepper into blotches."""
    size = size_of(image)
    if (skip := max(size) // _ENOUGH_PIXELS) > 1:
        image = np.asarray(cv2.resize(image, [-(-side // skip) for side in size], interpolation=cv2.INTER_NEAREST))
    return halved(np.asarray(cv2.resize(cv2.medianBlur(image, 3), grid_for(size, 4)), np.uint8))


def halved(image: Array) -> Array:
    return cast(Array, cv2.resize(image, (image.shape[1] // 2, image.shape[0] // 2), interpolation=cv2.INTER_AREA))
