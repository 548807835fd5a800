"""Things on a table in front of a robot's depth camera."""

from typing import NamedTuple

import cv2
import numpy as np

import whose

from .cutouts import blob, paste
from .props import side_of
from .rooms import HEIGHT, WIDTH, empty_room, filmed, some_light

FOCAL_LENGTH = 525
INTRINSICS = [[FOCAL_LENGTH, 0, (WIDTH - 1) / 2], [0, FOCAL_LENGTH, (HEIGHT - 1) / 2], [0, 0, 1]]

_METRES_A_PIXEL = 0.0006
"""In the props' photos."""
_BELOW_THE_CAMERA, _FAR_EDGE, _WALL = 0.17, 1.4, 3
_TOPS = ((70, 110, 150), (60, 70, 90), (140, 170, 195), (110, 120, 100), (175, 175, 170))
_DEPTH_NOISE, _HOLES = 0.004, 0.03


class Standing(NamedTuple):
    model: str
    right: float
    ahead: float = 0.65
    """These two in metres from the camera."""
    side: str = "066-063"


class Table(NamedTuple):
    photo: whose.DepthPhoto
    masks: list[np.ndarray]
    positions: list[np.ndarray]
    """Of each thing's middle, in the camera's axes."""


def lay_table(things, *, room=0, seed=0):
    """The seed sets the light, the table's colour and the noise. Things are flat in depth, as they are pictures."""
    rng = np.random.default_rng(seed)
    picture, metres = _bare_table(room, rng)
    masks, positions = {}, {}
    for thing in sorted(things, key=lambda each: -each.ahead):
        cutout = side_of(thing.model, thing.side, _METRES_A_PIXEL * FOCAL_LENGTH / thing.ahead)
        height, width = cutout.opacity.shape
        foot = np.array([thing.right, _BELOW_THE_CAMERA]) * FOCAL_LENGTH / thing.ahead + (WIDTH / 2, HEIGHT / 2)
        shadow = blob((20, 20, 20), 0.8 * width, 0.2 * height)
        paste(picture, shadow._replace(opacity=shadow.opacity * 0.3), foot - (0, 0.05 * height))
        paste(picture, cutout, middle := foot - (0, height / 2))
        cover = np.zeros((HEIGHT, WIDTH, 1), np.float32)
        paste(cover, cutout._replace(colours=np.ones((height, width, 1))), middle)
        mask = cover[..., 0] > 0.5
        masks = {other: its & ~mask for other, its in masks.items()} | {thing: mask}
        metres[mask] = thing.ahead
        pixel = np.argwhere(mask).mean(axis=0)[::-1]
        positions[thing] = np.linalg.solve(INTRINSICS, [*pixel, 1]) * thing.ahead
    metres *= 1 + _DEPTH_NOISE * rng.standard_normal(metres.shape, np.float32)
    metres[rng.random(metres.shape) < _HOLES] = np.nan
    photo = cv2.cvtColor(filmed(picture, some_light(rng), rng), cv2.COLOR_BGR2RGB)
    in_order = ([found[thing] for thing in things] for found in (masks, positions))
    return Table(whose.DepthPhoto(photo, metres, FOCAL_LENGTH), *in_order)


def _bare_table(room, rng):
    picture, metres = empty_room(room).copy(), np.full((HEIGHT, WIDTH), _WALL, np.float32)
    edge = round(HEIGHT / 2 + _BELOW_THE_CAMERA * FOCAL_LENGTH / _FAR_EDGE)
    grain = cv2.resize(rng.normal(1, 0.05, (40, 5)), (WIDTH, HEIGHT - edge), interpolation=cv2.INTER_CUBIC)
    picture[edge:] = np.multiply.outer(grain, _TOPS[rng.integers(len(_TOPS))])
    metres[edge:] = (_BELOW_THE_CAMERA * FOCAL_LENGTH / (np.arange(edge, HEIGHT) - HEIGHT / 2))[:, None]
    return picture, metres
