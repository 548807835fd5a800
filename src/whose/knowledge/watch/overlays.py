"""What this process's cameras see, drawn as `watch --show` has it, for whoever asks. Unasked, nothing is drawn."""

import threading
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from whose.adapters.sources import Frame

_WANTED_FOR_SECONDS, _FRESH_SECONDS = 5, 3


class Overlay(NamedTuple):
    camera: str
    jpeg: bytes | None
    notice: str | None = None
    """Why there is no picture: a pause, a private place, or somebody who opted out."""
    frame: "Frame | None" = None
    """What the picture was drawn on."""


class _Offer(NamedTuple):
    camera: str
    draw: Callable[[], bytes] | None = None
    notice: str = "no signal"
    time: float = 0
    frame: "Frame | None" = None


class Overlays:
    def __init__(self) -> None:
        self._offers: dict[object, _Offer] = {}
        self._wanted_until, self._changed = 0.0, threading.Condition()

    @property
    def are_wanted(self) -> bool:
        return time.monotonic() < self._wanted_until

    def newest(self, patience: float = 2) -> list[Overlay]:
        """One for each camera, drawn in the caller's thread. After a lull, it waits for their next frames."""
        with self._changed:
            is_first, self._wanted_until = not self.are_wanted, time.monotonic() + _WANTED_FOR_SECONDS
            if is_first:
                self._changed.wait_for(lambda: all(each.time for each in self._offers.values()), patience)
            offers, now = list(self._offers.values()), time.monotonic()
        return [
            Overlay(camera, draw(), None, frame)
            if draw and now - made < _FRESH_SECONDS
            else Overlay(camera, None, notice)
            for camera, draw, notice, made, frame in offers
        ]

    def offer(self, source: object, camera: str, draw: Callable[[], bytes], frame: "Frame | None" = None) -> None:
        self._put(source, _Offer(camera, draw, time=time.monotonic(), frame=frame))

    def blank(self, source: object, camera: str, notice: str) -> None:
        self._put(source, _Offer(camera, None, notice, time.monotonic()))

    def stand_by(self, source: object, camera: str) -> None:
        """It is watching, and has no picture because nobody wanted one."""
        self._put(source, _Offer(camera))

    def end(self, source: object) -> None:
        with self._changed:
            self._offers.pop(source, None)
            self._changed.notify_all()

    def _put(self, source: object, offer: _Offer) -> None:
        with self._changed:
            self._offers[source] = offer
            self._changed.notify_all()
