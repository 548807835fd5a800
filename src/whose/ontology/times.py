"""Inside `whose` a time is whole milliseconds since 1970, UTC.

OWL reasoners need read no finer time, and HermiT refuses one.
"""

import re
from datetime import datetime, timedelta, timezone, tzinfo
from numbers import Integral, Real
from time import time_ns

from whose.errors import InputError
from whose.ontology.written_times import ADVICE, DateOrder, Notation, not_a_time
from whose.ontology.zones import UnclearZoneError, written_zone

Milliseconds = int
Time = datetime | str | float

SECOND: Milliseconds = 1000
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR

_EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)
_LOCAL_EPOCH = _EPOCH.replace(tzinfo=None)
_MILLISECOND = timedelta(milliseconds=1)
LATEST = 7_258_118_400 * SECOND
_UNITS = {"m": MINUTE, "min": MINUTE, "minute": MINUTE, "h": HOUR, "hour": HOUR, "d": DAY, "day": DAY}


class RepeatedTimeError(InputError):
    """A local time that came twice, because the clocks went back."""

    def __init__(self, clock: datetime, first: Milliseconds, second: Milliseconds) -> None:
        spellings = (clock.replace(tzinfo=timezone(clock - _LOCAL_EPOCH - at * _MILLISECOND)) for at in (first, second))
        super().__init__(
            f"the time {clock} came twice, as the clocks went back; "
            f"write it as {' or '.join(map(datetime.isoformat, spellings))}"
        )
        self.day, self.first, self.second = clock.date(), first, second


def now() -> Milliseconds:
    return time_ns() // 1_000_000


def milliseconds(time: Time) -> Milliseconds:
    """Read a datetime, a written time or a Unix time. A time without a zone is local."""
    if isinstance(time, str):
        return TimeReader().read(time)
    if isinstance(time, Real):
        return TimeReader().read(str(time) if isinstance(time, Integral) else f"{float(time):f}")
    if not isinstance(time, datetime):
        raise not_a_time(time)
    try:
        moment = _whole_milliseconds(time - _EPOCH) if time.tzinfo else _LocalClock(None).moment(time)
    except RepeatedTimeError as repeated:
        # Unlike text, a datetime says which of the two it is.
        moment = repeated.second if time.fold else repeated.first
    if not 0 <= moment < LATEST:
        raise _out_of_range(time)
    return moment


def given_or_now(time: Time | None) -> Milliseconds:
    return now() if time is None else milliseconds(time)


def to_datetime(moment: Milliseconds) -> datetime:
    return _EPOCH + moment * _MILLISECOND


def duration(length: timedelta | str) -> Milliseconds:
    """Read a length of time such as `30m`, `6h` or `1 day`."""
    if isinstance(length, timedelta):
        return _whole_milliseconds(length)
    match = re.fullmatch(r"(\d{1,6}(?:\.\d+)?) *([a-z]+?)s?", length.strip().lower())
    if not match or match[2] not in _UNITS or length.strip().lower().endswith("ms"):
        raise InputError(f"{length!r} is not a length of time; write it like 30m, 6h or 1d")
    return round(float(match[1]) * _UNITS[match[2]])


class TimeReader:
    """Reads the written times of one source. Those without a zone are in `zone`, or else in this machine's."""

    def __init__(self, dates: DateOrder | None = None, zone: tzinfo | None = None) -> None:
        self.notation = Notation(dates)
        self._zone = zone
        self._clock = _LocalClock(zone)
        self._named_clocks: dict[tzinfo, _LocalClock] = {}

    def read(self, text: str, zone_name: str = "") -> Milliseconds:
        """`zone_name` is a zone that was written apart from the time."""
        time, own_zone_name = self.notation.parse(text)
        if isinstance(time, int):
            moment = time
        elif time.tzinfo:
            moment = _whole_milliseconds(time - _EPOCH)
        elif own_zone_name or zone_name:
            moment = self._in_named_zone(time, own_zone_name or zone_name)
        else:
            moment = self._clock.moment(time)
        if not 0 <= moment < LATEST:
            raise _out_of_range(text)
        return moment

    def _in_named_zone(self, time: datetime, name: str) -> Milliseconds:
        if not 1970 <= time.year <= 2200:
            raise _out_of_range(time)
        zone = written_zone(name, time, self._zone)
        if zone not in self._named_clocks:
            self._named_clocks[zone] = _LocalClock(zone)
        return self._named_clocks[zone].moment(time)


class _LocalClock:
    """The clock of a zone, or with None of this machine."""

    def __init__(self, zone: tzinfo | None) -> None:
        self._zone = zone
        self._day = -1
        self._steady_offset: Milliseconds | None = None
        """On that day, unless the clocks changed on it. Asking the zone about every time is slow."""

    def moment(self, time: datetime) -> Milliseconds:
        shown = _whole_milliseconds(time - _LOCAL_EPOCH)
        if not 0 <= shown < LATEST:
            raise _out_of_range(time)
        if shown // DAY != self._day:
            self._day = shown // DAY
            at_start, at_end = self._offset(self._day * DAY, 0), self._offset((self._day + 1) * DAY - SECOND, 1)
            self._steady_offset = at_start if at_start == at_end else None
        if self._steady_offset is not None:
            return shown - self._steady_offset
        first, second = shown - self._offset(shown, 0), shown - self._offset(shown, 1)
        if first < second:
            raise RepeatedTimeError(_LOCAL_EPOCH + shown * _MILLISECOND, first, second)
        if first > second:
            raise UnclearZoneError(
                f"the time {time} never came in {self._zone or 'the zone of this machine'}, "
                "as the clocks went forward; write it with its offset, like +01:00"
            )
        return first

    def _offset(self, shown: Milliseconds, fold: int) -> Milliseconds:
        """How far ahead of UTC the clock is. Where that changes, fold 0 is before the change and 1 is after."""
        time = (_LOCAL_EPOCH + shown * _MILLISECOND).replace(tzinfo=self._zone, fold=fold)
        return shown - round(time.timestamp() * SECOND)


def _whole_milliseconds(length: timedelta) -> Milliseconds:
    """Quicker than dividing by a millisecond."""
    return length.days * DAY + length.seconds * SECOND + length.microseconds // 1000


def _out_of_range(time: datetime | str) -> InputError:
    return InputError(f"the time {str(time)!r} is not between 1970 and 2200; {ADVICE}")
