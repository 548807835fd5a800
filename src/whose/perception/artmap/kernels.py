"""Fuzzy ART's search and learning, and the two ways to fuse channels, compiled by Numba.

For a channel of d features, `|min(I, w)|` is d less the size of the smallest box around both input and category.
Written so, it also holds outside [0, 1]: distance goes on counting, where clipping would hide it.

These share a file because Numba's cache does not notice a change to a function in another.
"""

import numpy as np

from whose.perception.artmap.layer import LANES, NO_LABEL, Layer
from whose.perception.compiling import Array, compiled, inner

ALPHA = 0.001
"""Of two boxes that hold the input, this makes the smaller one win."""
TRACKING_STEP = 0.001
FARTHEST = 1e30
"""Sums of scaled values this large still fit in 32 bits."""
NOTHING = -1


@compiled
def scale(rows: Array, origin: Array, span: Array, edges: Array, scaled: Array, present: Array) -> bool:
    """Fill `scaled`, and `present` by sample and channel. Returns whether any value was infinite."""
    infinite = 0
    for sample in range(len(rows)):
        for feature in range(len(origin)):
            infinite += abs(rows[sample, feature]) == np.inf
            value = (rows[sample, feature] - origin[feature]) / span[feature]
            scaled[sample, feature] = FARTHEST if value > FARTHEST else -FARTHEST if value < -FARTHEST else value
        for channel in range(len(edges) - 1):
            values, gaps = scaled[sample, edges[channel] : edges[channel + 1]], 0
            for feature in range(len(values)):
                gaps += np.isnan(values[feature])
            present[sample, channel] = gaps == 0
    return infinite > 0


@inner
def _side(low: float, high: float, other_low: float, other_high: float) -> float:
    return (high if high > other_high else other_high) - (low if low < other_low else other_low)


@inner
def _join(layer: Layer, channel: int, low: Array, high: Array, joined: Array) -> None:
    """The size that each category would have after learning this box. Nearly all the time is spent here."""
    lows, highs = layer.low, layer.high
    slots = (layer.filled[channel] + LANES - 1) // LANES * LANES
    first, end = layer.edges[channel], layer.edges[channel + 1]
    in_fours = end - (end - first) % 4
    for slot in range(slots):
        joined[slot] = 0
    for a in range(first, in_fours, 4):
        b, c, d = a + 1, a + 2, a + 3
        low_a, low_b, low_c, low_d = low[a], low[b], low[c], low[d]
        high_a, high_b, high_c, high_d = high[a], high[b], high[c], high[d]
        for slot in range(slots):
            joined[slot] += (
                _side(lows[a, slot], highs[a, slot], low_a, high_a)
                + _side(lows[b, slot], highs[b, slot], low_b, high_b)
                + _side(lows[c, slot], highs[c, slot], low_c, high_c)
                + _side(lows[d, slot], highs[d, slot], low_d, high_d)
            )
    for a in range(in_fours, end):
        low_a, high_a = low[a], high[a]
        for slot in range(slots):
            joined[slot] += _side(lows[a, slot], highs[a, slot], low_a, high_a)


@inner
def _size(low: Array, high: Array, first: int, end: int) -> float:
    """Summed in the order of `_join`, or rounding would outweigh `ALPHA` between boxes that hold the input."""
    size, in_fours = np.float32(0), end - (end - first) % 4
    for a in range(first, in_fours, 4):
        b, c, d = a + 1, a + 2, a + 3
        size += (high[a] - low[a]) + (high[b] - low[b]) + (high[c] - low[c]) + (high[d] - low[d])
    for a in range(in_fours, end):
        size += high[a] - low[a]
    return float(size)


@inner
def _compare(layer: Layer, channel: int, row: Array, joined: Array, match: Array, choice: Array) -> None:
    _join(layer, channel, row, row, joined)
    width = float(layer.edges[channel + 1] - layer.edges[channel])
    for slot in range(layer.filled[channel]):
        overlap = width - joined[slot] if joined[slot] < width else 0.0
        match[slot] = overlap / width
        choice[slot] = overlap / (ALPHA + max(width - layer.size[channel, slot], 0.0))


@inner
def _winner(match: Array, choice: Array, count: int, vigilance: float) -> int:
    """A category that has nothing in common with the input never wins, even at zero vigilance."""
    winner, best = NOTHING, 0.0
    for slot in range(count):
        if choice[slot] > best and match[slot] >= vigilance:
            winner, best = slot, choice[slot]
    return winner


@inner
def _most_dispensable(label: Array, last_used: Array, count: int, newcomer: int) -> int:
    """The stalest category of the classes that have most, so that a class seen often does not push out a rare one."""
    classes = newcomer + 1
    for slot in range(count):
        classes = max(classes, label[slot] + 1)
    owned = np.zeros(classes, np.int64)
    owned[newcomer] = 1
    for slot in range(count):
        owned[label[slot]] += 1
    found = 0
    for slot in range(count):
        surplus = owned[label[slot]] - owned[label[found]]
        if surplus > 0 or (surplus == 0 and last_used[slot] < last_used[found]):
            found = slot
    return found


