"""How two small pictures differ, beyond what light, noise and a slight misalignment explain."""

import cv2
import numpy as np

from whose.perception.attention.alignment import Homography
from whose.perception.attention.pictures import halved
from whose.perception.geometry import Floats, Image

# Levels are of 255.
_FLICKER, _MOST_NOISE, _FULL_STRENGTH, _CLIPPED = 8, 12, 16, 245
_UNEVEN_LIGHT = 1.4
_DIMMED, _RELIT = 0.98, 0.1
_UNIT_GAIN = 128


def change(before: Image, now: Image, motion: Homography, travel: float) -> tuple[Floats, bool]:
    """A map from 0 to 1 at half the size, and whether the light has changed. `travel` is the motion's mean length."""
    size = now.shape[1::-1]
    if travel:
        before = np.asarray(cv2.warpPerspective(before, motion, size, borderMode=cv2.BORDER_REPLICATE))
    ratios = (_coarse(now) + 2) / (_coarse(before) + 2)
    gains = np.sort(ratios.reshape(-1, 3), axis=0)[ratios.size // 6]
    relit = np.asarray(cv2.transform(before, np.diag(gains)), np.uint8)
    difference = _greatest(np.minimum(cv2.absdiff(now, relit), cv2.absdiff(now, _under_lamps(relit, ratios / gains))))
    if gains.min() < _DIMMED:
        difference[_greatest(before) > _CLIPPED] = 0
    if travel:
        is_new = cv2.warpPerspective(np.zeros_like(difference), motion, size, None, cv2.INTER_NEAREST, borderValue=[1])
        difference[is_new > 0] = 0

    sample, exposure = difference[::4, ::4].ravel(), float(abs(np.log(gains)).max())
    noise = min(3 * int(np.partition(sample, len(sample) // 3)[len(sample) // 3]), _MOST_NOISE)
    # Edges are allowed more, the further the camera went: near things shift against far ones.
    edges = _greatest(np.asarray(cv2.morphologyEx(relit, cv2.MORPH_GRADIENT, np.ones((3 + 2 * int(travel / 8),) * 2))))
    slack = min((0.5 + 0.05 * travel if travel else 0.3) + 0.3 * exposure, 0.8)
    excess = np.asarray(cv2.addWeighted(difference, 1, edges, -slack, -(_FLICKER + noise + 30 * exposure)), np.uint8)
    strength = np.minimum(halved(excess).astype(np.float32) / _FULL_STRENGTH, 1)
    # One cell by itself is a glint.
    return np.minimum(strength, 3 * cv2.blur(strength, (3, 3))).clip(0).astype(np.float32), exposure > _RELIT


def _under_lamps(picture: Image, gains: Floats) -> Image:
    """With what is smooth and moderate in the gains."""
    smooth = cv2.blur(cv2.medianBlur(gains, 5).clip(1 / _UNEVEN_LIGHT, _UNEVEN_LIGHT), (3, 3))
    field = cv2.resize(cv2.convertScaleAbs(smooth, alpha=_UNIT_GAIN), picture.shape[1::-1])
    return np.asarray(cv2.multiply(picture, field, scale=1 / _UNIT_GAIN))


def _coarse(picture: Image) -> Floats:
    return halved(halved(halved(picture))).astype(np.float32)


def _greatest(colours: Image) -> Image:
    red, green, blue = cv2.split(colours)
    return np.asarray(cv2.max(cv2.max(red, green), blue))
