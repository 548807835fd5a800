"""What a source gives."""

from collections.abc import Callable, Generator
from typing import NamedTuple

import cv2
import numpy as np

from whose.ontology.times import Milliseconds
from whose.perception.geometry import Box, Depth, Image, fitted
from whose.perception.space.viewpoints import Viewpoint

UNTIMED_RATE = 10
"""Of pictures that have no times, a second. It is low enough that `watch` skips none."""

_LARGEST = 1920


class Frame(NamedTuple):
    time: Milliseconds
    image: Image
    depth: Depth | None = None
    viewpoint: Viewpoint | None = None
    """Of a camera that reports where it is."""


class Gap(NamedTuple):
    """The source broke here. It says nothing about the room until its next frame."""

    time: Milliseconds


class Shot(NamedTuple):
    """A frame that was read, but costs no more unless it is wanted."""

    time: Milliseconds
    develop: Callable[[Milliseconds], Frame | None]
    """Takes the time. It works only until the next shot is read, and gives None for a damaged picture."""


Shots = Generator[Shot | Gap, None, None]


def capped(time: Milliseconds, image: Image, depth: Depth | None = None) -> Frame:
    if (size := Box.of(image).size) <= _LARGEST:
        return Frame(time, image, depth)
    image = fitted(image, _LARGEST)
    if depth:
        # A blend of near and far would be a surface that is not there.
        metres = cv2.resize(depth.metres, image.shape[1::-1], interpolation=cv2.INTER_NEAREST_EXACT)
        depth = Depth(np.asarray(metres, np.float32), depth.focal_length * _LARGEST / size)
    return Frame(time, image, depth)
