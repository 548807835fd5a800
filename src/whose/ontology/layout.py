"""A home on the robot's map: the outlines of its rooms and furniture, and its occupancy."""

import math
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cached_property

from whose.errors import InputError
from whose.ontology.occupancy import Grid, OnTheFloor
from whose.ontology.space import Point, Pose

FLOOR = "floor"
CEILING = 3
MOST_OUTLINES, MOST_CORNERS = 500, 200

_FURTHEST, _LONGEST_REACH = 10_000, 3
_SMALLEST_AREA = 1e-3
_THRESHOLD = 0.25
"""A point in no room, but so near to one, is in its doorway or on its window sill."""
_OVERHANG, _UNEVEN = 0.1, 0.12
"""How far a thing may seem to be beside its furniture, and above or below its top."""


@dataclass(frozen=True)
class Outline:
    """A room, or with the `height` of its top a piece of furniture. Two corners are opposite ones of a rectangle."""

    name: str
    corners: list[tuple[float, float]]
    height: float | None = None

    def checked(self) -> "Outline":
        """With all its corners, each once."""
        try:
            corners = [(float(x), float(y)) for x, y in self.corners]
        except (TypeError, ValueError):
            raise InputError(f"the corners of {self.name} are not pairs of numbers; give x and y of each") from None
        if not all(abs(value) < _FURTHEST for corner in corners for value in corner):
            raise InputError(f"{self.name} has a corner that is on no map; give its x and y in metres")
        if len(corners) > MOST_CORNERS:
            raise InputError(f"{self.name} has {len(corners):,} corners; keep an outline to {MOST_CORNERS}")
        if len(corners) == 2:
            (x1, y1), (x2, y2) = corners
            corners = [(x1, y1), (x2, y1), (x2, y2), (x1, y2)]
        outline = Outline(self.name, [start for start, end in _edges(corners) if start != end], self.height)
        edges = outline.edges
        if any(_cross(*one, *other) for number, one in enumerate(edges) for other in edges[:number]):
            raise InputError(f"the outline of {self.name} crosses itself; give its corners in order, once round")
        if outline.area < _SMALLEST_AREA:
            raise InputError(f"{self.name} has no area; give two opposite corners, or three or more in order")
        if self.height is not None and not 0 < self.height <= CEILING:
            raise InputError(f"the height of {self.name} is {self.height}; give that of its top in metres, like 0.75")
        return outline

    @property
    def edges(self) -> list[tuple[OnTheFloor, OnTheFloor]]:
        return list(_edges(self.corners))

    @property
    def area(self) -> float:
        return abs(sum(_side((0, 0), start, end) for start, end in self.edges)) / 2

    def contains(self, at: OnTheFloor) -> bool:
        x, y = at
        crossings = (x1 + (y - y1) * (x2 - x1) / (y2 - y1) for (x1, y1), (x2, y2) in self.edges if (y1 > y) != (y2 > y))
        return sum(crossing > x for crossing in crossings) % 2 == 1

    def distance_to(self, at: OnTheFloor) -> float:
        """0 inside it."""
        return 0 if self.contains(at) else self.distance_to_edge(at)

    def distance_to_edge(self, at: OnTheFloor) -> float:
        return min(_distance_to_line(at, start, end) for start, end in self.edges)


@dataclass(frozen=True)
class OccupancyMap:
    """The fields of ROS's OccupancyGrid. `data` has percentages row by row, with -1 or as a byte 255 for unknown."""

    resolution: float
    origin: Pose
    width: int
    data: list[int] | bytes = field(repr=False)

    @property
    def grid(self) -> Grid:
        return Grid.of_message(self.resolution, self.origin, self.width, self.data)


@dataclass(frozen=True)
class MapExtent:
    """Of the known part of an occupancy map. `width` and `height` are in cells."""

    resolution: float
    origin: Pose
    width: int
    height: int


@dataclass(frozen=True)
class LayoutState:
    """A layout as users get it."""

    outlines: list[Outline]
    map: MapExtent | None
    radius: float
    reach: float


