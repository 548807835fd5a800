"""Known people or things, each with a bounded number of views of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.spatial.distance import cdist

from whose.perception.geometry import Floats

MOST_VIEWS = 48

_REPEAT = 0.12
"""A view as close as this to a known one adds nothing."""


@dataclass
class Gallery:
    views: dict[str, Floats] = field(default_factory=dict)
    """By id, a view a row. An array is replaced, never changed."""

    def learn(self, name: str, views: Sequence[Floats]) -> None:
        """When there are too many, the most redundant later one goes."""
        known = self.views.get(name, ())
        rows = np.array([*known, *views], np.float32)
        if len(rows) == len(known):
            return
        between = cdist(*[np.nan_to_num(rows)] * 2)
        between[np.triu_indices(len(rows))] = np.inf
        kept = list(range(len(known)))
        for new in range(len(known), len(rows)):
            if between[new, kept].min(initial=np.inf) > _REPEAT:
                kept.append(new)
            while len(kept) > MOST_VIEWS:
                del kept[int(between[np.ix_(kept, kept)].min(axis=1).argmin())]
        if kept != list(range(len(known))):
            self.views[name] = rows[kept]
