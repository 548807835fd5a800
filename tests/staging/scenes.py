"""Actors who walk through a room with props, as frames."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .bodies import body
from .cutouts import blob, paste
from .heads import draw_head
from .props import Prop, prop_cutout
from .rooms import SHELF, empty_room, filmed, some_light

RATE = 3
"""Frames a second, so that `watch` looks at each."""

_EYE_LEVEL, _BOB = 68, 4
_LOOKS_A_VIEW = 2


class Actor(NamedTuple):
    face: int
    """Who it is: an index into `FACES`."""
    outfit: int
    """An index into `OUTFITS`."""
    photo: int = 0
    """Which of the face's eight photos."""


class Walk(NamedTuple):
    actor: Actor
    prop: Prop | None = None
    start: float = 220
    end: float = 400
    """Where the eyes are, in pixels from the left, in the first frame and the last."""
    facing: bool | Sequence[bool] = True
    """Throughout, or in each frame."""
    view: int = 0
    """The side that the prop shows first."""
    turning: bool = True
    """Whether it turns to the next in every other frame."""


def stage(walks, looks=5, *, room=0, on_shelf=None, seed=0):
    """BGR frames of 640 by 480. A later walk passes in front of an earlier one. The seed sets light and noise."""
    rng = np.random.default_rng(seed)
    light, background = some_light(rng), empty_room(room).copy()
    if on_shelf:
        standing = prop_cutout(on_shelf.model, 0)
        paste(background, standing, (SHELF[0], SHELF[1] - standing.anchor[1] + 2))
    frames = []
    for look in range(looks):
        picture = background.copy()
        for walk in walks:
            _draw(picture, walk, look, looks)
        frames.append(filmed(picture, light, rng))
    return frames


def _draw(picture, walk, look, looks):
    eyes = np.array([np.linspace(walk.start, walk.end, looks)[look], _EYE_LEVEL + _BOB * (look % 2)])
    figure = body(walk.actor.outfit)
    facing = np.broadcast_to(walk.facing, looks)[look]
    paste(picture, figure.cutout, eyes)
    draw_head(picture, eyes, walk.actor.face, walk.actor.photo, figure.skin, facing=facing)
    if walk.prop:
        view = walk.view + walk.turning * look // _LOOKS_A_VIEW
        _draw_held(picture, prop_cutout(walk.prop.model, view), eyes, figure)


def _draw_held(picture, prop, eyes, figure):
    """It sits in the hand, and fingers reach over the edge that is nearer the body."""
    outward = np.sign(figure.hand[0])
    x, y = eyes + figure.hand
    paste(picture, prop, (x + outward * (prop.anchor[0] - 8), y + 10))
    for finger, length in enumerate((22, 26, 22)):
        paste(picture, blob(figure.skin, length, 8), (x, y + 7 * finger))
