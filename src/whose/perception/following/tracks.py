"""What is remembered of a person or a thing from one look to the next."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple
from weakref import WeakSet

import numpy as np

from whose.ontology.times import SECOND, Milliseconds
from whose.ontology.values import Relation
from whose.perception.anatomy.bodies import Body
from whose.perception.detecting.categorising import Votes
from whose.perception.detecting.close_ups import CloseUp
from whose.perception.geometry import Box, Floats
from whose.perception.space.sites import NOWHERE, Site
from whose.perception.things.cutouts import Cutout

AN_INSTANT = 0.7 * SECOND
"""Too short for one person or thing to take another's place."""

_MOST_WAITING = 2_000
_AT_REST_AFTER = 20 * SECOND
_MOVED = 0.25
"""In sizes of the box."""
_DISPLACED, _ASKEW = 0.15, 0.05
"""Metres, and radians."""
_MOSTLY = 0.8
_SURELY_BARE = 0.1
_FIRST_REST, _LONGEST_REST = 0.9 * SECOND, 30 * SECOND


@dataclass(eq=False)
class Track:
    first_box: Box
    box: Box
    colours: Floats
    velocity: Floats = field(default_factory=lambda: np.zeros(2, np.float32))
    """In pixels a millisecond."""
    last_seen: Milliseconds = 0
    followed: Box | None = None
    followed_at: Milliseconds = 0
    """Where its tracker has it, unless that has lost it since the detector's last find, and when it last did."""
    site: Site = NOWHERE
    """At the last look."""
    is_undisturbed: bool = False
    """Nothing has moved in its box since."""
    is_left_behind: bool = False
    """The camera has driven past it."""
    looks: int = 0
    missed: int = 0
    ended: bool = False
    moved: bool = False
    seemed_to_move: bool = False
    """To its tracker, since the last look."""
    views: list[Floats] = field(default_factory=list)
    """Of a person's face, or of a thing."""
    cutouts: list[Cutout] = field(default_factory=list)
    """Of a person's clothes, or of a thing, which are not views yet."""
    beside: "WeakSet[Track]" = field(default_factory=WeakSet)
    """Those seen at the same moment, which are therefore others."""
    identity: str | None = None
    is_forgotten: bool = False
    not_identities: set[str] = field(default_factory=set)

    @property
    def last_known(self) -> Milliseconds:
        return max(self.last_seen, self.followed_at)

    @property
    def present_box(self) -> Box | None:
        return self.followed

    @property
    def last_in_place(self) -> Milliseconds:
        """Until when it is known to have been where the last look found it."""
        return self.last_known if self.is_undisturbed and not self.missed else self.last_seen

    def is_unbroken(self, time: Milliseconds) -> bool:
        """Nothing else can have taken its place since it was last seen."""
        return self.followed is not None or time - self.last_seen <= AN_INSTANT

    def find_at(self, time: Milliseconds, box: Box) -> None:
        """The detector has found it. If that is where its tracker is, the way that the tracker took counts too."""
        is_borne_out = self.followed is not None and self.followed.iou(box) > 0.5
        self.moved |= _has_moved(self.first_box, box) or (self.seemed_to_move and is_borne_out)
        self.box, self.last_seen, self.missed, self.seemed_to_move = box, time, 0, False
        self.looks, self.is_undisturbed = self.looks + 1, True

    def follow_to(self, box: Box | None) -> None:
        self.followed, self.is_undisturbed = box, False
        self.seemed_to_move |= box is not None and _has_moved(self.first_box, box)

    def move_with_the_picture(self, camera: Floats) -> None:
        """So that a turn of the camera is not taken for its own movement."""
        self.first_box, self.box = self.first_box.moved_by(camera), self.box.moved_by(camera)

    def name(self, identity: str) -> None:
        self.identity = identity
        for other in self.beside:
            other.not_identities.add(identity)


@dataclass(eq=False)
class PersonTrack(Track):
    body: Body | None = None
    """At the last look."""
    stays: "dict[str, tuple[Milliseconds, Site, list[ThingTrack]]]" = field(default_factory=dict)
    """Their last look in each place, with what they seemed to carry, until it is reported."""
    is_near: bool = False
    looks_in_front: int = 0
    """Alone in the picture, or much larger than anybody else."""
    outfit: list[Floats] = field(default_factory=list)
    """Views of their clothes."""
    bare: dict[str, tuple[Milliseconds, float]] = field(default_factory=dict)
    """By category: when its spot was last seen to be bare, and for how long that holds."""

    @property
    def is_in_front(self) -> bool:
        return 2 * self.looks_in_front >= self.looks

    def note_spot(self, category: str, time: Milliseconds, confidence: float) -> None:
        """A spot that stays bare is looked at ever more seldom."""
        _, rest = self.bare.pop(category, (time, 0))
        if confidence < _SURELY_BARE:
            self.bare[category] = time, min(max(3 * rest, _FIRST_REST), _LONGEST_REST)

    def known_to_lack(self, time: Milliseconds) -> list[str]:
        return [category for category, (seen_at, rest) in self.bare.items() if time - seen_at < rest]


