"""Rows that put one item or person in two places at the very same time, as a log in whole minutes does."""

import pickle
from collections.abc import Iterable, Iterator
from tempfile import SpooledTemporaryFile

from whose.adapters.logs.times import BYTES_HELD_IN_MEMORY, unpickled
from whose.ontology.names import name_key
from whose.ontology.values import Sighting


def untied(sightings: Iterable[Sighting]) -> Iterator[Sighting]:
    """Each such move is a millisecond after the one before. They wait until the log has shown which way it runs."""
    together: list[Sighting] = []
    forwards = 0
    with SpooledTemporaryFile(BYTES_HELD_IN_MEMORY) as tied:
        for each in sightings:
            if (each.person and each.item) or each.activity or each.end is not None:
                yield each
                continue
            if together and each.time != together[0].time:
                forwards += 1 if each.time > together[0].time else -1
                if len(together) > 1 and list(_in_turn(together)) != together:
                    pickle.dump(together, tied)
                else:
                    yield from together
                together = []
            together.append(each)
        pickle.dump(together, tied)
        for rows in unpickled(tied):
            yield from _in_turn(rows if forwards >= 0 else reversed(rows))


def _in_turn(oldest_first: Iterable[Sighting]) -> Iterator[Sighting]:
    last: dict[tuple[str, str, str], tuple[tuple[str, str], int]] = {}
    for each in oldest_first:
        who = name_key(each.person), name_key(each.item), name_key(each.sensor)
        where = name_key(each.place), name_key(each.location.surface) if each.location else ""
        before, moves = last.get(who, (where, 0))
        last[who] = where, (moves := moves + (before != where))
        yield each._replace(time=each.time + moves) if moves else each
