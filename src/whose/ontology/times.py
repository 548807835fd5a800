"""Times as people write them. Inside `whose` a time is whole milliseconds since 1970, UTC.

OWL reasoners need read no finer time, and HermiT refuses one.
"""

import re
import warnings
from datetime import datetime, timedelta, timezone
from numbers import Real

from whose.errors import InputError

Milliseconds = int
Time = datetime | str | float

SECOND: Milliseconds = 1000
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR

_EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)
_MILLISECOND = timedelta(milliseconds=1)
_YEAR_2200 = 7_258_118_400 * SECOND
_ADVICE = "write it like 2026-03-02T07:15:00"
_UNIX_TIME = re.compile(r"(\d{9,10}|\d{13}|\d{16}|\d{19})([.,]\d+)?")
_DASHED_CLOCK = re.compile(r"(\d{4}-\d\d-\d\d)[ T_-](\d\d)[-.](\d\d)(?:[-.](\d\d))?")
_UNITS = {"m": MINUTE, "min": MINUTE, "minute": MINUTE, "h": HOUR, "hour": HOUR, "d": DAY, "day": DAY}


def now() -> Milliseconds:
    return milliseconds(datetime.now(timezone.utc))


def milliseconds(time: Time) -> Milliseconds:
    """Read a datetime, a written time or a Unix time. A time without a zone is local."""
    if isinstance(time, str):
        moment = _from_text(time.strip())
    elif isinstance(time, datetime):
        moment = _from_datetime(time)
    elif isinstance(time, Real) and _UNIX_TIME.fullmatch(digits := f"{time:f}"):
        moment = _from_unix(digits)
    else:
        raise InputError(f"{time!r} is not a time; {_ADVICE}")
    if not 0 <= moment < _YEAR_2200:
        raise InputError(f"the time {str(time)!r} is not between 1970 and 2200; {_ADVICE}")
    return moment


def to_datetime(moment: Milliseconds) -> datetime:
    return _EPOCH + moment * _MILLISECOND


def duration(length: timedelta | str) -> Milliseconds:
    """Read a length of time such as `30m`, `6h` or `1 day`."""
    if isinstance(length, timedelta):
        return length // _MILLISECOND
    match = re.fullmatch(r"(\d{1,6}(?:\.\d+)?) *([a-z]+?)s?", length.strip().lower())
    if not match or match[2] not in _UNITS or length.strip().lower().endswith("ms"):
        raise InputError(f"{length!r} is not a length of time; write it like 30m, 6h or 1d")
    return round(float(match[1]) * _UNITS[match[2]])


def _from_datetime(time: datetime) -> Milliseconds:
    if time.tzinfo is None:
        if not 1970 <= time.year <= 2200:
            return -1
        time = time.astimezone()
    return (time - _EPOCH) // _MILLISECOND


def _from_text(text: str) -> Milliseconds:
    if _UNIX_TIME.fullmatch(text):
        return _from_unix(text)
    if ":" not in text and (dashed := _DASHED_CLOCK.fullmatch(text)):
        # As file names have it. Both parsers below would take the minutes for a zone.
        text = "{}T{}:{}:{}".format(*dashed.groups("00"))
    elif text.isdecimal() and len(text) in (12, 14):
        text = f"{text[:8]}T{text[8:]}"
    try:
        # Python 3.10 does not know the Z.
        time = datetime.fromisoformat(text.replace("Z", "+00:00"))
    except ValueError:
        time = _spelt_out(text)
    return _from_datetime(time)


def _from_unix(digits: str) -> Milliseconds:
    """Seconds, or milli-, micro- or nanoseconds, by the number of digits."""
    whole, _, fraction = digits.replace(",", ".").partition(".")
    return int(whole[:13] if len(whole) > 10 else whole + fraction[:3].ljust(3, "0"))


def _spelt_out(text: str) -> datetime:
    from dateutil import parser

    # dateutil reads "GMT+1" the POSIX way, as an hour behind, which no person means.
    plain = re.sub(r"(?:GMT|UTC)(?=[+-]\d)", " ", text[:100])
    day_may_lead = not re.match(r"\d{4}", plain)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error", parser.UnknownTimezoneWarning)
            # Whatever is missing or could be read two ways makes these two readings differ.
            first, second = (
                parser.parse(plain, default=_EPOCH.replace(year=n, month=n, day=n, tzinfo=None), dayfirst=swap)
                for n, swap in ((1, False), (3, day_may_lead))
            )
    except parser.UnknownTimezoneWarning:
        raise InputError(f"the zone in {text!r} is unknown; write it as an offset, like +01:00") from None
    except (ValueError, ArithmeticError):
        raise InputError(f"{text!r} is not a time; {_ADVICE}") from None
    if first.year != second.year or not re.search(r"\d{4}", plain):
        raise InputError(f"the time {text!r} needs a date with its full year; {_ADVICE}")
    if first != second:
        raise InputError(f"the day and month of {text!r} can be read in two ways; {_ADVICE}")
    return first
