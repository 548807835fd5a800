"""From frames to handlings: who carried what, decided over a track and not over a frame."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from whose.ontology.times import SECOND, Milliseconds
from whose.perception.appearance import Embedder
from whose.perception.bodies import Body
from whose.perception.eyes import Eyes, Thing
from whose.perception.faces import FaceEmbedder, face_of
from whose.perception.gallery import distance
from whose.perception.geometry import Floats, Image
from whose.perception.tracks import Carry, PersonTrack, ThingTrack, Tracker

LOOKS_A_SECOND = 3

_REPORT_EVERY = 30 * SECOND
_FEWEST_LOOKS = 2
_ENOUGH_VIEWS = 30
_ALWAYS = 0.8
_ENOUGH_OVER_A_TRACK = 0.25
_MUCH_LARGER = 3


class Handling(NamedTuple):
    thing: ThingTrack
    category: str
    confidence: float
    carries: list[Carry]

    @property
    def carriers(self) -> list[PersonTrack]:
        return list(dict.fromkeys(carry.person for carry in self.carries))


class Report(NamedTuple):
    people: list[PersonTrack]
    handlings: list[Handling]


class Watcher:
    """Follows one source. `faces` gives the face model when a face is first seen, or None if there is none."""

    def __init__(self, eyes: Eyes, embedder: Embedder, faces: Callable[[], FaceEmbedder | None]) -> None:
        self._eyes, self._embedder, self._faces = eyes, embedder, faces
        self._people, self._things = Tracker(PersonTrack), Tracker(ThingTrack)
        self._next_report: Milliseconds | None = None

    def look(self, time: Milliseconds, image: Image) -> Report:
        """Take in a frame, and report the tracks that ended. Those that go on are reported now and then."""
        people, things = self._people.end_lost(time), self._things.end_lost(time)
        scene = self._eyes.look(image)
        self._follow_things(time, image, scene.things, self._follow_people(time, image, scene.bodies))
        self._next_report = self._next_report or time + _REPORT_EVERY
        if time >= self._next_report:
            self._next_report = None
            people, things = people + self._people.live, things + self._things.live
        return self._report(people, things)

    def finish(self) -> Report:
        return self._report(self._people.end_all(), self._things.end_all())

    def _follow_people(self, time: Milliseconds, image: Image, bodies: list[Body]) -> dict[Body, PersonTrack]:
        faces = [self._face_view(image, body) for body in bodies]

        def same_face(number: int, track: PersonTrack) -> bool:
            view = faces[number]
            if view is None or not track.views or not (model := self._faces()):
                return True
            return distance([view], track.views) <= model.limits.different

        tracks = self._people.follow(time, image, [body.box for body in bodies], same_face)
        for track, view in zip(tracks, faces, strict=True):
            others = (other.box.area for other in tracks if other is not track)
            track.looks_in_front += track.box.area >= _MUCH_LARGER * max(others, default=0)
            if view is not None and len(track.views) < _ENOUGH_VIEWS:
                track.views.append(view)
        return dict(zip(bodies, tracks, strict=True))

    def _face_view(self, image: Image, body: Body) -> Floats | None:
        face = face_of(image, body)
        return model.embed(image, face) if face and face.is_clear and (model := self._faces()) else None

    def _follow_things(
        self, time: Milliseconds, image: Image, things: list[Thing], people: dict[Body, PersonTrack]
    ) -> None:
        undecided = []
        for thing, track in zip(things, self._things.follow(time, image, [t.box for t in things]), strict=True):
            if hold := thing.hold:
                track.looks_carried += 1
                track.looks_held_fast += hold.anchor.has_fingers or hold.relation == "wears"
                track.unreported.append(Carry(time, people[hold.body], hold.relation))
                if len(track.views) < _ENOUGH_VIEWS:
                    undecided.append(track)
        boxes = [track.box for track in undecided]
        close_ups = zip(self._eyes.second_look(image, boxes), self._embedder.embed(image, boxes), strict=True)
        for track, (votes, view) in zip(undecided, close_ups, strict=True):
            track.votes.update(votes)
            track.views.append(view)

    def _report(self, people: list[PersonTrack], things: Iterable[ThingTrack]) -> Report:
        handlings = []
        for track in filter(_was_handled, things):
            votes = {name: total / len(track.views) for name, total in track.votes.items()}
            if track.unreported and (category := self._eyes.category(votes, _enough(len(track.views)))):
                handlings.append(Handling(track, category, round(votes[category], 3), list(track.unreported)))
                track.unreported.clear()
        return Report(list(people), handlings)


def _was_handled(track: ThingTrack) -> bool:
    """A hand that passes in front of a cup does not move it, nor stay closed around it."""
    held_fast = track.looks_held_fast >= _ALWAYS * track.looks
    return track.looks_carried >= _FEWEST_LOOKS and (track.moved or held_fast)


def _enough(close_ups: int) -> float:
    """The mean vote that a category needs: nearly all of two close-ups, a quarter of many."""
    return max(_ENOUGH_OVER_A_TRACK, 0.9 * (_FEWEST_LOOKS / close_ups) ** 0.7)
