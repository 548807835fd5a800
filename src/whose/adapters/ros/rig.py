"""One camera on a robot: its pictures, each joined with the depth, the lens and the pose of its own moment."""

import logging
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial

import numpy as np

from whose.adapters.ros import images
from whose.adapters.ros.clocks import Clock
from whose.adapters.ros.lenses import Lens, registered
from whose.adapters.ros.messages import SECOND, Message, Nanoseconds, Role, frame_name
from whose.adapters.ros.transforms import Matrix, Transforms
from whose.adapters.sources.frames import Frame, Shot, capped
from whose.errors import InputError
from whose.ontology.times import Milliseconds
from whose.perception.attention import Calibration
from whose.perception.geometry import Depth, Floats, Image
from whose.perception.space.viewpoints import Viewpoint

PATIENCE_SECONDS = 1
"""How long a picture waits for its depth and its transforms."""

_PATIENCE = PATIENCE_SECONDS * SECOND
_AT_ONCE, _FARTHEST_APART = SECOND // 100, SECOND // 25
"""Of a picture and its depth."""
_MOST_WAITING = 64
_MOST_WARNINGS = 20
_OPTICAL_IN_BODY = np.array([[0, 0, 1, 0], [-1, 0, 0, 0], [0, -1, 0, 0], [0, 0, 0, 1]])

_log = logging.getLogger(__name__)


