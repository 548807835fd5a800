"""How near one view must be to an item's, for its looks alone to prove that it is that item."""

from statistics import median_high

import numpy as np

from whose.perception.geometry import Floats, unit
from whose.perception.things.appearance import Embedder
from whose.perception.things.colours import drabness, entropy
from whose.perception.things.cutouts import Cutout
from whose.perception.things.palette import COLOUR, FORM

_LIMITS = (1.3, 1.45), (1.1, 1.4), (0.55, 0.92)
"""By plainness, distances of `Likeness` for an item that is known from such a camera, and from cleaner photos."""
_PLAIN = 2
_DRAB, _OF_ONE_COLOUR = 0.65, 2.2
_AS_GRAINY, _CLEANER = 0.04, 0.12


def sure_within(view: Floats, cutout: Cutout, distance: float, known: Floats, embedder: Embedder) -> float:
    """`known` are the item's views. So many things are plain white, grey or black that those must match closely.

    A camera's grain moves every thing away from an item that was enrolled from clean photos, a stranger's thing too.
    So the limit grows with how much of the difference goes when the grain is smoothed away.
    """
    its_own, as_seen = median_high(map(_plainness, known)), _plainness(view)
    if as_seen == _PLAIN != its_own:
        # It may be the item's bare side, or anybody's plain thing.
        return _LIMITS[_PLAIN - 1][0]
    strictest, loosest = _LIMITS[max(its_own, as_seen)]
    if not strictest < distance <= loosest:
        return strictest
    (smoothed,) = embedder.views([cutout.smoothed()])
    differences = view[FORM] - known[:, FORM]
    to_the_nearest = differences[np.linalg.norm(differences, axis=1).argmin()]
    by_grain = float(to_the_nearest @ unit(view[FORM] - smoothed[FORM]))
    return float(np.interp(by_grain, (_AS_GRAINY, _CLEANER), (strictest, loosest)))


def _plainness(view: Floats) -> int:
    """One for being white, grey or black, and one for being of one colour."""
    colours = view[None, COLOUR]
    return (drabness(colours) > _DRAB) + (entropy(colours) < _OF_ONE_COLOUR)
