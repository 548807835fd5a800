"""One source on the monitor and for the web page, with the names that the home knows."""

from functools import partial

from whose.adapters.showing.marks import Marks, as_jpeg
from whose.adapters.showing.monitor import Monitor
from whose.adapters.sources import Frame
from whose.knowledge.sight.known_looks import KnownLooks
from whose.knowledge.watch.bystanders import Bystanders
from whose.knowledge.watch.overlays import Overlays
from whose.ontology.times import Milliseconds
from whose.perception.following.tracks import PersonTrack
from whose.perception.following.watcher import Watcher
from whose.perception.naming.namer import Namer


class Screen:
    def __init__(self, name: str, number: int, monitor: Monitor, overlays: Overlays, known: KnownLooks) -> None:
        self._name, self._number, self._monitor, self._overlays, self._known = name, number, monitor, overlays, known
        self._screened: object = None

    @property
    def is_wanted(self) -> bool:
        return self._monitor.is_on or self._overlays.are_wanted

    def draw(self, frame: Frame, watcher: Watcher, namer: Namer, bystanders: Bystanders) -> None:
        if not self.is_wanted:
            self._overlays.stand_by(self, self._name)
            return
        if self._known.ignored and (state := (watcher.looked_at, self._known.known_at)) != self._screened:
            self._screened = state
            watcher.view_clothes()
            namer.screen(watcher.people)
        if self._may_show_the_unwilling(watcher):
            self.blank(frame.time, "somebody who is not to be watched may be in view")
            return
        colours = {person: number for number, person in enumerate(watcher.people)}
        labelled = [
            (box, self._name_of(each, bystanders), colours[each])
            for each in watcher.people
            if (box := each.present_box)
        ]
        for thing in watcher.things:
            if thing.is_being_carried and thing.carrier in colours and (box := thing.present_box):
                name = thing.identity and self._known.name_of(thing.identity, "item")
                labelled.append((box, name or watcher.category_of(thing), colours[thing.carrier]))
        marks = Marks(labelled, watcher.window, watcher.attended.focus if watcher.attended else None)
        self._monitor.draw(self._number, frame, marks)
        self._overlays.offer(self, self._name, partial(as_jpeg, frame, marks), frame)

    def blank(self, time: Milliseconds, reason: str) -> None:
        self._overlays.blank(self, self._name, reason)
        self._monitor.blank(self._number, time, reason)

    def close(self) -> None:
        self._overlays.end(self)
        self._monitor.end(self._number)

    def _may_show_the_unwilling(self, watcher: Watcher) -> bool:
        """Once anybody has opted out, only those are shown whose face or name says that they are somebody else."""
        if not self._known.ignored:
            return any(each.is_forgotten for each in watcher.people)
        is_cleared = (not each.is_forgotten and (each.identity or each.views) for each in watcher.people)
        return watcher.may_miss_somebody or not all(is_cleared)

    def _name_of(self, person: PersonTrack, bystanders: Bystanders) -> str:
        """Tracks are named only when they are reported, which is too late for a screen."""
        return self._known.roll.names["person"].get(person.identity or "") or bystanders.name_of(person) or "person"
