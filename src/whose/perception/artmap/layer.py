"""The categories of one Fuzzy ART module for each channel, in arrays that the kernels can work on."""

from typing import NamedTuple

import numpy as np

from whose.perception.compiling import Array

NO_LABEL = -1
LANES = 16
"""Slots come in multiples of this, so that vector loops have no remainder."""


def _aligned_zeros(features: int, slots: int) -> Array:
    """A vector that straddles two cache lines takes twice as long to load."""
    spare = np.zeros(features * slots + LANES, np.float32)
    start = -(spare.ctypes.data // spare.itemsize) % LANES
    return spare[start : start + features * slots].reshape(features, slots)


class Layer(NamedTuple):
    """A category is a box. The literature's complement-coded weight is `[low, 1 - high]`.

    The last axis runs over slots, so one feature is compared with many categories in one instruction.
    """

    edges: Array
    """Channel `c` has the features from `edges[c]` up to `edges[c + 1]`."""
    filled: Array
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
        by_channel = (len(edges) - 1, slots)
        return cls(
            edges,
            filled=np.zeros(len(edges) - 1, np.int64),
            low=_aligned_zeros(edges[-1], slots),
            high=_aligned_zeros(edges[-1], slots),
            size=np.zeros(by_channel, np.float32),
            label=np.full(by_channel, NO_LABEL, np.int64),
            last_used=np.zeros(by_channel, np.int64),
        )

    @property
    def slots(self) -> int:
        return int(self.label.shape[1])

    def resized(self, at_least: int) -> "Layer":
        """A copy with that many slots, and never too few for its categories."""
        used = int(self.filled.max())
        vectors = -(-max(at_least, used) // LANES)
        copy = Layer.empty(self.edges, (vectors | 1) * LANES)  # Rows of an odd length spread over the whole cache.
        copy.filled[:] = self.filled
        for new, old in zip(copy[2:], self[2:], strict=True):
            new[:, :used] = old[:, :used]
        return copy

    def with_room_for(self, samples: int, most: int) -> "Layer":
        """Each sample may add a category. Growing by half at a time keeps the copying linear."""
        needed = min(int(self.filled.max()) + samples, most)
        return self if needed <= self.slots else self.resized(min(max(needed, self.slots * 3 // 2), most))

    def relabel(self, new_labels: Array) -> None:
        labelled = self.label != NO_LABEL
        self.label[labelled] = new_labels[self.label[labelled]]
