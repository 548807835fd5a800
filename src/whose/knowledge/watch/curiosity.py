"""Whom in the live view a robot might go and look at, as it cannot tell who they are."""

import math
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from whose.knowledge.watch.live import Bystander, View
from whose.ontology.located import BestView
from whose.ontology.occupancy import OnTheFloor
from whose.ontology.space import Pose
from whose.ontology.times import MINUTE, SECOND, Milliseconds

_Seek = Callable[[Pose, OnTheFloor], BestView | None]
"""From the person and the robot."""

_UNKNOWN_FOR = 3 * SECOND
"""A face may yet turn by itself."""
_REMEMBERED, _BETWEEN_OFFERS = 10 * MINUTE, MINUTE
_SAME_SPOT, _A_FEW_STEPS, _WALKING = 0.7, 3, 1 / SECOND
"""In metres, and metres a millisecond."""
_STAYS_WITHIN, _WORTH_A_DRIVE = 0.5, 0.3
_IN_PLAIN_VIEW = 2
"""Whoever faces the camera from so near, and is still unknown, is a stranger."""


@dataclass
class _Met:
    at: OnTheFloor
    last_seen: Milliseconds
    stood_at: OnTheFloor
    since: Milliseconds
    is_settled: bool = False
    """They were recognised or plainly seen, or a view of them was offered."""


class Curiosity:
    """It follows people by where they are, since a camera loses them whenever the robot turns."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._met: list[_Met] = []
        self._offered_at: Milliseconds | None = None

    def offer(self, views: Sequence[View], best_view: _Seek) -> BestView | None:
        """One for each person at most."""
        with self._lock:
            return next(filter(None, [self._offer_in(view, best_view) for view in views]), None)

    def _offer_in(self, view: View, best_view: _Seek) -> BestView | None:
        if not ((viewpoint := view.frame.viewpoint) and viewpoint.is_localised):
            return None
        time, robot = view.frame.time, viewpoint.calibration.position[:2]
        unknown = self._unknown_in(view, robot)
        if self._offered_at is not None and abs(time - self._offered_at) < _BETWEEN_OFFERS:
            return None
        for met, person in unknown:
            found, met.since = best_view(person, robot), time
            met.is_settled = bool(found and found.pose)
            if found and found.pose and math.dist(robot, (found.pose.x, found.pose.y)) > _WORTH_A_DRIVE:
                self._offered_at = time
                return found
        return None

    def _unknown_in(self, view: View, robot: OnTheFloor) -> list[tuple[_Met, Pose]]:
        """Those who have stayed where they are for a while, the nearest first."""
        time, unknown = view.frame.time, []
        free = [each for each in self._met if abs(time - each.last_seen) < _REMEMBERED]
        self._met = []
        for person in view.people:
            if not person.position:
                continue
            self._met.append(met := _followed(free, person.position[:2], time))
            met.is_settled |= _is_seen_well(person, math.dist(met.at, robot))
            if not met.is_settled and person.heading is not None and time - met.since >= _UNKNOWN_FOR:
                unknown.append((met, Pose(*met.at, person.heading)))
        self._met += free
        return sorted(unknown, key=lambda each: math.dist(each[0].at, robot))


def _followed(free: list[_Met], at: OnTheFloor, time: Milliseconds) -> _Met:
    """The nearest of the `free` who could have walked here, who is taken from them. Or else somebody new."""

    def could_be(met: _Met) -> bool:
        return math.dist(met.at, at) <= min(_SAME_SPOT + _WALKING * abs(time - met.last_seen), _A_FEW_STEPS)

    if not (met := min(filter(could_be, free), key=lambda each: math.dist(each.at, at), default=None)):
        return _Met(at, time, at, time)
    free.remove(met)
    if math.dist(met.stood_at, at) > _STAYS_WITHIN or abs(time - met.last_seen) > _UNKNOWN_FOR:
        met.stood_at, met.since = at, time
    met.at, met.last_seen = at, time
    return met


def _is_seen_well(person: Bystander, metres: float) -> bool:
    return bool(person.name) or (person.faces_the_camera and metres <= _IN_PLAIN_VIEW)
