"""Cameras that are plugged in."""

from contextlib import closing

import cv2

from whose.adapters.sources.cameras import Camera, Connection
from whose.adapters.sources.captures import Capture
from whose.adapters.sources.frames import Shot
from whose.errors import InputError
from whose.ontology import times

# OpenCV reads the hundreds as a choice of driver.
_NUMBERS = range(100)


def webcam(device: int | str) -> Camera:
    """By its number, or by a path such as /dev/video0."""
    missing = f"cannot open camera {device}; check that it is plugged in and not in use"
    if isinstance(device, int) and device not in _NUMBERS:
        raise InputError(missing)

    def connect(_: Camera) -> Connection:
        with closing(Capture(device, cv2.CAP_ANY)) as capture:
            if not capture.is_open:
                raise InputError(missing)
            while capture.grab():
                yield Shot(times.now(), capture.develop)

    return Camera(f"camera {device}", connect)
