"""Finding people and things in a picture, or in parts of it."""

import threading
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from whose.perception.detecting.detections import PERSON, Detection
from whose.perception.detecting.detr import Detr
from whose.perception.detecting.own_detector import OwnDetector, is_import_path
from whose.perception.geometry import Box, Image, cut_out, fitted
from whose.perception.models import Detect

_FRAME_SIZE, _CLOSER = 640, 896
_CROP_SIZE = 256
_CROPS_AT_ONCE = 3
_SMALLEST_AREA = 16
_ONE_AT_A_TIME = threading.Lock()
"""A watch and a `locate` may run at once, and a user's own detector need not allow for that."""


class Crop(NamedTuple):
    pixels: Image
    square: Box
    picture: Box

    @classmethod
    def of(cls, image: Image, square: Box) -> "Crop":
        return cls(cut_out(image, square, _CROP_SIZE), square, Box.of(image))


class Detector:
    def __init__(self, detect: Detr | OwnDetector) -> None:
        """`detect` takes pictures of one size, and gives boxes in fractions of them."""
        self._model = detect
        self.enough = detect.enough
        self.labels = detect.labels if isinstance(detect, Detr) else None
        """All that it can find. None if that is not known."""

    def in_picture(self, image: Image, *, closer: bool = False, faint: bool = False) -> list[Detection]:
        (found,) = self._detect([fitted(image, _CLOSER if closer else _FRAME_SIZE)], faint=faint)
        return _placed(found, Box.of(image), Box.of(image))

    def in_window(self, image: Image, window: Box, size: int) -> list[Detection]:
        """Things that the window cuts through are left out."""
        left, top, right, bottom = map(round, window)
        (found,) = self._detect([fitted(image[top:bottom, left:right], size)])
        edges = zip(window, window.scaled(0.98), Box.of(image), strict=True)
        inner = Box(*(edge if edge == outermost else inset for edge, inset, outermost in edges))
        placed = _placed(found, window, Box.of(image))
        return [each for each in placed if each.label == PERSON or each.box.inside(inner) == 1]

    def in_crops(self, crops: Sequence[Crop]) -> list[list[Detection]]:
        """Boxes come back in the pixels of the pictures that they were cut from."""
        found = []
        for at in range(0, len(crops), _CROPS_AT_ONCE):
            found += self._detect([crop.pixels for crop in crops[at : at + _CROPS_AT_ONCE]])
        return [_placed(each, crop.square, crop.picture) for each, crop in zip(found, crops, strict=True)]

    def _detect(self, pictures: Sequence[Image], *, faint: bool = False) -> list[list[Detection]]:
        with _ONE_AT_A_TIME:
            return [[each for each in found if faint or not each.is_faint] for found in self._model(pictures)]


def load_detector(setting: str | Detect) -> Detector:
    return _load_named(setting) if isinstance(setting, str) else Detector(OwnDetector(setting))


@cache
def _load_named(name: str) -> Detector:
    return Detector(OwnDetector.imported(name) if is_import_path(name) else Detr(name))


def _placed(found: list[Detection], region: Box, picture: Box) -> list[Detection]:
    placed = (replace(each, box=Box.around(region.place(each.box.corners)).clipped(picture)) for each in found)
    return [each for each in placed if each.box.area >= _SMALLEST_AREA]
