"""The flat of the examples in three dimensions, as a robot's depth camera films it. People and things are flat."""

import math
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

import whose
from whose.adapters import outlines

from . import bags
from .cutouts import Cutout, paste
from .props import Prop, prop_cutout
from .rooms import HEIGHT, WIDTH, filmed
from .scenes import Actor, Walk, _draw
from .tables import FOCAL_LENGTH, INTRINSICS
from support import ROOT

OUTLINES, MAP = ROOT / "examples/outlines.txt", ROOT / "examples/map.yaml"
CAMERA_HEIGHT = 1.2

_METRES_A_PIXEL, _EYES, _CANVAS = 0.0026, 1.6, (700, 400)
_WALLS = {
    (1, 0): [(0, 10)],
    (1, 3): [(0, 1.55), (2.45, 4.55), (5.45, 7.55), (8.45, 10)],
    (1, 4.5): [(0, 2.55), (3.45, 10)],
    (1, 8): [(0, 10)],
    (0, 0): [(0, 8)],
    (0, 4): [(0, 3)],
    (0, 6): [(0, 3), (4.5, 5.55), (6.45, 8)],
    (0, 10): [(0, 8)],
}
"""By the axis that is constant and its value, the stretches between the doors."""
_PLASTER, _FLOOR, _WOOD = ((150, 166, 174), (158, 160, 152)), (88, 102, 116), (84, 108, 132)
_DAYLIGHT = 226, 220, 212
_DEPTH_NOISE, _HOLES = 0.005, 0.03


class Somebody(NamedTuple):
    actor: Actor
    at: tuple[float, float]
    prop: Prop | None = None
    view: int = 2


class Something(NamedTuple):
    prop: Prop
    foot: tuple[float, float, float]
    view: int = 2


def calibration(pose):
    ahead, matrix = np.array([math.cos(pose.yaw), math.sin(pose.yaw), 0]), np.eye(4)
    matrix[:3] = np.c_[(ahead[1], -ahead[0], 0), (0, 0, -1), ahead, (pose.x, pose.y, CAMERA_HEIGHT)]
    return whose.Calibration(INTRINSICS, matrix)


def film(pose, cast=(), seed=0):
    """RGB and metres."""
    rng, (picture, metres) = np.random.default_rng(seed), (each.copy() for each in _bare(pose))
    for each in cast:
        if isinstance(each, Somebody):
            _stand_up(picture, metres, _figure(each.actor, each.prop, each.view), (*each.at, _EYES), pose)
        else:
            cutout = prop_cutout(each.prop.model, each.view)
            foot = cutout._replace(anchor=(cutout.anchor[0], len(cutout.opacity)))
            _stand_up(picture, metres, foot, each.foot, pose)
    metres *= 1 + _DEPTH_NOISE * rng.standard_normal(metres.shape, np.float32)
    metres[rng.random(metres.shape, np.float32) < _HOLES] = np.nan
    return cv2.cvtColor(filmed(picture, np.ones(3), rng), cv2.COLOR_BGR2RGB), metres


def write_drive(path, shots, start, rate=3, *, has_depth=True, lost=()):
    """A bag of pairs of a pose and a cast. In the shots whose numbers are `lost`, nothing leads to the map."""
    first = round(start.timestamp()) * bags.SECOND
    published = [bags.mounted(first, CAMERA_HEIGHT), bags.info(first, WIDTH, HEIGHT, FOCAL_LENGTH)]
    for number, (pose, cast) in enumerate(shots):
        stamp, (picture, metres) = first + number * bags.SECOND // rate, film(pose, cast, number)
        published += bags.standing(stamp, pose.x, pose.y, pose.yaw, is_localised=number not in lost)
        published += [bags.depth(stamp, metres)] * has_depth + [bags.image(stamp, picture)]
    return bags.write_bag(path, published, "mcap")


@cache
def _furniture():
    return [each for each in outlines.read(OUTLINES) if each.height]


@cache
def _bare(pose):
    """At half the size, which is quicker and blurs it as a lens would."""
    camera, pixels = calibration(pose), np.mgrid[0:HEIGHT:2, 0:WIDTH:2][::-1].reshape(2, -1).T + 0.5
    origin = np.float32(camera.position)
    rays = camera.to_room(pixels, np.ones(len(pixels))) - origin + 1e-7
    panes = [(2, 0, (0, 10), (0, 8), _FLOOR), (2, 2.5, (0, 10), (0, 8), (200, 200, 200))]
    panes += [(axis, at, span, (0, 2.5), _PLASTER[axis]) for (axis, at), spans in _WALLS.items() for span in spans]
    panes += [(1, y, (0.8, 3.6), (1.45, 2.2), _DAYLIGHT) for y in (0.01, 7.99)]
    panes += [(2, each.height, *np.sort(each.corners, axis=0)[[0, -1]].T, _WOOD) for each in _furniture()]
    metres, picture = np.full(len(rays), np.inf, np.float32), np.zeros((len(rays), 3), np.float32)
    for axis, at, *spans, colour in panes:
        depths = (at - origin[axis]) / rays[:, axis]
        across, along = (origin[other] + depths * rays[:, other] for other in range(3) if other != axis)
        is_within = (across >= spans[0][0]) & (across <= spans[0][1]) & (along >= spans[1][0]) & (along <= spans[1][1])
        is_hit = is_within & (depths > 0) & (depths < metres)
        metres[is_hit], picture[is_hit] = depths[is_hit], _grain(across[is_hit], along[is_hit])[:, None] * colour
    metres[np.isinf(metres)], half = np.nan, (HEIGHT // 2, WIDTH // 2)
    return cv2.resize(picture.reshape(*half, 3), (WIDTH, HEIGHT)), metres.reshape(half).repeat(2, 0).repeat(2, 1)


def _grain(across, along):
    return 1 + 0.05 * np.sin(9 * across + 2 * np.sin(7 * along)) * np.sin(11 * along + 2 * np.sin(5 * across))


@cache
def _figure(actor, prop, view):
    """Drawn on black and on white, which tells its opacity."""
    on_black, on_white = (np.full((*_CANVAS, 3), level, np.float32) for level in (0, 255))
    for canvas in (on_black, on_white):
        _draw(canvas, Walk(actor, prop, _CANVAS[1] / 2, _CANVAS[1] / 2, view=view), 0, 1)
    opacity = 1 - (on_white - on_black).mean(axis=2) / 255
    return Cutout(on_black / np.maximum(opacity, 1e-3)[..., None], opacity, (_CANVAS[1] / 2, 68))


def _stand_up(picture, metres, cutout, at, pose):
    (pixel,), (distance,) = calibration(pose).to_picture(np.float32([at]))
    if distance < 0.3:
        return
    scale = float(_METRES_A_PIXEL * FOCAL_LENGTH / distance)
    colours, opacity = (cv2.resize(each, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA) for each in cutout[:2])
    cutout, drawn, cover = (
        Cutout(colours, opacity, np.multiply(cutout.anchor, scale)),
        picture.copy(),
        metres[..., None] * 0,
    )
    paste(drawn, cutout, pixel)
    paste(cover, cutout._replace(colours=np.ones((*opacity.shape, 1))), pixel)
    is_in_front = metres > distance - 0.05
    picture[is_in_front], metres[is_in_front & (cover[..., 0] > 0.5)] = drawn[is_in_front], distance