@inner
def _vacate(layer: Layer, channel: int, most: int, newcomer: int) -> int:
    slot = int(layer.filled[channel])
    if slot < most:
        layer.filled[channel] += 1
    else:
        slot = _most_dispensable(layer.label[channel], layer.last_used[channel], slot, newcomer)
    layer.label[channel, slot] = NO_LABEL
    return slot


@inner
def _learn(layer: Layer, channel: int, slot: int, low: Array, high: Array, label: int, now: int) -> None:
    is_new = layer.label[channel, slot] == NO_LABEL
    lows, highs = layer.low, layer.high
    for feature in range(layer.edges[channel], layer.edges[channel + 1]):
        lows[feature, slot] = low[feature] if is_new else min(low[feature], lows[feature, slot])
        highs[feature, slot] = high[feature] if is_new else max(high[feature], highs[feature, slot])
    layer.size[channel, slot] = _size(lows[:, slot], highs[:, slot], layer.edges[channel], layer.edges[channel + 1])
    layer.label[channel, slot], layer.last_used[channel, slot] = label, now


@compiled
def learn_per_channel(
    layer: Layer, rows: Array, present: Array, labels: Array, vigilance: Array, most: int, seen: int
) -> None:
    """A Simplified Fuzzy ARTMAP in each channel."""
    slots = layer.label.shape[1]
    joined, match, choice = np.zeros(slots, np.float32), np.zeros(slots, np.float64), np.zeros(slots, np.float64)
    for channel in range(len(vigilance)):  # The outer loop, so that its categories stay in the processor's cache.
        for sample in range(len(rows)):
            if not present[sample, channel]:
                continue
            row, count = rows[sample], layer.filled[channel]
            _compare(layer, channel, row, joined, match, choice)
            slot = _winner(match, choice, count, vigilance[channel])
            while slot != NOTHING and layer.label[channel, slot] != labels[sample]:
                slot = _winner(match, choice, count, match[slot] + TRACKING_STEP)
            if slot == NOTHING:
                slot = _vacate(layer, channel, most, labels[sample])
            _learn(layer, channel, slot, row, row, labels[sample], seen + sample)


@compiled
def best_by_class(layer: Layer, rows: Array, present: Array, matches: Array, choices: Array) -> None:
    """Fill two arrays of NaN, by sample, class and channel."""
    slots = layer.label.shape[1]
    joined, match, choice = np.zeros(slots, np.float32), np.zeros(slots, np.float64), np.zeros(slots, np.float64)
    for channel in range(len(layer.filled)):
        for sample in range(len(rows)):
            if not present[sample, channel]:
                continue
            _compare(layer, channel, rows[sample], joined, match, choice)
            for slot in range(layer.filled[channel]):
                label = layer.label[channel, slot]
                if label != NO_LABEL:
                    best_match, best_choice = matches[sample, label, channel], choices[sample, label, channel]
                    matches[sample, label, channel] = best_match if best_match > match[slot] else match[slot]
                    choices[sample, label, channel] = best_choice if best_choice > choice[slot] else choice[slot]


@compiled
def vote(choices: Array, weights: Array, winners: Array) -> None:
    """The class with the highest weighted sum of choices, among those that share a channel with the sample."""
    samples, classes, channels = choices.shape
    usual = np.zeros(channels, np.float64)
    for sample in range(samples):
        # Where a class lacks a channel it gets the others' mean. Some channels score high for everyone, so both
        # zero and its own mean would let the sensors that it was learned with decide.
        for channel in range(channels):
            total, known = 0.0, 0
            for label in range(classes):
                if not np.isnan(choices[sample, label, channel]):
                    total, known = total + choices[sample, label, channel], known + 1
            usual[channel] = total / max(known, 1)
        winners[sample], best = NO_LABEL, 0.0
        for label in range(classes):
            score, is_candidate = 0.0, False
            for channel in range(channels):
                choice = choices[sample, label, channel]
                score += weights[channel] * (usual[channel] if np.isnan(choice) else choice)
                is_candidate |= weights[channel] * choice > 0
            if is_candidate and score > best:
                winners[sample], best = label, score


@inner
def _compare_top(
    top: Layer, low: Array, high: Array, present: Array, weights: Array, match: Array, choice: Array
) -> None:
    """Only the channels that both the input and a category have count. A top category has one slot in them all."""
    count, joined = top.filled[0], np.zeros(top.label.shape[1], np.float32)
    overlap, input_norm = np.zeros(count, np.float64), np.zeros(count, np.float64)
    category_norm = np.zeros(count, np.float64)
    for channel in range(len(weights)):
        if not present[channel]:
            continue
        _join(top, channel, low, high, joined)
        first, end = top.edges[channel], top.edges[channel + 1]
        width, size = float(end - first), _size(low, high, first, end)
        for slot in range(count):
            if top.label[channel, slot] != NO_LABEL:
                overlap[slot] += weights[channel] * (width - joined[slot])
                input_norm[slot] += weights[channel] * (width - size)
                category_norm[slot] += weights[channel] * max(width - top.size[channel, slot], 0.0)
    for slot in range(count):
        has_overlap = overlap[slot] > 0
        match[slot] = overlap[slot] / input_norm[slot] if has_overlap else 0.0
        choice[slot] = overlap[slot] / (ALPHA + category_norm[slot]) if has_overlap else 0.0


