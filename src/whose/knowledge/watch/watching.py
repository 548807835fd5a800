"""Watching any number of sources at once, and recording what is seen."""

import time
from collections.abc import Sequence
from contextlib import ExitStack, closing

from threadpoolctl import threadpool_limits

from whose.adapters.showing.monitor import Monitor
from whose.adapters.sources import Frame, Source, Watchable, open_source, together
from whose.errors import InputError, UnreachableError
from whose.knowledge.intake import Intake
from whose.knowledge.sight.known_looks import KnownLooks
from whose.knowledge.sight.registry import Registry
from whose.knowledge.watch.bearings import Bearings
from whose.knowledge.watch.bystanders import Bystanders
from whose.knowledge.watch.cameras import Camera, Focusing, Wishes
from whose.knowledge.watch.live import LiveView
from whose.knowledge.watch.lookout import Lookout
from whose.knowledge.watch.news import News
from whose.knowledge.watch.recorder import Recorder
from whose.knowledge.watch.screen import Screen
from whose.knowledge.watch.snapping import Snapping
from whose.knowledge.watch.stopping import Stopping
from whose.ontology.times import Time, milliseconds
from whose.ontology.values import Progress, Watched, optional_name
from whose.perception.detecting.eyes import Eyes
from whose.perception.following.watcher import FRAMES_A_SECOND, Watcher, warm_up
from whose.perception.models import Models
from whose.perception.naming.namer import Namer
from whose.perception.naming.unclaimed import Unclaimed
from whose.perception.things.appearance import load_embedder


class Watching:
    """It sees in this process, wherever the home is open."""

    def __init__(self, registry: Registry, intake: Intake, models: Models, live: LiveView) -> None:
        self._registry, self._intake, self._models, self._live = registry, intake, models, live
        self._unclaimed = Unclaimed()

    def watch(self, given: Sequence[Watchable | Camera], wishes: Wishes) -> Watched:
        cameras = [each if isinstance(each, Camera) else Camera(each) for each in given]
        shown = optional_name(wishes.person, "person") or None
        places = [optional_name(wishes.place if each.place is None else each.place, "place") for each in cameras]
        if wishes.start is not None and len(cameras) > 1:
            raise InputError("a start time belongs to one recording; give each its own, or watch them one at a time")
        focusing = Focusing(cameras, wishes.room, wishes.on_focus)
        with ExitStack() as opened:
            sources = [opened.enter_context(_opened(each, wishes.start)) for each in cameras]
            stopping, names = Stopping(sources, wishes.until), [each.name for each in sources]
            monitor = opened.enter_context(Monitor(wishes.show, wishes.save, names, stopping.interrupt))
            news, known = News(self._registry), KnownLooks(self._registry, self._models)
            eyes, embedder = Eyes(self._models, known.vocabulary), load_embedder(self._models.embedder)
            # NumPy's arrays are small here, and its idle threads would spin on the cores that the networks need.
            opened.enter_context(threadpool_limits(1, "blas"))
            warm_up(embedder)
            lookouts = {}
            for number, (source, camera, place) in enumerate(zip(sources, cameras, places, strict=True)):
                namer, snapping = Namer(known, shown, self._unclaimed), Snapping(self._registry, known)
                lookouts[source] = Lookout(
                    Bearings(source.name, place, camera.calibration, news),
                    Watcher(eyes, embedder, lambda: known.face_model),
                    Recorder(namer, snapping, known, self._intake, wishes.on_sighting),
                    Bystanders(known, news, self._live),
                    Screen(place or source.name, number, monitor, self._live.overlays, known),
                    focusing.of(number),
                )
            began = time.perf_counter()
            with stopping, news:
                _keep_watch(lookouts, stopping, wishes.progress)
            seconds = round(time.perf_counter() - began, 2)
        recorders = [each.recorder for each in lookouts.values()]
        if any(each.has_unnamed for each in recorders):
            raise UnreachableError(
                "the service is out of reach, so new people and things went unnamed; watch this again"
            )
        return Watched(sum(each.frames_read for each in sources), seconds, sum(each.episodes for each in recorders))


def _keep_watch(lookouts: dict[Source, Lookout], stopping: Stopping, progress: Progress | None) -> None:
    sources = list(lookouts)
    total = sum(each.total or 0 for each in sources) if all(each.total for each in sources) else None
    with ExitStack() as ending:
        for lookout in reversed(lookouts.values()):
            ending.callback(lookout.finish)
        for source, frame in ending.enter_context(closing(together(sources, FRAMES_A_SECOND))):
            if frame is None:
                lookouts[source].finish()
            elif not isinstance(frame, Frame):
                lookouts[source].look_away(frame.time, "no signal")
            else:
                lookouts[source].see(frame)
            if progress:
                progress(sum(each.frames_read for each in sources), total)
            if stopping.is_wanted:
                break


def _opened(camera: Camera, start: Time | None) -> Source:
    start = start if camera.start is None else camera.start
    return open_source(camera.source, None if start is None else milliseconds(start))
