"""The five feature maps, and their weights. Lengths are in cells.

Each map runs from 0 to 1, but is scaled up only so far: the noise on a blank wall must not become a peak.
"""

import cv2
import numpy as np

from whose.perception.attention.pictures import halved
from whose.perception.geometry import Floats, Image

_SPREAD = 2.5
_OPPONENTS = np.array([[1 / 3, 1 / 3, 1 / 3], [1, -1, 0], [-1 / 2, -1 / 2, 1]], np.float32) / 255
"""Intensity, red against green, and blue against yellow."""
_COLOUR_NOISE = 0.01
_REDDER = 2.5
"""People look at skin, and at red."""
_ODD_SHARE, _ODDNESS = 0.12, 2
_WIDEST_THING = 31
_NOISE = 0.15
_PLAIN_NEARNESS = 0.1


def static_maps(picture: Image) -> dict[str, Floats]:
    """`picture` has twice the size of the maps."""
    opponents = np.asarray(cv2.transform(picture.astype(np.float32), _OPPONENTS), np.float32)
    cells = halved(opponents)
    return {
        "intensity": _intensity(np.ascontiguousarray(cells[..., 0])),
        "colour": _colour(np.ascontiguousarray(cells[..., 1:])),
        "orientation": _orientation(np.ascontiguousarray(opponents[..., 0])),
    }


def depth_map(metres: Floats) -> Floats:
    """Nearer than what is on both sides of it, unlike a floor or a table's edge. Being near at all adds a little."""
    known = np.isfinite(metres).astype(np.float32)
    nearness = np.nan_to_num(1 / np.maximum(metres, 0.3))
    nearness += (1 - known) * _blurred(nearness, 4) / np.maximum(_blurred(known, 4), 1e-6)
    contrast = cv2.morphologyEx(nearness, cv2.MORPH_TOPHAT, np.ones((1, _WIDEST_THING))) / np.maximum(nearness, 1e-6)
    return _finished(known * (contrast + _PLAIN_NEARNESS * nearness / max(nearness.max(), 1e-6)), 0.25) * known


def motion_map(strength: Floats) -> Floats:
    return _finished(strength**2, 0.15)


def entropy_weight(values: Floats) -> float:
    """Higher for a map that is concentrated. A faint one counts for less, down to nothing for an empty one."""
    if not (peak := float(values.max())):
        return 0
    shares = values / values.sum()
    return peak * max(1 + float((shares * np.log(shares + 1e-20)).sum() / np.log(values.size)), 0)


def _intensity(cells: Floats) -> Floats:
    """Against both the row and the column around it, which leaves out the long edges of doors and tables."""
    contrast = np.zeros_like(cells)
    for centre, reach in ((cells, 5), (_blurred(cells, 1), 13)):
        contrast += np.minimum(*(abs(centre - cv2.blur(centre, line)) for line in ((reach, 1), (1, reach))))
    return _finished(contrast, 0.03)


def _colour(cells: Floats) -> Floats:
    """Contrasts at two scales, measured against how common each is in this picture."""
    bands = [_blurred(cells, centre) - _blurred(cells, surround) for centre, surround in ((0.6, 3), (2, 8))]
    contrasts = np.dstack(bands).reshape(-1, 4)
    usual = contrasts.T @ contrasts / len(contrasts) + np.eye(4, dtype=np.float32) * _COLOUR_NOISE**2
    rarity = np.sqrt(np.maximum(np.einsum("ij,ij->i", contrasts @ np.linalg.inv(usual), contrasts), 0))
    redder = np.maximum(contrasts[:, 0], 0) / np.sqrt(usual[0, 0])
    return _finished((rarity + _REDDER * redder).reshape(cells.shape[:2]), 3)


def _orientation(intensity: Floats) -> Floats:
    """Where lines at all angles meet, or one angle has a far larger share than around."""
    smooth = _blurred(intensity, 0.7)
    xx, yy, xy = (cv2.Sobel(smooth, -1, *orders) for orders in ((2, 0), (0, 2), (1, 1)))
    lines = cv2.merge([np.abs(each) for each in (xx, (xx + yy) / 2 + xy, yy, (xx + yy) / 2 - xy)])
    energies = _blurred(halved(np.asarray(lines, np.float32)), 1)
    here, around = (np.array(cv2.split(each)) for each in (energies, cv2.blur(energies, (33, 33))))
    odd = here - here.sum(axis=0) * (around / (around.sum(axis=0) + 1e-6) + _ODD_SHARE)
    return _finished(here.min(axis=0) + _ODDNESS * odd.max(axis=0, initial=0), 0.04)


def _finished(values: Floats, least_peak: float) -> Floats:
    smooth = np.maximum(_blurred(values, _SPREAD) - _NOISE * least_peak, 0)
    return np.asarray(smooth / max(smooth.max(), least_peak), np.float32)


def _blurred(values: Floats, sigma: float) -> Floats:
    side = 2 * round(2.5 * sigma) + 1
    return np.asarray(cv2.GaussianBlur(values, (side, side), sigma), np.float32)
