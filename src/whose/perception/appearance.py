"""How a thing looks: an embedding that tells one cup from another."""

from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np

from whose.perception.gallery import Limits
from whose.perception.geometry import Box, Floats, Image, cut_out, unit
from whose.perception.models import fingerprint
from whose.perception.networks import WEIGHTS, Network, loading

_SIZE = 224
_COLOUR_SHARE = 0.3
"""The network alone takes a red and a blue cup of one shape for the same."""
_PATCH = 32
_MOST_GAIN = 1.6
_CENTRE_WEIGHTS = np.outer(*[np.hanning(_PATCH) ** 2] * 2).ravel()


class Embedder:
    limits = Limits(same=0.6, different=0.6)

    def __init__(self, name: str) -> None:
        from transformers import AutoModel

        with loading(name, "WHOSE_EMBEDDER") as folder:
            self._network = Network(AutoModel.from_pretrained(folder), folder)
            self.fingerprint = fingerprint(folder / WEIGHTS)

    def embed(self, image: Image, boxes: Sequence[Box]) -> list[Floats]:
        """A unit vector for each box. It mixes form and colour."""
        if not boxes:
            return []
        crops = [cut_out(image, box, _SIZE) for box in boxes]
        forms = unit(self._network(crops).pooler_output.flatten(1).numpy())
        shares = np.sqrt([1 - _COLOUR_SHARE, _COLOUR_SHARE])
        return [
            np.concatenate([shares[0] * form, shares[1] * colours(image, box)], dtype=np.float32)
            for form, box in zip(forms, boxes, strict=True)
        ]


@cache
def load_embedder(name: str) -> Embedder:
    return Embedder(name)


def colours(image: Image, box: Box) -> Floats:
    """A histogram as a unit vector. The middle of the box counts most, as hands and background are at its edge."""
    patch = (cut_out(image, box, _PATCH) * _white_balance(image)).clip(0, 255).astype(np.uint8)
    lab = cv2.cvtColor(patch, cv2.COLOR_RGB2LAB).reshape(-1, 3).astype(np.float32)
    # Soft bins, so that a small change of light moves no pixel wholly into another bin.
    axes = (np.linspace(20, 235, 4), np.linspace(68, 188, 7), np.linspace(68, 188, 7))
    soft = [
        np.maximum(0, 1 - abs(lab[:, [n]].clip(axis[0], axis[-1]) - axis) / (axis[1] - axis[0]))
        for n, axis in enumerate(axes)
    ]
    return unit(np.sqrt(np.einsum("pl,pa,pb->lab", soft[0] * _CENTRE_WEIGHTS[:, None], *soft[1:]).ravel()))


def _white_balance(image: Image) -> Floats:
    """Gains that make the picture's brightest parts white, so that a cup keeps its colour under a lamp."""
    step = max(image.shape[0] // 32, 1)
    brightest = np.percentile(image[::step, ::step].reshape(-1, 3), 98, axis=0)
    return np.asarray(np.minimum(255 / np.maximum(brightest, 1), _MOST_GAIN), np.float32)
