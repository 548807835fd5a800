"""A robot's drive through a flat of two rooms, as the messages that it publishes."""

import math
import struct

import cv2
import numpy as np

from . import bags
from .rooms import HEIGHT, WIDTH
from .scenes import RATE, stage

OUTLINES = "kitchen: (0, 0) (4, 4)\nstudy: (4, 0) (8, 4)\n"
CELL = 0.1
FOCAL_LENGTH = 520
PICTURES, DEPTHS = "/camera/color/image_raw/compressed", "/camera/aligned/image_raw/compressedDepth"

_STANDS = {"kitchen": (2, 0.6), "study": (6, 0.6)}
_CAMERA_HEIGHT, _TO_PEOPLE, _TO_THE_WALL = 1.1, 1.6, 3.25
"""The camera looks along y. At that distance, the wall moves by one picture's width from stand to stand."""


def occupancy():
    """Walls all round, and one between the rooms with a door in it."""
    cells = np.pad(np.zeros((38, 78), np.int8), 1, constant_values=100)
    cells[14:, 40] = 100
    return cells


class Tour:
    """`frames` has the messages of each picture, with the picture last."""

    def __init__(self, begins):
        self.stamp, self.frames, self.room = begins, [], "kitchen"
        self.mount = bags.mounted(begins, _CAMERA_HEIGHT)

    @property
    def published(self):
        return [self.mount, *(each for frame in self.frames for each in frame)]

    def watch(self, walk=None, looks=6, *, is_localised=True):
        """Gives where on the map the prop is, by the time of each frame in milliseconds."""
        room, (x, y), walks = [*_STANDS].index(self.room), _STANDS[self.room], [walk] if walk else []
        versions = walks, [each._replace(prop=None) for each in walks], []
        positions = {}
        for picture, bare, empty in zip(*(stage(each, looks, room=room) for each in versions), strict=True):
            self._add(picture, np.where(_differ(picture, empty), _TO_PEOPLE, _TO_THE_WALL), x, y, is_localised)
            if len(prop := np.argwhere(_differ(picture, bare))):
                down, across = (prop.mean(axis=0) - (HEIGHT / 2, WIDTH / 2)) * _TO_PEOPLE / FOCAL_LENGTH
                positions[self.stamp // 10**6] = x + across, y + _TO_PEOPLE, _CAMERA_HEIGHT - down
        return positions

    def drive_to(self, room, looks=6):
        walls = np.hstack([stage([], 1, room=number)[0] for number in range(len(_STANDS))])
        (first, y), (last, _) = _STANDS.values()
        for x in np.linspace(_STANDS[self.room][0], _STANDS[room][0], looks):
            left = round(WIDTH * (x - first) / (last - first))
            self._add(walls[:, left : left + WIDTH], np.full((HEIGHT, WIDTH), _TO_THE_WALL), x, y, True)
        self.room = room

    def wait(self, seconds):
        self.stamp += seconds * bags.SECOND

    def _add(self, picture, metres, x, y, is_localised):
        self.stamp = stamp = self.stamp + bags.SECOND // RATE
        packed = struct.pack("<iff", 0, 0, 0) + cv2.imencode(".png", (metres * 1000).astype(np.uint16))[1].tobytes()
        self.frames.append(
            [
                *bags.standing(stamp, x, y, math.pi / 2, is_localised=is_localised),
                bags.info(stamp, WIDTH, HEIGHT, FOCAL_LENGTH, "/camera/color/camera_info"),
                bags.compressed(stamp, packed, "16UC1; compressedDepth png", DEPTHS),
                bags.compressed(stamp, cv2.imencode(".jpg", picture)[1], "bgr8; jpeg compressed bgr8", PICTURES),
            ]
        )


def _differ(picture, other):
    return np.abs(picture.astype(int) - other).sum(axis=2) > 6
