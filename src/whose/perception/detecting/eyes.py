"""One picture in: the people in it, the things, and who carries which."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from scipy.special import softmax

from whose.ontology.categories import Vocabulary
from whose.perception.anatomy.bodies import NEAR, SMALLEST_BODY, Anchor, Body, find_bodies
from whose.perception.anatomy.carrying import Hold, hold_on
from whose.perception.anatomy.landmarks import load_landmarker
from whose.perception.anatomy.worn import Spots, Worn, look_for_worn
from whose.perception.detecting.categorising import Categories, Votes
from whose.perception.detecting.close_ups import CloseUp
from whose.perception.detecting.detections import PERSON, Detection
from whose.perception.detecting.detector import Crop, load_detector
from whose.perception.detecting.labeller import load_labeller
from whose.perception.faces.choosing import face_of
from whose.perception.geometry import Box, Floats, Image
from whose.perception.models import Models

ChooseHands = Callable[[Sequence[Anchor]], list[Anchor]]
"""From the free hands to those at which to look closely."""

_SHORTEST_ARM_TO_SEARCH = 16
_A_HINT = 0.05
_FURNITURE = frozenset(
    {"bed", "bench", "chair", "couch", "dining table", "oven", "refrigerator", "sink", "toilet", "tv"}
)


@dataclass(frozen=True, eq=False)
class Thing:
    box: Box
    votes: Votes
    hold: Hold | None
    also: list[Votes] = field(default_factory=list)
    """What the same picture showed there at other scales."""

    @property
    def label(self) -> str:
        return max(self.votes, key=self.votes.__getitem__)


@dataclass(frozen=True)
class Scene:
    bodies: list[Body]
    things: list[Thing]
    worn: list[Worn]
    """What the detector has no class for, also where the spot is bare."""
    faint: Sequence[Detection] = ()

    @property
    def wrists(self) -> list[Floats]:
        return [hand.wrist for body in self.bodies for hand in body.hands if hand.wrist is not None]


class Eyes:
    def __init__(self, models: Models, vocabulary: Vocabulary) -> None:
        self._detector, self._labeller = load_detector(models.detector), load_labeller(models.classifier)
        self._landmarker = load_landmarker()
        self.categories = Categories(vocabulary)
        self.enough = self._detector.enough
        """The detector's score from which a find is likelier true than false."""

    def study(self, photo: Image) -> Scene:
        """A photo has no next frame to bear a find out, so it is searched at two scales, and at every hand."""
        looks = [self._detector.in_picture(photo, closer=closer, faint=True) for closer in (False, True)]
        found = [[each for each in look if not each.is_faint] for look in looks]
        scene = self.with_worn(photo, self._scene(photo, found, list, SMALLEST_BODY))
        return replace(scene, faint=[each for look in looks for each in look if each.is_faint])

    def faint_things(self, scene: Scene, category: str) -> list[Thing]:
        """What the detector passed over, though it thought of this category."""
        support, votes = self.categories.support, self.categories.votes
        hinted = [each for each in scene.faint if support(votes(each.scores.items()), category) >= _A_HINT]
        return self._things([hinted], scene.bodies)

    def glance(self, frame: Image, window: Box, size: int, choose_hands: ChooseHands) -> Scene:
        """Of a part of a frame, scaled to `size`. It leaves out what is worn, and poses and faces that are far away."""
        return self._scene(frame, [self._detector.in_window(frame, window, size)], choose_hands, NEAR)

    def with_worn(self, image: Image, scene: Scene, but: Spots = ()) -> Scene:
        holds = ((each.box, each.hold) for each in scene.things)
        detected = [box for box, hold in holds if hold and hold.anchor and hold.relation == "wears"]
        worn = look_for_worn(image, scene.bodies, self._labeller, but)
        worn = [each for each in worn if not any(each.box.iou(box) > 0.1 for box in detected)]
        # To the detector, a watch is a clock in a hand.
        return Scene(scene.bodies, [each for each in scene.things if not self._is_only_worn(each, worn)], worn)

    def second_look(self, close_ups: Sequence[CloseUp]) -> list[Votes]:
        """What the detector takes each for. Its mistakes seldom survive a change of scale."""
        found = self._detector.in_crops([each.wide for each in close_ups])
        return [self._votes_at(each.box, detections) for each, detections in zip(close_ups, found, strict=True)]

    def second_opinion(self, close_ups: Sequence[CloseUp]) -> list[Votes]:
        """What the classifier takes each for."""
        logits = self._labeller.logits([each.tight for each in close_ups])
        scores = (zip(self._labeller.labels, softmax(row).tolist(), strict=True) for row in logits)
        return [self.categories.votes(pair for pair in each if pair[1] > 0.01) for each in scores]

    def _scene(
        self, image: Image, found: Sequence[Sequence[Detection]], choose_hands: ChooseHands, smallest_body: float
    ) -> Scene:
        bodies = find_bodies(image, found[0], 0.8 * self.enough, self._landmarker, smallest_body)
        for body in bodies:
            body.face = face_of(image, body) if body.box.size >= smallest_body else None
        things = self._things(found, bodies)

        held = [thing.box for thing in things if thing.hold and thing.hold.relation == "holds"]
        free = [hand for body in bodies for hand in body.hands if not any(hand.touches(box) for box in held)]
        chosen = choose_hands([hand for hand in free if hand.limb >= _SHORTEST_ARM_TO_SEARCH])
        for thing in self._things([self._search_around(image, chosen)], bodies):
            if thing.hold and thing.hold.anchor in free and not any(_same(thing.box, other.box) for other in things):
                things.append(thing)
        return Scene(bodies, things, [])

    def _things(self, looks: Sequence[Sequence[Detection]], bodies: Sequence[Body]) -> list[Thing]:
        things: list[Thing] = []
        for each in sorted((each for look in looks for each in look), key=lambda each: -each.certainty):
            if each.label == PERSON or any(_same(each.box, other.box) for other in things):
                continue
            votes = self.categories.votes(each.scores.items())
            hold = hold_on(each.box, self.categories.kinds(max(votes, key=votes.__getitem__)), bodies)
            # Furniture that fits into a hand is a mistaken cup.
            if each.label not in _FURNITURE or (hold and hold.anchor and each.box.size < hold.anchor.limb):
                also = [self._votes_at(each.box, look) for look in looks if each not in look]
                things.append(Thing(each.box, votes, hold, also))
        return things

    def _search_around(self, image: Image, hands: Sequence[Anchor]) -> list[Detection]:
        """Small things that the whole picture misses are found in a crop around a free hand."""
        crops = [Crop.of(image, Box.square(hand.centre, hand.limb * 2.5)) for hand in hands]
        return [
            each
            for crop, found in zip(crops, self._detector.in_crops(crops), strict=True)
            for each in found
            # What the crop or the picture cuts off is mostly a part of something else.
            if each.certainty >= self.enough and each.box.inside(crop.square.clipped(crop.picture).scaled(0.97)) == 1
        ]

    def _is_only_worn(self, thing: Thing, worn: Sequence[Worn]) -> bool:
        is_there = any(each.is_there and thing.box.inside(each.box) > 0.7 for each in worn)
        return is_there and not self.categories.kinds(thing.label)

    def _votes_at(self, box: Box, detections: Sequence[Detection]) -> Votes:
        there = [each for each in detections if each.label != PERSON and each.box.iou(box) > 0.35]
        return self.categories.votes(max(there, key=lambda each: each.certainty).scores.items()) if there else {}


def _same(one: Box, other: Box) -> bool:
    overlap = one.iou(other)
    return overlap > 0.5 or (overlap > 0.25 and one.nesting(other) > 0.9)
