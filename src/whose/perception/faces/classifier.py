"""Whose face it is: a known person's, a stranger's, or too near to call."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from whose.perception.geometry import Views, unit

_WEIGHT_OF_NEAREST_VIEWS = 0.3
_LEAD = 0.1
"""The share of the limit by which the nearest person must be nearer than the next."""
_CAUTION = 0.03
"""How fast the limit falls with the number of comparisons, so that chance matches do not pile up."""
_ALLOWANCE_FOR_ONE_VIEW = 0.05


class Limits(NamedTuple):
    """Distances between one model's embeddings. Between the two, a face is neither known nor a stranger's."""

    same: float
    different: float


class Verdict(NamedTuple):
    recognised: str | None
    is_stranger: bool
    """Clearly none of the known people. If nobody is recognised and this is false, the face is in doubt."""
    nearest: str | None
    distance: float


def face_distance(views: Views, known: Views) -> float:
    """Mostly between the mean faces, in which pose and light cancel out. The nearest views speak for a rare look."""
    seen, stored = unit(np.asarray(views)), unit(np.asarray(known))
    between_means = np.linalg.norm(unit(seen.mean(axis=0)) - unit(stored.mean(axis=0)))
    nearest = np.median(cdist(seen, stored).min(axis=1))
    return float((1 - _WEIGHT_OF_NEAREST_VIEWS) * between_means + _WEIGHT_OF_NEAREST_VIEWS * nearest)


def classify(views: Views, known: Mapping[str, Views], limits: Limits, comparisons: int | None = None) -> Verdict:
    """Each of the `comparisons` is a chance for a stranger to match. Unless given, there is one per known person."""
    if not len(views):
        return Verdict(None, False, None, np.inf)
    ranked = sorted((face_distance(views, rows), name) for name, rows in known.items() if len(rows))
    if not ranked:
        return Verdict(None, True, None, np.inf)
    distance, nearest = ranked[0]
    # The mean of few views is further from every face, its own person's and a stranger's alike.
    allowance = 1 + _ALLOWANCE_FOR_ONE_VIEW / len(known[nearest])
    is_near = distance <= limits.same * allowance * (comparisons or len(ranked)) ** -_CAUTION
    is_ahead = len(ranked) == 1 or ranked[1][0] - distance >= _LEAD * limits.same
    is_stranger = distance > limits.different * allowance
    return Verdict(nearest if is_near and is_ahead else None, is_stranger, nearest, distance)
