"""Finding people and things in a picture, or in parts of it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from whose.perception.detections import Detection
from whose.perception.detr import Detr
from whose.perception.geometry import Box, Image, cut_out, fitted
from whose.perception.models import Detect
from whose.perception.own_detector import OwnDetector, is_import_path

_FRAME_SIZE, _CLOSER = 640, 896
_CROP_SIZE = 256
_CROPS_AT_ONCE = 4
_SMALLEST_AREA = 16


class Detector:
    def __init__(self, detect: Detr | OwnDetector) -> None:
        """`detect` takes pictures of one size, and gives boxes in fractions of them."""
        self._detect = detect
        self.enough = detect.enough

    def in_picture(self, image: Image, *, closer: bool = False) -> list[Detection]:
        (found,) = self._detect([fitted(image, _CLOSER if closer else _FRAME_SIZE)])
        return _placed(found, Box.of(image), image)

    def in_squares(self, image: Image, squares: Sequence[Box]) -> list[list[Detection]]:
        """Look closely at each square. Boxes come back in the picture's own pixels."""
        found = []
        for at in range(0, len(squares), _CROPS_AT_ONCE):
            found += self._detect([cut_out(image, square, _CROP_SIZE) for square in squares[at : at + _CROPS_AT_ONCE]])
        return [_placed(each, square, image) for each, square in zip(found, squares, strict=True)]


def load_detector(setting: str | Detect) -> Detector:
    return _load_named(setting) if isinstance(setting, str) else Detector(OwnDetector(setting))


@cache
def _load_named(name: str) -> Detector:
    return Detector(OwnDetector.imported(name) if is_import_path(name) else Detr(name))


def _placed(found: list[Detection], region: Box, image: Image) -> list[Detection]:
    placed = (replace(each, box=Box.around(region.place(each.box.corners)).clipped(Box.of(image))) for each in found)
    return [each for each in placed if each.box.area >= _SMALLEST_AREA]
