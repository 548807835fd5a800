"""The face models: from a face in a picture to an embedding of unit length."""

import threading
from abc import ABC, abstractmethod
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from whose.errors import ModelError
from whose.perception.catalogue import DLIB, SFACE
from whose.perception.faces.classifier import Limits
from whose.perception.faces.dlib_network import DlibNetwork
from whose.perception.faces.finder import Face, close_up
from whose.perception.geometry import Box, Floats, Image, unit
from whose.perception.models import fingerprint, model_folder

_SETTING = "WHOSE_FACE_MODEL"


class FaceEmbedder(ABC):
    limits: Limits

    def __init__(self, weights: Path) -> None:
        self.fingerprint = fingerprint(weights)

    def embed(self, image: Image, face: Face, *, thorough: bool = False) -> Floats:
        """`thorough` averages four crops, in four times the time. It is for a photo, which has no other views."""
        chips = [self._chip(image, face, zoom=1)]
        if thorough:
            closer, wider = self._chip(image, face, zoom=1.08), self._chip(image, face, zoom=0.92)
            chips += [closer, chips[0][:, ::-1], wider[:, ::-1]]
        return unit(np.mean([self._embedding(each) for each in chips], axis=0))

    @abstractmethod
    def _chip(self, image: Image, face: Face, zoom: float) -> Image:
        """The face, laid out as those that the network was trained on."""

    @abstractmethod
    def _embedding(self, chip: Image) -> Floats: ...


@cache
def load_face_embedder(name: str) -> FaceEmbedder:
    folder = model_folder(name, [SFACE], _SETTING)
    try:
        if (folder / SFACE).exists():
            return _SFace(folder / SFACE)
        if (folder / DLIB).exists():
            return _Dlib(folder / DLIB)
    except (cv2.error, OSError, ValueError, IndexError) as error:
        raise ModelError(f"cannot load the face model in {folder} ({str(error).strip()}); fetch it again") from error
    raise ModelError(f"{folder} holds neither {SFACE} nor {DLIB}; correct {_SETTING}")


class _SFace(FaceEmbedder):
    # OpenCV gives 1.128 for comparing two faces. Choosing among a household needs some margin around that.
    limits = Limits(same=1.08, different=1.16)
    _LAYOUT = np.array([(38.29, 51.70), (73.53, 51.50), (56.03, 71.74), (41.55, 92.37), (70.73, 92.20)], np.float32)

    def __init__(self, weights: Path) -> None:
        super().__init__(weights)
        self._network = cv2.FaceRecognizerSF.create(str(weights), "")
        self._lock = threading.Lock()

    def _chip(self, image: Image, face: Face, zoom: float) -> Image:
        return _aligned(image, face.points, self._LAYOUT, 112, zoom)

    def _embedding(self, chip: Image) -> Floats:
        with self._lock:
            return np.array(self._network.feature(cv2.cvtColor(chip, cv2.COLOR_RGB2BGR)), np.float32).ravel()


class _Dlib(FaceEmbedder):
    # dlib gives 0.6 for comparing two faces, which is 0.43 at unit length. Mean faces lie closer.
    limits = Limits(same=0.36, different=0.4)
    _EYE_CORNERS_AND_NOSE = (33, 133, 362, 263, 2)
    _LAYOUT = np.array([(37.06, 46.37), (58.41, 47.91), (89.61, 47.90), (110.96, 46.35), (74.01, 87.78)], np.float32)

    def __init__(self, weights: Path) -> None:
        super().__init__(weights)
        self._network = DlibNetwork(weights)

    def _chip(self, image: Image, face: Face, zoom: float) -> Image:
        return _aligned(image, face.mesh[list(self._EYE_CORNERS_AND_NOSE)], self._LAYOUT, 150, zoom)

    def _embedding(self, chip: Image) -> Floats:
        return self._network(chip)


def _aligned(image: Image, points: Floats, layout: Floats, side: int, zoom: float) -> Image:
    """A square of the picture, turned and scaled so that the points lie as near as can be to the layout's."""
    middle = side * (0.5 + 0.5j)
    # With points as complex numbers, turning and scaling is one product.
    turn, shift = np.polyfit((layout @ (1, 1j) - middle) * zoom + middle, points @ (1, 1j), 1)
    if (scale := abs(turn)) > 1.5:
        # Warping skips pixels when it shrinks, so shrink with a filter first.
        centre = turn * middle + shift
        around = Box.square(np.array([centre.real, centre.imag]), 2 * side * scale)
        image = close_up(image, around, 2 * side)
        turn, shift = turn / scale, (shift - complex(around.x1, around.y1)) / scale
    warp = np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]])
    return np.asarray(
        cv2.warpAffine(image, warp, (side, side), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP), np.uint8
    )
