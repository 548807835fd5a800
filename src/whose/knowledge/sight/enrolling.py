"""Enrolling people and things from photos, and knowing them again."""

import logging
import os
import shlex
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np

from whose.adapters.photos import DepthPhoto, Photo, is_a_photo, read_depth, read_photo
from whose.adapters.sources import Frame, Source, open_source, together
from whose.errors import InputError
from whose.knowledge.sight.known_looks import KnownLooks
from whose.knowledge.sight.registry import Registry
from whose.knowledge.watch.snapping import Snapping
from whose.ontology.names import is_ignored, is_made_up, tidy_name
from whose.ontology.privacy import Photographed
from whose.ontology.seen import Found
from whose.ontology.snaps import Subject
from whose.ontology.times import SECOND, Milliseconds
from whose.ontology.values import optional_name
from whose.perception.detecting.categorising import Categories
from whose.perception.detecting.detector import load_detector
from whose.perception.detecting.stills import main_thing
from whose.perception.faces.choosing import main_face
from whose.perception.faces.crowd import find_in_crowd
from whose.perception.faces.embedders import load_face_embedder
from whose.perception.following.snaps import Crop
from whose.perception.geometry import Floats, Image, fitted
from whose.perception.models import Models
from whose.perception.naming.things import ThingNamer
from whose.perception.things.appearance import load_embedder
from whose.perception.things.cutouts import Cutout
from whose.store import galleries

T = TypeVar("T")
Merge = Callable[[str, str], object]
_Portrait = tuple[Floats, Crop]

_SMALLEST_PHOTO, _LEAST_CONTRAST = 16, 8
_SEARCHES_A_SECOND = 2
_SEARCH_LIVE_FOR = 10 * SECOND

_log = logging.getLogger(__name__)


class Note(NamedTuple):
    text: str
    for_a_terminal: str = ""
    """The command that the user may want next."""
    level: int = logging.WARNING

    def log(self) -> None:
        _log.log(self.level, "%s", f"{self.text} {self.for_a_terminal}".strip())


class KnownFace(Exception):  # noqa: N818
    """The face is of another person who has a name. Nothing was stored."""

    def __init__(self, person: str) -> None:
        self.person = person


