"""From frames to handlings: who carried what, decided over a track and not over a frame."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from whose.ontology.times import SECOND, Milliseconds
from whose.perception.attention import Attended, Attention, Motion, Movement
from whose.perception.detecting.categorising import mean_votes
from whose.perception.detecting.eyes import Eyes
from whose.perception.faces.embedders import FaceEmbedder
from whose.perception.faces.finder import load_face_finder
from whose.perception.following.evidence import Evidence
from whose.perception.following.glances import Glance, Glances
from whose.perception.following.hand_search import HandSearch
from whose.perception.following.lone import Presence, Standing, presences_of, standing_of
from whose.perception.following.people import PeopleFollower
from whose.perception.following.pursuit import Pursuit
from whose.perception.following.things import ThingFollower
from whose.perception.following.tracks import Carry, PersonTrack, ThingTrack, WornTrack
from whose.perception.following.verdicts import Finding, handled_as, worn_as
from whose.perception.geometry import Box
from whose.perception.space.placing import PlacedFrame, Vantage
from whose.perception.things.appearance import Embedder, cut_out_by_contrast
from whose.perception.things.likeness import Likeness
from whose.perception.wisard.tracker import DRASiW

FRAMES_A_SECOND = 10
"""What attention and the trackers are given. The networks see far fewer."""

_REPORT_EVERY = 30 * SECOND


class Handling(NamedTuple):
    thing: ThingTrack
    carrier: PersonTrack
    category: str
    confidence: float
    carries: list[Carry]


class Report(NamedTuple):
    people: list[PersonTrack]
    handlings: list[Handling]
    standing: Sequence[Standing] = ()
    presences: Sequence[Presence] = ()


def warm_up(embedder: Embedder) -> None:
    """Load what would otherwise hold up the first look at somebody."""
    picture, box = np.random.default_rng(0).integers(0, 256, (64, 64, 3), np.uint8), Box(16, 16, 48, 48)
    DRASiW(picture, box).follow(picture)
    load_face_finder()
    views = embedder.views([cut_out_by_contrast(picture, box, [], None)])
    Likeness({"": np.array(views)}).distances(views)


class Watcher:
    """Follows one source. `faces` gives the face model when a face is first seen, or None if there is none."""

    def __init__(self, eyes: Eyes, embedder: Embedder, faces: Callable[[], FaceEmbedder | None]) -> None:
        self._eyes, self._vantage = eyes, Vantage()
        self._people, self._things = PeopleFollower(faces), ThingFollower(eyes)
        self._evidence = Evidence(eyes, embedder)
        self._motion, self._attention = Motion(), Attention(centre_bias=0)
        self._glances, self._hands, self._pursuit = Glances(), HandSearch(), Pursuit()
        self._next_report: Milliseconds | None = None
        self.looked_at: Milliseconds | None = None
        self.window: Box | None = None
        """Where the detector looked in the last frame, if it did."""
        self.attended: Attended | None = None
        """Of the last frame, if it was needed or asked for."""

    @property
    def people(self) -> list[PersonTrack]:
        return self._people.tracker.live

    @property
    def things(self) -> list[ThingTrack]:
        return [*self._things.detected.live, *self._things.worn.live]

    @property
    def _held(self) -> list[ThingTrack]:
        return [each for each in self._things.detected.live if each.is_being_carried]

    @property
    def may_miss_somebody(self) -> bool:
        """Something has just moved that is none of the people whom it follows."""
        return self._glances.is_anything_unexplained

    def category_of(self, thing: ThingTrack) -> str:
        """As far as the looks until now tell."""
        if isinstance(thing, WornTrack):
            return thing.category
        return self._eyes.categories.leader(mean_votes([*thing.votes, *thing.close_ups])) or ""

    def see(self, frame: PlacedFrame, *, attend: bool) -> Report:
        """Take in a frame, and report the tracks that ended. Those that go on are reported now and then."""
        time, image, depth, vantage = frame
        people, detected, worn = self._people.tracker, self._things.detected, self._things.worn
        ended = people.end_lost(time), detected.end_lost(time), worn.end_lost(time)
        movement = self._motion.step(image)
        self._move_with_the_camera(movement, vantage)
        lost = self._pursuit.step(time, image, movement)
        self._glances.notice(time, image, movement, self.people, has_lost=bool(lost))
        is_due, self.window = self._glances.is_due(time, self.people, self.things), None
        self.attended = self._attention.see(time, image, depth, movement) if is_due or attend else None
        if is_due and self.attended:
            glance = self._glances.choose(time, image, self.attended.focus, self.people, self.things)
            self._look(frame, glance, self.attended)
            self.looked_at, self.window = time, glance.window

        self._next_report = self._next_report or time + _REPORT_EVERY
        if time < self._next_report:
            return self._report(*ended)
        self._next_report = None
        report = self._report(ended[0] + people.live, ended[1] + detected.live, ended[2] + worn.live)
        for track in detected.live:
            track.settle(time)
        return report

    def view_clothes(self) -> None:
        """Of those in view who have none yet, without waiting for a report."""
        self._evidence.view_clothes(person for person in self.people if not person.outfit)

    def finish(self) -> Report:
        """End all tracks. Frames may follow, and are then taken for a new scene."""
        if self.looked_at is not None:
            self._motion, self._glances = Motion(), Glances()
        self.looked_at = self._next_report = self.window = self.attended = None
        return self._report(
            self._people.tracker.end_all(), self._things.detected.end_all(), self._things.worn.end_all()
        )

    def _move_with_the_camera(self, movement: Movement, now: Vantage) -> None:
        """Each track by its own position if that is known. A pose that jumps while the picture stays is no motion."""
        earlier, self._vantage, has_turned = self._vantage, now, movement.has_camera_moved
        has_driven = now.has_moved_from(earlier) and (has_turned or movement.is_cut or bool(movement.strength.any()))
        if not (has_driven or has_turned):
            return
        for thing in self.things:
            thing.has_camera_travelled |= has_driven or now.is_lost
        for track in (*self.people, *self.things):
            if not (has_driven and track.site.position):
                if has_turned:
                    track.move_with_the_picture(movement.camera)
            elif (shift := now.shift_of(track.site.position, earlier)) is None:
                track.is_left_behind = True
            else:
                track.move_with_the_picture(shift)

    def _look(self, frame: PlacedFrame, glance: Glance, attended: Attended) -> None:
        time, image = frame.time, frame.image
        held = [each.followed or each.box for each in self._held]
        choose_hands = partial(self._hands.choose, image=image, saliency=attended.saliency, carried=held)
        scene = self._eyes.glance(image, glance.window, glance.size, choose_hands)
        people = self._people.follow(frame, scene)
        self._things.follow(frame, scene, people, glance.window)
        for person in people.values():
            carried = [each for each in self._held if each.carrier is person]
            person.stays[person.site.place] = time, person.site, carried
        standing = [each for each in self._things.detected.live if each.has_a_category and not each.is_being_carried]
        self._pursuit.take_up(time, image, [*self.people, *self._held, *standing])

    def _report(self, people: list[PersonTrack], detected: list[ThingTrack], worn: list[WornTrack]) -> Report:
        handlings = []
        for track in (*detected, *worn):
            if track.carrier and track.unreported and (finding := self._finding(track)):
                self._evidence.view(track)
                handlings.append(Handling(track, track.carrier, *finding, list(track.unreported)))
                track.was_handled = True
                track.unreported.clear()
        for track in detected:
            track.at_rest = None if track.ended else track.at_rest
        # Clothes are of use if they can get a name, by a face or the user's word, or if their wearer needs one.
        nameable = [person for person in people if person.views or person.is_in_front]
        self._evidence.view_clothes([*nameable, *(each.carrier for each in handlings)])
        standing = [each for track in detected if (each := standing_of(track, self._evidence))]
        return Report(people, handlings, standing, [each for person in people for each in presences_of(person)])

    def _finding(self, track: ThingTrack) -> Finding | None:
        return worn_as(track) if isinstance(track, WornTrack) else handled_as(track, self._eyes, self._evidence)
