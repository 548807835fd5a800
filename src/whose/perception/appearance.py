"""How a thing looks. A view is one row: its form, colours, shape and real size, side by side."""

from collections.abc import Sequence
from functools import cache
from math import isqrt

import numpy as np

from whose.perception import colours
from whose.perception.cutouts import SIZE, Cutout
from whose.perception.foreground import Patches, salient_thing, thing_in
from whose.perception.geometry import Box, Depth, Floats, Image, cut_out, fitted, unit
from whose.perception.networks.network import Network

FORM, COLOUR = slice(-colours.BINS - 4), slice(-colours.BINS - 4, -4)
SHAPE, REAL_SIZE = slice(-4, -2), slice(-2, None)

_LAYOUT = "2"
"""Changes with the meaning of a view's columns."""
_SURROUNDINGS = 1.5
_MASK_SIZE = 104


class Embedder:
    def __init__(self, name: str) -> None:
        self._network = Network(name, "embedder")
        self.fingerprint = f"{self._network.fingerprint}-{_LAYOUT}"

    def cut_out(
        self, image: Image, box: Box | None, wrists: Sequence[Floats] = (), depth: Depth | None = None
    ) -> Cutout:
        """The thing in a box, or with no box the most salient one."""
        region = box.scaled(_SURROUNDINGS).clipped(Box.of(image)) if box else Box.of(image)
        # A wrist that seems to be on the thing is behind it.
        skin = [wrist for wrist in wrists if not box or box.scaled(0.8).distances(wrist)]
        picture = cut_out(image, region, SIZE)
        patches = Patches(self._patches(picture), region.locate(np.reshape(skin, (-1, 2))))
        small = fitted(picture, _MASK_SIZE)
        mask = (
            thing_in(Box.around(region.locate(box.corners)), small, patches) if box else salient_thing(small, patches)
        )
        return Cutout.of(image, region, mask, depth)

    def views(self, cutouts: Sequence[Cutout]) -> list[Floats]:
        if not cutouts:
            return []
        _, pooled = self._network([each.alone() for each in cutouts])
        forms = unit(pooled.reshape(len(cutouts), -1))
        return [
            np.concatenate([form, cutout.colours(), cutout.shape(), np.log(cutout.metres)], dtype=np.float32)
            for form, cutout in zip(forms, cutouts, strict=True)
        ]

    def _patches(self, picture: Image) -> Floats:
        features: Floats = self._network([picture])[0][0]
        if features.ndim == 3:  # A convolutional network.
            return features.transpose(1, 2, 0)
        side = isqrt(len(features))
        return features[-side * side :].reshape(side, side, -1)


@cache
def load_embedder(name: str) -> Embedder:
    return Embedder(name)
