"""Keeping up with people and things between two looks of the detector."""

from collections.abc import Iterable
from itertools import islice

from whose.ontology.times import Milliseconds
from whose.perception.attention import MOVED, Movement
from whose.perception.following.tracks import AN_INSTANT, Track
from whose.perception.geometry import Box, Image, part_of
from whose.perception.wisard.tracker import DRASiW

_MOST_MISSED = 1
_MOST_PURSUED = 32


class Pursuit:
    """It sets each track's `followed`. Only the detector says what is there, so a tracker's slip records nothing."""

    def __init__(self) -> None:
        self._trackers: dict[Track, DRASiW] = {}

    def take_up(self, time: Milliseconds, image: Image, tracks: Iterable[Track]) -> None:
        """After a look, with the tracks that matter most first."""
        earlier, self._trackers = self._trackers, {}
        for track in islice((each for each in tracks if each.missed <= _MOST_MISSED), _MOST_PURSUED):
            track.seemed_to_move = False
            if track.last_seen == time:
                self._trackers[track] = DRASiW(image, track.box)
                track.followed, track.followed_at = track.box, time
            elif track in earlier:
                self._trackers[track] = earlier[track]
        for track in earlier.keys() - self._trackers.keys():
            track.followed, track.seemed_to_move = None, False

    def step(self, time: Milliseconds, image: Image, movement: Movement) -> list[Track]:
        """Gives those that were lost. Whatever is where nothing moved is still there, at no cost."""
        lost = []
        for track, tracker in list(self._trackers.items()):
            if track.followed and (movement.is_cut or track.ended):
                track.followed = None
            elif track.followed and _is_stirred(track.followed, image, movement):
                track.follow_to(tracker.follow(image) if time - track.followed_at <= AN_INSTANT else None)
            if track.followed:
                track.followed_at = time
            else:
                del self._trackers[track]
                lost += [] if track.ended else [track]
        return lost


def _is_stirred(box: Box, image: Image, movement: Movement) -> bool:
    return movement.has_camera_moved or bool((part_of(movement.strength, box, image) >= MOVED).any())
