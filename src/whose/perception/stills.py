"""What a single photo shows. With no track to go by, a find must hold at two scales."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from whose.ontology.categories import ROOT
from whose.ontology.values import Relation
from whose.perception.appearance import Embedder
from whose.perception.bodies import Body
from whose.perception.categorising import Categories, mean_votes
from whose.perception.close_ups import CloseUp
from whose.perception.cutouts import Cutout
from whose.perception.detector import Detector
from whose.perception.eyes import Eyes, Scene
from whose.perception.geometry import Box, Depth, Image
from whose.perception.landmarks import load_landmarker


class Burden(NamedTuple):
    body: Body
    category: str
    relation: Relation
    box: Box
    confidence: float


def carried_in(image: Image, scene: Scene, eyes: Eyes) -> list[Burden]:
    kept: list[Burden] = []
    for each in sorted(_detected(image, scene, eyes), key=lambda each: -each.confidence):
        if not any(other.body is each.body and _is_found_twice(each, other, eyes.categories) for other in kept):
            kept.append(each)
    return kept + [
        Burden(each.body, each.category, "wears", each.box, each.confidence) for each in scene.worn if each.is_there
    ]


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
    cutout = embedder.cut_out(image, max(boxes, key=lambda box: box.area, default=None), wrists, depth)
    # A close-up has too little around the thing to tell the light by.
    return replace(cutout, balance=np.ones(3, np.float32))


def _detected(image: Image, scene: Scene, eyes: Eyes) -> Iterator[Burden]:
    held = [(thing, thing.hold) for thing in scene.things if thing.hold and sum(thing.votes.values()) >= eyes.enough]
    close_ups = [CloseUp.of(image, thing.box) for thing, _ in held]
    for (thing, hold), close_up, second in zip(held, close_ups, eyes.second_look(close_ups), strict=True):
        looks = [thing.votes, *thing.also, second]
        if not (category := eyes.categories.leader(mean_votes(looks))):
            continue
        confidence = sorted(eyes.categories.support(votes, category) for votes in looks)[-2]
        if category != ROOT and confidence >= eyes.enough:
            yield Burden(hold.body, category, hold.relation, thing.box, confidence)
        elif category == ROOT and confidence >= eyes.enough and hold.relation == "holds":
            (opinion,) = eyes.second_opinion([close_up])
            yield Burden(hold.body, eyes.categories.refined(category, opinion), "holds", thing.box, confidence)


def _is_found_twice(one: Burden, other: Burden, categories: Categories) -> bool:
    is_alike = categories.support({one.category: 1}, other.category) > 0
    return is_alike and max(one.box.inside(other.box), other.box.inside(one.box)) > 0.3