class Carry(NamedTuple):
    time: Milliseconds
    relation: Relation
    site: Site = NOWHERE


class Glimpse(NamedTuple):
    view: Floats
    sure_within: Callable[[float, Floats], float]
    """Takes its distance to an item and that item's views, and gives the distance that would prove it to be that."""


@dataclass(eq=False)
class Rest:
    """A thing's stay in one spot, in nobody's hand."""

    site: Site
    category: str = ""
    looks: int = 0
    waiting: deque[Callable[[], Cutout]] = field(default_factory=lambda: deque(maxlen=2))
    """They cut it out as it last stood in full view."""
    viewed: list[Glimpse] = field(default_factory=list)
    reported_at: Milliseconds | None = None


@dataclass(eq=False)
class ThingTrack(Track):
    carrier: PersonTrack | None = None
    """A thing that changes hands begins a new track."""
    relation: Relation | None = None
    """When it was last seen. None if it only stood there."""
    has_a_category: bool = False
    is_promising: bool = False
    """Its last look could count towards a handling, so that more are worth taking."""
    carried_at: Milliseconds = 0
    looks_carried: int = 0
    looks_held_fast: int = 0
    looks_larger_than_fingers: int = 0
    """Detectors take bare fingers for a remote or a phone."""
    votes: list[Votes] = field(default_factory=list)
    close_ups: list[Votes] = field(default_factory=list)
    opinions: list[Votes] = field(default_factory=list)
    """What the detector took it for, in the whole picture and close up, and what the classifier did."""
    unjudged: list[tuple[Votes, CloseUp]] = field(default_factory=list)
    for_an_opinion: list[CloseUp] = field(default_factory=list)
    """These wait for the detector, and for the classifier."""
    at_rest: Callable[[], Cutout] | None = None
    """Cuts it out as it last stood, with nobody before it. That is how it is best compared with its neighbours."""
    neighbours: "dict[ThingTrack, None]" = field(default_factory=dict)
    """What was in view while it was carried, and might be its double."""
    unreported: deque[Carry] = field(default_factory=lambda: deque(maxlen=_MOST_WAITING))
    first_site: Site = NOWHERE
    is_displaced: bool | None = None
    """Whether it has moved on the map. None if no two looks had its position."""
    has_camera_travelled: bool = False
    was_handled: bool = False
    rest: Rest | None = None

    @property
    def was_taken_along(self) -> bool:
        """To a driving camera, near things move against far ones. Then the map tells, or a hand that stays on it."""
        if not (self.moved and self.has_camera_travelled):
            return self.moved
        return self.looks_carried >= _MOSTLY * self.looks if self.is_displaced is None else self.is_displaced

    @property
    def is_being_carried(self) -> bool:
        return self.relation is not None and self.missed <= 1

    def carry(self, carrier: PersonTrack, carry: Carry, is_fast: bool) -> None:
        self.carrier, self.relation, self.carried_at = carrier, carry.relation, carry.time
        self.looks_carried += 1
        self.looks_held_fast += is_fast
        self.unreported.append(carry)

    def note_displacement(self) -> None:
        """After a look. An error in the camera's heading counts for more, the further away the thing is."""
        if (metres := self.site.metres_to(self.first_site)) is None:
            self.first_site = self.first_site if self.first_site.position else self.site
        else:
            self.is_displaced = self.is_displaced or metres > _DISPLACED + _ASKEW * self.site.range

    def settle(self, time: Milliseconds) -> None:
        """A thing may stand for days. That it once moved must not make a handling of a hand that passes later."""
        if not self.relation and time - self.carried_at > _AT_REST_AFTER:
            self.first_box, self.moved, self.carrier, self.looks = self.box, False, None, 1
            self.looks_carried = self.looks_held_fast = self.looks_larger_than_fingers = 0
            self.first_site, self.is_displaced = self.site, None
            self.has_camera_travelled = self.was_handled = False
            self.unreported.clear()


@dataclass(eq=False)
class WornTrack(ThingTrack):
    category: str = ""
    confidences: deque[float] = field(default_factory=lambda: deque(maxlen=_MOST_WAITING))
    """One for each look at its spot. A bare spot counts against, so that a few mistaken looks make no hat."""

    @property
    def last_known(self) -> Milliseconds:
        return self.carrier.last_known if self.carrier else self.last_seen

    @property
    def present_box(self) -> Box | None:
        if self.missed or not (self.carrier and self.carrier.followed):
            return None
        return Box.around(self.box.corners + self.carrier.followed.centre - self.carrier.box.centre)


def _has_moved(before: Box, now: Box) -> bool:
    """Both opposite edges must shift: a thing that is partly hidden loses only one."""
    shifts = now.corners - before.corners
    together = np.where(shifts[0] * shifts[1] > 0, np.abs(shifts).min(axis=0), 0)
    return bool(np.linalg.norm(together) > _MOVED * max(before.size, now.size))
