"""The categories of one Fuzzy ART module for each channel, in arrays that the kernels can work on."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

NO_LABEL = -1
LANES = 16
"""Slots come in multiples of this, so that vector loops have no remainder."""


class Layer(NamedTuple):
    """A category is a box. The literature's complement-coded weight is `[low, 1 - high]`.

    The last axis runs over slots, so one feature is compared with many categories in one instruction.
    """

    edges: Array
    """Channel `c` has the features from `edges[c]` up to `edges[c + 1]`."""
    count: Array
    """By channel, the slots in use."""
    low: Array
    high: Array
    """By feature and slot."""
    size: Array
    """By channel and slot, the sum of the box's sides."""
    label: Array
    """By channel and slot, an index into the classes, or `NO_LABEL` where there is no box."""
    last_used: Array
    """By channel and slot, the number of the last sample that it learned."""

    @classmethod
    def empty(cls, edges: Array, slots: int = 0) -> "Layer":
        by_feature, by_channel = (edges[-1], slots), (len(edges) - 1, slots)
        return cls(
            edges,
            count=np.zeros(len(edges) - 1, np.int64),
            low=np.zeros(by_feature, np.float32),
            high=np.zeros(by_feature, np.float32),
            size=np.zeros(by_channel, np.float32),
            label=np.full(by_channel, NO_LABEL, np.int64),
            last_used=np.zeros(by_channel, np.int64),
        )

    @property
    def slots(self) -> int:
        return int(self.label.shape[1])

    def resized(self, at_least: int) -> "Layer":
        """A copy with that many slots, and never too few for its categories."""
        used = int(self.count.max())
        copy = Layer.empty(self.edges, -(-max(at_least, used) // LANES) * LANES)
        copy.count[:] = self.count
        for new, old in zip(copy[2:], self[2:], strict=True):
            new[:, :used] = old[:, :used]
        return copy

    def with_room_for(self, samples: int, most: int) -> "Layer":
        """Each sample may add a category. Growing by half at a time keeps the copying linear."""
        needed = min(int(self.count.max()) + samples, most)
        return self if needed <= self.slots else self.resized(min(max(needed, self.slots * 3 // 2), most))

    def relabel(self, new_labels: Array) -> None:
        labelled = self.label != NO_LABEL
        self.label[labelled] = new_labels[self.label[labelled]]