@inner
def _highest(by_channel: Array, slot: int) -> int:
    """A top category's label or last use, which only the channels that it has hold."""
    highest = NO_LABEL
    for channel in range(len(by_channel)):
        highest = max(highest, by_channel[channel, slot])
    return highest


@inner
def _vacate_top(top: Layer, most: int, newcomer: int) -> int:
    slot = count = int(top.filled[0])
    if count >= most:
        label, last_used = np.zeros(count, np.int64), np.zeros(count, np.int64)
        for each in range(count):
            label[each], last_used[each] = _highest(top.label, each), _highest(top.last_used, each)
        slot = _most_dispensable(label, last_used, count, newcomer)
    for channel in range(len(top.filled)):
        top.filled[channel], top.label[channel, slot] = max(count, slot + 1), NO_LABEL
    return slot


@compiled
def learn_two_level(
    layer: Layer,
    top: Layer,
    rows: Array,
    present: Array,
    labels: Array,
    vigilance: Array,
    top_vigilance: float,
    weights: Array,
    most: int,
    seen: int,
) -> None:
    """An unlabelled Fuzzy ART in each channel, whose winners are the input of one labelled module.

    A channel's category notes the class that used it last, only to choose which to replace when there is no room.
    """
    channels, slots = layer.label.shape
    joined, winners = np.zeros(slots, np.float32), np.zeros(channels, np.int64)
    match, choice = np.zeros((channels, slots), np.float64), np.zeros((channels, slots), np.float64)
    top_match, top_choice = np.zeros(top.label.shape[1], np.float64), np.zeros(top.label.shape[1], np.float64)
    low, high = np.zeros(rows.shape[1], np.float32), np.zeros(rows.shape[1], np.float32)
    for sample in range(len(rows)):
        row, has, sensors = rows[sample], present[sample], 0
        for channel in range(channels):
            if has[channel]:
                _compare(layer, channel, row, joined, match[channel], choice[channel])
                sensors += 1
        if not sensors:
            continue
        raised = 0.0
        while True:
            least_margin, is_new_input = np.inf, raised == 0
            for channel in range(channels):
                if not has[channel]:
                    continue
                slot = _winner(match[channel], choice[channel], layer.filled[channel], vigilance[channel] + raised)
                is_new_input |= slot != winners[channel]
                winners[channel] = slot
                if slot != NOTHING:
                    least_margin = min(least_margin, match[channel, slot] - vigilance[channel] - raised)
                for feature in range(layer.edges[channel], layer.edges[channel + 1]):
                    low[feature] = row[feature] if slot == NOTHING else min(row[feature], layer.low[feature, slot])
                    high[feature] = row[feature] if slot == NOTHING else max(row[feature], layer.high[feature, slot])
            if is_new_input:
                _compare_top(top, low, high, has, weights, top_match, top_choice)
            top_slot = _winner(top_match, top_choice, top.filled[0], top_vigilance + raised)
            if top_slot == NOTHING or _highest(top.label, top_slot) == labels[sample]:
                break
            raised += min(least_margin, top_match[top_slot] - top_vigilance - raised) + TRACKING_STEP
        if top_slot == NOTHING:
            top_slot = _vacate_top(top, most, labels[sample])
        for channel in range(channels):
            if has[channel]:
                slot = (
                    _vacate(layer, channel, most, labels[sample]) if winners[channel] == NOTHING else winners[channel]
                )
                _learn(layer, channel, slot, row, row, labels[sample], seen + sample)
                _learn(top, channel, top_slot, low, high, labels[sample], seen + sample)


@compiled
def predict_two_level(layer: Layer, top: Layer, rows: Array, present: Array, weights: Array, winners: Array) -> None:
    channels, slots = layer.label.shape
    joined, has = np.zeros(slots, np.float32), np.zeros(channels, np.bool_)
    slots = max(slots, top.label.shape[1])
    match, choice = np.zeros(slots, np.float64), np.zeros(slots, np.float64)
    low, high = np.zeros(rows.shape[1], np.float32), np.zeros(rows.shape[1], np.float32)
    for sample in range(len(rows)):
        for channel in range(channels):
            slot = NOTHING
            if present[sample, channel]:
                _compare(layer, channel, rows[sample], joined, match, choice)
                slot = _winner(match, choice, layer.filled[channel], 0.0)
            has[channel] = slot != NOTHING
            if has[channel]:
                for feature in range(layer.edges[channel], layer.edges[channel + 1]):
                    low[feature], high[feature] = layer.low[feature, slot], layer.high[feature, slot]
        _compare_top(top, low, high, has, weights, match, choice)
        slot = _winner(match, choice, top.filled[0], 0.0)
        winners[sample] = NO_LABEL if slot == NOTHING else _highest(top.label, slot)
