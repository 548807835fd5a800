"""How a thing looks. A view is one row: its form, colours, shape and real size, side by side."""

from collections.abc import Sequence
from functools import cache
from math import isqrt

import numpy as np

from whose.perception.foreground import Patches, contrasting_thing, salient_thing, thing_in
from whose.perception.geometry import Box, Depth, Floats, Image, cut_out, fitted, unit
from whose.perception.networks.network import Network
from whose.perception.things.cutouts import SIZE, Cutout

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
        region, skin = _surroundings(image, box, wrists) if box else (Box.of(image), list(wrists))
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


def cut_out_by_contrast(image: Image, box: Box, wrists: Sequence[Floats], depth: Depth | None) -> Cutout:
    """It needs no network. It is for video, where other views make up for a poor one."""
    region, skin = _surroundings(image, box, wrists)
    return Cutout.of(image, region, contrasting_thing(image, box, region, skin, depth), depth)


def _surroundings(image: Image, box: Box, wrists: Sequence[Floats]) -> tuple[Box, list[Floats]]:
    """The region around a thing, and points on skin. A wrist that seems to be on the thing is behind it."""
    region = box.scaled(_SURROUNDINGS).clipped(Box.of(image))
    return region, [wrist for wrist in wrists if box.scaled(0.8).distances(wrist)]


@cache
def load_embedder(name: str) -> Embedder:
    return Embedder(name)
