"""Bodies from the neck down, cut out of street photos."""

from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from .cutouts import Cutout, softened
from .landmarks import pose_and_mask
from support import shared

_LEFT, _RIGHT = [15, 17, 19], [16, 18, 20]
"""The pose's wrist, little finger and index finger."""
_NOSE, _EYES, _HIPS = 0, [2, 5], [23, 24]
_EYES_TO_HIPS = 235
_CHIN_BELOW_EYES = 36
_USUAL_SKIN = (125, 150, 200)

OUTFITS = (
    ("0915", _RIGHT),
    ("0821", _LEFT),
    ("0861", _RIGHT),
    ("0441", _RIGHT),
    ("0119", _LEFT),
    ("0353", _LEFT),
    ("0051", _LEFT),
    ("0043", _LEFT),
    ("0221", _LEFT),
    ("0967", _RIGHT),
    ("0055", _RIGHT),
    ("0843", _LEFT),
    ("0525", _LEFT),
    ("0717", _RIGHT),
)
"""Photos with no belonging between neck and knees, each with the hand to use. Hats and glasses go with the head."""


class Body(NamedTuple):
    cutout: Cutout
    """Anchored between the eyes."""
    hand: np.ndarray
    """From the anchor."""
    skin: np.ndarray


@cache
def body(outfit):
    name, hand = OUTFITS[outfit]
    photo = cv2.imread(str(shared(f"data/holders/ccp/{name}.jpg")))
    points, mask = pose_and_mask(photo)
    scale = _EYES_TO_HIPS / (points[_HIPS, 1].mean() - points[_EYES, 1].mean())
    photo, mask = (cv2.resize(each, None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC) for each in (photo, mask))
    points *= scale
    eyes = points[_EYES].mean(axis=0)
    down, across = np.indices(mask.shape)
    below_neck = down - eyes[1] > _CHIN_BELOW_EYES + 0.3 * np.abs(across - eyes[0])
    kept = _largest_part((mask > 0.7) & below_neck)
    # Sun and shade make some noses white or black.
    skin = (_colour_around(photo, points[_NOSE]) + _USUAL_SKIN) / 2
    cutout = Cutout(photo.astype(np.float32), softened(kept), tuple(eyes))
    return Body(cutout, points[hand].mean(axis=0) - eyes, skin)


def _largest_part(mask):
    _, parts, sizes, _ = cv2.connectedComponentsWithStats(mask.astype(np.uint8))
    return parts == 1 + sizes[1:, cv2.CC_STAT_AREA].argmax()


def _colour_around(photo, point):
    return np.median(cv2.getRectSubPix(photo, (24, 10), tuple(point)), axis=(0, 1))
