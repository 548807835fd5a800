"""Edges on skin, which a classifier overlooks: a strap around a wrist, a frame across a nose, and the rim of a hat."""

import cv2
import numpy as np

from whose.perception.faces.finder import Face
from whose.perception.geometry import Box, Floats, Image, cut_out

_EYES = (33, 133), (362, 263)
_INNER_CORNERS, _BRIDGE = (133, 362), 168
_BETWEEN_THE_BROWS, _TOP_OF_THE_FOREHEAD = 9, 10


def strap_contrast(image: Image, wrist: Floats, up_the_arm: Floats) -> float:
    """In Lab units, how much a band stands out from like skin on both its sides. `up_the_arm` is a forearm long."""
    lab = _lab(_strip(image, wrist, wrist + up_the_arm, Box(-0.25, -0.05, 0.45, 0.05), 28, 6))
    along = np.median(lab, axis=0)
    is_skin = (along[:, 1] > 4) & (along[:, 2] > -2)

    def contrast(middle: int, reach: int) -> float:
        sides = [middle - reach - 1, middle + reach]
        band = lab[:, middle - 1 : middle + 1].reshape(-1, 1, 3)
        unlike_the_band = np.linalg.norm(band - along[sides], axis=2).mean(axis=0).min()
        return float(unlike_the_band - np.linalg.norm(np.subtract(*along[sides]))) if is_skin[sides].all() else 0

    return max(0, *(contrast(middle, reach) for middle in range(6, 22) for reach in (3, 5)))


def frame_contrast(image: Image, face: Face) -> float:
    """How sharp the lines across the nose and under both eyes are. A wrinkle or a shadow makes only some of them."""

    def lines(start: Floats, end: Floats, region: Box, rows: int) -> Floats:
        grey = np.log(cv2.cvtColor(_strip(image, start, end, region, 10, rows), cv2.COLOR_RGB2GRAY) + np.float32(12))
        return np.asarray(2 * grey[2:-2] - grey[4:] - grey[:-4], np.float32)

    left, right = face.mesh[list(_INNER_CORNERS)]
    across = right - left
    to_the_bridge = across * ((face.mesh[_BRIDGE] - (left + right) / 2) @ across) / (across @ across)
    across_the_nose = lines(left + to_the_bridge, right + to_the_bridge, Box(0.3, -0.6, 0.7, 0.3), 24)
    bridge = abs(np.median(across_the_nose, axis=1)).max()
    under_the_eyes = (lines(face.mesh[a], face.mesh[b], Box(0.1, 0.35, 0.9, 1.1), 20) for a, b in _EYES)
    rims = (np.median(abs(each).max(axis=0)) for each in under_the_eyes)
    return float(np.sqrt(bridge * min(rims)))


def scalp_contrast(image: Image, face: Face) -> float:
    """In Lab units, the greatest step in colour on the way from the forehead up to the crown."""
    between_the_brows, hairline = face.mesh[[_BETWEEN_THE_BROWS, _TOP_OF_THE_FOREHEAD]]
    up = np.median(_lab(_strip(image, between_the_brows, hairline, Box(0.2, -0.4, 1.6, 0.4), 14, 8)), axis=0)
    return float(np.linalg.norm(up[3:] - up[:-3], axis=1).max())


def _lab(pixels: Image) -> Floats:
    """Lightness counts half, as shading changes it."""
    return np.asarray(cv2.cvtColor(pixels.astype(np.float32) / 255, cv2.COLOR_RGB2LAB) * [0.5, 1, 1], np.float32)


def _strip(image: Image, start: Floats, end: Floats, region: Box, columns: int, rows: int) -> Image:
    """A region of the picture in which `start` is (0, 0) and `end` is (1, 0)."""
    along = end - start
    grid = np.stack(
        np.meshgrid(np.linspace(region.x1, region.x2, columns), np.linspace(region.y1, region.y2, rows)), -1
    )
    points = start + grid @ np.array([along, [-along[1], along[0]]])
    # Sampling skips pixels of a large picture, so shrink with a filter first.
    around = Box.around(points.reshape(-1, 2))
    square, side = Box.square(around.centre, around.size * 1.2), 2 * max(columns, rows)
    at = square.locate(points) * side
    return np.asarray(cv2.remap(cut_out(image, square, side), at[..., 0], at[..., 1], cv2.INTER_LINEAR), np.uint8)
