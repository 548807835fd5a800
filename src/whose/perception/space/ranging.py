"""How far away a thing or a person is, in metres along the camera's axis, by the depth of the thing itself."""

from collections.abc import Sequence

import numpy as np

from whose.perception.anatomy.bodies import Anchor, Body
from whose.perception.geometry import Box, Depth, Floats

_SIDE = 32
_LATTICE = ((np.indices((_SIDE, _SIDE)).reshape(2, -1).T + 0.5) / _SIDE).astype(np.float32)
_SURROUNDINGS = 1.6
_REACH = abs(_LATTICE - 0.5) * 2 * _SURROUNDINGS
_IS_CORE, _IS_AROUND = np.linalg.norm(_REACH, axis=1) < 0.85, _REACH.max(axis=1) > 1.15
_IS_BESIDE = _IS_AROUND & (_REACH[:, 1] < 0.7)
"""A table's top has one depth in each row, so it goes on only to the sides."""
_STANDS_OUT = 0.15
_NOISE = 0.02
"""Of the distance."""
_FINGER = 0.12
"""In limb lengths."""


def distance_of_thing(box: Box, depth: Depth, hands: Sequence[Anchor] = ()) -> float | None:
    """The depth that is in the box and not around it: a wall behind and an arm in front both go on outside.

    None if no depth stands out, as of glass or of what lies flat.
    """
    pixels = box.scaled(_SURROUNDINGS).place(_LATTICE)
    readings, is_bare = _read(depth, pixels), _IS_CORE.copy()
    for hand in hands:
        is_bare &= np.linalg.norm(pixels[:, None] - hand.points, axis=2).min(axis=1) > _FINGER * hand.limb
    core = is_bare if 4 * is_bare.sum() >= _IS_CORE.sum() else _IS_CORE
    if not np.isfinite(readings[core]).any():
        return None
    guesses = np.nanquantile(readings[core], np.linspace(0.05, 0.95, 10))[:, None]
    thickness = guesses * (_NOISE + box.extent.min() / depth.focal_length / 2)
    is_near = abs(readings - guesses) <= thickness
    within, around, beside = (is_near[:, part].mean(axis=1) for part in (core, _IS_AROUND, _IS_BESIDE))
    contrast = within - np.maximum(around, beside)
    return _median(readings[core & is_near[contrast.argmax()]]) if contrast.max() >= _STANDS_OUT else None


def distance_of_support(box: Box, depth: Depth) -> float | None:
    """Of what a thing stands or lies on. Just below it there may be the table's edge, and then the floor far behind."""
    below = Box(box.x1, box.y2, box.x2, box.y2 + 3)
    found = (_median(_read(depth, each.place(_LATTICE))) for each in (box.scaled(0.6), below))
    return min((each for each in found if each), default=None)


def distance_of_hand(hand: Anchor, depth: Depth) -> float | None:
    """Keypoints may miss the fingers, so the nearer readings count."""
    readings = _read(depth, Box.around(hand.points).scaled(0.8).place(_LATTICE))
    return float(np.nanquantile(readings, 0.25)) if np.isfinite(readings).any() else None


def distance_of_body(body: Body, depth: Depth) -> float | None:
    return _median(_read(depth, body.trunk.scaled(0.7).place(_LATTICE)))


def _read(depth: Depth, pixels: Floats) -> Floats:
    readings = depth.at(pixels)
    return np.where(np.isfinite(readings) & (readings > 0), readings, np.nan).astype(np.float32)


def _median(readings: Floats) -> float | None:
    """None if most are missing."""
    return float(np.nanmedian(readings)) if 3 * np.isfinite(readings).sum() >= len(readings) else None
