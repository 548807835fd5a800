"""What is remembered of a person or a thing from one look to the next."""

from collections import deque
from dataclasses import dataclass, field
from typing import NamedTuple
from weakref import WeakSet

import numpy as np

from whose.ontology.times import Milliseconds
from whose.ontology.values import Relation
from whose.perception.categorising import Votes
from whose.perception.geometry import Box, Floats

_MOST_WAITING = 2_000


@dataclass(eq=False)
class Track:
    first_box: Box
    box: Box
    colours: Floats
    velocity: Floats = field(default_factory=lambda: np.zeros(2, np.float32))
    """In pixels a millisecond."""
    last_seen: Milliseconds = 0
    looks: int = 0
    missed: int = 0
    ended: bool = False
    moved: bool = False
    views: list[Floats] = field(default_factory=list)
    """Of a person's face, or of a thing."""
    beside: "WeakSet[Track]" = field(default_factory=WeakSet)
    """Those seen at the same moment, which are therefore others."""
    identity: str | None = None
    is_forgotten: bool = False
    not_identities: set[str] = field(default_factory=set)

    def name(self, identity: str) -> None:
        self.identity = identity
        for other in self.beside:
            other.not_identities.add(identity)


@dataclass(eq=False)
class PersonTrack(Track):
    looks_in_front: int = 0
    """Alone in the picture, or much larger than anybody else."""
    outfit: list[Floats] = field(default_factory=list)
    """Views of their clothes."""


class Carry(NamedTuple):
    time: Milliseconds
    relation: Relation


@dataclass(eq=False)
class ThingTrack(Track):
    carrier: PersonTrack | None = None
    """A thing that changes hands begins a new track."""
    looks_carried: int = 0
    looks_held_fast: int = 0
    looks_larger_than_fingers: int = 0
    """Detectors take bare fingers for a remote or a phone."""
    votes: list[Votes] = field(default_factory=list)
    close_ups: list[Votes] = field(default_factory=list)
    opinions: list[Votes] = field(default_factory=list)
    """For each view: what the detector took it for, in the whole picture and close up, and what the classifier did."""
    neighbours: "dict[ThingTrack, None]" = field(default_factory=dict)
    """What was in view while it was carried, and might be its double."""
    unreported: deque[Carry] = field(default_factory=lambda: deque(maxlen=_MOST_WAITING))

    def carry(self, carrier: PersonTrack, carry: Carry, is_fast: bool) -> None:
        self.carrier = carrier
        self.looks_carried += 1
        self.looks_held_fast += is_fast
        self.unreported.append(carry)


@dataclass(eq=False)
class WornTrack(ThingTrack):
    category: str = ""
    confidences: deque[float] = field(default_factory=lambda: deque(maxlen=_MOST_WAITING))
    """One for each look at its spot. A bare spot counts against, so that a few mistaken looks make no hat."""


def is_due(views: int, looks: int, most: int) -> bool:
    """Whether to take another view: in every look at first, and then seldom, so that they show many sides."""
    return views < most and (views < most / 2 or looks >= most / 2 + (views - most / 2 + 1) ** 2 * 2)
