"""One source while it is watched: its frames go to perception, and what that reports to the record and the screen."""

import logging
import time
from collections.abc import Callable

from whose.adapters.sources import Frame
from whose.knowledge.screen import Screen
from whose.ontology.privacy import Privacy
from whose.ontology.times import Milliseconds
from whose.ontology.values import Sighting
from whose.perception.attention import Attended
from whose.perception.naming import Namer
from whose.perception.tracker import LOST_AFTER
from whose.perception.watcher import Report, Watcher

_RETRY_SECONDS = 10
_SPARSE = 2
"""Long gaps in a row."""

_log = logging.getLogger(__name__)


class Lookout:
    """`record` stores sightings, and gives the number of new episodes."""

    def __init__(
        self,
        name: str,
        watcher: Watcher,
        namer: Namer,
        record: Callable[[list[Sighting]], int],
        screen: Screen | None,
        attend: Callable[[Attended], None] | None,
    ) -> None:
        self._name, self._watcher, self._namer = name, watcher, namer
        self._record, self._screen, self._attend = record, screen, attend
        self._forbidden: str | None = None
        self._retry_at, self._is_finished = 0.0, False
        self._latest: Milliseconds | None = None
        self._sparse_frames = self.episodes = 0

    @property
    def has_unnamed(self) -> bool:
        """Something waits for a name from a home that is out of reach."""
        return bool(self._namer.waiting)

    def see(self, frame: Frame, privacy: Privacy) -> None:
        if forbidden := self._note(privacy.forbids(self._watcher.place, frame.time)):
            self.look_away(frame.time, forbidden)
            return
        self._mind_the_time(frame.time)
        self._take(self._watcher.see(frame.time, frame.image, frame.depth, attend=bool(self._screen or self._attend)))
        if self._attend and self._watcher.attended:
            self._attend(self._watcher.attended)
        if self._screen:
            self._screen.draw(frame, self._watcher, self._namer)

    def look_away(self, moment: Milliseconds, reason: str) -> None:
        """What was seen is recorded, if no rule forbids it. Nothing is concluded from not seeing it any more."""
        self._take(self._watcher.finish())
        if self._screen:
            self._screen.blank(moment, reason)

    def finish(self) -> None:
        if not self._is_finished:
            self._is_finished, self._retry_at = True, 0
            self._take(self._watcher.finish())
            self._namer.finish()
            if self._screen:
                self._screen.close()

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
        if report.people or report.handlings or (self._namer.waiting and time.monotonic() > self._retry_at):
            self.episodes += self._record(self._namer.sightings(report))
            self._retry_at = time.monotonic() + _RETRY_SECONDS
