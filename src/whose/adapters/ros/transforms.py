"""TF: where each of a robot's frames was, at any of the last seconds."""

import math
from bisect import bisect_left
from collections.abc import Iterator
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

from whose.adapters.ros.messages import SECOND, Nanoseconds, frame_name, stamp_of

Matrix = NDArray[np.float64]

LONGEST_GAP = 3 * SECOND // 2
"""Between two transforms of one link. Nothing is known of a longer silence."""
MOST_LINKS, MOST_SAMPLES = 2000, 5000

_KEPT, _FEWEST_KEPT = 10 * SECOND, 100
"""After a long silence, a picture from before it may still be waiting."""
_AS_GOOD_AS_AT = SECOND // 50
_JUMP_METRES, _FASTEST = 0.5, 4
"""A link that moves so far, at more metres a second, was corrected. It never was in between."""

_stamp = attrgetter("stamp")


class _Sample(NamedTuple):
    stamp: Nanoseconds
    parent: str
    shift: tuple[float, ...]
    turn: tuple[float, ...]
    """A unit quaternion: x, y, z, w."""


class Transforms:
    def __init__(self) -> None:
        self._static: dict[str, _Sample] = {}
        self._moving: dict[str, list[_Sample]] = {}
        """These two by the child frame."""
        self._frames: set[str] = set()

    def add(self, transform: Any, *, is_static: bool) -> None:
        """A geometry_msgs TransformStamped. One that means nothing is left out, as tf2 does."""
        child, sample = frame_name(transform.child_frame_id), _sample(transform)
        if not sample or child in ("", sample.parent) or (child not in self._frames and len(self._frames) > MOST_LINKS):
            return
        self._frames.add(child)
        if is_static:
            self._static[child] = sample
            return
        samples = self._moving.setdefault(child, [])
        if samples and sample.stamp < samples[-1].stamp - _KEPT:  # The clock was set back.
            samples.clear()
        at = bisect_left(samples, sample.stamp, key=_stamp)
        samples[at : at + (at < len(samples) and samples[at].stamp == sample.stamp)] = [sample]
        old = min(bisect_left(samples, sample.stamp - _KEPT, key=_stamp), len(samples) - _FEWEST_KEPT)
        del samples[: max(old, len(samples) - MOST_SAMPLES, 0)]

    def between(self, target: str, source: str, stamp: Nanoseconds) -> Matrix | None:
        """From the source's axes to the target's. None if a link is missing, or was not heard of around that time."""
        if not (links := self._links(target, source)):
            return None
        down, up = ([self._at(child, stamp) for child in side] for side in links)
        if None in down or None in up:
            return None
        return np.linalg.inv(_chained(down)) @ _chained(up)

    def may_yet_tell(self, target: str, source: str, stamp: Nanoseconds) -> bool:
        """Whether the links are there, and all that is lacking is the next transform of some."""
        down, up = self._links(target, source) or ([], [])
        behind = [stamp - self._moving[child][-1].stamp for child in down + up if child in self._moving]
        return 0 < max(behind, default=0) < LONGEST_GAP

    def is_on_a_robot(self, frame: str, map_frame: str) -> bool:
        """Not so a camera that only says where its own lenses are."""
        way_up = self._way_up(frame)
        has_a_map = any(self._parent(child) == map_frame for child in self._frames)
        return has_a_map or any(each in self._moving for each in way_up) or ("odom" in map(self._parent, self._moving))

    def _links(self, target: str, source: str) -> tuple[list[str], list[str]] | None:
        """From each of the two up to where they meet, as the child of each link."""
        down, up = list(self._way_up(target)), list(self._way_up(source))
        meeting = next((frame for frame in up if frame in down), None)
        return None if meeting is None else (down[: down.index(meeting)], up[: up.index(meeting)])

    def _way_up(self, frame: str) -> Iterator[str]:
        passed = set()
        while frame and frame not in passed:
            yield frame
            passed.add(frame)
            frame = self._parent(frame)

    def _parent(self, child: str) -> str:
        sample = self._moving[child][-1] if child in self._moving else self._static.get(child)
        return sample.parent if sample else ""

    def _at(self, child: str, stamp: Nanoseconds) -> _Sample | None:
        if child not in self._moving:
            return self._static[child]
        samples = self._moving[child]
        later = bisect_left(samples, stamp, key=_stamp)
        around = [each for each in samples[max(later - 1, 0) : later + 1] if each.parent == samples[-1].parent]
        if len(around) == 2 and _is_steady(*around):
            return _blend(around[0], around[1], stamp)
        near = [each for each in around if abs(each.stamp - stamp) <= _AS_GOOD_AS_AT]
        return min(near, key=lambda each: abs(each.stamp - stamp), default=None)


def _sample(transform: Any) -> _Sample | None:
    moved, turned = transform.transform.translation, transform.transform.rotation
    shift, turn = (moved.x, moved.y, moved.z), (turned.x, turned.y, turned.z, turned.w)
    parent, length = frame_name(transform.header.frame_id), math.hypot(*turn)
    if not (parent and math.hypot(*shift) < 1e9 and 0.5 < length < 2):
        return None
    return _Sample(stamp_of(transform.header), parent, shift, tuple(each / length for each in turn))


def _is_steady(before: _Sample, after: _Sample) -> bool:
    gap, metres = after.stamp - before.stamp, math.dist(before.shift, after.shift)
    return gap <= LONGEST_GAP and metres <= max(_JUMP_METRES, _FASTEST * gap / SECOND)


def _blend(before: _Sample, after: _Sample, stamp: Nanoseconds) -> _Sample:
    part = (stamp - before.stamp) / (after.stamp - before.stamp)
    shift = tuple(a + part * (b - a) for a, b in zip(before.shift, after.shift, strict=True))
    first, second = Rotation.from_quat(before.turn), Rotation.from_quat(after.turn)
    turn = first * Rotation.from_rotvec(part * (first.inv() * second).as_rotvec())
    return _Sample(stamp, before.parent, shift, tuple(turn.as_quat()))


def _chained(upwards: list[_Sample | None]) -> Matrix:
    whole = np.eye(4)
    for sample in filter(None, upwards):
        link = np.eye(4)
        link[:3, :3], link[:3, 3] = Rotation.from_quat(sample.turn).as_matrix(), sample.shift
        whole = link @ whole
    return whole
