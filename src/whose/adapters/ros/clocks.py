"""From the stamps of pictures to the home's times, and back."""

from whose.adapters.ros.messages import Nanoseconds
from whose.ontology import times
from whose.ontology.times import SECOND, Milliseconds

MILLISECOND: Nanoseconds = 10**6

_YEAR_2000 = 946_684_800 * SECOND
_BETWEEN_RUNS = 10 * SECOND
_MOST_REMEMBERED = 2000


def is_a_date(stamp: Nanoseconds) -> bool:
    """A simulator counts from 0, and some cameras from when they were switched on."""
    return _YEAR_2000 <= stamp // MILLISECOND < times.LATEST


class Clock:
    """The first stamp is the time `start`. Without that, a date is taken as it is, and any other stamp for now."""

    def __init__(self, start: Milliseconds | None = None) -> None:
        self._start, self._shift = start, 0
        self._last: Nanoseconds | None = None
        self._stamps: dict[Milliseconds, Nanoseconds] = {}

    def time_of(self, stamp: Nanoseconds) -> Milliseconds:
        if (anchor := self._anchor(stamp)) is not None:
            self._shift = anchor - stamp // MILLISECOND
        self._last, time = stamp, stamp // MILLISECOND + self._shift
        self._stamps[time] = stamp
        if len(self._stamps) > _MOST_REMEMBERED:
            del self._stamps[next(iter(self._stamps))]
        return time

    def stamp_at(self, time: Milliseconds) -> Nanoseconds:
        """For a recent picture it is the very stamp, as other nodes match messages by that."""
        return self._stamps.get(time, max(time - self._shift, 0) * MILLISECOND)

    def _anchor(self, stamp: Nanoseconds) -> Milliseconds | None:
        """The stamp's time, if that does not follow from the last one's."""
        last = self._last
        if last is None and self._start is not None:
            return self._start
        if is_a_date(stamp):
            return None if last is not None and is_a_date(last) else stamp // MILLISECOND
        if last is None:
            return times.now()
        if stamp >= last - SECOND * MILLISECOND:
            return None
        # The simulator was started again. Its new run follows the old one.
        later = last // MILLISECOND + self._shift + _BETWEEN_RUNS
        return max(later, times.now()) if self._start is None else later
