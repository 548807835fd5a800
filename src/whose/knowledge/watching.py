"""Watching a video or a webcam, and recording what is seen."""

import os
import time
from contextlib import closing, suppress

from whose.adapters.video import video_source
from whose.errors import UnreachableError
from whose.knowledge.intake import Intake
from whose.knowledge.known_looks import KnownLooks
from whose.knowledge.registry import Registry
from whose.ontology.times import Time, milliseconds
from whose.ontology.values import Progress, Watched, optional_name
from whose.perception.appearance import load_embedder
from whose.perception.eyes import Eyes
from whose.perception.models import Models
from whose.perception.naming import Namer
from whose.perception.unclaimed import Unclaimed
from whose.perception.watcher import LOOKS_A_SECOND, Report, Watcher

_SENSOR = "camera"
_RETRY_SECONDS = 10


class Watching:
    """It sees in this process, wherever the home is open."""

    def __init__(self, registry: Registry, intake: Intake, models: Models) -> None:
        self._registry, self._intake, self._models = registry, intake, models
        self._unclaimed = Unclaimed()

    def watch(
        self,
        source: str | os.PathLike[str] | int,
        person: str | None,
        place: str | None,
        start: Time | None,
        progress: Progress | None,
    ) -> Watched:
        shown, where = optional_name(person, "person"), optional_name(place, "place")
        video = video_source(source, None if start is None else milliseconds(start))
        frames = video.frames(LOOKS_A_SECOND)
        known = KnownLooks(self._registry, self._models)
        eyes = Eyes(self._models, known.vocabulary)
        watcher = Watcher(eyes, load_embedder(self._models.embedder), lambda: known.face_model, where)
        namer = Namer(known, shown or None, self._unclaimed)
        began, episodes, retry_at = time.perf_counter(), 0, 0.0
        try:
            with closing(frames):
                for frame in frames:
                    report = watcher.look(*frame)
                    if report.people or report.handlings or (namer.waiting and time.perf_counter() > retry_at):
                        episodes += self._record(report, known, namer)
                        retry_at = time.perf_counter() + _RETRY_SECONDS
                    if progress:
                        progress(video.frames_read, video.total)
        except KeyboardInterrupt:
            # Ctrl-C is how a webcam is meant to end.
            if not video.is_live:
                raise
        finally:
            episodes += self._record(watcher.finish(), known, namer)
            namer.finish()
        if namer.waiting:
            raise UnreachableError(
                "the service is out of reach, so new people and things went unnamed; watch this again"
            )
        return Watched(video.frames_read, round(time.perf_counter() - began, 2), episodes)

    def _record(self, report: Report, known: KnownLooks, namer: Namer) -> int:
        sightings = [
            each._replace(person=known.name_of(each.person), item=known.name_of(each.item, "item"), sensor=_SENSOR)
            for each in namer.sightings(report)
        ]
        with suppress(UnreachableError):
            known.save()
        return self._intake.record(sightings, made=known.known_at).episodes if sightings else 0
