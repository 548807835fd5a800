"""Picking a known person out of a crowd, or telling that they are absent."""

from collections import deque
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from whose.ontology.times import Milliseconds
from whose.perception.faces.classifier import classify, face_distance
from whose.perception.faces.embedders import FaceEmbedder
from whose.perception.faces.finder import SMALLEST_FACE, Face, load_face_finder
from whose.perception.geometry import Box, Floats, Image, Views

MOST_FACES = 200

_REPEAT = 0.5
"""Within this share of the model's limit, a view repeats an earlier one, and is no new chance for a false find."""
_REMEMBERED_VIEWS = 512
_CLEAR = 100
"""A find is clear if it would stand among this many times as many faces."""


class Find(NamedTuple):
    time: Milliseconds
    box: Box
    distance: float


class Search(NamedTuple):
    find: Find | None
    faces: int
    """How many were looked at, over all frames."""


def faces_in_crowd(image: Image) -> list[Face]:
    """All that are large enough to be recognised, the surest first."""
    finder = load_face_finder()
    faces = (finder.face_at(image, each.box) for each in finder.tile_by_tile(image)[:MOST_FACES])
    return [face for face in faces if face and face.box.size >= SMALLEST_FACE]


def find_in_crowd(
    frames: Iterable[tuple[Milliseconds, Image]], model: FaceEmbedder, wanted: str, known: Mapping[str, Views]
) -> Search:
    """The face most like the wanted one, who must be among the known. It reads no frame after a clear find."""
    chances, faces = _Chances(model.limits.same * _REPEAT), 0
    best: tuple[Find, Floats] | None = None

    def is_wanted(view: Floats, comparisons: int) -> bool:
        return classify([view], known, model.limits, comparisons).recognised == wanted

    for time, image in frames:
        for face in faces_in_crowd(image):
            faces += 1
            chances.add(view := model.embed(image, face))
            if face_distance([view], known[wanted]) > model.limits.different:
                continue
            view = model.embed(image, face, thorough=True)
            distance = face_distance([view], known[wanted])
            if is_wanted(view, 1) and (not best or distance < best[0].distance):
                best = Find(time, face.box.clipped(Box.of(image)), distance), view
        if best and is_wanted(best[1], chances.count * _CLEAR):
            break
    return Search(best[0] if best and is_wanted(best[1], chances.count) else None, faces)


class _Chances:
    """Counts the views that could each have matched by chance."""

    def __init__(self, repeat: float) -> None:
        self._repeat = repeat
        self._recent: deque[Floats] = deque(maxlen=_REMEMBERED_VIEWS)
        self.count = 0

    def add(self, view: Floats) -> None:
        if not self._recent or np.linalg.norm(np.array(self._recent) - view, axis=1).min() > self._repeat:
            self._recent.append(view)
            self.count += 1
