"""What a watch is given, and the focus of attention that it gives back."""

import os
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING

from whose.errors import InputError
from whose.ontology.times import Time, to_datetime
from whose.ontology.values import Progress, Sighting

if TYPE_CHECKING:
    from whose.adapters.sources import Watchable
    from whose.perception.attention import Attended, Calibration, RoomMap
    from whose.perception.space.placing import Vantage


@dataclass(frozen=True)
class Camera:
    """Anything that `watch` takes, with a place, a start time or a calibration of its own."""

    source: "Watchable" = field(repr=False)
    """An address may hold a password."""
    place: str | None = None
    start: Time | None = None
    calibration: "Calibration | None" = None


@dataclass(frozen=True)
class Focus:
    """What is most worth a look, by the camera with this number among those watched."""

    time: datetime
    camera: int
    place: str | None
    pixel: tuple[float, float] | None
    point: tuple[float, float, float] | None
    """In metres: in the `room` by all calibrated cameras together, or else on the map by this one's depth."""


@dataclass(frozen=True)
class Wishes:
    """The arguments of `KnowledgeBase.watch`."""

    person: str | None
    place: str | None
    start: Time | None
    progress: Progress | None
    show: bool
    save: str | os.PathLike[str] | None
    until: threading.Event | None
    on_focus: Callable[[Focus], object] | None
    room: "RoomMap | None"
    on_sighting: Callable[[Sighting], object] | None


class Focusing:
    def __init__(
        self, cameras: Sequence[Camera], room: "RoomMap | None", on_focus: Callable[[Focus], object] | None
    ) -> None:
        if room and not any(each.calibration for each in cameras):
            raise InputError("a room needs calibrated cameras; give Camera(source, calibration=Calibration(…))")
        self._cameras, self._room, self._on_focus = cameras, room, on_focus

    def of(self, camera: int) -> "Callable[[Attended, Vantage], None] | None":
        """None if nobody wants this camera's attention."""
        is_wanted = self._on_focus or (self._room and self._cameras[camera].calibration)
        return partial(self._take, camera) if is_wanted else None

    def _take(self, camera: int, seen: "Attended", vantage: "Vantage") -> None:
        room = self._room if (calibration := self._cameras[camera].calibration) else None
        if room and calibration:
            room.add(camera, calibration, seen)
        if self._on_focus:
            point = room.focus(seen.time_ms) if room else vantage.point_in_focus(seen)
            time = to_datetime(round(seen.time_ms))
            self._on_focus(Focus(time, camera, vantage.place or None, seen.focus, point))
