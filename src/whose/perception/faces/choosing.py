"""Which face is meant: a body's, or a photo's."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from whose.perception.anatomy.bodies import Body
from whose.perception.faces.finder import SMALLEST_FACE, Candidate, Face, load_face_finder
from whose.perception.geometry import Box, Image

_CLOSE_UP = 0.1
"""A face's share of the picture's area."""
_HARD_TO_MISS = 0.15
"""A face's share of the picture's longer side."""
_AT_THE_SIDE = 0.4
"""From the middle, as a share of the picture's width."""
_LIKELY_A_FACE = 0.65
_SURELY_A_FACE = 0.8
"""Hands and wheels score up to this."""
_SURELY_UPRIGHT = 0.9
_BENEFIT_OF_UPRIGHT = 0.05


def face_of(image: Image, body: Body) -> Face | None:
    """The face that covers the body's head, or else the only one at the top of its box."""
    head = next((anchor for anchor in body.anchors if anchor.part == "head"), None)
    if head:
        faces = _faces_in(image, Box.square(head.centre, head.limb * 3))
        return next((face for face in faces if not face.box.distances(head.points).any()), None)
    top = body.box.top(1.5)
    at_the_top = [face for face in _faces_in(image, top) if face.box.inside(top) > 0.9]
    return at_the_top[0] if len(at_the_top) == 1 else None


def main_face(image: Image) -> Face | None:
    """The dominant, central face of a photo, which may lie on its side. None if there is none, or it is a group."""
    turns, candidates = 0, _candidates(image)
    to_beat = _best_score(candidates)
    if to_beat < _SURELY_UPRIGHT:
        turns = _turns_to_upright(image, max(to_beat + _BENEFIT_OF_UPRIGHT, _LIKELY_A_FACE))
    if not turns:
        return _dominant(image, candidates)
    upright = np.rot90(image, turns)
    face = _dominant(upright, _candidates(upright))
    return face and _turned_back(face, upright, turns)


def _faces_in(image: Image, region: Box) -> Iterator[Face]:
    finder = load_face_finder()
    return filter(None, (finder.face_at(image, candidate.box) for candidate in finder.at_a_glance(image, region)))


def _candidates(image: Image) -> list[Candidate]:
    """Beside a large face, those too small to be seen at a glance do not matter."""
    finder, picture = load_face_finder(), Box.of(image)
    large = finder.at_a_glance(image, picture)
    if any(each.box.size >= _HARD_TO_MISS * picture.size and each.score >= _LIKELY_A_FACE for each in large):
        return large
    return finder.tile_by_tile(image)


def _dominant(image: Image, candidates: list[Candidate]) -> Face | None:
    finder, picture = load_face_finder(), Box.of(image)

    def prominence(box: Box) -> float:
        # Height counts for less: in a full-length photo the face is at the top.
        off_centre = np.linalg.norm((box.centre - picture.centre) * (1, 0.5)) / picture.size
        return box.area * float(np.exp(-4 * off_centre))

    def real_faces() -> Iterator[tuple[Box, Face | None]]:
        """A face in profile has no landmarks, but must not lose its place to somebody in the background."""
        for box, score in sorted(candidates, key=lambda each: -prominence(each.box)):
            if score >= _LIKELY_A_FACE and ((face := finder.face_at(image, box)) or score >= _SURELY_A_FACE):
                yield box, face

    if not (leaders := list(islice(real_faces(), 2))):
        return None
    (box, face), *rivals = leaders
    # Whoever stands in the middle of a group is not meant any more than the others, unless it is their close-up.
    is_close_up = box.area >= _CLOSE_UP * picture.area
    for rival, _ in rivals:
        if prominence(box) < 2 * prominence(rival) or (not is_close_up and box.area < 1.5 * rival.area):
            return None
    is_bystander = not is_close_up and abs(box.centre[0] / picture.x2 - 0.5) > _AT_THE_SIDE
    return face if face and face.box.size >= SMALLEST_FACE and not is_bystander else None


def _best_score(candidates: list[Candidate]) -> float:
    return max((each.score for each in candidates), default=0)


def _turns_to_upright(image: Image, to_beat: float) -> int:
    """The quarter turns after which the detectors are surest of a face."""
    turned = (np.rot90(image, turns) for turns in (1, 2, 3))
    scores = [_best_score(load_face_finder().at_a_glance(each, Box.of(each))) for each in turned]
    return int(np.argmax([to_beat, *scores]))


def _turned_back(face: Face, upright: Image, turns: int) -> Face:
    mesh, (width, height) = face.mesh, Box.of(upright).extent
    for _ in range(turns):
        mesh, width, height = np.stack([height - mesh[:, 1], mesh[:, 0]], axis=1), height, width
    return Face(Box.around(mesh), mesh)
