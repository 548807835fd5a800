"""A thing's surroundings, cut out for a second look."""

from typing import NamedTuple

from whose.perception.detecting.detector import Crop
from whose.perception.detecting.labeller import CROP_SIZE
from whose.perception.geometry import Box, Image, cut_out

_WIDE, _TIGHT = 1.4, 1.2
_SMALLEST = 0.15
"""Of the picture's longer side: a few pixels, blown up, look like nothing."""


class CloseUp(NamedTuple):
    box: Box
    wide: Crop
    tight: Image
    """For the detector, and for the classifier."""

    @classmethod
    def of(cls, image: Image, box: Box) -> "CloseUp":
        wide = Box.square(box.centre, max(box.size * _WIDE, _SMALLEST * Box.of(image).size))
        return cls(box, Crop.of(image, wide), cut_out(image, Box.square(box.centre, box.size * _TIGHT), CROP_SIZE))