class Rig:
    """It goes by stamps and by the order of messages, never by the clock. `topics` names what is in each role."""

    def __init__(self, topics: Mapping[Role, str], map_frame: str, clock: Clock) -> None:
        self._topics, self._map, self._clock = topics, frame_name(map_frame), clock
        self._transforms = Transforms()
        self._pictures: deque[tuple[Nanoseconds, Message]] = deque()
        self._depths: deque[tuple[Nanoseconds, Message]] = deque(maxlen=_MOST_WAITING)
        self._infos: dict[Role, Message] = {}
        self._first: Nanoseconds | None = None
        self._warned: set[str] = set()
        self.frame_id = ""
        self.lens: Lens | None = None
        """These two of the latest picture."""

    def take(self, role: Role, message: Message) -> Iterator[Shot]:
        """Gives the pictures that wait for nothing more."""
        with self._passing_over(role):
            if role == "picture":
                if self._pictures and message.stamp < self._pictures[-1][0]:
                    yield from self.rest()
                if self._first is None:
                    self.frame_id, self._first = frame_name(message.decoded().header.frame_id), message.stamp
                self._pictures.append((message.stamp, message))
            elif role == "depth":
                self._depths.append((message.stamp, message))
            elif role in ("tf", "static tf"):
                for transform in message.decoded().transforms:
                    self._transforms.add(transform, is_static=role == "static tf")
            else:
                self._infos[role] = message
        while self._pictures and not self._is_worth_waiting(self._pictures[0][0]):
            yield self._next()

    def rest(self) -> Iterator[Shot]:
        """Those that still wait, for when nothing more will come."""
        while self._pictures:
            yield self._next()

    def _next(self) -> Shot:
        stamp, picture = self._pictures.popleft()
        while self._depths and self._depths[0][0] < stamp - _FARTHEST_APART - _PATIENCE:
            self._depths.popleft()
        return Shot(self._clock.time_of(stamp), partial(self._develop, stamp, picture))

    def _is_worth_waiting(self, stamp: Nanoseconds) -> bool:
        if self._pictures[-1][0] - stamp >= _PATIENCE or len(self._pictures) >= _MOST_WAITING:
            return False
        if stamp == self._first:  # It is not yet known what else is published.
            return True
        is_depth_due = bool(self._depths) and _AT_ONCE < stamp - self._depths[-1][0] < _PATIENCE
        if is_depth_due or self._transforms.may_yet_tell(self._map, self.frame_id, stamp):
            return True
        # After a silence, the picture may be the first of all to come back. Its successor shows that it was not.
        return len(self._pictures) == 1 and self._lacks_something(stamp)

    def _lacks_something(self, stamp: Nanoseconds) -> bool:
        if self._depths and stamp - self._depths[-1][0] > _AT_ONCE:
            return True
        is_placed = self._transforms.between(self._map, self.frame_id, stamp) is not None
        return not is_placed and self._transforms.is_on_a_robot(self.frame_id, self._map)

    def _develop(self, stamp: Nanoseconds, message: Message, time: Milliseconds) -> Frame | None:
        with self._passing_over("picture"):
            picture = message.decoded()
            self.frame_id, image = frame_name(picture.header.frame_id), capped(time, images.read_picture(picture)).image
            lens = self._lens("picture", "picture info", image)
            self.lens = lens or Lens.usual(image)
            depth, viewpoint = self._depth(stamp, lens), self._viewpoint(stamp, self.lens)
            return Frame(time, self.lens.straightened(image), depth, viewpoint)
        return None

    def _lens(self, of: Role, role: Role, pixels: Image | Floats, frame_id: str = "") -> Lens | None:
        """Aligned depth often lies beside the info of the sensor's own lens, which has another `frame_id`."""
        with self._passing_over(role):
            info = self._infos[role].decoded() if role in self._infos else None
            if info and frame_id in ("", frame_name(info.header.frame_id)):
                return Lens.described_by(info, is_rectified="image_rect" in self._topics[of]).resized(*pixels.shape[:2])
        return None

    def _depth(self, stamp: Nanoseconds, lens: Lens | None) -> Depth | None:
        taken, message = min(self._depths, key=lambda each: abs(each[0] - stamp), default=(0, None))
        if not message or abs(taken - stamp) > _FARTHEST_APART:
            return None
        with self._passing_over("depth"):
            if not lens:
                raise InputError("it is of no use without the picture's camera info; publish that")
            depth = message.decoded()
            metres, frame_id = images.read_depth(depth), frame_name(depth.header.frame_id)
            own_lens, move = self._lens("depth", "depth info", metres, frame_id), None
            if frame_id not in ("", self.frame_id):
                move = self._transforms.between(self.frame_id, frame_id, stamp)
                if move is None or not (own_lens or np.allclose(move, np.eye(4), atol=1e-3)):
                    raise InputError("it is not aligned to the picture; publish its camera info and its transform")
            return Depth(registered(metres, own_lens or lens.resized(*metres.shape), lens, move), lens.fx)
        return None

    def _viewpoint(self, stamp: Nanoseconds, lens: Lens) -> Viewpoint | None:
        if not self._transforms.is_on_a_robot(self.frame_id, self._map):
            return None
        if "picture info" not in self._infos:
            self._warn(f"{self._topics['picture']} has no camera info, so a usual lens is assumed.")
        if (pose := self._transforms.between(self._map, self.frame_id, stamp)) is None:
            self._warn(f"While no transform leads from {self.frame_id!r} to {self._map!r}, places are unknown.")
            return Viewpoint(Calibration(lens.matrix, np.eye(4)), False, self.frame_id)
        return Viewpoint(Calibration(lens.matrix, self._optical(pose)), True, self._map)

    def _optical(self, pose: Matrix) -> Matrix:
        """Simulators often name the camera's body, with x ahead and z up, where ROS asks for its optical frame."""
        if "optical" in self.frame_id or abs(pose[2, 1]) > 0.3 or pose[2, 2] < 0.3:
            return pose
        self._warn(f"The z axis of {self.frame_id!r} points up, so the camera is taken to look along its x axis.")
        return np.asarray(pose @ _OPTICAL_IN_BODY)

    @contextmanager
    def _passing_over(self, role: Role) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self._warn(f"Passed over a message on {self._topics.get(role, role)}: {error}.")

    def _warn(self, warning: str) -> None:
        if warning not in self._warned and len(self._warned) < _MOST_WARNINGS:
            self._warned.add(warning)
            _log.warning("%s", warning)
