"""Cups and toy cars, from eight sides."""

from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from .cutouts import Cutout, softened
from support import shared

CUPS = ("cup1", "cup2", "cup3", "cup4", "cup5", "cup6")
"""All are plain white but cup4, with card suits on it, and the orange cup5."""
CARS = ("car1", "car2", "car3", "car5", "car6", "car7")
VIEWS = ("090-000", "066-063", "090-090", "066-153", "090-180", "066-243", "090-270", "066-333")
"""Once round, level and from a little above by turns."""

_CAR_INSTEAD = {"090-090": "045-000", "090-270": "045-180"}
"""From the front or back, a car would hide behind the fingers."""
_SCALE = 0.39


class Prop(NamedTuple):
    model: str
    copy: int = 0
    """Copies of a model are different things with the same pixels."""

    def __str__(self):
        return self.model + "'" * self.copy


@cache
def prop_cutout(model, view):
    """Anchored at its centre. All views have one scale, so that it keeps its size as it turns."""
    side = VIEWS[view % len(VIEWS)]
    return side_of(model, _CAR_INSTEAD.get(side, side) if model in CARS else side, _SCALE)


def side_of(model, side, scale):
    stem = f"data/instances/eth80/{model}/{side}"
    photo = cv2.imread(str(shared(f"{stem}.jpg"))).astype(np.float32)
    opacity = softened(cv2.imread(str(shared(f"{stem}_mask.png")), cv2.IMREAD_GRAYSCALE) > 127, inset=2)
    x, y, width, height = cv2.boundingRect((opacity > 0.05).astype(np.uint8))
    colours, opacity = (
        cv2.resize(each[y : y + height, x : x + width], None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        for each in (photo, opacity)
    )
    return Cutout(colours, opacity, tuple(np.divide(opacity.shape[::-1], 2)))
