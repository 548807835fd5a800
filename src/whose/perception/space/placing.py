"""From a box in a frame to a room, a surface and a position on the map."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from whose.ontology.layout import CEILING, Layout
from whose.ontology.occupancy import OnTheFloor
from whose.ontology.space import Location, Point
from whose.ontology.times import Milliseconds
from whose.perception.anatomy.bodies import Anchor, Body
from whose.perception.anatomy.carrying import Hold
from whose.perception.attention import Attended, Calibration
from whose.perception.geometry import Box, Depth, Floats, Image
from whose.perception.space import ranging
from whose.perception.space.sites import LOST, Site

_ARM = 1.1
"""The furthest that a held thing is from its holder's trunk, with some to spare."""
_HEADS, _TALLEST = (0.15, 0.29), 2.1
_THINGS = 0.03, 0.6
"""The sizes that tell how far away something is where there is no depth."""
_STEP, _FURTHEST, _NEAREST = 0.1, 12, 0.2
_THICKEST_WALL = 0.3
_UNMOVED = 1e-4

_Span = tuple[float, float]


@dataclass(frozen=True)
class Vantage:
    """From where one frame was taken. `place` is the camera's, and `calibration` leads to the map."""

    place: str = ""
    calibration: Calibration | None = None
    layout: Layout = field(default_factory=Layout)
    is_lost: bool = False

    @classmethod
    def on_the_map(cls, calibration: Calibration, layout: Layout, place: str) -> "Vantage":
        """`place` counts only in a home whose rooms have no outlines."""
        x, y, _ = calibration.position
        return cls(layout.room_at((x, y)) if layout.rooms else place, calibration, layout)

    def site_of_body(self, body: Body, depth: Depth | None) -> Site:
        if not self.calibration:
            return self._unmapped
        if metres := depth and ranging.distance_of_body(body, depth):
            return self._site_at(self.point_at(body.trunk.centre, metres))
        return self._site_along(body.trunk.centre, self._span_of(body))

    def site_of_thing(self, box: Box, depth: Depth | None, hold: Hold | None, hands: Sequence[Anchor] = ()) -> Site:
        if not self.calibration:
            return self._unmapped
        if metres := depth and _distance_of(box, depth, hold, hands):
            x, y, z = point = self.point_at(box.centre, metres)
            foot = x, y, z - float(box.extent[1]) * metres / self._focal_length / 2
            return self._site_at(point, self.layout.surface_at(foot, is_held=bool(hold)))
        if hold:
            return self._site_along(box.centre, self._span_of(hold.body))
        span = self._span(_THINGS, box.size)
        return self._site_on_furniture(box, span) or self._site_along(box.centre, span)

    def point_at(self, pixel: Floats, metres: float) -> Point:
        """To the centimetre."""
        x, y, z = (round(each, 2) for each in self._along(pixel, np.array([metres]))[0].tolist())
        return x, y, z

    def point_in_focus(self, seen: Attended) -> Point | None:
        if not (self.calibration and seen.focus):
            return None
        column, row = ((np.array(seen.focus) + 0.5) * seen.metres.shape[::-1] / seen.size).astype(int)
        metres = float(seen.metres[row, column])
        return None if math.isnan(metres) else self.point_at(np.array(seen.focus, np.float32), metres)

    def has_moved_from(self, earlier: "Vantage") -> bool:
        """On the map."""
        here, there = self.calibration, earlier.calibration
        return bool(here and there and abs(here.pose - there.pose).max() > _UNMOVED)

    def shift_of(self, point: Point, earlier: "Vantage") -> Floats | None:
        """The affine transform by which the camera's own motion moves what is at a point. None if it is left behind."""
        assert self.calibration
        assert earlier.calibration
        points = np.array([point], np.float32)
        ((before,), (far_before,)), ((now,), (far_now,)) = (
            each.to_picture(points) for each in (earlier.calibration, self.calibration)
        )
        if min(far_before, far_now) < _NEAREST:
            return None
        growth = far_before / far_now
        return np.asarray(np.c_[growth * np.eye(2), now - growth * before], np.float32)

    @property
    def _unmapped(self) -> Site:
        return LOST if self.is_lost else Site(self.place, None, self.place)

    @property
    def _camera(self) -> OnTheFloor:
        assert self.calibration
        x, y, _ = self.calibration.position
        return round(x, 2), round(y, 2)

    @property
    def _focal_length(self) -> float:
        assert self.calibration
        return float(self.calibration.intrinsics[1, 1])

    def _site_at(self, point: Point, surface: str = "") -> Site:
        return Site(self._place_at(point[:2]), Location(surface, point, self._camera), self.place)

    def _place_at(self, at: OnTheFloor) -> str:
        return self.layout.room_at(at) if self.layout.rooms else self.place

    def _site_along(self, pixel: Floats, span: _Span) -> Site:
        """With no depth: the room, if all that it can be so far away is in one."""
        rooms = {room for metres, room in self._rooms_along(pixel, span[1]) if metres >= span[0]}
        place = self.place if not self.layout.rooms else rooms.pop() if len(rooms) == 1 else ""
        return Site(place, Location(seen_from=self._camera), self.place)

    def _site_on_furniture(self, box: Box, span: _Span) -> Site | None:
        """With no depth: where the line to a thing's foot first meets the top of a piece of furniture."""
        foot = np.array([box.centre[0], box.y2], np.float32)
        camera, ahead = self._along(foot, np.array([0, 1]))
        if (drop := float(camera[2] - ahead[2])) <= 0 or not self.layout.furniture:
            return None
        furthest = max((metres for metres, _ in self._rooms_along(foot, span[1])), default=0) + _STEP
        tops = (((float(camera[2]) - (each.height or 0)) / drop, each) for each in self.layout.furniture)
        for metres, furniture in sorted(tops, key=lambda top: top[0]):
            if span[0] <= metres <= furthest and furniture.contains(self.point_at(foot, metres)[:2]):
                return self._site_at(self.point_at(box.centre, metres), furniture.name)
        return None

    def _rooms_along(self, pixel: Floats, furthest: float) -> list[tuple[float, str]]:
        """Step by step, until the line of sight meets the floor, the ceiling or a wall."""
        steps, rooms = np.arange(_STEP, min(furthest, _FURTHEST), _STEP), list[tuple[float, str]]()
        for metres, (x, y, z) in zip(steps.tolist(), self._along(pixel, steps).tolist(), strict=True):
            room = self._place_at((x, y))
            is_leaving = room != (rooms[-1][1] if rooms else self.place)
            heading = math.atan2(y - self._camera[1], x - self._camera[0])
            if not 0 <= z <= CEILING or (is_leaving and not (room and is_open(self.layout, (x, y), heading))):
                break
            rooms.append((metres, room))
        return rooms

    def _along(self, pixel: Floats, metres: Floats) -> Floats:
        assert self.calibration
        return self.calibration.to_room(np.tile(pixel, (len(metres), 1)), metres)

    def _span_of(self, body: Body) -> _Span:
        return self._span(_HEADS, body.head_size) if body.head_size else self._span((0, _TALLEST), body.box.size)

    def _span(self, sizes: _Span, pixels: float) -> _Span:
        return sizes[0] * self._focal_length / pixels, sizes[1] * self._focal_length / pixels


