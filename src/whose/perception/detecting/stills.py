"""What a single photo shows. With no track to go by, a find must hold at two scales."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from whose.ontology.categories import ROOT
from whose.ontology.values import Relation
from whose.perception.anatomy.bodies import Body
from whose.perception.anatomy.landmarks import load_landmarker
from whose.perception.detecting.categorising import Categories, mean_votes
from whose.perception.detecting.close_ups import CloseUp
from whose.perception.detecting.detector import Detector
from whose.perception.detecting.eyes import Eyes, Scene
from whose.perception.geometry import Box, Depth, Image
from whose.perception.things.appearance import Embedder
from whose.perception.things.cutouts import Cutout

_MOST_FAINT = 6


class Find(NamedTuple):
    """A thing, with the body that carries it if one does."""

    body: Body | None
    category: str
    relation: Relation | None
    box: Box
    confidence: float
    is_clear: bool = True
    """Not so for a thing on somebody that did not hold at two scales."""
    is_faint: bool = False


def carried_in(image: Image, scene: Scene, eyes: Eyes) -> list[Find]:
    kept: list[Find] = []
    for each in sorted(_detected(image, scene, eyes), key=lambda each: -each.confidence):
        if not any(other.body is each.body and _is_found_twice(each, other, eyes.categories) for other in kept):
            kept.append(each)
    return kept + [
        Find(each.body, each.category, "wears", each.box, each.confidence) for each in scene.worn if each.is_there
    ]


def others_in(scene: Scene, eyes: Eyes, carried: Sequence[Find]) -> list[Find]:
    """What stands about, and what is in a hand but too unclear to be `carried`. One scale is enough for these."""
    kept: list[Find] = []
    for thing in scene.things:
        looks = [thing.votes, *thing.also]
        if not (category := eyes.categories.leader(mean_votes(looks))):
            continue
        body, relation = (thing.hold.body, thing.hold.relation) if thing.hold else (None, None)
        find = Find(body, category, relation, thing.box, max(sum(votes.values()) for votes in looks), not body)
        if find.confidence >= eyes.enough and not any(_is_a_part(find, other) for other in (*carried, *kept)):
            kept.append(find)
    return kept


def faint_in(scene: Scene, eyes: Eyes, found: Sequence[Find], category: str) -> list[Find]:
    """What else may be of the category. Seen edge-on, a cup is a mere oblong, which the detector hardly notes."""
    things = [*scene.things, *eyes.faint_things(scene, category)]
    kept: list[Find] = []
    for thing in sorted(things, key=lambda each: -eyes.categories.support(each.votes, category)):
        body, relation = (thing.hold.body, thing.hold.relation) if thing.hold else (None, None)
        find = Find(body, category, relation, thing.box, sum(thing.votes.values()), is_clear=False, is_faint=True)
        if not any(_is_an_echo(find, other) for other in (*found, *kept)):
            kept.append(find)
    return kept[:_MOST_FAINT]


def main_thing(
    image: Image, depth: Depth | None, category: str, detector: Detector, categories: Categories, embedder: Embedder
) -> Cutout:
    """The thing that a photo was taken of: the largest of its category, or else the most salient."""
    boxes = []
    for each in detector.in_picture(image):
        found = categories.leader(categories.votes(each.scores.items()))
        if found and found != ROOT and category in categories.kinds(found):
            boxes.append(each.box)
    wrists = [hand[0] for hand in load_landmarker().hands(image)]
    return embedder.cut_out(image, max(boxes, key=lambda box: box.area, default=None), wrists, depth).unbalanced()


def _detected(image: Image, scene: Scene, eyes: Eyes) -> Iterator[Find]:
    held = [(thing, thing.hold) for thing in scene.things if thing.hold and sum(thing.votes.values()) >= eyes.enough]
    close_ups = [CloseUp.of(image, thing.box) for thing, _ in held]
    for (thing, hold), close_up, second in zip(held, close_ups, eyes.second_look(close_ups), strict=True):
        looks = [thing.votes, *thing.also, second]
        if not (category := eyes.categories.leader(mean_votes(looks))):
            continue
        confidence = sorted(eyes.categories.support(votes, category) for votes in looks)[-2]
        if category != ROOT and confidence >= eyes.enough:
            yield Find(hold.body, category, hold.relation, thing.box, confidence)
        elif category == ROOT and confidence >= eyes.enough and hold.relation == "holds":
            (opinion,) = eyes.second_opinion([close_up])
            yield Find(hold.body, eyes.categories.refined(category, opinion), "holds", thing.box, confidence)


def _is_found_twice(one: Find, other: Find, categories: Categories) -> bool:
    is_alike = categories.support({one.category: 1}, other.category) > 0
    return is_alike and one.box.nesting(other.box) > 0.3


def _is_an_echo(one: Find, other: Find) -> bool:
    """A detector's faint boxes crowd in and around its clear ones."""
    is_within = one.category == other.category and one.box.inside(other.box) > 0.7
    return is_within or other.box.inside(one.box) > 0.7 or one.box.iou(other.box) > 0.35


def _is_a_part(one: Find, other: Find) -> bool:
    """As a cup's handle, found on its own. A cup on a tray is of another category, and much smaller."""
    return one.box.iou(other.box) > 0.5 or (one.category == other.category and one.box.inside(other.box) > 0.9)
