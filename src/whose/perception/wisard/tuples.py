"""From samples to addresses: a thermometer code, whose bits are dealt at random into tuples."""

from typing import Any, NamedTuple

import numpy as np

from whose.errors import InputError
from whose.perception.compiling import Array, summed_in_any_order

_TOGETHER = 64
_LOW_BITS = np.uint64(0x0101010101010101)


def _is_binary(rows: Array) -> bool:
    if rows.dtype.kind in "bu":
        return bool(rows.view(rows.dtype if rows.dtype.kind == "u" else np.uint8).max() <= 1)
    return all(((part == 0) | (part == 1)).all() for part in (rows[:1], rows))


def _given_range(bounds: Any, features: int) -> tuple[Array, Array]:
    try:
        low, high = (np.broadcast_to(np.asarray(each, float), features) for each in bounds)
        if np.isfinite([low, high]).all() and (low < high).all():
            return low, high
    except (TypeError, ValueError):
        pass
    raise InputError(f"bounds must be (low, high) with low under high, each 1 or {features} numbers, not {bounds!r}.")


def _seen_range(rows: Array) -> tuple[Array, Array]:
    low, high = rows.min(axis=0).astype(float), rows.max(axis=0).astype(float)
    return low, np.where(high > low, high, low + ((high - low).max() or 1))


class Tuples(NamedTuple):
    thresholds: Array
    """By level and feature: a bit is set where the feature is higher. Bytes, for binary input."""
    mapping: Array
    """By RAM and bit of its address: which of the thresholds, counted row by row."""

    @classmethod
    def dealt(cls, rows: Array, size: int, levels: int, bounds: Any, random: np.random.Generator) -> "Tuples":
        thresholds: Array
        if bounds is None and _is_binary(rows):
            thresholds = np.zeros((1, rows.shape[1]), np.uint8)
        else:
            low, high = _seen_range(rows) if bounds is None else _given_range(bounds, rows.shape[1])
            shares = (np.arange(levels)[:, None] + 0.5) / levels
            thresholds = low * (1 - shares) + high * shares
        order = random.permutation(thresholds.size).astype(np.uint32)
        # The last tuple is filled up with bits that another has too.
        return cls(thresholds, order.take(np.arange(-(-len(order) // size) * size), mode="wrap").reshape(-1, size))

    @property
    def are_of_binary_input(self) -> bool:
        return bool(self.thresholds.dtype == np.uint8)

    def check(self, rows: Array) -> None:
        if self.are_of_binary_input and not _is_binary(rows):
            raise InputError("X has values other than 0 and 1, but the first batch had not. Fit again with `bounds`.")

    def addresses(self, rows: Array) -> Array:
        """By RAM and sample."""
        rows = rows.view(np.uint8) if rows.dtype == bool else rows
        addresses = np.empty((len(self.mapping), len(rows)), np.uint64)
        bits = np.empty(self.thresholds.size, np.uint64)
        _address(np.ascontiguousarray(rows, self.thresholds.dtype), *self, bits, addresses)
        return addresses

    def features(self, shares: Array) -> Array:
        """The mean samples that set each bit of each tuple this often. `shares` is by class, RAM and bit."""
        bits = np.empty((len(shares), self.thresholds.size))
        bits[:, self.mapping] = shares
        return np.asarray(bits.reshape(-1, *self.thresholds.shape).mean(axis=1))


@summed_in_any_order
def _address(rows: Array, thresholds: Array, mapping: Array, bits: Array, addresses: Array) -> None:
    """A word of `bits` holds one bit of 64 samples, so that one read at a random place serves them all."""
    features, size, last = rows.shape[1], mapping.shape[1], len(rows) - 1
    of_eight, words, turned = np.empty(features, np.uint8), np.empty(8, np.uint64), np.empty(8, np.uint64)
    by_sample = turned.view(np.uint8)
    for first in range(0, len(rows), _TOGETHER):
        for level in range(len(thresholds)):
            limits, packed = thresholds[level], bits[level * features : (level + 1) * features]
            for byte in range(8):
                for feature in range(features):
                    eight = 0
                    for bit in range(8):
                        value = rows[np.uint64(min(first + 8 * bit + byte, last)), feature]
                        eight |= 1 << bit if value > limits[feature] else 0
                    of_eight[feature] = eight
                for feature in range(features):
                    packed[feature] = packed[feature] >> np.uint64(8) | np.uint64(of_eight[feature]) << np.uint64(56)
        for ram in range(len(mapping)):
            found = addresses[ram, first : first + _TOGETHER]
            for sample in range(len(found)):
                found[sample] = 0
            for start in range(0, size, 8):
                for bit in range(8):
                    words[bit] = bits[mapping[ram, np.uint64(start + bit)]] if start + bit < size else np.uint64(0)
                for row in range(len(turned)):
                    word = np.uint64(0)
                    for bit in range(8):
                        word |= (words[bit] >> np.uint64(row) & _LOW_BITS) << np.uint64(bit)
                    turned[row] = word
                for sample in range(len(found)):
                    found[sample] |= np.uint64(by_sample[sample]) << np.uint64(start)
