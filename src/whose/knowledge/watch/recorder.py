"""From what perception reports of one source to the home's record."""

import time
from collections.abc import Callable
from contextlib import suppress

from whose.adapters.sources import Frame
from whose.errors import UnreachableError
from whose.knowledge.intake import Intake
from whose.knowledge.sight.known_looks import KnownLooks
from whose.knowledge.watch.snapping import Snapping
from whose.ontology.values import Sighting
from whose.perception.following.watcher import Report, Watcher
from whose.perception.naming.namer import Namer

_SENSOR = "camera"
_RETRY_SECONDS = 10


class Recorder:
    def __init__(
        self,
        namer: Namer,
        snapping: Snapping,
        known: KnownLooks,
        intake: Intake,
        on_sighting: Callable[[Sighting], object] | None,
    ) -> None:
        self.namer, self._snapping = namer, snapping
        self._known, self._intake, self._on_sighting = known, intake, on_sighting
        self._retry_at = 0.0
        self.episodes = 0
        """How many were new."""

    @property
    def has_unnamed(self) -> bool:
        """Something waits for a name from a home that is out of reach."""
        return bool(self.namer.waiting)

    def keep_crops(self, frame: Frame, watcher: Watcher) -> None:
        """For the pictures that go with the next report."""
        self._snapping.see(frame, watcher)

    def take(self, report: Report) -> None:
        if any(report) or (self.has_unnamed and time.monotonic() > self._retry_at):
            self._record(self.namer.sightings(report))
            self._snapping.offer(report)
            self._retry_at = time.monotonic() + _RETRY_SECONDS

    def finish(self, report: Report) -> None:
        """What waits gets a last try."""
        self._retry_at = 0
        self.take(report)
        self.namer.finish()

    def _record(self, seen: list[Sighting]) -> None:
        known = self._known
        sightings = [
            each._replace(person=known.name_of(each.person), item=known.name_of(each.item, "item"), sensor=_SENSOR)
            for each in seen
        ]
        with suppress(UnreachableError):
            known.save()
        if not sightings:
            return
        added = self._intake.record(sightings, made=known.known_at)
        self.episodes += added.episodes
        # If a rule that is a moment old kept some out, nothing tells which.
        if self._on_sighting and not added.left_out:
            for sighting in sorted(sightings, key=lambda each: each.time):
                self._on_sighting(sighting)
