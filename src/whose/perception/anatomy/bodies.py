"""People in a picture, and the anchors on their bodies at which things are carried."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from whose.perception.anatomy.landmarks import EARS, EYES, HIPS, MOUTH, SHOULDERS, Landmarker, Pose
from whose.perception.detecting.detections import PERSON, Detection
from whose.perception.faces.finder import Face
from whose.perception.geometry import Box, Floats, Image

Part = Literal["head", "neck", "hand", "hip", "ankle"]

MOST_PEOPLE = 12
SMALLEST_BODY = 48
"""In pixels, for a pose to be found."""
NEAR = 150
"""In pixels. Of a smaller person, a closer look shows neither the face nor what is in the hand."""

# Each anchor's keypoints in the pose, then those at the other end of its limb.
_LIMBS: tuple[tuple[Part, list[int], list[int]], ...] = (
    ("head", [0], SHOULDERS),
    ("neck", SHOULDERS, [0]),
    ("hand", [15, 17, 19], [13]),
    ("hand", [16, 18, 20], [14]),
    ("hip", HIPS, SHOULDERS),
    ("ankle", [27], [25]),
    ("ankle", [28], [26]),
)
_FINGERS = [3, 4, 6, 7, 8, 10, 11, 12, 14, 15, 16, 18, 19, 20]


@dataclass(frozen=True, eq=False)
class Anchor:
    part: Part
    points: Floats
    """One keypoint, or for a hand that is seen well, its finger joints."""
    limb: float
    """The length of the adjoining limb, which sets the scale."""
    wrist: Floats | None = None

    @property
    def has_fingers(self) -> bool:
        return len(self.points) > 1

    @property
    def centre(self) -> Floats:
        return np.asarray(self.points.mean(axis=0), np.float32)

    def gap(self, box: Box) -> float:
        """In limb lengths."""
        return float(box.distances(self.points).min()) / self.limb

    def touches(self, box: Box) -> bool:
        """Fingers show where a hand ends, and a wrist only roughly."""
        return self.gap(box) <= (0.08 if self.has_fingers else 0.3)


@dataclass(eq=False)
class Body:
    box: Box
    anchors: list[Anchor] = field(default_factory=list)
    pose: Pose | None = None
    face: Face | None = None

    @property
    def hands(self) -> list[Anchor]:
        return [anchor for anchor in self.anchors if anchor.part == "hand"]

    @property
    def is_near(self) -> bool:
        """An arm that reaches into the picture is a small box too."""
        return self.box.size >= NEAR or any(hand.has_fingers for hand in self.hands)

    @property
    def trunk(self) -> Box:
        """From the shoulders to the hips. With no pose, where that usually is."""
        if self.pose is None:
            return Box.around(self.box.place(np.array([[0.2, 0.2], [0.8, 0.6]], np.float32)))
        around = Box.around(self.pose.points[SHOULDERS + HIPS])
        # Seen from the side, the shoulders are one point.
        half = np.maximum(around.extent, around.size / 2) / 2
        return Box.around(np.stack([around.centre - half, around.centre + half])).clipped(self.box)

    @property
    def head_size(self) -> float:
        """From the chin to the crown, or 0 with no pose. Each way to tell it fails in some posture."""
        if self.pose is None:
            return 0
        pose = self.pose
        ways = pose.between(EYES, SHOULDERS), pose.between(EYES, MOUTH) / 0.31, pose.between(EARS[:1], EARS[1:]) / 0.53
        return float(np.median(ways))


def find_bodies(
    image: Image, detections: Sequence[Detection], enough: float, landmarker: Landmarker, smallest: float
) -> list[Body]:
    bodies = [Body(box) for box in _people(detections, enough)]
    for body in bodies:
        pose = landmarker.pose(image, body.box) if body.box.size >= smallest else None
        if pose and _best_fit(pose, bodies, Box.of(image)) is body:
            body.pose = replace(pose, visible=pose.visible & (body.box.scaled(1.1).distances(pose.points) == 0))
            body.anchors = list(_anchors(body.pose))
    # Pose fails on close-ups, where hands are found all the better.
    for hand in landmarker.hands(image) if bodies else ():
        _attach(Anchor("hand", hand[_FINGERS], Box.around(hand).size * 1.5, hand[0]), bodies)
    return bodies


def _people(detections: Sequence[Detection], enough: float) -> list[Box]:
    found = [each for each in detections if each.scores.get(PERSON, 0) >= enough]
    kept: list[Detection] = []
    for person in sorted(found, key=lambda each: -each.scores[PERSON]):
        if not any(_same_person(person, other) for other in kept):
            kept.append(person)
    return sorted((person.box for person in kept), key=lambda box: -box.area)[:MOST_PEOPLE]


def _same_person(weaker: Detection, stronger: Detection) -> bool:
    """A child in front of an adult is also a box in a box, but the detector is then certain of both."""
    nested = weaker.box.nesting(stronger.box) > 0.85
    return weaker.box.iou(stronger.box) > 0.7 or (nested and weaker.scores[PERSON] < 0.95)


def _best_fit(pose: Pose, bodies: Sequence[Body], picture: Box) -> Body | None:
    """Where people overlap, the pose found in one's box may be the other's."""
    skeleton = Box.around(pose.points[pose.visible] if pose.visible.any() else pose.points).scaled(1.2).clipped(picture)
    holding_it = (body for body in bodies if not body.box.scaled(1.1).distances(pose.points[SHOULDERS]).all())
    return max(holding_it, key=lambda body: body.box.iou(skeleton), default=None)


def _anchors(pose: Pose) -> Iterator[Anchor]:
    # A limb that points at the camera looks short.
    shortest = 0.6 * pose.between(SHOULDERS[:1], SHOULDERS[1:])
    for part, here, there in _LIMBS:
        if pose.visible[here[0]]:
            wrist = pose.points[here[0]] if part == "hand" else None
            yield Anchor(part, pose.at(here)[None], max(shortest, pose.between(here, there), 1), wrist)


def _attach(hand: Anchor, bodies: list[Body]) -> None:
    """Give a hand to the body whose wrist is there, in the wrist's place, or else to the only body around it."""
    wrists = [
        (float(np.linalg.norm(anchor.centre - hand.centre)), body, anchor)
        for body in bodies
        for anchor in body.hands
        if not anchor.has_fingers
    ]
    distance, body, wrist = min(wrists, key=lambda each: each[0], default=(np.inf, None, None))
    if body and wrist and distance < max(hand.limb, wrist.limb) / 2:
        body.anchors[body.anchors.index(wrist)] = hand
        return
    around = [body for body in bodies if Box.around(hand.points).inside(body.box.scaled(1.1)) > 0.5]
    if len(around) == 1:
        around[0].anchors.append(hand)
