"""Following people and things from one look to the next."""

from collections import Counter, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar
from weakref import WeakSet

import numpy as np
from scipy.optimize import linear_sum_assignment

from whose.ontology.times import SECOND, Milliseconds
from whose.ontology.values import Relation
from whose.perception.appearance import colours
from whose.perception.geometry import Box, Floats, Image

_FURTHEST_STEP = 1.0
_MOVED = 0.25
"""Both in sizes of the box."""
_SAME_COLOURS = 0.75
_IMPOSSIBLE = 1e6
_LOST_AFTER_LOOKS = 5
_LOST_AFTER = 10 * SECOND
_MOST_WAITING = 2_000


@dataclass(eq=False)
class Track:
    first_box: Box
    box: Box
    colours: Floats
    last_seen: Milliseconds = 0
    looks: int = 0
    missed: int = 0
    ended: bool = False
    moved: bool = False
    views: list[Floats] = field(default_factory=list)
    """Embeddings: of a person's face, or of a thing."""
    beside: "WeakSet[Track]" = field(default_factory=WeakSet)
    """Those seen at the same moment, which are therefore others."""
    identity: str | None = None
    not_identities: set[str] = field(default_factory=set)

    def name(self, identity: str) -> None:
        self.identity = identity
        for other in self.beside:
            other.not_identities.add(identity)


@dataclass(eq=False)
class PersonTrack(Track):
    looks_in_front: int = 0
    """Alone in the picture, or much larger than anybody else."""


class Carry(NamedTuple):
    time: Milliseconds
    person: PersonTrack
    relation: Relation


@dataclass(eq=False)
class ThingTrack(Track):
    looks_carried: int = 0
    looks_held_fast: int = 0
    """Worn, or with fingers around it."""
    votes: Counter[str] = field(default_factory=Counter)
    """Summed over the close-ups, of which there are as many as views."""
    unreported: deque[Carry] = field(default_factory=lambda: deque(maxlen=_MOST_WAITING))


T = TypeVar("T", bound=Track)


class Tracker(Generic[T]):
    def __init__(self, new_track: Callable[[Box, Box, Floats], T]) -> None:
        self._new_track = new_track
        self.live: list[T] = []

    def follow(
        self, time: Milliseconds, image: Image, boxes: Sequence[Box], may_be: Callable[[int, T], bool] | None = None
    ) -> list[T]:
        """The track of each box. `may_be` can rule out that a numbered box continues a track."""
        seen = [(box, colours(image, box)) for box in boxes]
        costs = np.full((len(seen), len(self.live)), _IMPOSSIBLE)
        for (row, column), _ in np.ndenumerate(costs):
            if may_be is None or may_be(row, self.live[column]):
                costs[row, column] = _cost(self.live[column], *seen[row])
        pairs = zip(*linear_sum_assignment(costs), strict=True)
        continued = {row: self.live[column] for row, column in pairs if costs[row, column] < _IMPOSSIBLE}
        tracks = [continued.get(row) or self._new_track(box, box, hues) for row, (box, hues) in enumerate(seen)]

        self.live += [track for track in tracks if not track.looks]
        for track in self.live:
            track.missed += 1
        for track, (box, hues) in zip(tracks, seen, strict=True):
            track.box, track.colours, track.last_seen, track.missed = box, hues, time, 0
            track.looks += 1
            track.moved |= _has_moved(track.first_box, box)
        for track in tracks:
            others = [other for other in tracks if other.box.iou(track.box) < 0.1]
            track.beside.update(others)
            track.not_identities.update(other.identity for other in others if other.identity)
        return tracks

    def end_lost(self, time: Milliseconds) -> list[T]:
        return self._end([t for t in self.live if t.missed >= _LOST_AFTER_LOOKS or time - t.last_seen > _LOST_AFTER])

    def end_all(self) -> list[T]:
        return self._end(self.live)

    def _end(self, tracks: list[T]) -> list[T]:
        for track in tracks:
            track.ended = True
        self.live = [track for track in self.live if not track.ended]
        return tracks


def _cost(track: Track, box: Box, hues: Floats) -> float:
    step = float(np.linalg.norm(box.centre - track.box.centre)) / max(box.size, track.box.size)
    growth = abs(float(np.log(box.size / track.box.size)))
    likeness = float(hues @ track.colours)
    if step > _FURTHEST_STEP or growth > np.log(2) or likeness < _SAME_COLOURS:
        return _IMPOSSIBLE
    return step + growth + 3 * (1 - likeness)


def _has_moved(before: Box, now: Box) -> bool:
    """Both opposite edges must shift: a thing that is partly hidden loses only one."""
    shifts = np.subtract(now, before).reshape(2, 2)
    together = np.where(shifts[0] * shifts[1] > 0, np.abs(shifts).min(axis=0), 0)
    return bool(np.linalg.norm(together) > _MOVED * max(before.size, now.size))
