"""Fitting the box to the target, once that is found to the nearest cell."""

from functools import cache

import numpy as np

from whose.perception.compiling import Array, summed_in_any_order
from whose.perception.wisard.discriminator import Discriminator
from whose.perception.wisard.retina import Retina, View

SLACK = 4
"""How many cells a row or column of RAMs looks to each side."""
_FITS = np.array([(shift / 4, stretch / 4) for shift in range(-4, 5) for stretch in range(-8, 9)])
"""In cells: how far the middle moves, and the ends beyond that."""
_FITS = _FITS[np.argsort(abs(_FITS).sum(axis=1), kind="stable")]  # A tie leaves the box alone.
_EDGES = 3
"""Edges tell a size better than tones do."""
_UNLIKE = 0.3


def fit(discriminator: Discriminator, retina: Retina, view: View, top: int, left: int) -> tuple[Array, Array]:
    """For x and y: the shift in cells and the relative growth at which the RAMs respond best."""
    image = discriminator.mental_image
    by_row, by_column = (np.zeros((lines, 2 * SLACK + 1), np.float32) for lines in image.shape)
    learned = discriminator.votes, discriminator.mean_votes, image, 2 / int(retina.cells.prod())
    _respond_by_line(*learned, view.addresses, view.likeness, top, left, by_row, by_column)
    shift, stretch = np.array([_best_fit(by_column), _best_fit(by_row)]).T
    return shift, 2 * stretch / image.shape[::-1]


def spread(retina: Retina, view: View) -> Array:
    """The deviation of the target's colours in x and y, in cells. It sees changes of shape too great to fit."""
    mass = (np.maximum(view.likeness, _UNLIKE) - (_UNLIKE - 0.005)) * retina.nearby
    return np.array([_deviation(mass.sum(axis=0)), _deviation(mass.sum(axis=1))])


def _deviation(mass: Array) -> float:
    places, shares = np.arange(len(mass)), mass / mass.sum()
    return float((shares @ (places - shares @ places) ** 2) ** 0.5)


def _best_fit(responses: Array) -> Array:
    return np.asarray(_FITS[np.einsum("fld,ld->f", _readings(len(responses)), responses).argmax()])


@cache
def _readings(lines: int) -> Array:
    """By fit, line and displacement: the weights that read a response between cells.

    A quadratic spline blurs alike everywhere, where straight lines would favour whole cells.
    """
    moved = _FITS[:, :1] + _FITS[:, 1:] * ((2 * np.arange(lines) + 1) / lines - 1)
    off = abs(moved[..., None] - np.arange(-SLACK, SLACK + 1))
    return np.where(off < 0.5, 0.75 - off**2, np.maximum(1.5 - off, 0) ** 2 / 2).astype(np.float32)


@summed_in_any_order
def _respond_by_line(
    votes: Array,
    mean_votes: Array,
    image: Array,
    outline: float,
    addresses: Array,
    likeness: Array,
    top: int,
    left: int,
    by_row: Array,
    by_column: Array,
) -> None:
    """Only what is special to a RAM counts. What all would vote for is found most surely by shrinking into it."""
    for row in range(votes.shape[0]):
        for column in range(votes.shape[1]):
            vote = votes[row, column]
            for moved in range(2 * SLACK + 1):
                for is_down in range(2):
                    y = np.uint32(top + row + (moved - SLACK) * is_down)
                    x = np.uint32(left + column + (moved - SLACK) * (1 - is_down))
                    edge, tone, miss = addresses[y, x, 1], addresses[y, x, 2], likeness[y, x] - image[row, column]
                    looks = _EDGES * (vote[edge] - mean_votes[edge]) + vote[tone] - mean_votes[tone]
                    if is_down:
                        by_row[row, moved] += looks - outline * miss * miss
                    else:
                        by_column[column, moved] += looks - outline * miss * miss
