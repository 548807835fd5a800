"""All that one picture shows: its people, and its things, carried or not."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from whose.ontology.days import local
from whose.ontology.located import Position
from whose.ontology.times import Milliseconds
from whose.ontology.values import Relation
from whose.perception.anatomy.bodies import Body
from whose.perception.anatomy.orientation import Orientation
from whose.perception.attention import Calibration
from whose.perception.geometry import Box, Depth, Floats, Image, Mask
from whose.perception.space.viewpoints import CAMERAS_AXES, Viewpoint
from whose.perception.things.cutouts import Cutout


class Picture(NamedTuple):
    time: Milliseconds
    image: Image
    depth: Depth | None = None
    viewpoint: Viewpoint | None = None
    place: str | None = None
    """Where the camera is, if it is a live one and that is known."""

    def position_of(self, pixels: Mask) -> Position | None:
        """The middle of the side that the camera sees. None without enough depth there."""
        if self.depth is None:
            return None
        rows, columns = np.nonzero(pixels)
        metres = self.depth.metres[rows, columns]
        # Glass and polished steel give no depth, or that of what is behind them.
        if 2 * np.isfinite(metres).sum() <= len(metres):
            return None
        calibration, is_localised, frame_id = self.viewpoint or self._own_axes(self.depth.focal_length)
        middle = np.array([[np.median(columns), np.median(rows)]], np.float32)
        x, y, z = (round(each, 3) for each in calibration.to_room(middle, np.nanmedian(metres)[None])[0].tolist())
        return Position(x, y, z, frame_id, is_localised, local(self.time))

    def _own_axes(self, focal_length: float) -> Viewpoint:
        across, down = (Box.of(self.image).centre - 0.5).tolist()
        intrinsics = np.array([[focal_length, 0, across], [0, focal_length, down], [0, 0, 1]])
        return Viewpoint(Calibration(intrinsics, np.eye(4)), False, CAMERAS_AXES)


@dataclass(frozen=True, eq=False)
class Somebody:
    body: Body
    orientation: Orientation
    identity: str | None = None
    name: str | None = None
    """The home's id and name for them, if their face is recognised."""

    @property
    def box(self) -> Box:
        return self.body.box


@dataclass(frozen=True, eq=False)
class Something:
    category: str
    """`item` if it has none that the home knows."""
    box: Box
    confidence: float
    carrier: Somebody | None
    relation: Relation | None
    cutout: Cutout
    """Its `mask_in` gives the thing's pixels in the picture."""
    view: Floats
    identity: str | None = None
    name: str | None = None
    """The home's id and name for it, if it is recognised."""
    could_be: Sequence[str] = field(default_factory=list)
    """Otherwise, the names of the items that it may well be, the likeliest first."""
    is_clear: bool = True
    is_faint: bool = False
    """It was only looked at because its category was sought, and may be nothing at all."""

    @property
    def holder(self) -> str | None:
        """The name of whoever carries it, if they are recognised."""
        return self.carrier.name if self.carrier else None


@dataclass(frozen=True)
class Survey:
    picture: Picture
    people: list[Somebody]
    things: list[Something]
