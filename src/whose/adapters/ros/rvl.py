"""Run-length and variable-length coding of depth (Wilson, 2017), one of compressedDepth's two formats."""

import numpy as np
from numpy.typing import NDArray

from whose.errors import InputError

_MORE_FOLLOWS = 8
_MOST_NIBBLES = 10


def decoded(packed: NDArray[np.uint8], pixels: int) -> NDArray[np.uint16]:
    """Each run is a count of zeros, a count of other pixels, and for each of those its step from the one before."""
    numbers, depth = _numbers(packed), np.zeros(pixels, np.uint16)
    is_known, is_a_step = np.zeros(pixels, bool), np.zeros(len(numbers), bool)
    filled = read = 0
    while filled < pixels and read + 2 <= len(numbers):
        zeros, others = numbers[read : read + 2].tolist()
        filled, read = filled + zeros + others, read + 2 + others
        is_known[filled - others : filled] = is_a_step[read - others : read] = True
    if filled != pixels or read > len(numbers):
        raise InputError("its RVL is damaged")
    steps = numbers[is_a_step]
    depth[is_known] = np.cumsum((steps >> 1) ^ -(steps & 1))
    return depth


def _numbers(packed: NDArray[np.uint8]) -> NDArray[np.int64]:
    """Three bits to a nibble, the lowest first. Nibbles fill little-endian words of four bytes from the top."""
    in_order = packed[: len(packed) // 4 * 4].reshape(-1, 4)[:, ::-1].ravel()
    nibbles = np.stack([in_order >> 4, in_order & 15], axis=1).ravel().astype(np.int64)
    ends = np.flatnonzero(nibbles < _MORE_FOLLOWS) + 1
    lengths = np.diff(ends, prepend=0)
    if not len(ends) or lengths.max() > _MOST_NIBBLES:
        raise InputError("its RVL is damaged")
    places = np.arange(ends[-1]) - np.repeat(ends - lengths, lengths)
    return np.asarray(np.add.reduceat((nibbles[: ends[-1]] & 7) << 3 * places, ends - lengths))
