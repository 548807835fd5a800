"""Winner-take-all with inhibition of return, among points in a picture or a room."""

import math
from collections import deque

import numpy as np

from whose.errors import InputError
from whose.perception.geometry import Floats, Mask

DWELL_MS = 200
"""Without a dwell, a faster camera would have a more restless focus."""
_RECOVERY_MS = 500, 900
_INHIBITED = 0.1
_STARTLING = 2


def checked_time(time_ms: float) -> float:
    if not (isinstance(time_ms, int | float | np.integer | np.floating) and math.isfinite(time_ms)):
        raise InputError(f"the time is {time_ms!r}; give a number of milliseconds")
    return float(time_ms)


class Gaze:
    def __init__(self, radius: float) -> None:
        self._radius = radius
        self._focus: Floats | None = None
        self._since = self._latest = -math.inf
        self._left: deque[tuple[Floats, float]] = deque(maxlen=16)

    def choose(self, time_ms: float, points: Floats, values: Floats) -> Floats | None:
        if time_ms < self._latest:  # A recording has started again.
            self._focus = None
            self._left.clear()
        if not len(points):
            self._focus = None
            return None
        self._latest = time_ms
        if self._focus is not None:
            held = values * self._near(self._focus, points)
            if time_ms - self._since < DWELL_MS and _STARTLING * held.max() > self._appeal(points, values).max():
                self._focus = np.asarray(points[held.argmax()], np.float32)
                return self._focus
            # After a pause, the dwell ended long ago.
            self._left.append((self._focus, min(time_ms, self._since + DWELL_MS)))
        self._focus, self._since = np.asarray(points[self._appeal(points, values).argmax()], np.float32), time_ms
        return self._focus

    def follow(self, camera: Floats) -> None:
        """Moves what it remembers with the picture."""
        for index, (point, left_at) in enumerate(list(self._left)):
            self._left[index] = camera[:, :2] @ point + camera[:, 2], left_at
        if self._focus is not None:
            self._focus = camera[:, :2] @ self._focus + camera[:, 2]

    def _appeal(self, points: Floats, values: Floats) -> Floats:
        shares = np.ones_like(values)
        for point, left_at in self._left:
            if (share := np.interp(self._latest - left_at, _RECOVERY_MS, (_INHIBITED, 1))) < 1:
                np.minimum(shares, share, out=shares, where=self._near(point, points))
        return values * shares

    def _near(self, point: Floats, points: Floats) -> Mask:
        return np.asarray(((points - point) ** 2).sum(axis=1) < self._radius**2)
