"""The tracker's RAMs: what they learn of the target, and how they respond to a view."""

import numpy as np

from whose.perception.compiling import Array, summed_in_any_order
from whose.perception.wisard.retina import ADDRESSES, COLOURS, EDGE, OUTSIDE, SURROUND, TONE, Retina, View

_TARGET_RATE, _SURROUND_RATE = 0.06, 0.2
"""The share of the counters that one frame replaces."""
_ANCHOR = 0.4
"""The share of each lesson that repeats the boxes given from outside, so that errors cannot pile up."""
_SURROUND_WEIGHT = 2.5
"""A colour that is found around the target has to be this much commoner inside to count for it."""
_RARITY, _LEAST_COUNT = 6.0, 0.02
"""An address gets half a vote when its RAM has seen it this many times as often as the whole view has, and a little."""
_OUTLINE, _EDGES, _COLOUR = 0.3, 1.3, 0.7
"""Votes beside the tone's 1. The last is for the target's colours anywhere in the box, and so survives deformation."""
_LIKENESSES = np.linspace(0, 1, EDGE, dtype=np.float32)


class _Counters:
    """They fade as they learn, which is the tracker's bleaching."""

    def __init__(self, first: Array) -> None:
        self.now, self._given = first, first.copy()

    def learn(self, seen: Array, rate: float, is_given: bool) -> None:
        _blend(self.now.reshape(-1), seen.reshape(-1), self._given.reshape(-1), rate, 0.0 if is_given else _ANCHOR)
        if is_given:
            self._given += rate * (seen - self._given)


class Discriminator:
    """A RAM for each cell of the retina, and one each for the colours of the target and of its surround.

    The views that it learns from reach out to the surround.
    """

    def __init__(self, retina: Retina, view: View) -> None:
        self._retina = retina
        self._target, self._surround = map(_Counters, self._count_colours(view))
        self._by_cell, self._anywhere = map(_Counters, self._count_addresses(view))
        self.votes = np.empty_like(self._by_cell.now)
        """By row, column and address. A RAM's mean over the whole view is 0."""
        self.mean_votes = np.empty(ADDRESSES, np.float32)
        self.mental_image = np.empty(retina.core.shape, np.float32)
        """The likeness that each RAM expects."""
        self._weigh()

    def learn(self, view: View, least_rate: float, confidence: float, is_given: bool) -> None:
        target_rate, surround_rate = max(_TARGET_RATE, least_rate), max(_SURROUND_RATE, least_rate)
        target, surround = self._count_colours(view)
        # In doubt it takes up no new colours, which may be those of something that slides over the target.
        self._target.learn(target, target_rate * confidence**3, is_given)
        self._surround.learn(surround, surround_rate, is_given)
        by_cell, anywhere = self._count_addresses(view)
        self._by_cell.learn(by_cell, target_rate, is_given)
        self._anywhere.learn(anywhere, surround_rate, is_given)
        self._weigh()

    def liken(self, view: View) -> None:
        view.liken(self._target.now, self._surround.now)

    def responses(self, view: View, top: int, left: int, count: int, step: int) -> Array:
        """Of `count` by `count` retinas, `step` cells apart. Only one RAM in `step` is asked."""
        responses = np.zeros((count, count), np.float32)
        _respond(self.votes, view.addresses, top, left, step, responses)
        return responses

    def _count_colours(self, view: View) -> tuple[Array, Array]:
        target, surround = np.zeros((2, COLOURS), np.float32)
        _count_colours(view.colours, self._retina.target, self._retina.surround, target, surround)
        return target, surround

    def _count_addresses(self, view: View) -> tuple[Array, Array]:
        self.liken(view)
        by_cell = np.zeros((*self._retina.core.shape, ADDRESSES), np.float32)
        _count_addresses(view.addresses, view.likeness, by_cell)
        anywhere = np.bincount(view.addresses.reshape(-1), minlength=ADDRESSES).astype(np.float32)
        anywhere[OUTSIDE] = 0
        return by_cell, anywhere / np.float32(max(anywhere[:EDGE].sum(), 1))

    def _weigh(self) -> None:
        anywhere, cells = self._anywhere.now, int(self._retina.cells.prod())
        halves = _RARITY * anywhere + _LEAST_COUNT
        self.mean_votes[:] = 0
        learned = self.votes, self.mean_votes, self.mental_image
        _weigh(self._by_cell.now, anywhere, halves, self._retina.core, _OUTLINE / cells, *learned)
        self.mean_votes /= self.mental_image.size


