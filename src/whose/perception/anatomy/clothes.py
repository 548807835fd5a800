"""Cutting somebody's clothes out of a picture."""

from collections.abc import Sequence

import numpy as np

from whose.perception.anatomy.bodies import Body
from whose.perception.geometry import Box, Image, cut_out
from whose.perception.things.colours import white_balance
from whose.perception.things.cutouts import SIZE, Cutout

_SMALLEST_TRUNK = 40


def clothes_of(image: Image, body: Body, carried: Sequence[Box]) -> Cutout | None:
    """The trunk, which shows from any side and at a table, without what is in front of it."""
    trunk = body.trunk.scaled(1.15).clipped(body.box)
    if trunk.size < _SMALLEST_TRUNK or not trunk.area:
        return None
    square = Box.square(trunk.centre, trunk.size)

    def area_of(box: Box) -> tuple[slice, slice]:
        (left, top), (right, bottom) = (square.locate(box.corners).clip(0, 1) * SIZE).astype(int)
        return slice(top, bottom), slice(left, right)

    mask = np.zeros((SIZE, SIZE), bool)
    mask[area_of(trunk)] = True
    whole = mask.sum()
    for box in carried:
        mask[area_of(box)] = False
    return Cutout(cut_out(image, square, SIZE), mask, white_balance(image)) if mask.sum() > whole / 2 else None
