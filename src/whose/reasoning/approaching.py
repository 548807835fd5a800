"""Where a robot should stand to pick a thing up."""

import math
from collections.abc import Callable, Iterator

from whose.ontology.layout import Layout
from whose.ontology.occupancy import OnTheFloor
from whose.ontology.space import Pose

PERSONAL_SPACE = 0.45
"""Metres that a robot keeps from anybody."""

_AT_EASE = 0.8
"""The share of its reach at which an arm works best."""
_ELBOW_ROOM = 0.1
_FURTHEST, _STEP, _DIRECTIONS = 2.0, 0.05, 36
_OUT_OF_REACH, _ROUND_THE_SIDE = 10, 0.2
"""Costs: of a metre beyond its reach, and of a radian away from where it was seen. A metre within reach costs 1."""
_OWN_FURNITURE = 0.6
"""What is occupied so near to a thing is what it stands on, and hides nothing."""


def approach(thing: OnTheFloor, seen_from: OnTheFloor | None, layout: Layout, *, is_held: bool = False) -> Pose | None:
    """It faces the thing, from the side from which that was seen if it can. None if the robot cannot get near."""
    room = layout.room_at(thing)
    if not (seen_from or room or layout.grid):
        return None
    nearest = layout.radius + (PERSONAL_SPACE if is_held else _ELBOW_ROOM)
    # With no outline of the room, the far side of the thing may be behind a wall.
    spots = _spots_around(thing, seen_from, nearest, layout.reach, math.pi if room else math.pi / 2)
    spot = next(filter(_room_to_stand(thing, seen_from, room, layout), spots), None)
    return facing(thing, spot) if spot else None


def facing(target: OnTheFloor, spot: OnTheFloor) -> Pose:
    return Pose(*spot, round(math.atan2(target[1] - spot[1], target[0] - spot[0]), 3))


def _spots_around(
    thing: OnTheFloor, seen_from: OnTheFloor | None, nearest: float, reach: float, widest: float
) -> Iterator[OnTheFloor]:
    """The best first."""
    side = math.atan2(seen_from[1] - thing[1], seen_from[0] - thing[0]) if seen_from else 0
    turns = (math.remainder(math.tau * step / _DIRECTIONS, math.tau) for step in range(_DIRECTIONS))
    ranges = [nearest + _STEP * step for step in range(int(max(_FURTHEST, reach) / _STEP))]
    costs = {metres: abs(metres - _AT_EASE * reach) + _OUT_OF_REACH * max(metres - reach, 0) for metres in ranges}
    spots = sorted(
        (cost + _ROUND_THE_SIDE * abs(turn), metres, turn)
        for turn in turns
        if abs(turn) <= widest or not seen_from
        for metres, cost in costs.items()
    )
    for _, metres, turn in spots:
        yield round(thing[0] + metres * math.cos(side + turn), 2), round(thing[1] + metres * math.sin(side + turn), 2)


def _room_to_stand(
    thing: OnTheFloor, seen_from: OnTheFloor | None, room: str, layout: Layout
) -> Callable[[OnTheFloor], bool]:
    """A laser's map has only the legs of a table, so the furniture's outlines count too."""
    grid, radius = layout.grid, layout.radius
    furniture = [each for each in layout.furniture if each.distance_to(thing) <= 2 * _FURTHEST]
    outlines = [each for each in layout.rooms if each.name == room]
    # A camera on a wall says nothing of where a robot can get to.
    can_reach = (
        grid.reach_from(seen_from, radius) if grid and seen_from and grid.is_near_room(seen_from, radius) else None
    )

    def has_room(spot: OnTheFloor) -> bool:
        if grid and not (can_reach(spot) if can_reach else grid.is_free(spot, radius)):
            return False
        if room and not any(
            each.contains(spot) and (grid or each.distance_to_edge(spot) > radius) for each in outlines
        ):
            return False
        is_in_sight = not grid or grid.sees(spot, thing, _OWN_FURNITURE)
        return is_in_sight and all(each.distance_to(spot) > radius for each in furniture)

    return has_room
