"""One picture in: the people in it, the things, and who carries which."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from whose.ontology.categories import Vocabulary
from whose.ontology.seen import Carried, Corners
from whose.perception.bodies import Anchor, Body, find_bodies
from whose.perception.carrying import WORN_AT, Hold, hold_on
from whose.perception.detector import PERSON, Detection, load_detector
from whose.perception.geometry import Box, Image
from whose.perception.landmarks import load_landmarker
from whose.perception.models import Models

Votes = dict[str, float]
"""Probabilities by category, with the detector's other labels under their own names."""

_SURELY_IN_A_CROP = 0.8
_FURNITURE = frozenset(
    {"bed", "bench", "chair", "couch", "dining table", "oven", "refrigerator", "sink", "toilet", "tv"}
)
_CLOSE_UP = 1.4
_SMALLEST_CLOSE_UP = 0.15
"""Of the picture's longer side: a few pixels, blown up, look like nothing."""
_OTHER_LABELS_COUNT = 0.4
"""What a hand holds at home is far more often a belonging than a skateboard or a toaster."""
_CLEAR_LEAD = 1.5
_ENOUGH_IN_A_PHOTO = 0.6


@dataclass(frozen=True, eq=False)
class Thing:
    box: Box
    votes: Votes
    hold: Hold | None


@dataclass(frozen=True)
class Scene:
    bodies: list[Body]
    things: list[Thing]


class Eyes:
    def __init__(self, models: Models, vocabulary: Vocabulary) -> None:
        self._detector = load_detector(models.detector)
        self._vocabulary = vocabulary
        self._landmarker = load_landmarker()
        self._categories = {label: category for label in self._detector.labels if (category := vocabulary.find(label))}
        self._kinds = {
            category.name: {broader.name for broader in vocabulary.lineage(category)}
            for category in self._categories.values()
        }
        known = set().union(*self._kinds.values())
        # What is worn on the trunk is large enough to be found in the whole picture.
        self._searched = {"hand", *(part for part in ("head", "ankle") if WORN_AT[part] & known)}

    def look(self, image: Image) -> Scene:
        detections = self._detector.in_picture(image)
        bodies = find_bodies(image, detections, self._landmarker)
        things = self._things(detections, bodies)

        taken = {thing.hold.anchor for thing in things if thing.hold}
        free = [a for body in bodies for a in body.anchors if a.part in self._searched and a not in taken]
        small = [each for found in self._search_around(image, free) for each in found]
        for thing in self._things(small, bodies):
            if thing.hold and not any(_same_thing(thing.box, other.box) for other in things):
                things.append(thing)
        return Scene(bodies, things)

    def second_look(self, image: Image, boxes: Sequence[Box]) -> list[Votes]:
        """What each box holds, judged from a close-up. A detector's mistakes seldom survive a change of scale."""
        smallest = _SMALLEST_CLOSE_UP * Box.of(image).size
        squares = [Box.square(box.centre, max(box.size * _CLOSE_UP, smallest)) for box in boxes]
        verdicts = []
        for box, found in zip(boxes, self._detector.in_squares(image, squares), strict=True):
            again = [each for each in found if each.label != PERSON and each.box.iou(box) > 0.4]
            verdicts.append(self._votes(max(again, key=lambda each: each.certainty)) if again else {})
        return verdicts

    def category(self, votes: Mapping[str, float], enough: float) -> str | None:
        """The category of belongings that clearly leads, if one does."""
        weighed = Counter({n: p * (1 if n in self._kinds else _OTHER_LABELS_COUNT) for n, p in votes.items()})
        (leader, most), (_, second) = [*weighed.most_common(2), ("", 0.0), ("", 0.0)][:2]
        return leader if leader in self._kinds and most >= max(enough, _CLEAR_LEAD * second) else None

    def carried(self, image: Image) -> list[Carried]:
        held = [(thing, thing.hold) for thing in self.look(image).things if thing.hold]
        carried = []
        for (thing, hold), closer in zip(held, self.second_look(image, [t.box for t, _ in held]), strict=True):
            votes = {n: (thing.votes.get(n, 0) + closer.get(n, 0)) / 2 for n in {**thing.votes, **closer}}
            if category := self.category(votes, _ENOUGH_IN_A_PHOTO):
                boxes = (_rounded(thing.box), _rounded(hold.body.box))
                carried.append(Carried(category, hold.relation, *boxes, round(votes[category], 3)))
        return carried

    def main_thing(self, image: Image, category: str) -> Box:
        """The thing that a photo was taken of: the largest of its category, or else the whole photo."""
        wanted = self._vocabulary.category(category).name
        things = self._things(self._detector.in_picture(image), [])
        boxes = [thing.box for thing in things if wanted in self._kinds_of(thing.votes)]
        return max(boxes, key=lambda box: box.area, default=Box.of(image))

    def _kinds_of(self, votes: Votes) -> set[str]:
        return self._kinds.get(max(votes, key=votes.__getitem__), set())

    def _things(self, detections: Sequence[Detection], bodies: Sequence[Body]) -> list[Thing]:
        things: list[Thing] = []
        for each in sorted(detections, key=lambda each: -each.certainty):
            is_portable = each.label != PERSON and each.label not in _FURNITURE
            if is_portable and not any(_same_thing(each.box, other.box) for other in things):
                votes = self._votes(each)
                things.append(Thing(each.box, votes, hold_on(each.box, self._kinds_of(votes), bodies)))
        return things

    def _search_around(self, image: Image, anchors: Sequence[Anchor]) -> list[list[Detection]]:
        """Small things that the whole picture misses are found in a crop around a free anchor."""
        squares = [Box.square(anchor.centre, anchor.limb * 2.5) for anchor in anchors]
        return [
            [each for each in found if each.certainty >= _SURELY_IN_A_CROP and each.box.size < 0.9 * square.size]
            for square, found in zip(squares, self._detector.in_squares(image, squares), strict=True)
        ]

    def _votes(self, detection: Detection) -> Votes:
        votes: Votes = {}
        for label, score in detection.scores.items():
            name = self._categories[label].name if label in self._categories else label
            votes[name] = votes.get(name, 0) + score
        return votes


def _same_thing(one: Box, other: Box) -> bool:
    overlap = one.iou(other)
    return overlap > 0.5 or (overlap > 0.25 and max(one.inside(other), other.inside(one)) > 0.9)


def _rounded(box: Box) -> Corners:
    return round(box.x1, 1), round(box.y1, 1), round(box.x2, 1), round(box.y2, 1)
