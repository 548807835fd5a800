"""Drawn rooms, and what light and a camera do to a picture."""

from functools import cache

import cv2
import numpy as np

WIDTH, HEIGHT = 640, 480
SHELF = (570, 190)
"""The middle of its top edge."""

_WALLS = ((150, 172, 186), (160, 168, 140), (176, 156, 140), (138, 150, 178))
_FLOOR, _WOOD, _DAYLIGHT = (88, 102, 116), (92, 104, 112), (226, 218, 204)
_SKIRTING = 410
_NOISE = 3


@cache
def empty_room(number):
    rng = np.random.default_rng(number)
    room = np.full((HEIGHT, WIDTH, 3), _WALLS[number % len(_WALLS)], np.float32)
    room[_SKIRTING:] = _FLOOR
    room[_SKIRTING - 14 : _SKIRTING] = _DAYLIGHT
    door, window = (20, 260) if number % 2 else (330, 60)
    cv2.rectangle(room, (door, 20), (door + 140, _SKIRTING), _WOOD, cv2.FILLED)
    cv2.rectangle(room, (door + 20, 45), (door + 120, 230), np.multiply(_WOOD, 0.8).tolist(), 3)
    cv2.rectangle(room, (window, 50), (window + 170, 210), _DAYLIGHT, cv2.FILLED)
    for pane in (window, window + 85):
        cv2.rectangle(room, (pane, 50), (pane + 85, 210), _WOOD, 5)
    cv2.rectangle(room, (SHELF[0] - 65, SHELF[1]), (WIDTH, SHELF[1] + 12), _WOOD, cv2.FILLED)
    for patches, depth in (((3, 4), 0.07), ((60, 80), 0.015)):
        room *= cv2.resize(rng.normal(1, depth, patches), (WIDTH, HEIGHT), interpolation=cv2.INTER_CUBIC)[..., None]
    return cv2.GaussianBlur(room, (0, 0), 1.5)


def some_light(rng):
    """A gain for blue, green and red: brighter or dimmer, warmer or cooler."""
    warmth = rng.uniform(-0.06, 0.1)
    return rng.uniform(0.75, 1.08) * np.array([1 - warmth, 1, 1 + warmth])


def filmed(picture, light, rng):
    noise = _NOISE * rng.standard_normal(picture.shape, np.float32)
    return np.clip(picture * light.astype(np.float32) + noise, 0, 255).astype(np.uint8)
