"""Offering the home pictures of what a camera has named, and of what is enrolled."""

from collections.abc import Iterator
from contextlib import suppress

from whose.adapters.sources import Frame
from whose.errors import StoreError
from whose.knowledge.sight.known_looks import KnownLooks
from whose.knowledge.sight.picture_intake import PictureIntake
from whose.ontology.snaps import Snap, Subject
from whose.perception.following.snaps import Crop, Held, Snapper
from whose.perception.following.tracks import PersonTrack, Track
from whose.perception.following.watcher import Report, Watcher


class Snapping:
    """For one source, or one enrolment. No picture waits for a home that is out of reach, or fails anything."""

    def __init__(self, intake: PictureIntake, known: KnownLooks) -> None:
        self._intake, self._known, self._snapper = intake, known, Snapper()

    def see(self, frame: Frame, watcher: Watcher) -> None:
        may_miss_the_unwilling = self._known.ignored and watcher.may_miss_somebody
        if watcher.window and not may_miss_the_unwilling:
            self._snapper.see(frame.time, frame.image, watcher.people, watcher.things)

    def offer(self, report: Report) -> None:
        """Once its tracks are named."""
        self._send(list(self._snaps(report)))

    def offer_enrolled(self, of: Subject, subject: str, crop: Crop) -> None:
        """Not a thing with a face beside it, as nothing would say whose that is."""
        if of == "person":
            self._send([Snap(of, subject, "", crop.as_jpeg(), is_personal=True)])
        elif not crop.has_a_face():
            self._send([Snap(of, "", subject, crop.as_jpeg())])

    def _send(self, snaps: list[Snap]) -> None:
        with suppress(StoreError):
            self._intake.offer_pictures(snaps, self._known.known_at)

    def _snaps(self, report: Report) -> Iterator[Snap]:
        """Each is filed under a sighting if there is one, so that a correction of that takes the picture along."""
        sighted = {}
        for handling in report.handlings:
            thing, carrier, carry = handling.thing, handling.carrier, handling.carries[-1]
            if thing.identity and carrier.identity and not (thing.is_forgotten or carrier.is_forgotten):
                sighted[carrier] = thing.identity, carry.time
                if held := self._take(thing, carrier):
                    filed = carrier.identity, thing.identity, held.crop.as_jpeg(), carry.time, held.site.place
                    is_personal = carry.relation == "wears" or held.is_at_a_head or held.crop.has_a_face()
                    yield Snap("item", *filed, held.crop.worth, is_personal, is_by_face=bool(carrier.views))
        for person in dict.fromkeys([*report.people, *sighted]):
            if person.identity and not person.is_forgotten and (held := self._take(person)):
                item, time = sighted.get(person, ("", held.time))
                filed = person.identity, item, held.crop.as_jpeg(), time, held.site.place
                yield Snap("person", *filed, held.crop.worth, is_personal=True, is_by_face=bool(person.views))

    def _take(self, track: Track, carrier: PersonTrack | None = None) -> Held | None:
        held = self._snapper.take(track, carrier)
        return None if not held or held.site.is_forbidden(self._known.privacy, held.time) else held
