"""The classifier's RAMs. Each holds only the addresses that it has seen, with a counter for every class."""

import numpy as np

from whose.errors import InputError
from whose.perception.compiling import Array, summed_in_any_order

FULL_COUNT = 65535
LEAST_ROOM = 16
_SLOTS_A_ROW = 2
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


class Rams:
    """A hash table leads from an address to its row. Row 0 stays empty, and answers for all that were never seen."""

    def __init__(self, count: int, tuple_size: int) -> None:
        self.tuple_size = tuple_size
        self.table: Array = np.zeros((count, 1), np.uint32)
        self.addresses: Array = np.zeros((count, 1), np.uint64)
        self.counters: Array = np.zeros((count, 1, 0), np.uint16)
        self.filled: Array = np.zeros(count, np.uint32)
        self.samples: Array = np.zeros(0, np.int64)
        """How many each class has learned."""

    def __len__(self) -> int:
        return len(self.filled)

    def room_within(self, max_bytes: int, classes: int) -> int:
        """How many addresses each RAM may hold."""
        row = len(self) * (4 * _SLOTS_A_ROW + 8 + 2 * classes)
        if max_bytes < (least := row * (LEAST_ROOM + 1)):
            raise InputError(f"max_bytes must be at least {least} for {len(self)} RAMs and {classes} classes.")
        return min(max_bytes // row - 1, 2**28)

    def relabel(self, moved: Array, classes: int, most: int) -> None:
        """Make way for new classes. `moved` says where the old ones go."""
        if self._room > most:
            self._resize(most, most)
        counters, samples = np.zeros((*self.addresses.shape, classes), np.uint16), np.zeros(classes, np.int64)
        counters[..., moved], samples[moved] = self.counters, self.samples
        self.counters, self.samples = counters, samples

    def learn(self, addresses: Array, classes: Array, most: int, to_come: int) -> None:
        """At most `most // 4` samples, of a batch that has `to_come` more. It uses up `addresses`."""
        possible, fullest = 2**self.tuple_size, int(self.filled.max())
        needed = min(fullest + len(classes), possible)
        if needed > most:
            self._resize(most, most // 2)
        elif not needed <= self._room <= most:
            foreseen = needed + to_come * fullest // max(int(self.samples.sum()), 1)
            self._resize(min(max(foreseen, 2 * self._room), possible, most), most)
        _add(self.table, self.addresses, self.filled, addresses)
        _count(self.counters, addresses, classes)
        self.samples += np.bincount(classes, minlength=len(self.samples))

    def respond(self, addresses: Array) -> tuple[Array, Array]:
        """How many RAMs know each sample, by class, and the winners. It uses up `addresses`."""
        samples = addresses.shape[1]
        responses, winners = np.zeros((samples, len(self.samples)), np.int32), np.empty(samples, np.int64)
        _find(self.table, self.addresses, addresses)
        _respond(self.counters, addresses, responses)
        _bleach(self.counters, addresses, responses, np.empty(len(self.samples), np.int32), winners)
        return responses, winners

    def bit_shares(self) -> Array:
        """How often each bit of each address was set, from 0 to 1, by class, RAM and bit."""
        shares = np.empty((len(self.samples), len(self), self.tuple_size))
        for ram, filled in enumerate(self.filled):
            bits = self.addresses[ram, : filled + 1, None] >> np.arange(self.tuple_size, dtype=np.uint64) & np.uint64(1)
            counters = self.counters[ram, : filled + 1].T.astype(float)
            shares[:, ram] = counters @ bits / np.maximum(counters.sum(axis=1, keepdims=True), 1)
        return shares

    @property
    def _room(self) -> int:
        return int(self.addresses.shape[1] - 1)

    def _forget(self, ram: int, kept: int) -> None:
        """Keep what has the greatest share of some class's samples, so that a small class is not crowded out."""
        worth = (self.counters[ram, 1 : self.filled[ram] + 1] / np.maximum(self.samples, 1)).max(axis=1)
        rows = np.sort(np.argsort(worth, kind="stable")[-kept:]) + 1
        for array in (self.addresses[ram], self.counters[ram]):
            array[1 : kept + 1] = array[rows]
            array[kept + 1 :] = 0
        self.filled[ram] = kept

    def _resize(self, room: int, kept: int) -> None:
        for ram in np.flatnonzero(self.filled > kept):
            self._forget(int(ram), kept)
        addresses, counters, filled = self.addresses, self.counters, self.filled
        # Unlike `zeros`, `full` asks the system for huge pages.
        self.table = np.full((len(self), room * _SLOTS_A_ROW), 0, np.uint32)
        self.addresses = np.full((len(self), room + 1), 0, np.uint64)
        self.counters = np.full((len(self), room + 1, len(self.samples)), 0, np.uint16)
        self.filled = np.zeros_like(filled)
        for ram in np.flatnonzero(filled):
            one, rows = slice(ram, ram + 1), slice(1, filled[ram] + 1)
            self.counters[ram, rows] = counters[ram, rows]
            again = addresses[one, rows].copy()
            _add(self.table[one], self.addresses[one], self.filled[one], again)


@summed_in_any_order
def _slot(table: Array, known: Array, ram: int, address: np.uint64) -> np.uint64:
    """Where the address is in the table, or would go."""
    slots, half, one = np.uint64(table.shape[1]), np.uint64(32), np.uint64(1)
    slot = (address * _GOLDEN >> half) * slots >> half
    # One test, as two would branch on whether the address is new, which no processor can foresee.
    while min(np.uint64(table[ram, slot]), known[ram, table[ram, slot]] ^ address):
        slot = slot + one if slot + one < slots else np.uint64(0)
    return slot


@summed_in_any_order
def _find(table: Array, known: Array, addresses: Array) -> None:
    """Replace each address by its row."""
    for ram in range(len(table)):
        for sample in range(addresses.shape[1]):
            addresses[ram, sample] = table[ram, _slot(table, known, ram, addresses[ram, sample])]


@summed_in_any_order
def _add(table: Array, known: Array, filled: Array, addresses: Array) -> None:
    """The same, giving a row to each that has none."""
    for ram in range(len(table)):
        count = np.uint64(filled[ram])
        for sample in range(addresses.shape[1]):
            address = addresses[ram, sample]
            slot = _slot(table, known, ram, address)
            is_new = np.uint64(table[ram, slot] == 0)
            count += is_new
            row = np.uint64(table[ram, slot]) + is_new * count
            table[ram, slot], known[ram, row], addresses[ram, sample] = row, address, row
        filled[ram] = count


@summed_in_any_order
def _count(counters: Array, rows: Array, classes: Array) -> None:
    for ram in range(len(counters)):
        for sample in range(len(classes)):
            row, label = rows[ram, sample], np.uint64(classes[sample])
            counters[ram, row, label] = min(counters[ram, row, label] + 1, FULL_COUNT)


@summed_in_any_order
def _respond(counters: Array, rows: Array, responses: Array) -> None:
    for ram in range(len(counters)):
        for sample in range(len(responses)):
            row = rows[ram, sample]
            for label in range(responses.shape[1]):
                responses[sample, label] += counters[ram, row, label] > 0


@summed_in_any_order
def _bleach(counters: Array, rows: Array, responses: Array, standing: Array, winners: Array) -> None:
    """Among the classes that tie, count only higher and higher counters, and drop whichever falls behind."""
    for sample in range(len(responses)):
        for label in range(len(standing)):
            standing[label] = responses[sample, label]
        bleach = 0
        while True:
            best, tied = -1, 0
            for label in range(len(standing)):
                if standing[label] > best:
                    best, tied, winners[sample] = standing[label], 0, label
                tied += standing[label] == best
            if tied == 1 or best == 0:
                break
            lowest = FULL_COUNT
            for label in range(len(standing)):
                if standing[label] < best:
                    standing[label] = -1
                    continue
                standing[label] = 0
                for ram in range(len(counters)):
                    count = counters[ram, rows[ram, sample], label]
                    standing[label] += count > bleach
                    lowest = min(lowest, count if count > bleach else FULL_COUNT)
            bleach = lowest
