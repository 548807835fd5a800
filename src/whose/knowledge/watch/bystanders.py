"""One camera's part of the live view: its frame, and who is in it. It goes by faces alone, and learns nothing."""

from contextlib import suppress

from whose.adapters.sources import Frame
from whose.errors import UnreachableError
from whose.knowledge.sight.known_looks import KnownLooks
from whose.knowledge.watch.live import Bystander, LiveView, View
from whose.knowledge.watch.news import News
from whose.ontology.names import is_ignored
from whose.perception.anatomy.orientation import orientation_of
from whose.perception.following.tracks import PersonTrack
from whose.perception.following.watcher import Watcher
from whose.perception.space.placing import Vantage


class Bystanders:
    def __init__(self, known: KnownLooks, news: News, live: LiveView) -> None:
        self._known, self._news, self._live, self._names = known, news, live, news.names
        self._of_the_last_look: dict[PersonTrack, Bystander] = {}

    def show(self, frame: Frame, vantage: Vantage, watcher: Watcher) -> None:
        """After the watcher has seen the frame."""
        self._update(watcher)
        people = [each for person, each in self._of_the_last_look.items() if not person.ended]
        if vantage.is_lost:
            people = [Bystander(each.name, each.faces_the_camera) for each in people]
        self._live.show(self, View(frame, vantage.place or None, people))

    def blank(self) -> None:
        self._live.blank(self)

    def name_of(self, person: PersonTrack) -> str | None:
        return bystander.name if (bystander := self._of_the_last_look.get(person)) else None

    def _update(self, watcher: Watcher) -> None:
        """It has work only after a look, or when somebody was renamed, forgotten or opted out."""
        if are_names_new := self._names != self._news.names:
            self._names = self._news.names
            self._known.refresh()
        if watcher.window or are_names_new:
            present = [each for each in watcher.people if each.last_seen == watcher.looked_at]
            faces = [self._face_of(each) for each in present]
            # One of two who have the same face is a mirror's or a portrait's, and nothing tells which.
            self._of_the_last_look = {
                person: self._bystander(person, face, faces.count(face) == 1)
                for person, face in zip(present, faces, strict=True)
            }

    def _face_of(self, person: PersonTrack) -> str | None:
        with suppress(UnreachableError):
            return self._known.whose_face(person.views, self._known.faces.views).recognised if person.views else None
        return None

    def _bystander(self, person: PersonTrack, face: str | None, is_unique: bool) -> Bystander:
        """Of somebody who opted out, it says only that somebody is there."""
        assert person.body
        orientation, location = orientation_of(person.body), person.site.location
        if person.is_forgotten or (face and is_ignored(face)):
            return Bystander(None, orientation.faces_the_camera)
        name = self._known.roll.names["person"].get(face) if face and is_unique else None
        if not (location and location.position and location.seen_from):
            return Bystander(name, orientation.faces_the_camera)
        heading = orientation.heading(location.position[:2], location.seen_from)
        return Bystander(name, orientation.faces_the_camera, location.position, heading)
