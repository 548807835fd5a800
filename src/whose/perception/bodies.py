"""People in a picture, and the anchors on their bodies at which things are carried."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from whose.perception.detector import PERSON, Detection
from whose.perception.geometry import Box, Floats, Image
from whose.perception.landmarks import Landmarker

Part = Literal["head", "neck", "hand", "hip", "ankle"]

MOST_PEOPLE = 12

_SURELY_A_PERSON = 0.7
_VISIBLE = 0.5
_SMALLEST_BODY = 48
# Each anchor's keypoints in mediapipe's pose, then those at the other end of its limb.
_LIMBS: tuple[tuple[Part, list[int], list[int]], ...] = (
    ("head", [0], [11, 12]),
    ("neck", [11, 12], [0]),
    ("hand", [15, 17, 19], [13]),
    ("hand", [16, 18, 20], [14]),
    ("hip", [23, 24], [11, 12]),
    ("ankle", [27], [25]),
    ("ankle", [28], [26]),
)
_FINGERS = [3, 4, 6, 7, 8, 10, 11, 12, 14, 15, 16, 18, 19, 20]
_SHOULDERS = [11, 12]


@dataclass(frozen=True, eq=False)
class Anchor:
    part: Part
    points: Floats
    """One keypoint, or for a hand that is seen well, its finger joints."""
    limb: float
    """The length of the adjoining limb, which sets the scale."""

    @property
    def has_fingers(self) -> bool:
        return len(self.points) > 1

    @property
    def centre(self) -> Floats:
        return np.asarray(self.points.mean(axis=0), np.float32)


@dataclass(eq=False)
class Body:
    box: Box
    anchors: list[Anchor] = field(default_factory=list)


def find_bodies(image: Image, detections: Sequence[Detection], landmarker: Landmarker) -> list[Body]:
    bodies = [Body(box, list(_pose_anchors(image, box, landmarker))) for box in _people(detections)]
    # Pose fails on close-ups, where hands are found all the better.
    for hand in landmarker.hands(image) if bodies else ():
        _attach(Anchor("hand", hand[_FINGERS], Box.around(hand).size * 1.5), bodies)
    return bodies


def _people(detections: Sequence[Detection]) -> list[Box]:
    found = [each for each in detections if each.scores.get(PERSON, 0) >= _SURELY_A_PERSON]
    kept: list[Detection] = []
    for person in sorted(found, key=lambda each: -each.scores[PERSON]):
        if not any(_same_person(person, other) for other in kept):
            kept.append(person)
    return sorted((person.box for person in kept), key=lambda box: -box.area)[:MOST_PEOPLE]


def _same_person(weaker: Detection, stronger: Detection) -> bool:
    """A child in front of an adult is also a box in a box, but the detector is then certain of both."""
    nested = max(weaker.box.inside(stronger.box), stronger.box.inside(weaker.box)) > 0.85
    return weaker.box.iou(stronger.box) > 0.7 or (nested and weaker.scores[PERSON] < 0.95)


def _pose_anchors(image: Image, box: Box, landmarker: Landmarker) -> Iterator[Anchor]:
    if box.size < _SMALLEST_BODY or (pose := landmarker.pose(image, box)) is None:
        return
    points, visibility = pose
    on_the_body = box.scaled(1.1).distances(points) == 0
    if not on_the_body[_SHOULDERS].any():
        return
    # A limb that points at the camera looks short.
    shortest = 0.6 * float(np.linalg.norm(np.subtract(*points[_SHOULDERS])))
    for part, here, there in _LIMBS:
        if visibility[here[0]] >= _VISIBLE and on_the_body[here[0]]:
            point = points[here].mean(axis=0, keepdims=True)
            yield Anchor(part, point, max(shortest, float(np.linalg.norm(point - points[there].mean(axis=0)))))


def _attach(hand: Anchor, bodies: list[Body]) -> None:
    """Give a hand to the body whose wrist is there, in the wrist's place, or else to the only body around it."""
    wrists = [
        (float(np.linalg.norm(anchor.centre - hand.centre)), body, anchor)
        for body in bodies
        for anchor in body.anchors
        if anchor.part == "hand" and not anchor.has_fingers
    ]
    distance, body, wrist = min(wrists, key=lambda each: each[0], default=(np.inf, None, None))
    if body and wrist and distance < max(hand.limb, wrist.limb) / 2:
        body.anchors[body.anchors.index(wrist)] = hand
        return
    around = [body for body in bodies if Box.around(hand.points).inside(body.box.scaled(1.1)) > 0.5]
    if len(around) == 1:
        around[0].anchors.append(hand)
