"""From frames to handlings: who carried what, decided over a track and not over a frame."""

from collections.abc import Callable
from typing import NamedTuple

from whose.ontology.times import SECOND, Milliseconds
from whose.perception.appearance import Embedder
from whose.perception.eyes import Eyes
from whose.perception.face_embedders import FaceEmbedder
from whose.perception.following_people import PeopleFollower
from whose.perception.following_things import ThingFollower
from whose.perception.geometry import Depth, Image
from whose.perception.tracks import Carry, PersonTrack, ThingTrack, WornTrack
from whose.perception.verdicts import handled_as, worn_as

LOOKS_A_SECOND = 3

_REPORT_EVERY = 30 * SECOND


class Handling(NamedTuple):
    thing: ThingTrack
    carrier: PersonTrack
    category: str
    confidence: float
    carries: list[Carry]
    place: str = ""


class Report(NamedTuple):
    people: list[PersonTrack]
    handlings: list[Handling]


class Watcher:
    """Follows one source. `faces` gives the face model when a face is first seen, or None if there is none."""

    def __init__(self, eyes: Eyes, embedder: Embedder, faces: Callable[[], FaceEmbedder | None], place: str) -> None:
        self._eyes, self._place = eyes, place
        self._people, self._things = PeopleFollower(embedder, faces), ThingFollower(eyes, embedder)
        self._next_report: Milliseconds | None = None

    def look(self, time: Milliseconds, image: Image, depth: Depth | None = None) -> Report:
        """Take in a frame, and report the tracks that ended. Those that go on are reported now and then."""
        people, detected, worn = self._people.tracker, self._things.detected, self._things.worn
        ended = people.end_lost(time), detected.end_lost(time), worn.end_lost(time)
        scene = self._eyes.look(image)
        self._things.follow(time, image, depth, scene, self._people.follow(time, image, scene))
        self._next_report = self._next_report or time + _REPORT_EVERY
        if time < self._next_report:
            return self._report(*ended)
        self._next_report = None
        return self._report(ended[0] + people.live, ended[1] + detected.live, ended[2] + worn.live)

    def finish(self) -> Report:
        return self._report(
            self._people.tracker.end_all(), self._things.detected.end_all(), self._things.worn.end_all()
        )

    def _report(self, people: list[PersonTrack], detected: list[ThingTrack], worn: list[WornTrack]) -> Report:
        verdicts = [(each, handled_as(each, self._eyes)) for each in detected] + [
            (each, worn_as(each)) for each in worn
        ]
        handlings = []
        for track, verdict in verdicts:
            if verdict and track.carrier and track.unreported:
                handlings.append(Handling(track, track.carrier, *verdict, list(track.unreported), self._place))
                track.unreported.clear()
        return Report(people, handlings)
