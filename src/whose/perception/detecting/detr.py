"""DETR, the detector that comes with whose."""

from collections.abc import Sequence

import numpy as np
from scipy.special import softmax

from whose.perception.detecting.detections import Detection
from whose.perception.geometry import Box, Floats, Image
from whose.perception.networks.network import Network

_FAINTEST, _FAINT = 0.1, 0.5
_NAMED_BUT_NEVER_TRAINED = frozenset(
    {"N/A", "street sign", "hat", "shoe", "eye glasses", "plate", "mirror", "window", "desk", "door", "blender"}
)
"""COCO numbers these classes, and has no picture of them."""


class Detr:
    enough = 0.87
    """Its probabilities run high: most finds under this are false."""

    def __init__(self, name: str) -> None:
        self._network = Network(name, "detector")
        names = self._network.labels
        untrained = _NAMED_BUT_NEVER_TRAINED if "N/A" in names.values() else ()
        self._labels = {number: label for number, label in names.items() if label not in untrained}
        self.labels = frozenset(self._labels.values())

    def __call__(self, pictures: Sequence[Image]) -> list[list[Detection]]:
        logits, boxes = self._network(pictures)
        scores = softmax(logits, axis=-1)[..., :-1]
        return [self._detections(*each) for each in zip(scores, boxes, strict=True)]

    def _detections(self, scores: Floats, boxes: Floats) -> list[Detection]:
        found, certainties = [], scores.sum(axis=1)
        for query in np.flatnonzero(certainties > _FAINTEST):
            centre, extent = boxes[query].reshape(2, 2)
            numbers = np.flatnonzero(scores[query] > 0.01).tolist()
            if named := {self._labels[n]: float(scores[query, n]) for n in numbers if n in self._labels}:
                box = Box.around(np.stack([centre - extent / 2, centre + extent / 2]))
                found.append(Detection(box, named, bool(certainties[query] <= _FAINT)))
        return found
