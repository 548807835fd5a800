"""How the camera moved between two small pictures. Points and transforms are in their pixels."""

from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from whose.perception.attention.pictures import halved
from whose.perception.geometry import Floats, Image

Homography = NDArray[np.float64]
"""A turning camera changes the perspective by more than an affine transform can follow."""

UNMOVED: Homography = np.eye(3)
WIDESPREAD = 0.68
"""A `spread` that one person does not reach."""

_TILE, _MARGIN = 16, 3
_WEAKEST_CORNER = 1e-4
_WORST_MATCH = 0.6
"""The share of a corner's contrast that may be left when its match is taken from it."""
_EXACTLY, _ROUGHLY = 0.25, 0.6
_FEWEST_POINTS = 8
_LARGEST_PERSON, _LONGEST_ARM, _WALL_TO_WALL = 0.53, 0.3, 0.8
"""Two shares of the picture's area, and one of its width."""
_CLEARLY_BETTER = 1.4
_MOST_ZOOM = 1.5


class View:
    def __init__(self, picture: Image) -> None:
        self.picture = picture

    def motion_to(self, later: "View", is_under_way: bool) -> Homography | None:
        """`UNMOVED` for a still camera, and None if the pictures do not tell."""
        if len(self._corners) < _FEWEST_POINTS:
            return None
        found = self._camera_motion(*self._followed(later, np.zeros(2)), is_under_way)
        if found is None and (is_under_way or spread(self._corners, self._texture.size) > _LARGEST_PERSON):
            # Perhaps it went too far to follow.
            shift = cv2.phaseCorrelate(*(halved(each._texture).astype(np.float32) for each in (self, later)))[0]
            found = self._camera_motion(*self._followed(later, 2 * np.array(shift)), is_under_way)
        return found

    @cached_property
    def _texture(self) -> Image:
        """Brightness relative to the neighbourhood, which is the same in any light."""
        grey = cv2.convertScaleAbs(cv2.cvtColor(self.picture, cv2.COLOR_RGB2GRAY), alpha=0.97, beta=8)
        return np.asarray(cv2.divide(grey, cv2.blur(grey, (31, 31)), scale=100))

    @cached_property
    def _corners(self) -> Floats:
        """The best of each tile, so that a patterned shirt has no more votes than a quiet wall of its size."""
        quality = cv2.cornerMinEigenVal(self._texture, 3)
        quality[:_MARGIN] = quality[-_MARGIN:] = quality[:, :_MARGIN] = quality[:, -_MARGIN:] = 0
        (rows, columns), spare = np.divmod(quality.shape, _TILE)
        top, left = spare // 2
        tiled = quality[top : top + rows * _TILE, left : left + columns * _TILE]
        tiles = tiled.reshape(rows, _TILE, columns, _TILE).swapaxes(1, 2).reshape(rows, columns, -1)
        places = np.indices((rows, columns)) * _TILE + np.divmod(tiles.argmax(axis=2), _TILE)
        return np.ascontiguousarray(places[::-1, tiles.max(axis=2) > _WEAKEST_CORNER].T + np.array([left, top]), "f4")

    @cached_property
    def _contrasts(self) -> Floats:
        columns, rows = self._corners.astype(int).T
        deviation = cv2.blur(cv2.absdiff(self._texture, cv2.blur(self._texture, (9, 9))), (9, 9))
        return np.asarray(deviation[rows, columns], np.float32)

    def _followed(self, later: "View", guess: NDArray[np.float64]) -> tuple[Floats, Floats]:
        ends, is_found, errors = cv2.calcOpticalFlowPyrLK(
            self._texture,
            later._texture,
            self._corners,
            self._corners + guess.astype(np.float32),
            winSize=(8, 8),
            maxLevel=3,
            criteria=(cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 0.05),
            flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
        )
        followed = (is_found.ravel() > 0) & (errors.ravel() < _WORST_MATCH * self._contrasts + 1)
        return self._corners[followed], np.asarray(ends[followed], np.float32)

    def _camera_motion(self, starts: Floats, ends: Floats, is_under_way: bool) -> Homography | None:
        """Before a blank wall, a person who moves looks like a camera that turns. In doubt, it goes on as it was."""
        area, distances = self._texture.size, np.linalg.norm(ends - starts, axis=1)
        stayed = distances < _EXACTLY
        otherwise = UNMOVED if stayed.sum() >= _FEWEST_POINTS else None
        if (~stayed).sum() < _FEWEST_POINTS or stayed.mean() > 1 / _CLEARLY_BETTER:
            return otherwise
        found = cv2.findHomography(starts, ends, cv2.RANSAC, _ROUGHLY, maxIters=60, confidence=0.98)[0]
        if found is None or not self._is_possible(motion := np.asarray(found, np.float64)):
            return otherwise
        misses = np.linalg.norm(moved(starts, motion) - ends, axis=1)
        agrees = misses < np.clip(distances / 2, _EXACTLY, _ROUGHLY)
        if agrees.sum() < max(_FEWEST_POINTS, len(self._corners) / 6, _CLEARLY_BETTER * stayed.sum()):
            return otherwise
        reach = spread(starts[~stayed], area)
        # A homography can bend to fit both a still room and someone who moves slowly in it.
        is_bent = stayed.mean() > 1 / 4 and misses[stayed].mean() > distances[stayed].mean()
        if (is_bent and not is_under_way) or spread(starts[stayed & ~agrees], area) > reach / 2:
            return UNMOVED
        is_camera = is_under_way or reach > WIDESPREAD or self._is_wider_than_a_person(starts[agrees & ~stayed])
        return motion if is_camera else otherwise

    def _is_wider_than_a_person(self, points: Floats) -> bool:
        if len(points) < _FEWEST_POINTS:
            return False
        share = cv2.contourArea(cv2.convexHull(points)) / self._texture.size
        is_wall_to_wall = np.ptp(points[:, 0]) > _WALL_TO_WALL * self._texture.shape[1]
        return share > (_LONGEST_ARM if is_wall_to_wall else _LARGEST_PERSON)

    def _is_possible(self, motion: Homography) -> bool:
        before = outline(self.picture)
        sides = [np.linalg.norm(each - each[[3, 0, 1, 2]], axis=1) for each in (moved(before, motion), before)]
        return bool(((sides[0] < _MOST_ZOOM * sides[1]) & (sides[1] < _MOST_ZOOM * sides[0])).all())


def spread(points: Floats, area: float) -> float:
    """The share of an area that a rectangle with this scatter would fill. A few points count for nothing."""
    if len(points) < _FEWEST_POINTS:
        return 0
    centred = points - points.mean(axis=0)
    (across, both), (_, down) = centred.T @ centred / len(points)
    return float(12 * np.sqrt(max(across * down - both**2, 0)) / area)


def outline(picture: Image) -> Floats:
    height, width = picture.shape[:2]
    return np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32)


def moved(points: Floats, motion: Homography) -> Floats:
    return np.asarray(cv2.perspectiveTransform(points[None], motion)[0], np.float32)
