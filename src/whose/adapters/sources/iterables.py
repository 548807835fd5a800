"""Pictures that a program hands over, as from a camera's own driver."""

import logging
import time
from collections.abc import Generator, Iterable, Sized
from functools import partial
from itertools import chain
from numbers import Real
from typing import Any

import numpy as np

from whose.adapters.photos import Photo, read_depth, read_photo
from whose.adapters.sources.frames import UNTIMED_RATE, Frame, Gap, Shot, Shots, capped
from whose.adapters.sources.source import Source
from whose.errors import InputError
from whose.ontology import times
from whose.ontology.times import SECOND, Milliseconds, Time

Picture = Photo | tuple[Time, Photo] | None
"""None says that the camera is out of order."""

_FASTER_THAN_A_CAMERA = 250
_EARLIEST_UNIX_TIME = 100_000_000
_WHILE_BROKEN_SECONDS = 0.02

_log = logging.getLogger(__name__)


class Pictures(Source):
    """Live if nothing says when they were taken: no times, no `start`, no length. An `is_live` on them overrules."""

    def __init__(self, pictures: Iterable[Picture], start: Milliseconds | None) -> None:
        if isinstance(pictures, np.ndarray) and pictures.ndim != 4:
            raise InputError(f"an array of {pictures.shape} is not a series of RGB pictures; put them in a list")
        self._pictures, self._was_given_a_start = iter(pictures), start is not None
        try:
            self._first = next(self._pictures, None)
            first_time = self._check(self._first)
        except BaseException:
            self._release()
            raise
        self._is_timed = first_time is not None
        self._shift = 0 if start is None or first_time is None else start - first_time
        total = len(pictures) if isinstance(pictures, Sized) else None
        if getattr(pictures, "is_live", first_time is None and start is None and total is None):
            start = None
        elif start is None:
            start = first_time or times.now() - round((total or 0) * SECOND / UNTIMED_RATE)
        super().__init__("the pictures", start, total)

    def stop(self) -> None:
        super().stop()
        if not self.feed.has_begun:
            self._release()

    def _check(self, first: Picture) -> Milliseconds | None:
        if first is None:
            raise InputError("there is no picture to watch; give at least one")
        taken, photo = _time_and_photo(first)
        read_photo(photo)
        return None if taken is None else self._moment(taken)

    def _shots(self) -> Shots:
        began, is_broken, moment = time.monotonic(), False, self.start or times.now()
        try:
            # The first was taken before the models loaded, which is too long ago for a live source.
            for count, picture in enumerate(chain([] if self.is_live else [self._first], self._pictures)):
                if picture is not None:
                    if is_broken:
                        _log.info("The pictures are back.")
                    taken, photo = _time_and_photo(picture)
                    yield Shot(moment := self._time_of(taken, count), partial(_develop, photo))
                elif not is_broken:
                    _log.warning("The pictures broke off.")
                    yield Gap(moment)
                elif self.feed.stopping.wait(_WHILE_BROKEN_SECONDS * self.is_live):
                    return
                is_broken = picture is None
        finally:
            self._release()
        if self.is_live and self.frames_read > _FASTER_THAN_A_CAMERA * (time.monotonic() - began):
            _log.warning("The pictures were taken for a camera's, and most were dropped. Give a start, or their times.")

    def _time_of(self, taken: Time | None, count: int) -> Milliseconds:
        if (taken is not None) != self._is_timed:
            raise InputError("only some of the pictures come with a time; give one for all or for none")
        if taken is not None:
            return self._moment(taken) + self._shift
        return times.now() if self.start is None else self.start + round(count * SECOND / UNTIMED_RATE)

    def _moment(self, taken: Time) -> Milliseconds:
        if not isinstance(taken, Real) or not 0 <= float(taken) < _EARLIEST_UNIX_TIME:
            return times.milliseconds(taken)
        if not self._was_given_a_start:
            raise InputError(f"a picture's time is {taken}; give Unix times, or a start that these seconds count from")
        return round(float(taken) * SECOND)

    def _release(self) -> None:
        """A generator's `finally` lets go of its camera."""
        if isinstance(self._pictures, Generator):
            self._pictures.close()


def _time_and_photo(picture: Any) -> tuple[Time | None, Photo]:
    taken, photo = picture if isinstance(picture, tuple | list) and len(picture) == 2 else (None, picture)
    if isinstance(taken, np.ndarray):
        raise InputError("a pair is a time and a picture; give a picture with its depth as a whose.DepthPhoto")
    return taken, photo


def _develop(photo: Photo, time: Milliseconds) -> Frame:
    # Drivers write the next frame over this one.
    return capped(time, read_photo(photo).copy(), read_depth(photo))