@summed_in_any_order
def _blend(counters: Array, seen: Array, given: Array, rate: float, anchor: float) -> None:
    kept, new, old = np.float32(1 - rate), np.float32(rate * (1 - anchor)), np.float32(rate * anchor)
    for index in range(len(counters)):
        # The trifle keeps a fading counter above the denormal numbers, which are slow.
        counters[index] = kept * counters[index] + new * seen[index] + old * given[index] + np.float32(1e-20)


@summed_in_any_order
def _count_colours(colours: Array, inside: Array, around: Array, target: Array, surround: Array) -> None:
    for row in range(colours.shape[0]):
        for column in range(colours.shape[1]):
            for cube in range(2):
                target[colours[row, column, cube]] += inside[row, column]
                surround[colours[row, column, cube]] += _SURROUND_WEIGHT * around[row, column]


@summed_in_any_order
def _count_addresses(addresses: Array, likeness: Array, counters: Array) -> None:
    """A RAM also learns its neighbours' cells, to allow for deformation, and little of the background's looks."""
    for row in range(counters.shape[0]):
        for column in range(counters.shape[1]):
            for down in range(-1, 2):
                for right in range(-1, 2):
                    y, x = np.uint32(SURROUND + row + down), np.uint32(SURROUND + column + right)
                    share = np.float32((2 - abs(down)) * (2 - abs(right)) / 16)
                    counters[row, column, addresses[y, x, 0]] += share
                    counters[row, column, addresses[y, x, 1]] += share * likeness[y, x]
                    counters[row, column, addresses[y, x, 2]] += share * likeness[y, x]


@summed_in_any_order
def _weigh(
    counters: Array,
    anywhere: Array,
    halves: Array,
    core: Array,
    outline: float,
    votes: Array,
    sums: Array,
    image: Array,
) -> None:
    for row in range(counters.shape[0]):
        for column in range(counters.shape[1]):
            counts, vote, weight = counters[row, column], votes[row, column], core[row, column]
            for address in range(ADDRESSES):
                share = counts[address] / (counts[address] + halves[address])
                vote[address] = share * weight * np.float32(_EDGES if address < TONE else 1)
            expected = chance = np.float32(0)
            for address in range(EDGE):
                share = counts[address] / (counts[address] + halves[address])
                vote[address] = outline * share + _COLOUR * weight * _LIKENESSES[address]
                expected += counts[address] * _LIKENESSES[address]
            image[row, column] = expected
            for address in range(ADDRESSES):
                chance += vote[address] * anywhere[address]
            for address in range(ADDRESSES):
                vote[address] -= chance / np.float32(3)
                sums[address] += vote[address]
            vote[OUTSIDE] = 0
    sums[OUTSIDE] = 0


@summed_in_any_order
def _respond(votes: Array, addresses: Array, top: int, left: int, step: int, responses: Array) -> None:
    flat, width, one, two = addresses.reshape(-1), addresses.shape[1], np.uint64(1), np.uint64(2)
    for row in range(votes.shape[0]):
        for column in range(row % step, votes.shape[1], step):
            vote = votes[row, column]
            for down in range(len(responses)):
                line, cell = responses[down], np.uint64(3 * ((top + row + down * step) * width + left + column))
                for right in range(len(line)):
                    line[right] += vote[flat[cell]] + vote[flat[cell + one]] + vote[flat[cell + two]]
                    cell += np.uint64(3 * step)
