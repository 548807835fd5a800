"""mediapipe's pose, hand and face models, giving points in a picture's pixels."""

import os
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import cache
from typing import Any

import numpy as np
from mediapipe.python import solutions

from whose.perception.geometry import Box, Floats, Image, cut_out

_CROP_SIZE = 320
_MOST_HANDS = 8
_MOST_FACES = 3


class Landmarker:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._found_landmarks = False
        with _native_log_hidden():
            self._pose = solutions.pose.Pose(static_image_mode=True, smooth_landmarks=False)
            self._hands = solutions.hands.Hands(static_image_mode=True, max_num_hands=_MOST_HANDS)
            self._faces = solutions.face_detection.FaceDetection(model_selection=1)
            self._mesh = solutions.face_mesh.FaceMesh(static_image_mode=True, max_num_faces=_MOST_FACES)
            for model in (self._pose, self._hands, self._faces, self._mesh):
                self._run(model, np.zeros((64, 64, 3), np.uint8))

    def pose(self, image: Image, person: Box) -> tuple[Floats, Floats] | None:
        """The 33 keypoints of the person in a box, and how likely each is to be visible."""
        square = Box.square(person.centre, person.size * 1.25)
        crop = cut_out(image, square, _CROP_SIZE).copy()
        # The model finds one person a call, so hide the neighbours.
        left, right = ((np.array(person.scaled(1.1)[::2]) - square.x1) * _CROP_SIZE / square.size).astype(int)
        crop[:, : max(left, 0)] = crop[:, right:] = 120
        found = self._run(self._pose, crop).pose_landmarks
        if found is None:
            return None
        return square.place(_points(found)), np.array([each.visibility for each in found.landmark], np.float32)

    def hands(self, image: Image) -> list[Floats]:
        """The 21 keypoints of each hand."""
        square = Box.square(Box.of(image).centre, Box.of(image).size)
        found = self._run(self._hands, cut_out(image, square, 640)).multi_hand_landmarks or []
        return [square.place(_points(hand)) for hand in found]

    def faces(self, image: Image, region: Box) -> list[Floats]:
        """The 468-point mesh of each face in a region."""
        square = Box.square(region.centre, region.size * 1.2)
        meshes = []
        for face in self._run(self._faces, cut_out(image, square, _CROP_SIZE)).detections or []:
            at = face.location_data.relative_bounding_box
            box = Box.around(square.place(np.array([[at.xmin, at.ymin], [at.xmin + at.width, at.ymin + at.height]])))
            close = Box.square(box.centre, box.size * 2)
            found = self._run(self._mesh, cut_out(image, close, _CROP_SIZE)).multi_face_landmarks or []
            placed = (close.place(_points(mesh)) for mesh in found)
            meshes += [mesh for mesh in placed if Box.around(mesh).iou(box) > 0.3][:1]
        return meshes

    def _run(self, model: Any, image: Image) -> Any:
        with self._lock, warnings.catch_warnings(), nullcontext() if self._found_landmarks else _native_log_hidden():
            warnings.filterwarnings("ignore", module="google.protobuf")
            found = model.process(image)
            self._found_landmarks |= model is not self._faces and bool(getattr(found, found._fields[0]))
            return found


@cache
def load_landmarker() -> Landmarker:
    return Landmarker()


def _points(found: Any) -> Floats:
    return np.array([(each.x, each.y) for each in found.landmark], np.float32)


@contextmanager
def _native_log_hidden() -> Iterator[None]:
    """mediapipe's C++ writes notes to standard error at start-up and at its first find, with no switch."""
    saved = os.dup(2)
    try:
        with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