@dataclass(frozen=True)
class Layout:
    """`radius` is the robot's, and `reach` how far from its middle it can grasp. A room may have several outlines."""

    outlines: list[Outline] = field(default_factory=list)
    grid: Grid | None = None
    radius: float = 0.3
    reach: float = 0.85

    def __post_init__(self) -> None:
        if len(self.outlines) > MOST_OUTLINES:
            raise InputError(f"there are {len(self.outlines):,} outlines; keep them to {MOST_OUTLINES}")
        if not 0 < self.radius < self.reach <= _LONGEST_REACH:
            raise InputError(
                f"the robot's radius is {self.radius} and its reach {self.reach}; "
                "give both in metres from its middle, like 0.3 and 0.85"
            )

    @property
    def state(self) -> LayoutState:
        extent = MapExtent(grid.resolution, grid.origin, grid.width, grid.height) if (grid := self.grid) else None
        return LayoutState(deepcopy(self.outlines), extent, self.radius, self.reach)

    @cached_property
    def rooms(self) -> list[Outline]:
        return [each for each in self.outlines if each.height is None]

    @cached_property
    def furniture(self) -> list[Outline]:
        return [each for each in self.outlines if each.height is not None]

    def room_at(self, at: OnTheFloor) -> str:
        """Empty outside all rooms. Of a room within another, the smaller."""
        rooms = ((each.distance_to(at), each.area, each.name) for each in self._rooms_near(at))
        return min((each for each in rooms if each[0] <= _THRESHOLD), default=(0, 0, ""))[2]

    def rooms_around(self, at: OnTheFloor) -> list[Outline]:
        """There are several where one lies within another."""
        return [each for each in self._rooms_near(at) if each.contains(at)]

    def surface_at(self, foot: Point, *, is_held: bool = False) -> str:
        """What a thing is on or in, by its lowest point. Empty if it is in the air, or on furniture with no outline."""
        x, y, z = foot
        near = ((each.distance_to((x, y)), (each.height or 0) - z, each.name) for each in self.furniture)
        below_the_top = sorted(
            (depth, gap, name) for gap, depth, name in near if gap <= _OVERHANG and depth >= -_UNEVEN
        )
        if on := [(gap, abs(depth), name) for depth, gap, name in below_the_top if depth <= _UNEVEN]:
            return min(on)[2]
        if is_held:
            return ""
        return FLOOR if z <= _UNEVEN else next((name for _, gap, name in below_the_top if not gap), "")

    def _rooms_near(self, at: OnTheFloor) -> list[Outline]:
        """By their bounding boxes. A camera with no depth asks this at each step along a line of sight."""
        x, y = at
        return [room for room, (x1, x2), (y1, y2) in self._bounds if x1 <= x <= x2 and y1 <= y <= y2]

    @cached_property
    def _bounds(self) -> list[tuple[Outline, tuple[float, float], tuple[float, float]]]:
        def span(room: Outline, axis: int) -> tuple[float, float]:
            values = [corner[axis] for corner in room.corners]
            return min(values) - _THRESHOLD, max(values) + _THRESHOLD

        return [(room, span(room, 0), span(room, 1)) for room in self.rooms]


def _edges(corners: Sequence[OnTheFloor]) -> Iterator[tuple[OnTheFloor, OnTheFloor]]:
    return zip(corners, [*corners[1:], *corners[:1]], strict=True)


def _side(start: OnTheFloor, end: OnTheFloor, point: OnTheFloor) -> float:
    """Above 0 if the point is to the left of the line."""
    return (end[0] - start[0]) * (point[1] - start[1]) - (end[1] - start[1]) * (point[0] - start[0])


def _cross(a: OnTheFloor, b: OnTheFloor, c: OnTheFloor, d: OnTheFloor) -> bool:
    return _side(a, b, c) * _side(a, b, d) < 0 and _side(c, d, a) * _side(c, d, b) < 0


def _distance_to_line(at: OnTheFloor, start: OnTheFloor, end: OnTheFloor) -> float:
    across, up = end[0] - start[0], end[1] - start[1]
    share = min(max(((at[0] - start[0]) * across + (at[1] - start[1]) * up) / (across**2 + up**2), 0), 1)
    return math.dist(at, (start[0] + share * across, start[1] + share * up))