class PlacedFrame(NamedTuple):
    time: Milliseconds
    image: Image
    depth: Depth | None
    vantage: Vantage

    def site_of_body(self, body: Body) -> Site:
        return self.vantage.site_of_body(body, self.depth)

    def site_of_thing(self, box: Box, hold: Hold | None, hands: Sequence[Anchor] = ()) -> Site:
        return self.vantage.site_of_thing(box, self.depth, hold, hands)

    def is_beyond_reach(self, box: Box, hold: Hold) -> bool:
        """A hand that seems to be on a thing may be passing far in front of it."""
        if not (self.vantage.calibration and (depth := self.depth) and hold.body.pose):
            return False
        thing, body = ranging.distance_of_thing(box, depth, hold.body.hands), ranging.distance_of_body(hold.body, depth)
        return bool(thing and body and abs(thing - body) > _ARM)


def is_open(layout: Layout, at: OnTheFloor, heading: float) -> bool:
    """Whether one may see across a room's edge here. Only the occupancy map tells a wall from a door."""
    across, up = _THICKEST_WALL * math.cos(heading), _THICKEST_WALL * math.sin(heading)
    return not layout.grid or layout.grid.sees((at[0] - across, at[1] - up), (at[0] + across, at[1] + up))


def _distance_of(box: Box, depth: Depth, hold: Hold | None, hands: Sequence[Anchor]) -> float | None:
    if metres := ranging.distance_of_thing(box, depth, hands):
        return metres
    if not hold:
        return ranging.distance_of_support(box, depth)
    hand = hold.anchor and ranging.distance_of_hand(hold.anchor, depth)
    body = ranging.distance_of_body(hold.body, depth)
    return hand if hand and (not body or hand < body + _ARM / 2) else body
