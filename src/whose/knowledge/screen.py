"""One source on the monitor, with the names that the home knows."""

from contextlib import suppress

from whose.adapters.monitor import Monitor
from whose.adapters.sources import Frame
from whose.errors import UnreachableError
from whose.knowledge.known_looks import KnownLooks
from whose.knowledge.privacy_news import PrivacyNews
from whose.ontology.times import Milliseconds
from whose.perception.naming import Namer
from whose.perception.tracks import PersonTrack
from whose.perception.watcher import Watcher


class Screen:
    def __init__(self, monitor: Monitor, number: int, known: KnownLooks, news: PrivacyNews) -> None:
        self._monitor, self._number, self._known, self._news = monitor, number, known, news
        self._names: dict[PersonTrack, str] = {}

    def draw(self, frame: Frame, watcher: Watcher, namer: Namer) -> None:
        if watcher.window and self._news.is_fresh:
            self._known.refresh()
        if watcher.window and watcher.people:
            if self._known.ignored:
                watcher.view_clothes()
            namer.screen(watcher.people)
            self._names = {person: self._name_of(person) for person in watcher.people}
        if self._may_show_the_unwilling(watcher):
            self.blank(frame.time, "somebody who is not to be watched may be in view")
            return
        colours = {person: number for number, person in enumerate(watcher.people)}
        labelled = [(box, self._names[each], colours[each]) for each in watcher.people if (box := each.present_box)]
        for thing in watcher.things:
            if thing.is_being_carried and thing.carrier in colours and (box := thing.present_box):
                name = thing.identity and self._known.name_of(thing.identity, "item")
                labelled.append((box, name or watcher.category_of(thing), colours[thing.carrier]))
        focus = watcher.attended.focus if watcher.attended else None
        self._monitor.draw(self._number, frame, labelled, watcher.window, focus)

    def blank(self, time: Milliseconds, reason: str) -> None:
        self._monitor.blank(self._number, time, reason)

    def close(self) -> None:
        self._monitor.end(self._number)

    def _may_show_the_unwilling(self, watcher: Watcher) -> bool:
        """Once anybody has opted out, only those are shown whose face or name says that they are somebody else."""
        is_unsure = watcher.may_miss_somebody or not all(each.identity or each.views for each in watcher.people)
        return any(each.is_forgotten for each in watcher.people) or (bool(self._known.ignored) and is_unsure)

    def _name_of(self, person: PersonTrack) -> str:
        """Tracks are named only when they are reported, which is too late for a screen."""
        identity = person.identity
        if not identity and person.views:
            with suppress(UnreachableError):
                identity = self._known.whose_face(person.views, self._known.faces.views).recognised
        return self._known.name_of(identity) if identity else "person"
