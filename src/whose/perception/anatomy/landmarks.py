"""mediapipe's pose and hand models, giving points in a picture's pixels."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from mediapipe.python import solutions

from whose.perception.geometry import Box, Floats, Image, Mask, cut_out
from whose.perception.networks.solutions import Solution, fractions

EYES, EARS, MOUTH, SHOULDERS, HIPS = [2, 5], [7, 8], [9, 10], [11, 12], [23, 24]
FEET = [27, 29, 31], [28, 30, 32]
"""Each an ankle, a heel and a toe."""

_CROP_SIZE = 320
_MOST_HANDS = 8
_VISIBLE = 0.5


@dataclass(frozen=True, eq=False)
class Pose:
    """33 keypoints. Those that are not visible are guesses."""

    points: Floats
    visible: Mask
    depths: Floats
    """How far each lies behind the hips, in pixels."""

    def at(self, numbers: list[int]) -> Floats:
        return np.asarray(self.points[numbers].mean(axis=0), np.float32)

    def between(self, these: list[int], those: list[int]) -> float:
        return float(np.linalg.norm(self.at(these) - self.at(those)))


class Landmarker:
    def __init__(self) -> None:
        self._pose = Solution(lambda: solutions.pose.Pose(static_image_mode=True, smooth_landmarks=False))
        self._hands = Solution(lambda: solutions.hands.Hands(static_image_mode=True, max_num_hands=_MOST_HANDS))

    def pose(self, image: Image, person: Box) -> Pose | None:
        square = Box.square(person.centre, person.size * 1.25)
        crop = cut_out(image, square, _CROP_SIZE).copy()
        # The model finds one person a call, so hide the neighbours.
        left, right = ((np.array(person.scaled(1.1)[::2]) - square.x1) * _CROP_SIZE / square.size).astype(int)
        crop[:, : max(left, 0)] = crop[:, right:] = 120
        found = self._pose(crop).pose_landmarks
        if found is None:
            return None
        visibility, depths = np.array([(each.visibility, each.z) for each in found.landmark], np.float32).T
        return Pose(square.place(fractions(found)), visibility >= _VISIBLE, depths * square.size)

    def hands(self, image: Image) -> list[Floats]:
        """The 21 keypoints of each hand."""
        square = Box.square(Box.of(image).centre, Box.of(image).size)
        found = self._hands(cut_out(image, square, 640)).multi_hand_landmarks or []
        return [square.place(fractions(hand)) for hand in found]


@cache
def load_landmarker() -> Landmarker:
    return Landmarker()
