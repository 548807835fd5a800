"""Faces: finding the one that is meant, and embedding it."""

import threading
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Protocol

import cv2
import numpy as np

from whose.errors import ModelError
from whose.perception.bodies import Body
from whose.perception.face_finder import load_face_finder
from whose.perception.gallery import Limits
from whose.perception.geometry import Box, Floats, Image, unit
from whose.perception.models import fingerprint, model_folder

_SFACE = "face_recognition_sface_2021dec.onnx"
_DLIB_NETWORK = "dlib_face_recognition_resnet_model_v1.dat"
_DLIB_ALIGNER = "shape_predictor_5_face_landmarks.dat"
_SETTING = "WHOSE_FACE_MODEL"

_FIVE_POINTS = ([33, 133], [362, 263], [1], [61], [291])
"""In the face mesh: both eyes, the nose and the corners of the mouth, left to right in the picture."""
_SMALLEST_FACE = 32
_MOST_TURNED = 0.45


@dataclass(frozen=True, eq=False)
class Face:
    box: Box
    points: Floats

    @property
    def is_clear(self) -> bool:
        """Large and frontal enough that it would not be taken for a new person's."""
        left_eye, right_eye, nose = self.points[:3]
        across = right_eye - left_eye
        turned = abs(float((nose - (left_eye + right_eye) / 2) @ across / (across @ across)))
        return self.box.size >= _SMALLEST_FACE and turned <= _MOST_TURNED


class FaceEmbedder(Protocol):
    limits: Limits
    fingerprint: str

    def embed(self, image: Image, face: Face) -> Floats: ...


def _faces_in(image: Image, region: Box) -> list[Face]:
    return [
        Face(Box.around(mesh), np.stack([mesh[numbers].mean(axis=0) for numbers in _FIVE_POINTS]))
        for mesh in load_face_finder().faces(image, region)
    ]


def face_of(image: Image, body: Body) -> Face | None:
    """The face that covers the body's head, or else the only one at the top of its box."""
    head = next((anchor for anchor in body.anchors if anchor.part == "head"), None)
    if head:
        faces = _faces_in(image, Box.square(head.centre, head.limb * 3))
        return next((face for face in faces if not face.box.distances(head.points).any()), None)
    top = body.box._replace(y2=min(body.box.y2, body.box.y1 + 1.5 * float(body.box.extent[0])))
    faces = [face for face in _faces_in(image, top) if face.box.inside(top) > 0.9]
    return faces[0] if len(faces) == 1 else None


def main_face(image: Image) -> Face | None:
    """The large, central face of a portrait. None if there is none, or two have an equal claim."""
    picture = Box.of(image)

    def prominence(face: Face) -> float:
        return face.box.area * float(np.exp(-4 * np.linalg.norm(face.box.centre - picture.centre) / picture.size))

    faces = sorted(_faces_in(image, picture), key=prominence, reverse=True)
    if not faces or (len(faces) > 1 and prominence(faces[0]) < 2 * prominence(faces[1])):
        return None
    return faces[0]


@cache
def load_face_embedder(name: str) -> FaceEmbedder:
    folder = model_folder(name, [_SFACE], _SETTING)
    try:
        if (folder / _SFACE).exists():
            return _SFace(folder / _SFACE)
        if (folder / _DLIB_NETWORK).exists():
            return _Dlib(folder)
    except ImportError:
        raise ModelError('dlib\'s face model needs dlib; in a clone of whose, run: pip install ".[dlib]"') from None
    except (cv2.error, RuntimeError) as error:
        raise ModelError(f"cannot load the face model in {folder} ({str(error).strip()}); fetch it again") from error
    raise ModelError(f"{folder} holds neither {_SFACE} nor {_DLIB_NETWORK}; correct {_SETTING}")


class _SFace:
    # OpenCV gives 1.128 for comparing two faces. Choosing among a household needs some margin around that.
    limits = Limits(same=1.08, different=1.18)

    def __init__(self, weights: Path) -> None:
        self._network = cv2.FaceRecognizerSF.create(str(weights), "")
        self._lock = threading.Lock()
        self.fingerprint = fingerprint(weights)

    def embed(self, image: Image, face: Face) -> Floats:
        found = np.array([[*face.box[:2], *face.box.extent, *face.points.ravel()]], np.float32)
        aligned = cv2.cvtColor(self._network.alignCrop(image, found), cv2.COLOR_RGB2BGR)
        with self._lock:
            return unit(np.array(self._network.feature(aligned), np.float32).ravel())


class _Dlib:
    # dlib gives 0.6 for comparing two faces.
    limits = Limits(same=0.5, different=0.6)

    def __init__(self, folder: Path) -> None:
        import dlib

        self._rectangle = dlib.rectangle
        self._align = dlib.shape_predictor(str(folder / _DLIB_ALIGNER))
        self._network = dlib.face_recognition_model_v1(str(folder / _DLIB_NETWORK))
        self.fingerprint = fingerprint(folder / _DLIB_NETWORK)

    def embed(self, image: Image, face: Face) -> Floats:
        shape = self._align(image, self._rectangle(*map(round, Box.square(face.box.centre, face.box.size))))
        return np.array(self._network.compute_face_descriptor(image, shape), np.float32)
