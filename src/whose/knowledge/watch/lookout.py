"""One source while it is watched: its frames go to perception, and what that reports to the record and the screen."""

import logging
from collections.abc import Callable
from contextlib import closing

from whose.adapters.sources import Frame
from whose.knowledge.watch.bearings import Bearings
from whose.knowledge.watch.bystanders import Bystanders
from whose.knowledge.watch.recorder import Recorder
from whose.knowledge.watch.screen import Screen
from whose.ontology.times import Milliseconds
from whose.perception.attention import Attended
from whose.perception.following.tracker import LOST_AFTER
from whose.perception.following.watcher import Watcher
from whose.perception.space.placing import PlacedFrame, Vantage

_SPARSE = 2
"""Long gaps in a row."""

_log = logging.getLogger(__name__)


class Lookout:
    def __init__(
        self,
        bearings: Bearings,
        watcher: Watcher,
        recorder: Recorder,
        bystanders: Bystanders,
        screen: Screen,
        attend: Callable[[Attended, Vantage], None] | None,
    ) -> None:
        self._name, self._bearings, self._watcher = bearings.name, bearings, watcher
        self.recorder, self._bystanders, self._screen, self._attend = recorder, bystanders, screen, attend
        self._forbidden: str | None = None
        self._latest: Milliseconds | None = None
        self._sparse_frames, self._is_finished = 0, False

    def see(self, frame: Frame) -> None:
        frame = self._bearings.with_viewpoint(frame)
        vantage, watcher = self._bearings.vantage_of(frame), self._watcher
        if forbidden := self._note(self._bearings.forbids(vantage, frame.time)):
            self.look_away(frame.time, forbidden)
            return
        self._mind_the_time(frame.time)
        frame, attend = self._bearings.veiled(frame, vantage), bool(self._attend or self._screen.is_wanted)
        report = watcher.see(PlacedFrame(frame.time, frame.image, frame.depth, vantage), attend=attend)
        self.recorder.keep_crops(frame, watcher)
        self.recorder.take(report)
        self._bystanders.show(frame, vantage, watcher)
        if self._attend and watcher.attended:
            self._attend(watcher.attended, vantage)
        self._screen.draw(frame, watcher, self.recorder.namer, self._bystanders)

    def look_away(self, moment: Milliseconds, reason: str) -> None:
        """What was seen is recorded, if no rule forbids it. Nothing is concluded from not seeing it any more."""
        self._bystanders.blank()
        self._screen.blank(moment, reason)
        self.recorder.take(self._watcher.finish())

    def finish(self) -> None:
        if not self._is_finished:
            self._is_finished = True
            self._bystanders.blank()
            with closing(self._screen):
                self.recorder.finish(self._watcher.finish())

    def _mind_the_time(self, moment: Milliseconds) -> None:
        gap, self._latest = 0 if self._latest is None else moment - self._latest, moment
        if gap < 0:  # The clock was set back.
            self.recorder.take(self._watcher.finish())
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
