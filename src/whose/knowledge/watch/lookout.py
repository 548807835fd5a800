"""One source while it is watched: its frames go to perception, and what that reports to the record and the screen."""

import logging
import time
from collections.abc import Callable
from contextlib import closing

from whose.adapters.sources import Frame
from whose.knowledge.watch.bearings import Bearings
from whose.knowledge.watch.bystanders import Bystanders
from whose.knowledge.watch.live import LiveView, View
from whose.knowledge.watch.screen import Screen
from whose.knowledge.watch.snapping import Snapping
from whose.ontology.times import Milliseconds
from whose.ontology.values import Sighting
from whose.perception.attention import Attended
from whose.perception.following.tracker import LOST_AFTER
from whose.perception.following.watcher import Report, Watcher
from whose.perception.naming.namer import Namer
from whose.perception.space.placing import PlacedFrame, Vantage

_RETRY_SECONDS = 10
_SPARSE = 2
"""Long gaps in a row."""

_log = logging.getLogger(__name__)


class Lookout:
    """`record` stores sightings, and gives the number of new episodes."""

    def __init__(
        self,
        name: str,
        bearings: Bearings,
        watcher: Watcher,
        namer: Namer,
        bystanders: Bystanders,
        record: Callable[[list[Sighting]], int],
        live: LiveView,
        screen: Screen,
        snapping: Snapping,
        attend: Callable[[Attended, Vantage], None] | None,
    ) -> None:
        self._name, self._bearings, self._watcher, self._namer = name, bearings, watcher, namer
        self._bystanders, self._record, self._live = bystanders, record, live
        self._screen, self._snapping, self._attend = screen, snapping, attend
        self._forbidden: str | None = None
        self._retry_at, self._is_finished = 0.0, False
        self._latest: Milliseconds | None = None
        self._sparse_frames = self.episodes = 0

    @property
    def has_unnamed(self) -> bool:
        """Something waits for a name from a home that is out of reach."""
        return bool(self._namer.waiting)

    def see(self, frame: Frame) -> None:
        frame = self._bearings.with_viewpoint(frame)
        vantage, watcher = self._bearings.vantage_of(frame), self._watcher
        if forbidden := self._note(self._bearings.forbids(vantage, frame.time)):
            self.look_away(frame.time, forbidden)
            return
        self._mind_the_time(frame.time)
        frame, attend = self._bearings.veiled(frame, vantage), bool(self._attend or self._screen.is_wanted)
        report = watcher.see(PlacedFrame(frame.time, frame.image, frame.depth, vantage), attend=attend)
        self._snapping.see(frame, watcher)
        self._take(report)
        self._bystanders.update(watcher)
        self._live.show(self, View(frame, vantage.place or None, self._bystanders.now(is_lost=vantage.is_lost)))
        if self._attend and watcher.attended:
            self._attend(watcher.attended, vantage)
        self._screen.draw(frame, watcher, self._namer, self._bystanders)

    def look_away(self, moment: Milliseconds, reason: str) -> None:
        """What was seen is recorded, if no rule forbids it. Nothing is concluded from not seeing it any more."""
        self._live.blank(self)
        self._screen.blank(moment, reason)
        self._take(self._watcher.finish())

    def finish(self) -> None:
        if not self._is_finished:
            self._is_finished, self._retry_at = True, 0
            self._live.blank(self)
            with closing(self._screen):
                self._take(self._watcher.finish())
                self._namer.finish()

    def _mind_the_time(self, moment: Milliseconds) -> None:
        gap, self._latest = 0 if self._latest is None else moment - self._latest, moment
        if gap < 0:  # The clock was set back.
            self._take(self._watcher.finish())
        self._sparse_frames = self._sparse_frames + 1 if gap > LOST_AFTER else 0
        if self._sparse_frames == _SPARSE:
            _log.warning("Pictures of %s are too far apart to follow anybody; take one a second or more.", self._name)

    def _note(self, forbidden: str | None) -> str | None:
        if forbidden and forbidden != self._forbidden:
            _log.warning("Not watching %s: %s.", self._name, forbidden)
        elif self._forbidden and not forbidden:
            _log.info("Watching %s again.", self._name)
        self._forbidden = forbidden
        return forbidden

    def _take(self, report: Report) -> None:
        if any(report) or (self._namer.waiting and time.monotonic() > self._retry_at):
            self.episodes += self._record(self._namer.sightings(report))
            self._snapping.offer(report)
            self._retry_at = time.monotonic() + _RETRY_SECONDS
