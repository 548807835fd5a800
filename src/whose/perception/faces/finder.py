"""Finding faces of any size, and their landmarks, with mediapipe."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from mediapipe.python import solutions

from whose.perception.geometry import Box, Floats, Image, cut_out
from whose.perception.networks.solutions import Solution, fractions

SMALLEST_FACE = 20
"""In pixels. A smaller one cannot be recognised."""

_DETECTOR_SIZE = 192
_MESH_SIZE = 320
_MOST_MESHES = 3
_SMALLEST_TILE = 110
_OVERLAP = 0.2
_FINEST_TILING = 8
"""The smallest tiles are this many times smaller than the picture, which bounds the time for a large one."""

_FIVE_POINTS = ([33, 133], [362, 263], [1], [61], [291])
_SMALLEST_CLEAR_FACE = 32
_MOST_TURNED = 0.45


@dataclass(frozen=True, eq=False)
class Face:
    box: Box
    mesh: Floats
    """mediapipe's 468 landmarks."""

    @property
    def points(self) -> Floats:
        """Both eyes, the nose and the corners of the mouth, left to right in an upright picture."""
        return np.stack([self.mesh[numbers].mean(axis=0) for numbers in _FIVE_POINTS])

    @property
    def is_clear(self) -> bool:
        """Large and frontal enough that it would not be taken for a new person's."""
        return self.box.size >= _SMALLEST_CLEAR_FACE and self.is_frontal

    @property
    def is_frontal(self) -> bool:
        left_eye, right_eye, nose = self.points[:3]
        across = right_eye - left_eye
        turned = abs(float((nose - (left_eye + right_eye) / 2) @ across / (across @ across)))
        return turned <= _MOST_TURNED


class Candidate(NamedTuple):
    """What a detector takes for a face."""

    box: Box
    score: float


class FaceFinder:
    def __init__(self) -> None:
        self._near = Solution(lambda: solutions.face_detection.FaceDetection(model_selection=0))
        self._far = Solution(lambda: solutions.face_detection.FaceDetection(model_selection=1))
        self._mesh = Solution(lambda: solutions.face_mesh.FaceMesh(static_image_mode=True, max_num_faces=_MOST_MESHES))

    def at_a_glance(self, image: Image, region: Box) -> list[Candidate]:
        """The far detector misses faces that fill the region, and the near one those under a tenth of it."""
        return _distinct(_detect(image, Box.square(region.centre, region.size * 1.2), self._near, self._far))

    def tile_by_tile(self, image: Image) -> list[Candidate]:
        """Small faces too."""
        small = (each for tile in _tiles(Box.of(image)) for each in _detect(image, tile, self._far))
        return _distinct([*self.at_a_glance(image, Box.of(image)), *small])

    def face_at(self, image: Image, box: Box) -> Face | None:
        """The face in a candidate's box, if a close look finds its landmarks."""
        close = Box.square(box.centre, box.size * 2)
        found = self._mesh(close_up(image, close, _MESH_SIZE)).multi_face_landmarks or []
        meshes = (close.place(fractions(landmarks)) for landmarks in found)
        faces = (Face(Box.around(mesh), mesh) for mesh in meshes)
        return next((face for face in faces if face.box.iou(box) > 0.3), None)


@cache
def load_face_finder() -> FaceFinder:
    return FaceFinder()


def close_up(image: Image, square: Box, size: int) -> Image:
    """`cut_out` in a time that does not grow with the square: it reads only a few pixels for each that it gives."""
    step = max(1, int(square.size / size / 2))
    corner = np.maximum(np.floor(square[:2]), 0).astype(int)
    part = image[corner[1] : max(math.ceil(square.y2), 0) : step, corner[0] : max(math.ceil(square.x2), 0) : step]
    if not part.size:
        return cut_out(image, square, size)
    return cut_out(part, Box.square((square.centre - corner) / step, square.size / step), size)


def _detect(image: Image, square: Box, *detectors: Solution) -> Iterator[Candidate]:
    view = close_up(image, square, _DETECTOR_SIZE)
    for detector in detectors:
        for face in detector(view).detections or []:
            at = face.location_data.relative_bounding_box
            corners = np.array([[at.xmin, at.ymin], [at.xmin + at.width, at.ymin + at.height]])
            yield Candidate(Box.around(square.place(corners)), face.score[0])


def _tiles(picture: Box) -> Iterator[Box]:
    """Overlapping squares, at half the size each time."""
    side = picture.size
    while (side := side / 2) >= max(picture.size / _FINEST_TILING, _SMALLEST_TILE):
        spare = np.maximum(picture.extent - side, 0)
        columns, rows = (np.linspace(0, each, math.ceil(each / side / (1 - _OVERLAP)) + 1) for each in spare)
        yield from (Box(x, y, x + side, y + side) for y in rows.tolist() for x in columns.tolist())


def _distinct(candidates: Iterable[Candidate]) -> list[Candidate]:
    """The surest first."""
    kept: list[Candidate] = []
    for candidate in sorted(candidates, key=lambda each: -each.score):
        if all(candidate.box.nesting(other.box) < 0.5 for other in kept):
            kept.append(candidate)
    return kept
