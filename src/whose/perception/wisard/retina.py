"""The tracker's eye: a grid of cells over a box and its surroundings, each read into a few short addresses."""

from functools import cache
from typing import NamedTuple

import numpy as np

from whose.perception.compiling import Array, summed_in_any_order
from whose.perception.geometry import Image

SIDE = 22
"""Cells across a square box. Any other has about as many in all."""
MARGIN = 3
"""Cells around the box that have RAMs too, which learn where the target ends."""
SURROUND = 8
"""Cells beyond those that show what the target is not."""

# A cell has three tuples, whose addresses follow one another in one range.
LIKENESS = 0
"""How like the target's its colour is, in 6 steps."""
EDGE = 6
"""No edge, or one of 12 directions at 2 strengths."""
TONE = 31
"""5 steps of brightness by 9 hues."""
OUTSIDE = 79
"""All three, for a cell beyond the picture."""
ADDRESSES = 80

_WEAK_EDGE, _STRONG_EDGE, _TINT = 24, 120, 12
_CUBE = 17**3
NO_COLOUR = 2 * _CUBE
COLOURS = NO_COLOUR + 1
"""Two cubes of colours, half a bin apart, so that a small change seldom leaves both bins."""


class Retina(NamedTuple):
    """What depends only on the shape of the grid. Trackers share it, and never write to it."""

    cells: Array
    """Columns and rows in the box."""
    core: Array
    """By RAM: most in the middle of the box, and 0 in the margin. Its sum is under 1."""
    target: Array
    """By cell out to the surround: how surely it shows the target. It sums to 1."""
    surround: Array
    """The same for what lies around."""
    nearby: Array
    """The same for what may be a part that sticks out, up to 1."""

    @staticmethod
    def for_box(extent: Array) -> "Retina":
        # The cells of a tall box are tall too, or it would be searched for in a narrow strip only.
        widening = min(max(float(extent[0] / extent[1]) ** 0.35, 0.4), 2.5)
        return _retina(round(SIDE * widening), round(SIDE / widening))


@cache
def _retina(columns: int, rows: int) -> Retina:
    border = MARGIN + SURROUND
    x, y = np.meshgrid(*((np.arange(-border, cells + border) + 0.5) * 2 / cells - 1 for cells in (columns, rows)))
    is_inside, squared = np.maximum(abs(x), abs(y)) < 1, x * x + y * y
    core = ((1 - squared / 2) * is_inside / is_inside.sum())[SURROUND:-SURROUND, SURROUND:-SURROUND]
    target = np.maximum(1 - squared, 0) * np.exp(-1.5 * squared)
    maps = core, target / target.sum(), ~is_inside / (~is_inside).sum(), np.exp(-((squared / 3) ** 2))
    return Retina(np.array([columns, rows]), *(each.astype(np.float32) for each in maps))


class View(NamedTuple):
    colours: Array
    """By row, column and cube."""
    addresses: Array
    """By row, column and tuple."""
    likeness: Array
    """From 0 to 1."""
    brightness: Array

    @classmethod
    def of(cls, image: Image, centre: Array, extent: Array, cells: Array, border: int, gain: float) -> "View":
        """The box, with so many cells around it, and brightened by `gain`. `liken` completes it."""
        (columns, rows), cell = cells + 2 * border, extent / cells
        left, top = centre - extent / 2 - border * cell
        shape = rows, columns
        colours, addresses = np.empty((*shape, 2), np.uint16), np.empty((*shape, 3), np.uint8)
        brightness, across = np.empty(shape, np.int32), np.empty((columns, 3), np.uint32)
        _read(image, left, top, cell[0], cell[1], round(gain * 2**16 / 9), across, brightness, colours, addresses)
        return cls(colours, addresses, np.empty(shape, np.float32), brightness)

    def liken(self, target: Array, surround: Array) -> None:
        """Given the counters of colours."""
        _liken(target, surround, self.colours, self.addresses, self.likeness)


@summed_in_any_order
def _read(
    image: Image,
    left: float,
    top: float,
    width: float,
    height: float,
    scale: int,
    across: Array,
    brightness: Array,
    colours: Array,
    addresses: Array,
) -> None:
    """A cell is the mean of nine pixels, however large it is. That is why a step's cost does not grow."""
    rows, columns = brightness.shape
    for column in range(columns):
        for third in range(3):
            across[column, third] = min(max(left + (column + (third + 0.5) / 3) * width, 0.0), image.shape[1] - 1.0)
    for row in range(rows):
        middle, bottom = top + (row + 0.5) * height, image.shape[0] - 1.0
        lines = (
            np.uint32(min(max(middle - height / 3, 0.0), bottom)),
            np.uint32(min(max(middle, 0.0), bottom)),
            np.uint32(min(max(middle + height / 3, 0.0), bottom)),
        )
        for column in range(columns):
            red = green = blue = 0
            for pixel in range(9):
                y, x = lines[pixel // 3], across[column, pixel % 3]
                red, green, blue = red + image[y, x, 0], green + image[y, x, 1], blue + image[y, x, 2]
            red, green, blue = min(red * scale >> 16, 255), min(green * scale >> 16, 255), min(blue * scale >> 16, 255)
            brightness[row, column] = light = red + 2 * green + blue
            redness, yellowness = red - green, (red + green >> 1) - blue
            hue = 3 * ((redness > _TINT) + (redness > -_TINT)) + (yellowness > _TINT) + (yellowness > -_TINT)
            is_seen = (0 <= middle < image.shape[0]) & (0 <= left + (column + 0.5) * width < image.shape[1])
            addresses[row, column, 2] = TONE + 9 * (light * 5 >> 10) + hue if is_seen else OUTSIDE
            for cube in range(2):
                colour = ((red + 8 * cube >> 4) * 17 + (green + 8 * cube >> 4)) * 17 + (blue + 8 * cube >> 4)
                colours[row, column, cube] = cube * _CUBE + colour if is_seen else NO_COLOUR
    for row in range(rows):
        for column in range(columns):
            dx = brightness[row, min(column + 1, columns - 1)] - brightness[row, max(column - 1, 0)]
            dy = brightness[min(row + 1, rows - 1), column] - brightness[max(row - 1, 0), column]
            direction = 6 * (dx > 0) + 3 * (dy > 0) + (7 * abs(dy) > 4 * abs(dx)) + (4 * abs(dy) > 7 * abs(dx))
            strength = abs(dx) + abs(dy)
            edge = EDGE + (strength > _WEAK_EDGE) * (1 + direction + 12 * (strength > _STRONG_EDGE))
            addresses[row, column, 1] = OUTSIDE if addresses[row, column, 2] == OUTSIDE else edge


@summed_in_any_order
def _liken(target: Array, surround: Array, colours: Array, addresses: Array, likeness: Array) -> None:
    for row in range(likeness.shape[0]):
        for column in range(likeness.shape[1]):
            first, second = colours[row, column, 0], colours[row, column, 1]
            is_seen = first != NO_COLOUR
            ours = target[first] + target[second]
            likeness[row, column] = share = is_seen * ours / (ours + surround[first] + surround[second] + 1e-3)
            addresses[row, column, 0] = LIKENESS + int(share * 5.999) if is_seen else OUTSIDE
