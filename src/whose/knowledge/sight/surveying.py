"""Surveying a photo or the live view, with the names that a home knows."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TypeVar

from whose.errors import InputError
from whose.knowledge.sight.known_looks import KnownLooks
from whose.knowledge.sight.pictures import live_picture
from whose.knowledge.sight.registry import Registry
from whose.knowledge.watch.live import LiveView
from whose.ontology.times import now
from whose.perception.anatomy.bodies import Body
from whose.perception.anatomy.clothes import clothes_of
from whose.perception.anatomy.orientation import orientation_of
from whose.perception.detecting.eyes import Eyes, Scene
from whose.perception.detecting.stills import Find, carried_in, faint_in, others_in
from whose.perception.detecting.surveys import Picture, Somebody, Something, Survey
from whose.perception.following.tracks import PersonTrack
from whose.perception.geometry import Floats, Image
from whose.perception.models import Models
from whose.perception.naming.people import PersonNamer
from whose.perception.naming.things import ThingNamer
from whose.perception.things.appearance import load_embedder
from whose.perception.things.colours import colours_in

T = TypeVar("T")

MOST_THINGS = 32


class Surveyor:
    """It keeps its copy of the home's looks from call to call. Threads may share it, also while a watch runs."""

    def __init__(self, registry: Registry, live: LiveView, models: Models) -> None:
        self._registry, self._live, self._models = registry, live, models
        self._lock = threading.RLock()
        self._known: KnownLooks | None = None

    @contextmanager
    def known(self) -> Iterator[KnownLooks]:
        """The looks as they are now, for one thread at a time. Nothing may be learned into them."""
        with self._lock:
            if self._known:
                # `refresh` would go on with an old copy if the home were out of reach. This raises.
                definitions = self._registry.roll().definitions
                if definitions == self._known.roll.definitions:
                    self._known.refresh()
                else:
                    self._known = None
            self._known = self._known or KnownLooks(self._registry, self._models)
            yield self._known

    def survey(self, picture: Picture, sought: str | None = None) -> Survey:
        with self.known() as known:
            return survey(picture, known, self._models, sought=sought)

    def live_pictures(self) -> list[Picture]:
        """One for each camera of this process that may look now."""
        privacy, pictures = self._registry.privacy_in_force(), [live_picture(view) for view in self._live.now()]
        reasons = [privacy.forbids(each.place or "", each.time) for each in pictures]
        if allowed := [each for each, reason in zip(pictures, reasons, strict=True) if not reason]:
            return allowed
        if reason := next(iter(reasons), None) or privacy.forbids("", now()):
            raise InputError(f"the cameras may not look now ({reason}); `whose privacy` lists the rules")
        raise InputError("no camera is looking; give a photo, or let `whose watch` or `whose ros` open the home first")


def survey(picture: Picture, known: KnownLooks, models: Models, *, sought: str | None = None) -> Survey:
    """Whoever may be somebody who opted out is left out, with what they carry.

    Things of the `sought` category count even if they are faint, and go first if there are over `MOST_THINGS`.
    """
    eyes = Eyes(models, known.vocabulary)
    scene = eyes.study(picture.image)
    carried = carried_in(picture.image, scene, eyes)
    finds = [*carried, *others_in(scene, eyes, carried)]
    faces = faces_in(picture.image, scene, known)
    ignored = [body for body in scene.bodies if _may_have_opted_out(picture, body, faces, finds, known, models)]
    finds += faint_in(scene, eyes, finds, sought) if sought else []
    finds = [each for each in finds if each.body not in ignored]
    finds.sort(key=lambda each: (sought not in eyes.categories.kinds(each.category), -each.confidence))
    people = people_in([body for body in scene.bodies if body not in ignored], faces, known)
    return Survey(picture, people, things_in(picture, scene, finds[:MOST_THINGS], people, known, models))


def faces_in(image: Image, scene: Scene, known: KnownLooks) -> dict[Body, Floats]:
    faces = {body: body.face for body in scene.bodies if body.face and body.face.is_clear}
    if not faces or not (model := known.face_model):
        return {}
    return {body: model.embed(image, face, thorough=True) for body, face in faces.items()}


def people_in(bodies: Sequence[Body], faces: Mapping[Body, Floats], known: KnownLooks) -> list[Somebody]:
    ids = _only_once({body: known.person_with(faces[body]) for body in bodies if body in faces})
    names = {body: known.name_of(person) for body, person in ids.items()}
    return [Somebody(body, orientation_of(body), ids.get(body), names.get(body)) for body in bodies]


def things_in(
    picture: Picture, scene: Scene, finds: Sequence[Find], people: Sequence[Somebody], known: KnownLooks, models: Models
) -> list[Something]:
    embedder, namer = load_embedder(models.embedder), ThingNamer(known)
    cutouts = [embedder.cut_out(picture.image, each.box, scene.wrists, picture.depth) for each in finds]
    views = embedder.views(cutouts)
    matches = [namer.identify([view], each.category) for each, view in zip(finds, views, strict=True)]
    ids = _only_once(dict(enumerate(match.recognised for match in matches)))
    carriers = {each.body: each for each in people}
    things = []
    for number, (find, cutout, view, match) in enumerate(zip(finds, cutouts, views, matches, strict=True)):
        identity = ids.get(number)
        in_doubt = [match.recognised] if match.recognised and not identity else match.in_doubt
        things.append(
            Something(
                find.category,
                find.box,
                min(find.confidence, 1),
                carriers[find.body] if find.body else None,
                find.relation,
                cutout,
                view,
                identity,
                identity and known.name_of(identity, "item"),
                [known.name_of(each, "item") for each in in_doubt],
                find.is_clear,
                find.is_faint,
            )
        )
    return things


def _may_have_opted_out(
    picture: Picture, body: Body, faces: Mapping[Body, Floats], finds: Sequence[Find], known: KnownLooks, models: Models
) -> bool:
    """As a watch decides it: by face, or by that day's clothes."""
    if not known.ignored:
        return False
    clothes = clothes_of(picture.image, body, [each.box for each in finds if each.body is body])
    track = PersonTrack(body.box, body.box, colours_in(picture.image, body.box), last_seen=picture.time)
    track.views = [faces[body]] if body in faces else []
    track.outfit = load_embedder(models.embedder).views([clothes] if clothes else [])
    PersonNamer(known, None, warn=lambda _: None).screen(track, None)
    return track.is_forgotten


def _only_once(ids: dict[T, str | None]) -> dict[T, str]:
    """If two in one picture seem the same, neither is named."""
    return {seen: subject for seen, subject in ids.items() if subject and [*ids.values()].count(subject) == 1}
