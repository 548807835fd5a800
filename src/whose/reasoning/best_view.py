"""Where a robot should stand to see somebody's face, after Lee and others' AUPAIR (2017)."""

import math
from collections.abc import Iterator, Sequence

from whose.errors import InputError
from whose.ontology.layout import Layout, Outline
from whose.ontology.located import BestView
from whose.ontology.occupancy import OnTheFloor
from whose.ontology.space import Pose
from whose.reasoning.approaching import PERSONAL_SPACE, facing

_BEST_RANGE, _RANGE_SPREAD, _TRAVEL_SPREAD = 1.5, 0.5, 5
_RANGES = (1, 1.25, 1.5, 1.75, 2, 2.25, 2.5)
_DEGREES = range(-80, 81, 10)
"""From where they face. Further round, there is no face to see."""
_OWN_SEAT = 0.5
"""What is occupied so near to somebody is their chair or their own legs, and hides nothing."""
_FURTHEST = 10_000


def best_view(
    person: Pose, robot: OnTheFloor, layout: Layout, closed: Sequence[Outline] = (), *, only_in_rooms: bool = False
) -> BestView:
    """The reachable pose of highest utility. The robot neither stands in a `closed` room nor drives through one.

    `only_in_rooms` keeps it within the rooms that have outlines, for a home with a private place that has none.
    """
    if not (isinstance(person, Pose) and len(robot) == 2):
        raise InputError("give the person as whose.Pose(x, y, yaw), and the robot as its x and y")
    if not all(abs(value) < _FURTHEST for value in (person.x, person.y, person.yaw, *robot)):
        raise InputError("the person or the robot is on no map; give x and y in metres, and the heading in radians")
    if not (grid := layout.grid):
        raise InputError("there is no occupancy map; give one, or keep one with `whose layout --map FILE.yaml`")
    at, keep_off = (person.x, person.y), layout.radius + PERSONAL_SPACE
    if any(room.contains(at) for room in closed):
        return BestView(None, "They are in a private place.")

    def is_barred(spot: OnTheFloor) -> bool:
        # A robot that is too near to them already may back away.
        is_too_near = math.dist(spot, at) < min(keep_off, math.dist(robot, at) - 2 * grid.resolution)
        return is_too_near or any(room.contains(spot) for room in closed)

    metres_to = grid.travel_from(robot, layout.radius, barred=is_barred)
    obstacles = [*closed, *layout.furniture]
    best = BestView(None, "From where it is, the robot can reach no spot that shows their face.")
    for quality, spot in sorted(_spots(person), reverse=True):
        # The drive is never shorter than the straight line, and finding its length is what takes time.
        if _utility(quality, math.dist(robot, spot)) <= best.utility or not grid.is_free(spot, layout.radius):
            continue
        if any(each.distance_to(spot) <= layout.radius for each in obstacles) or not grid.sees(spot, at, _OWN_SEAT):
            continue
        if only_in_rooms and not layout.room_at(spot):
            continue
        if (utility := _utility(quality, travel := metres_to(spot))) > best.utility:
            pose = facing(at, spot)
            say = f"Their face is best seen from {pose.x:.2f}, {pose.y:.2f}, a drive of {travel:.1f} m."
            best = BestView(pose, say, utility, round(travel, 2))
    return best


def _spots(person: Pose) -> Iterator[tuple[float, OnTheFloor]]:
    """Each after how well the face would be seen from there."""
    for metres in _RANGES:
        for turn in map(math.radians, _DEGREES):
            quality = (1 + math.cos(turn)) / 2 * math.exp(-((metres - _BEST_RANGE) ** 2) / _RANGE_SPREAD)
            x, y = person.x + metres * math.cos(person.yaw + turn), person.y + metres * math.sin(person.yaw + turn)
            yield quality, (round(x, 2), round(y, 2))


def _utility(quality: float, travel: float) -> float:
    return round(quality * math.exp(-travel / _TRAVEL_SPREAD), 6)
