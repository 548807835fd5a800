"""The DRASiW tracker."""

import math
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from whose.errors import InputError
from whose.perception.compiling import Array
from whose.perception.geometry import Box, Image
from whose.perception.wisard import fitting
from whose.perception.wisard.discriminator import Discriminator
from whose.perception.wisard.retina import MARGIN, SURROUND, Retina, View

LOST, FOUND = 0.35, 0.45
"""The confidence under which the target is lost, and that at which it is found again."""
REACH, REACH_WHEN_LOST = 18, 26
"""In cells, to each side. Both are even."""

_LEAST_SIDE = 4
_LEAST_LEAD = 0.1
"""A box that stands out less has nothing in it to follow. A bare wall gives about half of this."""
_LEAST_RELIGHTING, _MOST_RELIGHTING = 1.08, 2.5
_MOMENTUM = 0.5
_STAYING = 0.8
"""The share of a response that is lost by lying at the end of the reach."""
_CHANCE = 0.7
"""The share of the upper quartile of all responses that is put down to the background."""
_FRESHNESS = 0.7
"""The next frame's response, against that of the very frame that was learned."""
_USUAL_RATE, _USUAL_ANCHOR = 0.06, 0.3
_SIZE_GAIN, _SHAPE_GAIN, _SPREAD_GAIN = 0.6, 0.4, 0.12
_CORRECTION = 0.5
"""The share of the memory that a given box replaces, unless it overlaps the tracker's by less than `_ASTRAY`."""
_ASTRAY = 0.2


class _Match(NamedTuple):
    view: View
    top: int
    left: int
    """Where the retina lies in the view."""
    shift: Array
    """In cells, from where the search began."""
    gain: float
    lead: float
    """The response, less what the background would give."""


@cache
def _nearness(reach: int) -> Array:
    squares = np.linspace(-1, 1, reach + 1) ** 2
    return np.asarray(np.maximum(1 - _STAYING * (squares[:, None] + squares), 0), np.float32)


def _light(view: View) -> float:
    return float(view.brightness.sum()) / view.brightness.size + 1


def _check(image: Image) -> None:
    if not (isinstance(image, np.ndarray) and image.dtype == np.uint8 and image.shape[2:] == (3,) and image.size):
        given = f"{image.dtype} of shape {image.shape}" if isinstance(image, np.ndarray) else type(image).__name__
        raise InputError(f"The image must be an array of uint8 by row, column and RGB, not {given}.")


def _visible(image: Image, corners: Sequence[float]) -> Box:
    _check(image)
    try:
        box = Box(*map(float, corners))
        if all(map(math.isfinite, box)) and box.x1 <= box.x2 and box.y1 <= box.y2:
            return _within(image, box)
    except (TypeError, ValueError):
        pass
    raise InputError(f"The box must be four numbers x1, y1, x2, y2 with x1 <= x2 and y1 <= y2, not {corners!r}.")


def _within(image: Image, box: Box) -> Box:
    sides = image.shape[1::-1] * 2
    return Box(*(min(max(value, 0.0), float(side)) for value, side in zip(box, sides, strict=True)))