class Enrolment:
    """For one call: it has the home's looks as they were when it was made. Its notes go to `tell`.

    Unless it `allows_twins`, it raises `KnownFace`, for a caller who can ask.
    """

    def __init__(
        self,
        registry: Registry,
        models: Models,
        known: KnownLooks | None = None,
        tell: Callable[[Note], None] = Note.log,
        *,
        allows_twins: bool = True,
    ) -> None:
        self._registry, self._models, self._tell, self._allows_twins = registry, models, tell, allows_twins
        self._known = known or KnownLooks(registry, models)

    def enroll(self, name: str, photos: Photo | Sequence[Photo], category: str | None, merge: Merge) -> None:
        name, category = tidy_name(name), optional_name(category, "category")
        if category:
            self._enroll_thing(name, _listed(name, photos), category)
        else:
            self._enroll_person(name, self._portraits_of(name, photos), merge)

    def photographed(self, name: str, photos: Photo | Sequence[Photo]) -> Photographed:
        known, faces = self._known, [face for face, _ in self._portraits_of(name, photos)]
        known_as = known.whose_face(faces, known.faces.views).recognised
        return Photographed(known.face_fingerprint, galleries.as_bytes(np.array(faces)), known_as)

    def identify(self, photo: Photo, category: str | None) -> str | None:
        known = self._known
        if not (category := optional_name(category, "category")):
            portrait = self._portrait_in(photo)
            person = known.person_with(portrait[0]) if portrait else None
            return person and known.name_of(person)
        if not (cutout := self._thing_in(photo, category)):
            return None
        views = load_embedder(self._models.embedder).views([cutout])
        item, in_doubt = ThingNamer(known).identify(views, category)
        if in_doubt:
            _log.info("It could be %s.", " or ".join(known.name_of(each, "item") for each in in_doubt))
        return item and known.name_of(item, "item")

    def find(self, name: str, source: Photo | int) -> Found:
        known, model = self._known, load_face_embedder(self._models.faces)
        if (wanted := known.present_id("person", tidy_name(name))) not in known.faces.views or not wanted:
            raise InputError(f"the face of {name} is not known; first: whose enroll {name!r} PHOTO")
        search, seconds = partial(find_in_crowd, model=model, wanted=wanted, known=known.faces.views), None
        if isinstance(source, np.ndarray | DepthPhoto) or (not isinstance(source, int) and _is_a_photo_file(source)):
            find, faces = search([(0, read_photo(source))])
        else:
            with closing(_from_the_start(open_source(source))) as frames:
                find, faces = search(frames)
            seconds = find.time / SECOND if find else None
        return Found(known.name_of(wanted), bool(find), find and find.box.rounded(), seconds, faces)

    def _enroll_person(self, name: str, portraits: list[_Portrait], merge: Merge) -> None:
        """Under two names, a face would be recognised as neither."""
        known, faces = self._known, [face for face, _ in portraits]
        twin = known.whose_face(faces, known.faces.views.keys() - {known.id_for(name)}).recognised
        if twin and is_ignored(twin):
            raise InputError(
                "this is the face of somebody who has opted out; if they now agree, run `whose opt-in` first"
            )
        if twin and not (known.is_unnamed(twin) or self._allows_twins):
            raise KnownFace(twin)
        self._store("person", name, None, lambda person: known.faces.learn(person, faces), portraits[0][1])
        if twin and known.is_unnamed(twin):
            merge(known.name_of(twin), name)
            merged = f"The camera knew this face as {known.name_of(twin)}, who is now {name}."
            self._tell(Note(merged, "`whose undo` parts them.", logging.INFO))
        elif twin:
            other = known.name_of(twin)
            self._tell(Note(f"This face is already known as {other}'s.", _how_to_merge(other, name)))

    def _enroll_thing(self, name: str, photos: Sequence[Photo], category: str) -> None:
        known, embedder, namer = self._known, load_embedder(self._models.embedder), ThingNamer(self._known)
        cutouts = self._usable(photos, partial(self._thing_in, category=category), "nothing to see", "check the file")
        views = [view for each in cutouts for view in embedder.views(each.variants())]
        like = namer.identify(views, category).recognised
        item = self._store("item", name, category, lambda item: namer.enroll(item, views), Crop.of_cutout(cutouts[0]))
        # Unlike a face, it may well be a second one of the kind.
        if like and like != item and is_made_up(other := known.name_of(like, "item")):
            self._tell(Note(f"It looks like {other}.", _how_to_merge(other, name)))

    def _store(self, kind: Subject, name: str, category: str | None, learn: Callable[[str], None], crop: Crop) -> str:
        while True:
            subject = self._registry.introduce(kind, name, category)
            self._known.refresh()
            learn(subject)
            if self._known.save():
                Snapping(self._registry, self._known).offer_enrolled(kind, subject, crop)
                return subject

    def _usable(self, photos: Sequence[Photo], find: Callable[[Photo], T | None], lack: str, advice: str) -> list[T]:
        """What is found in each. Those in which nothing is are named."""
        found = [find(photo) for photo in photos]
        unusable = [_label(photos[index], index) for index, each in enumerate(found) if each is None]
        complaint = f"there is {lack} in {', '.join(unusable)}; {advice}"
        if len(unusable) == len(photos):
            raise InputError(complaint)
        if unusable:
            self._tell(Note(f"Enrolling from the other photos, as {complaint}."))
        return [each for each in found if each is not None]

    def _portraits_of(self, name: str, photos: Photo | Sequence[Photo]) -> list[_Portrait]:
        return self._usable(_listed(name, photos), self._portrait_in, "no single clear face", f"crop to {name}'s face")

    def _portrait_in(self, photo: Photo) -> _Portrait | None:
        image, model = read_photo(photo), load_face_embedder(self._models.faces)
        face = main_face(image)
        return (model.embed(image, face, thorough=True), Crop.of_face(image, face.box)) if face else None

    def _thing_in(self, photo: Photo, category: str) -> Cutout | None:
        image, vocabulary = read_photo(photo), self._known.vocabulary
        if min(image.shape[:2]) < _SMALLEST_PHOTO or np.ptp(fitted(image, 64), axis=(0, 1)).max() < _LEAST_CONTRAST:
            return None
        return main_thing(
            image,
            read_depth(photo),
            vocabulary.category(category).name,
            load_detector(self._models.detector),
            Categories(vocabulary),
            load_embedder(self._models.embedder),
        )


def _listed(name: str, photos: Photo | Sequence[Photo]) -> list[Photo]:
    listed = [photos] if isinstance(photos, str | os.PathLike | np.ndarray | DepthPhoto) else list(photos)
    if not listed:
        raise InputError(f"there is no photo of {name}; give at least one")
    return listed


def _label(photo: Photo, index: int) -> str:
    return str(photo) if isinstance(photo, str | os.PathLike) else f"photo {index + 1}"


def _how_to_merge(name: str, into: str) -> str:
    return f"If they are one: whose merge {shlex.quote(name)} {shlex.quote(into)}"


def _is_a_photo_file(source: str | os.PathLike[str]) -> bool:
    """A camera's snapshot address ends like one."""
    return "://" not in str(source) and is_a_photo(source)


def _from_the_start(source: Source) -> Generator[tuple[Milliseconds, Image], None, None]:
    """With times from the first frame. A live source has no end, so it is given one."""
    start = None
    with closing(together([source], _SEARCHES_A_SECOND)) as frames:
        for _, frame in frames:
            if isinstance(frame, Frame):
                start = frame.time if start is None else start
                if source.is_live and frame.time - start > _SEARCH_LIVE_FOR:
                    return
                yield frame.time - start, frame.image
            elif frame and source.is_live:
                raise InputError(f"{source.name} broke off during the search; check it, and try again")
