"""How far some views are from each of several known things, by a fusion ARTMAP over form, colour, shape and size."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from whose.perception.artmap import FusionARTMAP
from whose.perception.geometry import Floats, Views
from whose.perception.things.colours import drabness
from whose.perception.things.palette import COLOUR, FORM, REAL_SIZE, SHAPE


class _Channel(NamedTuple):
    columns: slice
    bounds: tuple[float, float]
    usual: float
    """How far a new view of a thing usually lies from the known ones, as a sum of differences."""


class _Weights(NamedTuple):
    """How much each counts, as exponents."""

    form: float
    mean_form: float
    colour: float
    shape: float


_CHANNELS = {
    "form": _Channel(FORM, (-0.5, 0.5), usual=9),
    "colour": _Channel(COLOUR, (0, 1), usual=3),
    "shape": _Channel(SHAPE, (-2, 2), usual=0.1),
    "size": _Channel(REAL_SIZE, (-6, 2), usual=0.2),
}
_USUAL_FEATURES, _USUAL_VIEWS = 384, 5
_CATEGORY_SIZE = 0.3
"""Views that are closer than this share of the usual fall into one category of the ARTMAP."""
_OF_SEVERAL, _OF_ONE = _Weights(0.375, 0.375, 0.25, 0.06), _Weights(0.85, 0, 0.1, 0.15)
"""A single view is of one side in one light, so it is far from its own thing's mean form, and its colour says less."""
_VARIETY, _CHANCE = 0.45, 0.2
_ANOTHER = 1.4
_UNLIKE_COLOURS, _UNLIKE_DRABNESS, _UNLIKE_SIZE = 0.7, 0.48, 2.5
"""At each of these, one channel alone puts a thing at the distance of another."""


class Likeness:
    """A distance of about 0.8 is usual for the same thing on another day, and 1.3 for another of its kind."""

    def __init__(self, known: Mapping[str, Floats]) -> None:
        self.known = dict(known)
        rows, counts = np.concatenate(list(known.values())), np.array([len(views) for views in known.values()])
        widths = {name: rows[:, each.columns].shape[1] for name, each in _CHANNELS.items()}
        self._usual = np.array([each.usual for each in _CHANNELS.values()], float)
        self._usual[0] *= np.sqrt(widths["form"] / _USUAL_FEATURES)
        self._whole = np.array([widths[name] * np.ptp(each.bounds) for name, each in _CHANNELS.items()])
        self._artmap = FusionARTMAP(
            widths,
            bounds={name: each.bounds for name, each in _CHANNELS.items()},
            vigilance=(1 - _CATEGORY_SIZE * self._usual / self._whole).tolist(),
            max_categories=len(rows),
        ).fit(rows, np.repeat(np.arange(len(known)), counts))

        self._drabness = np.array([drabness(views[:, COLOUR]) for views in known.values()])
        forms = [views[:, FORM] for views in known.values()]
        self._mean_forms = np.array([each.mean(axis=0) for each in forms])
        variety = np.array([abs(each - each.mean(axis=0)).sum(axis=1).mean() for each in forms]) / self._usual[0]
        # A toy differs more from side to side than a plain cup. And among many views, one is near by chance.
        self._allowance = (0.8 * variety + 1 / 3) ** _VARIETY / (counts / _USUAL_VIEWS) ** _CHANCE

    def distances(self, views: Views) -> dict[str, float]:
        """The better half of the views decides: the others may show a side that was never seen before."""
        return self._distances(np.asarray(views), _OF_SEVERAL)

    def distances_of_one(self, view: Floats) -> dict[str, float]:
        return self._distances(view[None], _OF_ONE)

    def _distances(self, rows: Floats, weights: _Weights) -> dict[str, float]:
        outside_the_categories = (1 - self._artmap.choices(rows)) * self._whole
        form, colour, shape, size = np.moveaxis(outside_the_categories / self._usual, -1, 0)
        between_means = abs(rows[:, FORM].mean(axis=0) - self._mean_forms).sum(axis=1) / self._usual[0]
        weighed = form**weights.form * between_means**weights.mean_form
        weighed *= _above(0.1, colour) ** weights.colour * _above(0.5, shape) ** weights.shape

        # The cups of a set have one form, so no likeness in form makes up for another colour or size.
        unlike = np.fmax(
            colour * self._usual[1] / (2 * rows[:, COLOUR].sum(axis=1, keepdims=True)) / _UNLIKE_COLOURS,
            size / _UNLIKE_SIZE,
        )
        unlike = np.maximum(unlike, abs(drabness(rows[:, COLOUR]) - self._drabness) / _UNLIKE_DRABNESS)
        each_view = np.maximum(weighed / self._allowance, _ANOTHER * unlike**2)
        better_half = np.sort(each_view, axis=0)[: (len(rows) + 1) // 2]
        return dict(zip(self.known, better_half.mean(axis=0).tolist(), strict=True))


def _above(noise: float, apart: Floats) -> Floats:
    """A match that is closer than the noise proves no more."""
    return (apart + noise) / (1 + noise)
