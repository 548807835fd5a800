"""Where an item or a person was for a while, and what a person was doing."""

from collections.abc import Iterable, Iterator
from heapq import heapify, heappop, heappush
from itertools import count
from typing import Literal, NamedTuple

from whose.ontology.space import Location
from whose.ontology.times import Milliseconds


class Subject(NamedTuple):
    """Whom or what a stay is of."""

    kind: Literal["person", "item"]
    id: str


class Stay(NamedTuple):
    """From its first sighting to its last. People, items and places are given by their ids, and may be empty."""

    start: Milliseconds
    end: Milliseconds
    place: str = ""
    holder: str = ""
    """Who had the item."""
    location: Location | None = None
    """That of its last sighting."""
    activity: str = ""


def in_turn(stays: Iterable[Stay], gap: Milliseconds) -> list[Stay]:
    """One after another, oldest first. Those that say the same are joined if at most `gap` lies between them."""
    joined: list[Stay] = []
    for stay in _without_overlaps(stays):
        if joined and stay.start - joined[-1].end <= gap and _gist(stay) == _gist(joined[-1]):
            stay = stay._replace(start=joined.pop().start)
        joined.append(stay)
    return joined


def _without_overlaps(stays: Iterable[Stay]) -> Iterator[Stay]:
    """A stay that begins during another interrupts it."""
    numbers = count()

    def queued(stay: Stay) -> tuple[tuple[int, ...], Stay]:
        """Of those that begin together a mere moment goes first, as it interrupts nothing, and then the longest."""
        return (stay.start, stay.end > stay.start, -stay.end, next(numbers)), stay

    waiting = list(map(queued, sorted(stays, key=_gist)))
    heapify(waiting)
    while waiting:
        stay = heappop(waiting)[-1]
        if not waiting or (following := waiting[0][-1]).start >= stay.end:
            yield stay
            continue
        if stay.start < following.start:
            yield stay._replace(end=following.start, location=None)
        if stay.end > following.end:
            heappush(waiting, queued(stay._replace(start=following.end)))


def _gist(stay: Stay) -> tuple[str, str, str]:
    return stay.place, stay.holder, stay.activity
