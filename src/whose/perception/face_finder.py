"""Finding faces and their landmarks with mediapipe."""

from functools import cache

import numpy as np
from mediapipe.python import solutions

from whose.perception.geometry import Box, Floats, Image, cut_out
from whose.perception.solutions import Solution, fractions

_CROP_SIZE = 320
_MOST_FACES = 3


class FaceFinder:
    def __init__(self) -> None:
        self._faces = Solution(lambda: solutions.face_detection.FaceDetection(model_selection=1))
        self._mesh = Solution(lambda: solutions.face_mesh.FaceMesh(static_image_mode=True, max_num_faces=_MOST_FACES))

    def faces(self, image: Image, region: Box) -> list[Floats]:
        """The 468-point mesh of each face in a region."""
        square = Box.square(region.centre, region.size * 1.2)
        meshes = []
        for face in self._faces(cut_out(image, square, _CROP_SIZE)).detections or []:
            at = face.location_data.relative_bounding_box
            box = Box.around(square.place(np.array([[at.xmin, at.ymin], [at.xmin + at.width, at.ymin + at.height]])))
            close = Box.square(box.centre, box.size * 2)
            found = self._mesh(cut_out(image, close, _CROP_SIZE)).multi_face_landmarks or []
            placed = (close.place(fractions(mesh)) for mesh in found)
            meshes += [mesh for mesh in placed if Box.around(mesh).iou(box) > 0.3][:1]
        return meshes


@cache
def load_face_finder() -> FaceFinder:
    return FaceFinder()