class DRASiW:
    """Follows what is in a box from frame to frame, as it moves, deforms and changes size, and knows when it is lost.

    A box is x1, y1, x2, y2 in pixels, and is cut to the picture.
    """

    box: Box
    """Where the target was last seen."""
    confidence: float
    """From 0 to 1: how well the last frame's best place stood out, against how well the target usually does."""
    _velocity: Array
    _gain: float
    """What frames are brightened by, since the light changed."""
    _is_lost: bool
    _is_blind: bool
    """The given box had nothing in it to follow."""

    def __init__(self, image: Image, box: Sequence[float]) -> None:
        self._start(image, _visible(image, box))

    def follow(self, image: Image) -> Box | None:
        """The box in the next frame, or None if the target is lost. Then nothing is learned until it is found again."""
        _check(image)
        if self._is_blind:
            return None
        expected = self._centre + _MOMENTUM * self._velocity
        match = self._search(image, expected, REACH_WHEN_LOST if self._is_lost else REACH, self._gain)
        if self._is_lost or self._confidence(match) < FOUND:
            match = self._in_other_light(image, expected, match)
        self.confidence = self._confidence(match)
        was_lost, self._is_lost = self._is_lost, self.confidence < (FOUND if self._is_lost else LOST)
        if self._is_lost:
            self._velocity = np.zeros(2)
            return None
        self._move_onto(image, match, expected)
        self._velocity *= not was_lost
        self._learn(image, match)
        box = _within(
            image, Box(*(self._centre - self._extent / 2).tolist(), *(self._centre + self._extent / 2).tolist())
        )
        if not box.area:
            self._is_lost, self.confidence = True, 0.0
            return None
        self.box = box
        return box

    def correct(self, image: Image, box: Sequence[float]) -> None:
        """Move to a box that is known to be right, and learn it. One that was lost or astray starts afresh."""
        given = _visible(image, box)
        if self._is_lost or given.iou(self.box) < _ASTRAY:
            self._start(image, given)
            return
        self._move_to(given)
        view = self._view(image)
        self._discriminator.learn(view, _CORRECTION, 1.0, is_given=True)
        self._calibrate(image, view, _FRESHNESS**_CORRECTION)

    def mental_image(self) -> Image:
        """The shape that it has learned, as a small grey picture of the box: bright where it expects the target."""
        inside = self._discriminator.mental_image[MARGIN:-MARGIN, MARGIN:-MARGIN]
        return np.asarray((inside * 255).round(), np.uint8)

    def _start(self, image: Image, box: Box) -> None:
        self._move_to(box)
        self._velocity, self._gain = np.zeros(2), 1.0
        self._retina = Retina.for_box(self._extent)
        view = self._view(image)
        self._discriminator = Discriminator(self._retina, view)
        self._calibrate(image, view, _FRESHNESS)

    def _move_to(self, box: Box) -> None:
        self.box = box
        self._centre: Array = np.array([box.x1 + box.x2, box.y1 + box.y2]) / 2
        self._extent: Array = np.maximum([box.x2 - box.x1, box.y2 - box.y1], _LEAST_SIDE)

    def _calibrate(self, image: Image, view: View, freshness: float) -> None:
        """Note how the target responds where it is known to be."""
        lead = self._search(image, self._centre, REACH, self._gain).lead
        self._is_lost = self._is_blind = lead < _LEAST_LEAD or not self.box.area
        self._usual = self._usual_at_first = freshness * lead
        self._spread, self._light = fitting.spread(self._retina, view), _light(view)
        self._frames = 0
        self.confidence = float(not self._is_blind)

    def _confidence(self, match: _Match) -> float:
        usual = self._usual + _USUAL_ANCHOR * (self._usual_at_first - self._usual)
        return min(max(match.lead / usual, 0.0), 1.0)

    def _in_other_light(self, image: Image, centre: Array, poor: _Match) -> _Match:
        """A lamp or the camera's exposure may have changed. If so, undoing that gives a good match."""
        change = self._light / _light(self._view(image))
        if not _LEAST_RELIGHTING < max(change, 1 / change) < _MOST_RELIGHTING:
            return poor
        match = self._search(image, centre, REACH, self._gain * change)
        return match if self._confidence(match) > max(self._confidence(poor), FOUND) else poor

    def _move_onto(self, image: Image, match: _Match, expected: Array) -> None:
        shift, growth = fitting.fit(self._discriminator, self._retina, match.view, match.top, match.left)
        centre = expected + (match.shift + shift) * self._extent / self._retina.cells
        self._centre, self._velocity, self._gain = centre, centre - self._centre, match.gain
        self._resize(image, np.exp(_SHAPE_GAIN * growth + (_SIZE_GAIN - _SHAPE_GAIN) * growth.sum() / 2))

    def _learn(self, image: Image, match: _Match) -> None:
        """Fast at first, when one frame is all that it knows."""
        self._frames += 1
        self._usual += max(_USUAL_RATE, 1 / (self._frames + 1)) * (match.lead - self._usual)
        view = self._view(image)
        self._discriminator.learn(view, 1 / (self._frames + 4), self.confidence, is_given=False)
        self._light = _light(view)
        self._resize(image, (fitting.spread(self._retina, view) / self._spread) ** _SPREAD_GAIN)

    def _resize(self, image: Image, factors: Array) -> None:
        self._extent = np.maximum(np.minimum(self._extent * factors, 2 * max(image.shape)), _LEAST_SIDE)

    def _view(self, image: Image) -> View:
        return View.of(image, self._centre, self._extent, self._retina.cells, MARGIN + SURROUND, self._gain)

    def _search(self, image: Image, centre: Array, reach: int, gain: float) -> _Match:
        """Every second cell with half the RAMs, then around the best with all."""
        spare = fitting.SLACK + 1
        view = View.of(image, centre, self._extent, self._retina.cells, MARGIN + reach + spare, gain)
        self._discriminator.liken(view)
        coarse = self._discriminator.responses(view, spare, spare, reach + 1, step=2)
        top, left = (2 * index + spare - 1 for index in divmod(int((coarse * _nearness(reach)).argmax()), reach + 1))
        fine = self._discriminator.responses(view, top, left, 3, step=1)
        down, right = divmod(int(fine.argmax()), 3)
        top, left, quartile = top + down, left + right, coarse.size * 3 // 4
        chance = 2 * _CHANCE * max(float(np.partition(coarse, quartile, axis=None)[quartile]), 0)
        return _Match(view, top, left, np.array([left, top]) - spare - reach, gain, float(fine[down, right]) - chance)
