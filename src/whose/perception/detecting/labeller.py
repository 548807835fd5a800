"""What a close-up shows, by an ImageNet classifier. It knows many things that the detector does not."""

from collections.abc import Collection, Sequence
from functools import cache

import numpy as np

from whose.errors import ModelError
from whose.perception.geometry import Floats, Image
from whose.perception.networks.network import Network

CROP_SIZE = 192

_SETTING = "WHOSE_CLASSIFIER"
_AT_ONCE = 4


class Labeller:
    def __init__(self, name: str) -> None:
        self._name, self._network = name, Network(name, "classifier")
        self.labels = [label.split(",")[0].lower() for _, label in sorted(self._network.labels.items())]

    def logits(self, crops: Sequence[Image]) -> Floats:
        """A row for each crop of `CROP_SIZE`, and a column for each label. A row's mean is 0."""
        batches = [self._network(crops[at : at + _AT_ONCE])[0] for at in range(0, len(crops), _AT_ONCE)]
        logits: Floats = np.concatenate([np.empty((0, len(self.labels)), np.float32), *batches])
        return np.asarray(logits - logits.mean(axis=1, keepdims=True), np.float32)

    def columns(self, labels: Collection[str]) -> list[int]:
        if missing := set(labels) - set(self.labels):
            raise ModelError(f"{self._name} does not know {min(missing)!r}; set {_SETTING} to an ImageNet classifier")
        return [self.labels.index(label) for label in labels]


@cache
def load_labeller(name: str) -> Labeller:
    return Labeller(name)
