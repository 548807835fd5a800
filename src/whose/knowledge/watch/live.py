"""What the cameras of this process see now, for whatever is asked of the present scene."""

import time
from typing import TYPE_CHECKING, NamedTuple

from whose.knowledge.watch.overlays import Overlays
from whose.ontology.space import Point

if TYPE_CHECKING:
    from whose.adapters.sources import Frame

_FRESH_SECONDS = 3


class Bystander(NamedTuple):
    name: str | None
    """None unless they are recognised."""
    faces_the_camera: bool
    position: Point | None = None
    heading: float | None = None
    """These two on the map."""


class View(NamedTuple):
    frame: "Frame"
    place: str | None
    people: list[Bystander]


class LiveView:
    """It holds nothing of a camera that may not look, and gives nothing of one that has fallen silent."""

    def __init__(self) -> None:
        self._views: dict[object, tuple[float, View]] = {}
        self.overlays = Overlays()

    def show(self, camera: object, view: View) -> None:
        self._views[camera] = time.monotonic(), view

    def blank(self, camera: object) -> None:
        self._views.pop(camera, None)

    def now(self) -> list[View]:
        """One for each camera."""
        return [view for shown, view in [*self._views.values()] if time.monotonic() - shown < _FRESH_SECONDS]
