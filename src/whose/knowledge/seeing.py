"""Saying what a photo shows, with the names that a home knows if there is one."""

import os
from contextlib import suppress
from typing import TypeVar

from whose.adapters import drawings
from whose.adapters.photos import Photo, read_depth, read_photo
from whose.errors import AccessError
from whose.knowledge.known_looks import KnownLooks
from whose.ontology.categories import Vocabulary
from whose.ontology.seen import Carried
from whose.perception.appearance import load_embedder
from whose.perception.bodies import Body
from whose.perception.eyes import Eyes, Scene
from whose.perception.geometry import Depth, Image
from whose.perception.models import Models
from whose.perception.naming_things import ThingNamer
from whose.perception.stills import Burden, carried_in

T = TypeVar("T")


def see(photo: Photo, models: Models, known: KnownLooks | None, draw: str | os.PathLike[str] | None) -> list[Carried]:
    if draw is not None:
        drawings.check_target(draw)
    image, eyes = read_photo(photo), Eyes(models, known.vocabulary if known else Vocabulary())
    scene = eyes.study(image)
    burdens = carried_in(image, scene, eyes)
    people: dict[Body, str] = {}
    items: dict[Burden, str] = {}
    if known:
        # Looks are not given to a token that only reads.
        with suppress(AccessError):
            people, items = (
                _people(image, scene, known),
                _items(image, read_depth(photo), scene, burdens, models, known),
            )
    if draw is not None:
        things = [(each.body, each.box, f"{each.relation} {items.get(each, each.category)}") for each in burdens]
        drawings.draw(image, {body: people.get(body, "person") for body in scene.bodies}, things, draw)
    return [
        Carried(
            each.category,
            each.relation,
            each.box.rounded(),
            each.body.box.rounded(),
            round(min(each.confidence, 1), 3),
            items.get(each),
            people.get(each.body),
        )
        for each in burdens
    ]


def _people(image: Image, scene: Scene, known: KnownLooks) -> dict[Body, str]:
    faces = {body: body.face for body in scene.bodies if body.face and body.face.is_clear}
    if not faces or not (model := known.face_model):
        return {}
    views = {body: model.embed(image, face, thorough=True) for body, face in faces.items()}
    ids = {body: known.person_with(view) for body, view in views.items()}
    return {body: known.name_of(person) for body, person in _only_once(ids).items()}


def _items(
    image: Image, depth: Depth | None, scene: Scene, burdens: list[Burden], models: Models, known: KnownLooks
) -> dict[Burden, str]:
    embedder, namer = load_embedder(models.embedder), ThingNamer(known)
    views = embedder.views([embedder.cut_out(image, each.box, scene.wrists, depth) for each in burdens])
    ids = {each: namer.identify([view], each.category).recognised for each, view in zip(burdens, views, strict=True)}
    return {each: known.name_of(item, "item") for each, item in _only_once(ids).items()}


def _only_once(ids: dict[T, str | None]) -> dict[T, str]:
    """If two in one picture seem the same, neither is named."""
    return {seen: subject for seen, subject in ids.items() if subject and [*ids.values()].count(subject) == 1}
