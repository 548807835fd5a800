"""Enrolling people and things from photos, and knowing them again."""

import logging
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing

import numpy as np

from whose.adapters.photos import DepthPhoto, Photo, is_a_photo, read_depth, read_photo
from whose.adapters.video import Frame, video_source
from whose.errors import InputError
from whose.knowledge.known_looks import KnownLooks
from whose.knowledge.registry import Registry
from whose.ontology.names import tidy_name
from whose.ontology.seen import Found
from whose.ontology.times import SECOND
from whose.ontology.values import optional_name
from whose.perception.appearance import load_embedder
from whose.perception.categorising import Categories
from whose.perception.crowd import find_in_crowd
from whose.perception.cutouts import Cutout
from whose.perception.detector import load_detector
from whose.perception.face_embedders import load_face_embedder
from whose.perception.faces import main_face
from whose.perception.geometry import Floats
from whose.perception.models import Models
from whose.perception.naming_things import ThingNamer
from whose.perception.stills import main_thing

_SEARCHES_A_SECOND = 2
_SEARCH_A_WEBCAM_FOR = 10 * SECOND

_log = logging.getLogger(__name__)


class Enrolment:
    """For one call: it has the home's looks as they were when it was made."""

    def __init__(self, registry: Registry, models: Models) -> None:
        self._registry, self._models = registry, models
        self._known = KnownLooks(registry, models)

    def enroll(self, name: str, photos: Photo | Sequence[Photo], category: str | None) -> None:
        name, category = tidy_name(name), optional_name(category, "category")
        photos = [photos] if isinstance(photos, str | os.PathLike | np.ndarray | DepthPhoto) else list(photos)
        if not photos:
            raise InputError(f"there is no photo of {name}; give at least one")
        if category:
            embedder = load_embedder(self._models.embedder)
            views = [view for photo in photos for view in embedder.views(self._thing_in(photo, category).variants())]
        else:
            views = self._faces_of(name, photos)
        while True:
            subject = self._registry.introduce("item" if category else "person", name, category)
            self._known.refresh()
            if category:
                ThingNamer(self._known).enroll(subject, views)
            else:
                self._known.faces.learn(subject, views)
            if self._known.save():
                return

    def identify(self, photo: Photo, category: str | None) -> str | None:
        known = self._known
        if not (category := optional_name(category, "category")):
            face = self._face_in(photo)
            person = None if face is None else known.whose_face([face], known.faces.views).recognised
            return person and known.name_of(person)
        views = load_embedder(self._models.embedder).views([self._thing_in(photo, category)])
        item, in_doubt = ThingNamer(known).identify(views, category)
        if in_doubt:
            _log.info("It could be %s.", " or ".join(known.name_of(each, "item") for each in in_doubt))
        return item and known.name_of(item, "item")

    def find(self, name: str, source: Photo | int) -> Found:
        known, model = self._known, load_face_embedder(self._models.faces)
        if (wanted := known.present_id("person", tidy_name(name))) not in known.faces.views or not wanted:
            raise InputError(f"the face of {name} is not known; first: whose enroll {name!r} PHOTO")
        if isinstance(source, np.ndarray | DepthPhoto) or (not isinstance(source, int) and is_a_photo(source)):
            find, faces = find_in_crowd([(0, read_photo(source))], model, wanted, known.faces.views)
            return Found(known.name_of(wanted), bool(find), find and find.box.rounded(), None, faces)
        video = video_source(source, None)
        with closing(video.frames(_SEARCHES_A_SECOND)) as frames:
            find, faces = find_in_crowd(_from_the_start(frames, video.is_live), model, wanted, known.faces.views)
        return Found(known.name_of(wanted), bool(find), find and find.box.rounded(), find and find.time / SECOND, faces)

    def _faces_of(self, name: str, photos: Sequence[Photo]) -> list[Floats]:
        faces = [self._face_in(photo) for photo in photos]
        labels = (
            str(each) if isinstance(each, str | os.PathLike) else f"photo {n}" for n, each in enumerate(photos, 1)
        )
        unclear = [label for label, face in zip(labels, faces, strict=True) if face is None]
        complaint = f"there is no single clear face in {', '.join(unclear)}; crop to {name}'s face"
        if len(unclear) == len(photos):
            raise InputError(complaint)
        if unclear:
            _log.warning("Enrolling from the other photos, as %s.", complaint)
        return [face for face in faces if face is not None]

    def _face_in(self, photo: Photo) -> Floats | None:
        image, model = read_photo(photo), load_face_embedder(self._models.faces)
        return model.embed(image, face, thorough=True) if (face := main_face(image)) else None

    def _thing_in(self, photo: Photo, category: str) -> Cutout:
        vocabulary = self._known.vocabulary
        return main_thing(
            read_photo(photo),
            read_depth(photo),
            vocabulary.category(category).name,
            load_detector(self._models.detector),
            Categories(vocabulary),
            load_embedder(self._models.embedder),
        )


def _from_the_start(frames: Iterable[Frame], is_live: bool) -> Iterator[Frame]:
    """With times from the first frame. A webcam has no end, so it is given one."""
    start = None
    for time, image in frames:
        start = time if start is None else start
        if is_live and time - start > _SEARCH_A_WEBCAM_FOR:
            return
        yield time - start, image
