"""An occupancy map: where a robot can stand, what it can see from there, and how far it has to drive.

It does without NumPy, as a cold `ask` reads it. What is unknown, or off the map, is not free.
"""

import heapq
import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from whose.errors import InputError
from whose.ontology.space import Pose

OnTheFloor = tuple[float, float]

UNKNOWN, FREE, OCCUPIED = 0, 1, 2
MOST_CELLS = 25_000_000

_FINEST, _COARSEST = 0.005, 1
_SURELY_FREE, _SURELY_OCCUPIED = 25, 65
"""Percentages, as ROS's map saver has them."""
_OF_PERCENTAGES = bytes(
    FREE if percent <= _SURELY_FREE else OCCUPIED if _SURELY_OCCUPIED <= percent <= 100 else UNKNOWN
    for percent in range(256)
)
_ONLY_FREE = bytes(state == FREE for state in range(256))
_ASTRAY = 0.5
"""A robot may stand nearer to a wall than the map allows. It then sets out from a free spot within so many metres."""


@dataclass(frozen=True)
class Grid:
    """`cells` has the rows one after another. `origin` is the first cell's outer corner, and the rows' direction."""

    resolution: float
    origin: Pose
    width: int
    cells: bytes = field(repr=False)

    def __post_init__(self) -> None:
        if not _FINEST <= self.resolution <= _COARSEST:
            raise InputError(f"the map's resolution is {self.resolution}; give the side of a cell in metres, like 0.05")
        if not all(map(math.isfinite, vars(self.origin).values())):
            raise InputError(f"the map's origin is {self.origin}; give x, y and yaw as numbers")
        if self.width < 1 or not self.cells or len(self.cells) % self.width:
            raise InputError(f"the map has {len(self.cells):,} cells in rows of {self.width}; give whole rows")

    @classmethod
    def of_message(cls, resolution: float, origin: Pose, width: int, data: Iterable[int]) -> "Grid":
        """From the fields of an OccupancyGrid: percentages, with -1 for unknown. The unknown margin is cut off."""
        try:
            if memoryview(data).itemsize != 1:  # type: ignore[arg-type]
                raise TypeError
            percentages = bytes(data)
        except TypeError:
            percentages = bytes(int(each) if 0 <= each <= 100 else 255 for each in data)
        check_size(len(percentages))
        return cls(resolution, origin, width, percentages.translate(_OF_PERCENTAGES))._trimmed()

    @property
    def height(self) -> int:
        return len(self.cells) // self.width

    def is_free(self, at: OnTheFloor, radius: float = 0) -> bool:
        """Whether a round robot fits there."""
        return self._is_in(self._room_for(radius), at)

    def is_near_room(self, at: OnTheFloor, radius: float) -> bool:
        """Whether a robot could set out from there."""
        return bool(self._setting_out(at, self._room_for(radius)))

    def sees(self, start: OnTheFloor, end: OnTheFloor, spare: float = 0) -> bool:
        """Whether nothing occupied lies between. The last `spare` metres do not count: a target may be on the map."""
        length = math.dist(start, end)
        steps = math.ceil(2 * length / self.resolution) or 1
        (column, row), (last_column, last_row) = self._in_cells(start), self._in_cells(end)
        across, up = (last_column - column) / steps, (last_row - row) / steps
        before = math.floor(column), math.floor(row)
        for step in range(math.floor(steps * (1 - spare / length)) + 1 if length else 0):
            here = math.floor(column + step * across), math.floor(row + step * up)
            # The cells of a slanting wall touch only at their corners.
            is_squeezed = self._is_occupied(before[0], here[1]) and self._is_occupied(here[0], before[1])
            if is_squeezed or self._is_occupied(*here):
                return False
            before = here
        return True

    def reach_from(self, start: OnTheFloor, radius: float) -> Callable[[OnTheFloor], bool]:
        """Tells whether a robot can drive to a point. It fills row by row, which is far quicker than `travel_from`."""
        left, reached = bytearray(room := self._room_for(radius)), bytearray(len(room))
        seeds = self._setting_out(start, room)
        while seeds:
            if left[seed := seeds.pop()]:
                first, end = left.rfind(0, 0, seed) + 1, left.find(0, seed)
                reached[first:end], left[first:end] = left[first:end], bytes(end - first)
                for shift in (-self._stride, self._stride):
                    seeds += _runs(left, first + shift, end + shift)
        return lambda to: self._is_in(reached, to)

    def travel_from(
        self, start: OnTheFloor, radius: float, furthest: float = 50, barred: Callable[[OnTheFloor], bool] | None = None
    ) -> Callable[[OnTheFloor], float]:
        """Gives the metres to drive to a point, or infinity. It searches only as far as it has been asked.

        The way leads through no point that is `barred`.
        """
        room, stride, side = self._room_for(radius), self._stride, self.resolution
        steps = [
            (across, up, side * math.hypot(across, up / stride)) for across in (-1, 0, 1) for up in (-stride, 0, stride)
        ]
        can_reach, settled = self.reach_from(start, radius), dict[int, float]()
        frontier = [(math.dist(start, self._middle_of(cell)), cell) for cell in self._setting_out(start, room)]

        def metres_to(goal: OnTheFloor) -> float:
            if not can_reach(goal):
                return math.inf
            wanted = self._index_of(goal)
            while wanted not in settled and frontier and frontier[0][0] <= furthest:
                metres, cell = heapq.heappop(frontier)
                if cell not in settled:
                    if barred and barred(self._middle_of(cell)):
                        settled[cell] = math.inf
                        continue
                    settled[cell] = metres
                    for across, up, length in steps:
                        if room[to := cell + across + up] and to not in settled and room[to - up] and room[to - across]:
                            heapq.heappush(frontier, (metres + length, to))
            return settled.get(wanted, math.inf)

        return metres_to

    @property
    def _stride(self) -> int:
        """Of a mask. That has a blocked cell after each row and a blocked row at both ends, so no step leaves it."""
        return self.width + 1

    @cached_property
    def _room_for(self) -> Callable[[float], bytes]:
        return lru_cache(maxsize=4)(self._eroded)

    def _eroded(self, radius: float) -> bytes:
        """The mask of where the robot's middle can be. As one long integer, all its cells shift and combine at once."""
        edge = bytes(self._stride)
        free = b"\0".join([edge, *self._rows(), edge]).translate(_ONLY_FREE)[1:]
        reach = radius / self.resolution + 0.5 if radius else 0
        room = narrowed = whole = int.from_bytes(free, "little")
        half_width = 0
        for rows in range(int(reach), -1, -1):
            while math.hypot(half_width + 1, rows) <= reach:
                half_width += 1
                narrowed &= whole << 8 * half_width & whole >> 8 * half_width
            room &= narrowed << 8 * rows * self._stride & narrowed >> 8 * rows * self._stride
        return room.to_bytes(len(free), "little")

    def _setting_out(self, start: OnTheFloor, room: bytes) -> list[int]:
        """The nearest cell with room for the robot, if there is one."""
        if self._is_in(room, start):
            return [self._index_of(start)]
        span = range(-int(_ASTRAY / self.resolution), int(_ASTRAY / self.resolution) + 1)
        around = ((start[0] + x * self.resolution, start[1] + y * self.resolution) for x in span for y in span)
        free = sorted((each for each in around if self._is_in(room, each)), key=lambda each: math.dist(each, start))
        return next(([self._index_of(each)] for each in free if self.sees(each, start, 2 * self.resolution)), [])

    def _trimmed(self) -> "Grid":
        rows, unknown = self._rows(), bytes([UNKNOWN])
        if not (known := [number for number, row in enumerate(rows) if row.strip(unknown)]):
            raise InputError("nothing on the map is free or occupied; check its thresholds, or save it again")
        left = min(self.width - len(rows[number].lstrip(unknown)) for number in known)
        right = max(len(rows[number].rstrip(unknown)) for number in known)
        cells = b"".join(row[left:right] for row in rows[known[0] : known[-1] + 1])
        return Grid(self.resolution, Pose(*self._on_the_floor(left, known[0]), self.origin.yaw), right - left, cells)

    def _rows(self) -> list[bytes]:
        return [self.cells[start : start + self.width] for start in range(0, len(self.cells), self.width)]

    def _is_occupied(self, column: int, row: int) -> bool:
        return 0 <= column < self.width and 0 <= row < self.height and self.cells[row * self.width + column] == OCCUPIED

    def _is_in(self, mask: bytes | bytearray, at: OnTheFloor) -> bool:
        return bool(mask[self._index_of(at)])

    def _index_of(self, at: OnTheFloor) -> int:
        """In a mask. All that is off the map is its first cell."""
        column, row = self._in_cells(at)
        return (int(row) + 1) * self._stride + int(column) if 0 <= column < self.width and 0 <= row < self.height else 0

    def _middle_of(self, index: int) -> OnTheFloor:
        row, column = divmod(index, self._stride)
        return self._on_the_floor(column + 0.5, row - 0.5)

    def _in_cells(self, at: OnTheFloor) -> tuple[float, float]:
        x, y = (at[0] - self.origin.x) / self.resolution, (at[1] - self.origin.y) / self.resolution
        return _turned(x, y, -self.origin.yaw)

    def _on_the_floor(self, column: float, row: float) -> OnTheFloor:
        x, y = _turned(column * self.resolution, row * self.resolution, self.origin.yaw)
        return self.origin.x + x, self.origin.y + y


def check_size(cells: int) -> None:
    if cells > MOST_CELLS:
        raise InputError(f"the map has {cells:,} cells; crop it or make it coarser, to at most {MOST_CELLS:,}")


def _turned(x: float, y: float, yaw: float) -> tuple[float, float]:
    return x * math.cos(yaw) - y * math.sin(yaw), x * math.sin(yaw) + y * math.cos(yaw)


def _runs(mask: bytearray, start: int, end: int) -> Iterator[int]:
    """A cell of each run of ones in this stretch."""
    while (start := mask.find(1, start, end)) >= 0:
        yield start
        start = mask.find(0, start)
