"""Following people and things from one look to the next, by where they are heading and by their colours."""

from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from scipy.optimize import linear_sum_assignment

from whose.ontology.times import SECOND, Milliseconds
from whose.perception.following.tracks import Track
from whose.perception.geometry import Box, Floats, unit
from whose.perception.space.sites import NOWHERE, Site

T = TypeVar("T", bound=Track)

LOST_AFTER = 10 * SECOND

_FURTHEST_STEP = 1.0
"""In sizes of the box."""
_SAME_COLOURS = 0.65
_COLOURS_ADAPT = 0.4
_OVERLAPPING = 0.25
_COASTS_FOR = 1 * SECOND
_IMPOSSIBLE = 1e6
_LOST_AFTER_LOOKS = 5


class Seen(NamedTuple):
    box: Box
    colours: Floats
    site: Site = NOWHERE


class Tracker(Generic[T]):
    def __init__(self, new_track: Callable[[Box, Box, Floats], T]) -> None:
        self._new_track = new_track
        self.live: list[T] = []

    def follow(
        self,
        time: Milliseconds,
        seen: Sequence[Seen],
        cost: Callable[[int, T], float | None] | None = None,
        window: Box | None = None,
    ) -> list[T]:
        """The track of each. `cost` is that of continuing a track with a numbered one, or None if it cannot be.

        What lies outside the `window` was not looked for, and so is not missed.
        """
        costs = np.full((len(seen), len(self.live)), _IMPOSSIBLE)
        for (row, column), _ in np.ndenumerate(costs):
            track = self.live[column]
            if (found := cost(row, track) if cost else step_cost(track, time, seen[row])) is not None:
                costs[row, column] = found
        pairs = zip(*linear_sum_assignment(costs), strict=True)
        continued = {row: self.live[column] for row, column in pairs if costs[row, column] < _IMPOSSIBLE}
        tracks = [continued.get(row) or self._new_track(box, box, hues) for row, (box, hues, _) in enumerate(seen)]

        self.live += [track for track in tracks if not track.looks]
        for track in self.live:
            track.missed += not window or (track.followed or track.box).inside(window) > 0.9
        for track, now in zip(tracks, seen, strict=True):
            _continue(track, time, now, is_in_the_clear(now.box, [each.box for each in seen if each is not now]))
        for track in tracks:
            others = [
                other
                for other in tracks
                if not other.box.clipped(track.box).area > 0.5 * min(other.box.area, track.box.area)
            ]
            track.beside.update(others)
            track.not_identities.update(other.identity for other in others if other.identity)
        return tracks

    def end_lost(self, time: Milliseconds) -> list[T]:
        return self._end([track for track in self.live if _is_lost(track, time)])

    def end_all(self) -> list[T]:
        return self._end(self.live)

    def _end(self, tracks: list[T]) -> list[T]:
        for track in tracks:
            track.ended = True
        self.live = [track for track in self.live if not track.ended]
        return tracks


def step_cost(
    track: Track, time: Milliseconds, seen: Seen, carried_by: Floats | None = None, *, any_colour: bool = False
) -> float | None:
    """None if this cannot be the track's next step. `carried_by` is the velocity of whoever takes it along."""
    elapsed = min(time - track.last_seen, _COASTS_FOR)
    expected = track.box.centre + (track.velocity if carried_by is None else carried_by) * elapsed
    off_course, step = (
        np.linalg.norm(seen.box.centre - at) / max(seen.box.size, track.box.size) for at in (expected, track.box.centre)
    )
    if track.followed:
        off_course = min(off_course, np.linalg.norm(seen.box.centre - track.followed.centre) / track.box.size)
    growth = abs(float(np.log(seen.box.size / track.box.size)))
    likeness = float(seen.colours @ track.colours)
    if min(off_course, step) > _FURTHEST_STEP or growth > np.log(2) or not (any_colour or likeness >= _SAME_COLOURS):
        return None
    return float(off_course) + growth + 3 * (1 - likeness)


def is_in_the_clear(box: Box, others: Sequence[Box]) -> bool:
    """Else it may show another's colours."""
    return all(box.inside(other) < _OVERLAPPING or other.area < box.area / 2 for other in others)


def _is_lost(track: Track, time: Milliseconds) -> bool:
    return track.is_left_behind or track.missed >= _LOST_AFTER_LOOKS or time - track.last_known > LOST_AFTER


def _continue(track: Track, time: Milliseconds, now: Seen, is_clear: bool) -> None:
    if track.looks and time > track.last_seen:
        velocity = (now.box.centre - track.box.centre) / (time - track.last_seen)
        track.velocity = velocity if track.looks == 1 else (track.velocity + velocity) / 2
    if is_clear:
        track.colours = unit(track.colours + _COLOURS_ADAPT * (now.colours - track.colours))
    track.site = now.site
    track.find_at(time, now.box)
