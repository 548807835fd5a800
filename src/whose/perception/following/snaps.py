"""Small pictures of the people and things that are followed, with nobody else in them."""

from collections.abc import Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary, ref

import cv2
import numpy as np

from whose.ontology.times import Milliseconds
from whose.perception.faces.finder import load_face_finder
from whose.perception.following.tracks import PersonTrack, ThingTrack, Track
from whose.perception.geometry import Box, Image, cut_out
from whose.perception.space.sites import Site
from whose.perception.things.cutouts import Cutout

SIZE = 192

_QUALITY = 82
_AROUND_A_FACE, _AROUND_A_THING = 1.6, 1.2
_CLEARLY_BETTER = 1.25
_WORTH_OF_A_FACE = 10
_LIKELY_A_FACE = 0.6
_HEAD, _UPPER_BODY = 0.6, 1.3
"""How far down a person's box each reaches, in widths of that box."""
_SPECKS = 8
"""What is around the subject is cut down to so many a side, in which nobody can be made out."""


class Crop(NamedTuple):
    picture: Image
    sharp: Box
    """The part of it that shows the subject."""
    worth: float = 0

    @classmethod
    def of(cls, image: Image, box: Box, worth: float = 0) -> "Crop":
        square = Box.square(box.centre, box.size * 1.1)
        return cls(cut_out(image, square, SIZE), Box.around(square.locate(box.corners) * SIZE), worth)

    @classmethod
    def of_face(cls, image: Image, face: Box) -> "Crop":
        return cls.of(image, face.scaled(_AROUND_A_FACE))

    @classmethod
    def of_cutout(cls, cutout: Cutout) -> "Crop":
        box = Box.around(np.argwhere(cutout.mask)[:, ::-1].astype(np.float32)) if cutout.mask.any() else None
        whole = Box.of(cutout.picture)
        return cls.of(cutout.picture, (box or whole).scaled(_AROUND_A_THING).clipped(whole))

    def as_jpeg(self) -> bytes:
        specks = cv2.resize(self.picture, (_SPECKS, _SPECKS), interpolation=cv2.INTER_AREA)
        around = cv2.resize(specks, (SIZE, SIZE), interpolation=cv2.INTER_CUBIC)
        left, top, right, bottom = np.array(self.sharp).clip(0, SIZE).astype(int)
        share = np.zeros((SIZE, SIZE), np.float32)
        share[top:bottom, left:right] = 1
        # The edge fades inwards, so that nothing outside it shows.
        share = (2 * cv2.GaussianBlur(share, (0, 0), 5) - 1).clip(0)[..., None] * share[..., None]
        blended = np.asarray(self.picture * share + around * (1 - share), np.uint8)
        return cv2.imencode(".jpg", blended[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, _QUALITY])[1].tobytes()

    def has_a_face(self) -> bool:
        return _face_in(self.picture, Box.of(self.picture)) is not None


class Held(NamedTuple):
    crop: Crop
    time: Milliseconds
    site: Site
    is_at_a_head: bool
    """A face that is half behind a cup is not found, and is a face all the same."""


class Snapper:
    """For one source. It holds the best crop of each track until that is taken."""

    def __init__(self) -> None:
        self._held: WeakKeyDictionary[Track, Held] = WeakKeyDictionary()
        self._worth: WeakKeyDictionary[Track, float] = WeakKeyDictionary()
        self._faces_seen: WeakKeyDictionary[Track, int] = WeakKeyDictionary()
        self._carriers: WeakKeyDictionary[Track, ref[PersonTrack] | None] = WeakKeyDictionary()

    def see(
        self, time: Milliseconds, image: Image, people: Sequence[PersonTrack], things: Sequence[ThingTrack]
    ) -> None:
        """After a look. Nothing is cropped that anybody but its subject or its carrier reaches into."""
        for person in people:
            if person.last_seen == time:
                self._see_person(image, person, [each for each in people if each is not person])
        for thing in things:
            if thing.last_seen == time:
                self._note_carrier(thing, thing.carrier)
                others = [each for each in people if each is not thing.carrier]
                self._offer(image, thing, thing.box.scaled(_AROUND_A_THING), others)

    def take(self, track: Track, carrier: PersonTrack | None = None) -> Held | None:
        """It shows nobody but its subject and that carrier."""
        self._note_carrier(track, carrier)
        return self._held.pop(track, None)

    def _note_carrier(self, track: Track, carrier: PersonTrack | None) -> None:
        """A crop with whoever had it before must not be filed under the next: forgetting them would miss it."""
        present = ref(carrier) if carrier else None
        if self._carriers.get(track) not in (None, present):
            self._held.pop(track, None)
            self._worth.pop(track, None)
        self._carriers[track] = present

    def _see_person(self, image: Image, person: PersonTrack, others: Sequence[PersonTrack]) -> None:
        """Their face if this look had a clear view of it, and until then their upper body."""
        top = person.box.top(_UPPER_BODY)
        shows_face, self._faces_seen[person] = len(person.views) > self._faces_seen.get(person, 0), len(person.views)
        if shows_face and self._worth.get(person, 0) <= SIZE and (face := _face_in(image, top)):
            self._offer(image, person, face.scaled(_AROUND_A_FACE), others, _WORTH_OF_A_FACE)
        self._offer(image, person, top, others)

    def _offer(self, image: Image, track: Track, box: Box, others: Sequence[PersonTrack], weight: float = 1) -> None:
        worth = weight * min(box.size, SIZE)
        theirs = (each for other in others for each in (other.box, other.followed) if each)
        if worth > _CLEARLY_BETTER * self._worth.get(track, 0) and not any(box.clipped(each).area for each in theirs):
            carrier = track.carrier if isinstance(track, ThingTrack) else None
            is_at_a_head = bool(carrier and box.clipped(carrier.box.top(_HEAD)).area)
            self._held[track] = Held(Crop.of(image, box, worth), track.last_seen, track.site, is_at_a_head)
            self._worth[track] = worth


def _face_in(image: Image, region: Box) -> Box | None:
    found = [each for each in load_face_finder().at_a_glance(image, region) if each.score >= _LIKELY_A_FACE]
    return max((each.box for each in found if each.box.inside(region) > 0.5), key=lambda box: box.area, default=None)
