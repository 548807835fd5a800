"""Saying who carries what in a photo, with the names that a home knows if there is one."""

import os
from contextlib import suppress

from whose.adapters import drawings
from whose.adapters.photos import Photo
from whose.errors import AccessError
from whose.knowledge.sight.known_looks import KnownLooks
from whose.knowledge.sight.pictures import picture_of
from whose.knowledge.sight.surveying import faces_in, people_in, things_in
from whose.ontology.categories import Vocabulary
from whose.ontology.seen import Carried
from whose.perception.anatomy.bodies import Body
from whose.perception.detecting.eyes import Eyes
from whose.perception.detecting.stills import carried_in
from whose.perception.models import Models


def see(photo: Photo, models: Models, known: KnownLooks | None, draw: str | os.PathLike[str] | None) -> list[Carried]:
    """Somebody who opted out is shown like any stranger, as leaving them out would tell who they are."""
    if draw is not None:
        drawings.check_target(draw)
    picture, eyes = picture_of(photo), Eyes(models, known.vocabulary if known else Vocabulary())
    scene = eyes.study(picture.image)
    finds = carried_in(picture.image, scene, eyes)
    names: dict[Body, str | None] = dict.fromkeys(scene.bodies)
    items: list[str | None] = [None] * len(finds)
    if known:
        # Looks are not given to a token that only reads.
        with suppress(AccessError):
            people = people_in(scene.bodies, faces_in(picture.image, scene, known), known)
            items = [each.name for each in things_in(picture, scene, finds, people, known, models)]
            names = {each.body: each.name for each in people}
    burdens = [
        (each.body, each.relation, each, item)
        for each, item in zip(finds, items, strict=True)
        if each.body and each.relation
    ]
    if draw is not None:
        things = [(body, each.box, f"{relation} {item or each.category}") for body, relation, each, item in burdens]
        drawings.draw(picture.image, {body: name or "person" for body, name in names.items()}, things, draw)
    return [
        Carried(
            each.category,
            relation,
            each.box.rounded(),
            body.box.rounded(),
            round(min(each.confidence, 1), 3),
            item,
            names[body],
        )
        for body, relation, each, item in burdens
    ]
