"""From a photo or the live view to the scene that a conversation can use."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from whose.knowledge.sight.known_looks import KnownLooks
from whose.knowledge.sight.surveying import Surveyor, survey
from whose.ontology.categories import ROOT
from whose.ontology.scenes import Scene, Source, Thing
from whose.perception.anatomy.worn import WEARABLE
from whose.perception.detecting.detections import PERSON
from whose.perception.detecting.detector import load_detector
from whose.perception.detecting.surveys import Picture, Something, Survey
from whose.perception.geometry import GREY, Box, Image
from whose.perception.models import Models
from whose.perception.naming.things import ThingNamer
from whose.perception.things.appearance import load_embedder
from whose.store import galleries

_SURELY_WITHIN = 1.1
"""A distance of `Likeness`. Beyond it, the robot says "may be", or asks."""
_PERHAPS_WITHIN = 1.7
"""For the subject of a photo. It is sharp enough for another side of a known thing to differ so much."""
_SMALLEST_SUBJECT, _SUBJECTS_LEAD = 0.02, 2
_FAR_LARGER = 5
_MOST_TAUGHT = 6


def scene_in(picture: Picture, source: Source, surveyor: Surveyor, models: Models, *, is_a_lesson: bool) -> Scene:
    with surveyor.known() as known:
        seen = _without_phantoms(survey(picture, known, models))
        things, subject = _with_its_subject(seen, known, models) if source == "photo" else (seen.things, None)
        kinds = _kinds_within_sight(known, models)
        names = _named(things, subject, kinds, known)
    embedder, views = load_embedder(models.embedder), {each: [each.view] for each in things}
    likeliest = sorted(things, key=lambda each: (each.relation != "holds", each is not subject))
    for each in likeliest[: _MOST_TAUGHT * is_a_lesson]:
        views[each] += embedder.views(each.cutout.variants()[1:])
    return Scene(
        source,
        [each.name for each in seen.people],
        [
            Thing(
                each.category,
                each.box.rounded(),
                galleries.as_bytes(np.array(views[each])),
                *names[each],
                seen.people.index(each.carrier) if each.carrier else None,
                each.relation,
                each is subject,
                each.confidence > 0,
            )
            for each in _once_a_wearer(things)
        ],
        picture.place,
        embedder.fingerprint,
        kinds,
    )


def guess_at(picture: Picture, question: str, surveyor: Surveyor, models: Models) -> str:
    """The network is not shown anybody who may have opted out."""
    from whose.perception.answerer import load_answerer

    image = picture.image
    with surveyor.known() as known:
        if known.ignored:
            image = _with_only([each.box for each in survey(picture, known, models).people], image, models)
    return load_answerer(models.answerer).answer(image, question)


def _without_phantoms(seen: Survey) -> Survey:
    """Beside a clear or far larger thing in somebody's hand, an unclear one is mostly their other hand."""

    def is_outdone(thing: Something) -> bool:
        held = (each for each in seen.things if each.carrier is thing.carrier and each.relation == "holds")
        return any(each.is_clear or each.box.area > _FAR_LARGER * thing.box.area for each in held)

    return replace(seen, things=[each for each in seen.things if each.is_clear or not is_outdone(each)])


def _with_only(people: Sequence[Box], image: Image, models: Models) -> Image:
    image = image.copy()
    for box in _everybody_in(image, models):
        if not any(box.iou(each) > 0.5 for each in people):
            left, top, right, bottom = map(round, box.scaled(1.2).clipped(Box.of(image)))
            image[top:bottom, left:right] = GREY
    return image


def _everybody_in(image: Image, models: Models) -> list[Box]:
    """Also those whom a survey leaves out."""
    return [each.box for each in load_detector(models.detector).in_picture(image) if each.label == PERSON]


def _with_its_subject(seen: Survey, known: KnownLooks, models: Models) -> tuple[list[Something], Something | None]:
    """The thing that a photo was taken of: by far the largest, or if the detector has missed it the most salient."""
    image, embedder = seen.picture.image, load_embedder(models.embedder)
    things = sorted(seen.things, key=lambda each: -each.box.area)
    largest = things[0] if things and things[0].box.area >= _SMALLEST_SUBJECT * Box.of(image).area else None
    if largest and any(_SUBJECTS_LEAD * each.box.area > largest.box.area for each in things[1:]):
        return things, None
    if seen.people or (known.ignored and _everybody_in(image, models)):
        return things, None if largest and largest.carrier else largest
    cutout = largest.cutout if largest else embedder.cut_out(image, None, depth=seen.picture.depth)
    (view,) = embedder.views([cutout := cutout.unbalanced()])
    subject = replace(largest or Something(ROOT, Box.of(image), 0, None, None, cutout, view), cutout=cutout, view=view)
    return [subject, *(each for each in things if each is not largest)], subject


def _named(
    things: Sequence[Something], subject: Something | None, kinds: Sequence[str] | None, known: KnownLooks
) -> dict[Something, tuple[str | None, list[str]]]:
    """Each one's name, or those that it may have. People and detectors differ on kinds, so all kinds are tried."""
    namer, vocabulary = ThingNamer(known), known.vocabulary

    def families(category: str) -> set[str]:
        return {each.name for each in vocabulary.lineage(vocabulary.category(category))} - {ROOT}

    def may_be(thing: Something, item: str) -> bool:
        is_undetectable = kinds is not None and families(known.categories[item]).isdisjoint(kinds)
        is_akin = not families(thing.category).isdisjoint(families(known.categories[item]))
        return thing is subject or thing.category == ROOT or is_undetectable or is_akin

    found: dict[Something, tuple[str | None, list[str]]] = {}
    for thing in things:
        item, in_doubt = namer.identify([thing.view], ROOT)
        possible = [each for each in ([item] if item else in_doubt) if may_be(thing, each)]
        if not possible:
            item, in_doubt = namer.identify([thing.view], thing.category)
            possible = [item] if item else in_doubt
        distances = known.things.distances([thing.view], dict.fromkeys(known.categories, ROOT))
        if thing is subject and not possible and min(distances.values(), default=np.inf) <= _PERHAPS_WITHIN:
            possible = [min(distances, key=distances.__getitem__)]
        is_sure = item and distances[item] <= _SURELY_WITHIN
        names = [known.name_of(each, "item") for each in possible]
        found[thing] = (names[0], []) if is_sure else (None, names)
    sure = [name for name, _ in found.values() if name]
    return {
        each: (None, [name]) if name and sure.count(name) > 1 else (name, may) for each, (name, may) in found.items()
    }


def _kinds_within_sight(known: KnownLooks, models: Models) -> list[str] | None:
    if (labels := load_detector(models.detector).labels) is None:
        return None
    return sorted({category.name for label in labels | WEARABLE if (category := known.vocabulary.find(label))})


def _once_a_wearer(things: Sequence[Something]) -> list[Something]:
    """Two shoes on one person are one pair."""
    first: dict[object, Something] = {}
    for each in things:
        first.setdefault((each.carrier, each.category) if each.category in WEARABLE and each.carrier else each, each)
    return list(first.values())
