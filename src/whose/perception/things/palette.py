"""The columns of a view, and the names of its colours. A home reads views with this, and no vision library."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from whose.ontology.concepts import BASIC_COLOURS

LIGHTNESSES, HUES = 5, 9
BINS = LIGHTNESSES * HUES * HUES
MOST_CHROMA, CHROMA_POWER = 60, 0.7
"""Most belongings are pale or dark, so the bins are finer near grey."""
MIDDLE_LIGHTNESS, LIGHTNESS_RANGE = 50, 40

FORM, COLOUR = slice(-BINS - 4), slice(-BINS - 4, -4)
SHAPE, REAL_SIZE = slice(-4, -2), slice(-2, None)


def colour_shares(views: NDArray[np.float32]) -> NDArray[np.float32]:
    """For each view, how much of it has each of `BASIC_COLOURS`."""
    return np.asarray(views[:, COLOUR] ** 2 @ _names_of_bins(), np.float32)


@cache
def _names_of_bins() -> NDArray[np.float64]:
    steps = np.linspace(-1, 1, HUES)
    chromas = np.sign(steps) * abs(steps) ** (1 / CHROMA_POWER) * MOST_CHROMA
    lightnesses = MIDDLE_LIGHTNESS + LIGHTNESS_RANGE * np.linspace(-1, 1, LIGHTNESSES)
    names = [_name_of(lightness, a, b) for lightness in lightnesses for a in chromas for b in chromas]
    return np.eye(len(BASIC_COLOURS))[list(map(BASIC_COLOURS.index, names))]


def _name_of(lightness: float, a: float, b: float) -> str:
    """Of a colour in CIELAB. White things are seen in shade, so they begin at a light grey."""
    chroma, hue = np.hypot(a, b), np.degrees(np.arctan2(b, a)) % 360
    is_dark, is_light = lightness < 40, lightness > 60
    if chroma < 15:
        return "black" if lightness < 20 else "white" if is_light else "grey"
    if hue < 40 or hue >= 340:
        return "pink" if is_light else "red" if chroma > 35 else "brown" if 15 < hue < 40 else "purple"
    if hue < 75:
        return "red" if hue < 50 and chroma > 70 else "brown" if is_dark or chroma < 40 else "orange"
    if hue < 112:
        return "yellow" if is_light or (chroma > 35 and not is_dark) else "brown" if hue < 100 else "green"
    if hue < 195:
        return "green"
    return "blue" if hue < 308 else "pink" if is_light else "purple"
