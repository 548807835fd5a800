"""When the networks look, and where. It goes by a source's own time, so a recording gives one result on any machine."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from whose.ontology.times import SECOND, Milliseconds
from whose.perception.attention import MOVED, Movement
from whose.perception.following.tracks import PersonTrack, ThingTrack
from whose.perception.geometry import Box, Image, Mask, part_of

_AT_ONCE, _KEEN, _AT_NEWS, _AT_KNOWN_MOTION, _AT_REST = 150, 300, 700, 2 * SECOND, 15 * SECOND
"""The waits between two looks."""
_MOST_DOUBLINGS = 8
_A_CROWD = 3
"""More people take longer to look at, so the waits grow with them."""
_FEWEST_CELLS = 4
_TURNED, _FOCUS = 0.1, 0.25
"""Of the picture's longer side."""
_STEPS = 8
"""Windows lie on a grid, as the runtime prepares itself for each new shape."""
_SMALLEST_WINDOW = 3
_SHARPEST, _COARSE = 640, 448
"""The longer side that the detector is given at most: of the whole picture, and of a window with only large things."""
_LARGE = 0.15
"""Of the picture's longer side."""


class Glance(NamedTuple):
    window: Box
    size: int
    """Of its longer side, for the detector."""


class Glances:
    def __init__(self) -> None:
        self._looked_at: Milliseconds | None = None
        self._moved: Mask = np.zeros((1, 1), bool)
        """Since the last look."""
        self._familiar: Mask = self._moved
        """What had moved before it, such as a television."""
        self._news = self._moved
        self._has_lost = self._is_another_view = False
        self._turned, self._unexplained_at = 0.0, -math.inf
        self.is_anything_unexplained = False
        """Something that is not a known person has moved, so lately that no look may have been taken since."""

    def notice(
        self, time: Milliseconds, image: Image, movement: Movement, people: Sequence[PersonTrack], has_lost: bool
    ) -> None:
        """Take in every frame. `has_lost` is whether a tracker has just lost its target."""
        moved = movement.strength >= MOVED
        if movement.is_cut:
            self._moved, self._familiar, self._news = (np.zeros_like(moved) for _ in range(3))
        picture = Box.of(image)
        self._turned += float(abs(picture.moved_by(movement.camera).corners - picture.corners).max()) / picture.size
        self._is_another_view |= movement.is_cut or self._turned > _TURNED
        self._has_lost |= has_lost
        if moved.any():
            self._moved |= moved
            blobs = cv2.connectedComponents(_widened(moved).astype(np.uint8))[1]
            followed = (person.followed for person in people if person.followed)
            of_people = [blob for box in followed for blob in np.unique(part_of(blobs, box, image))]
            unexplained = moved & ~np.isin(blobs, of_people)
            self._news |= unexplained & ~self._familiar
            if unexplained.sum() >= _FEWEST_CELLS:
                self._unexplained_at = time
        self.is_anything_unexplained = time - self._unexplained_at <= _AT_KNOWN_MOTION

    def is_due(self, time: Milliseconds, people: Sequence[PersonTrack], things: Sequence[ThingTrack]) -> bool:
        # In a moment it may be out of the picture, with nothing to show that it was taken.
        stirring = (each for each in things if each.seemed_to_move and not (each.moved or each.missed))
        # Trackers slip while a robot drives, and nothing sets off with nobody there.
        is_setting_off = any(people or not each.has_camera_travelled for each in stirring)
        wait = _AT_ONCE if is_setting_off else self._wait(people, [each for each in things if each.is_being_carried])
        return self._looked_at is None or time - self._looked_at >= wait

    def choose(
        self,
        time: Milliseconds,
        image: Image,
        focus: tuple[float, float] | None,
        people: Sequence[PersonTrack],
        things: Sequence[ThingTrack],
    ) -> Glance:
        """Where to look now: at the people, and at what moved, or if nothing did at the focus of attention."""
        picture, carried = Box.of(image), [each for each in things if each.is_being_carried]
        in_focus = [Box.square(np.array(focus, np.float32), _FOCUS * picture.size)] if focus else []
        # A thing's doubles may stand anywhere, and they count only if they are seen together with it.
        is_whole = self._is_another_view or any(each.looks_carried == 1 and each.is_promising for each in carried)
        stirring = _around(self._moved, picture)
        boxes = [each.followed or each.box for each in (*people, *carried)] + (stirring or in_focus)
        window = picture if is_whole or not boxes else _window_on(boxes, picture)
        if cut := [box for each in things if (box := each.followed) and 0 < box.inside(window) < 1]:
            window = _window_on(boxes + cut, picture)

        self._familiar = _widened(self._moved)
        self._moved, self._news = np.zeros_like(self._moved), np.zeros_like(self._moved)
        self._looked_at, self._turned, self._has_lost, self._is_another_view = time, 0, False, False
        size = round(window.size * min(max(picture.size, _COARSE), _SHARPEST) / picture.size)
        return Glance(window, size if _needs_detail(picture, people, carried) else min(size, _COARSE))

    def _wait(self, people: Sequence[PersonTrack], carried: Sequence[ThingTrack]) -> float:
        """Whatever is new is looked at keenly, and each look that bears it out doubles the wait."""
        in_view = [person for person in people if not person.missed]
        near = [person for person in in_view if person.is_near]
        waits = [self._usual_wait(people) * max(len(in_view) / _A_CROWD, 1)]
        waits += [_doubled(person.looks + 1) * max(len(near) - 1, 1) for person in near]
        waits += [_doubled(thing.looks_carried + 2 * thing.missed) for thing in carried if thing.is_promising]
        return min(waits)

    def _usual_wait(self, people: Sequence[PersonTrack]) -> float:
        if self._is_another_view or self._has_lost or self._news.sum() >= _FEWEST_CELLS:
            return _AT_NEWS
        if self._moved.sum() >= _FEWEST_CELLS:
            return _AT_KNOWN_MOTION
        return _AT_REST if any(person.followed for person in people) else math.inf


def _needs_detail(picture: Box, people: Sequence[PersonTrack], carried: Sequence[ThingTrack]) -> bool:
    """Unless all who are near are known to hold something large."""
    held = [each for each in carried if each.relation == "holds"]
    largest = (
        max((each.box.size for each in held if each.carrier is person), default=0)
        for person in people
        if person.is_near and not person.missed
    )
    return any(size < _LARGE * picture.size for size in largest)


def _doubled(looks: int) -> float:
    return _KEEN << min(max(looks - 2, 0), _MOST_DOUBLINGS)


def _widened(cells: Mask) -> Mask:
    return np.asarray(cv2.dilate(cells.astype(np.uint8), np.ones((5, 5))) > 0)


def _around(cells: Mask, picture: Box) -> list[Box]:
    x, y, width, height = cv2.boundingRect(cells.astype(np.uint8))
    corners = np.array([[x, y], [x + width, y + height]], np.float32) / cells.shape[::-1]
    return [Box.around(picture.place(corners))] if width else []


def _window_on(boxes: Sequence[Box], picture: Box) -> Box:
    """With a margin, as the detector needs to see what is around a thing."""
    low, high = picture.locate(Box.around(np.concatenate([box.corners for box in boxes])).corners) * _STEPS
    spare = np.maximum((_SMALLEST_WINDOW - (high - low)) / 2, 0.4)
    low, high = np.floor(low - spare), np.ceil(high + spare)
    low, high = low.clip(0, _STEPS - _SMALLEST_WINDOW), high.clip(_SMALLEST_WINDOW, _STEPS)
    return Box.around(picture.place(np.stack([low, high]) / _STEPS).round())
