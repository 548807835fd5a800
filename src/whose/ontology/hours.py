"""Hours that come again every day or week, as people type them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from whose.errors import InputError
from whose.ontology.names import name_key
from whose.ontology.times import DAY, MINUTE, Milliseconds

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")

_A_DAY = DAY // MINUTE
_EVERY_DAY = tuple(range(7))
_WEEKDAY_OF_DAY_0 = WEEKDAYS.index("Thursday")
_GROUPS = {"weekday": range(5), "weekend": range(5, 7), "daily": _EVERY_DAY, "every day": _EVERY_DAY}
_NAMED_TIMES = {"midnight": "00:00", "noon": "12pm", "midday": "12pm"}
_TO = re.compile(r" ?[-\u2010-\u2015\u2212] ?| (?:to|until|till|through) ")
_CLOCK = re.compile(r"(\d\d?)(?:[:.h]?([0-5]\d)|h)? ?(?:([ap])\.? ?m\.?)?", re.ASCII)
_ADVICE = "write them like 22:00-07:00 or 10pm-7am"


class Hours(NamedTuple):
    start: int = 0
    """In minutes after midnight."""
    minutes: int = _A_DAY
    days: tuple[int, ...] = _EVERY_DAY
    """On which they begin. Monday is 0."""

    @classmethod
    def read(cls, hours: str | None, days: str | Sequence[str] | None) -> "Hours":
        """With no hours, all day. With no days, every day."""
        span = (0, _A_DAY) if hours is None else _span(hours)
        return cls(*span, _EVERY_DAY if days is None else _days(days if isinstance(days, str) else ",".join(days)))

    def cover(self, on_the_clock: Milliseconds) -> bool:
        day, minute = divmod(on_the_clock // MINUTE - self.start, _A_DAY)
        return minute < self.minutes and (day + _WEEKDAY_OF_DAY_0) % 7 in self.days

    def begin_between(self, since: Milliseconds, until: Milliseconds) -> bool:
        """Both are on the clock."""
        return any(map(self.cover, range(since + (self.start * MINUTE - since) % DAY, until, DAY)))

    @property
    def ends(self) -> tuple[str, ...]:
        """As a clock shows them. Empty for a whole day."""
        minutes = () if self.minutes == _A_DAY else (self.start, (self.start + self.minutes) % _A_DAY)
        return tuple(f"{each // 60:02}:{each % 60:02}" for each in minutes)

    @property
    def weekdays(self) -> list[str]:
        """Empty for every day."""
        return [] if self.days == _EVERY_DAY else [WEEKDAYS[day] for day in self.days]


class _Clock(NamedTuple):
    minute: int
    has_half: bool
    """Whether it says am or pm."""
    fits_either_half: bool
    is_bare: bool


def _span(text: str) -> tuple[int, int]:
    ends = [_clock(each) for each in _TO.split(name_key(str(text)).removeprefix("from "))]
    if len(ends) != 2 or not ends[0] or not ends[1]:
        raise InputError(f"{text!r} are not hours from one time of day to another; {_ADVICE}")
    start, end = ends[0], ends[1]
    lacks_a_half = (start.has_half and end.fits_either_half) or (end.has_half and start.fits_either_half)
    if lacks_a_half or all(each.fits_either_half and each.is_bare for each in (start, end)):
        raise InputError(f"{text!r} does not tell morning from evening; {_ADVICE}")
    if (start.minute, end.minute) == (0, _A_DAY):
        return 0, _A_DAY
    if not (minutes := (end.minute - start.minute) % _A_DAY):
        raise InputError(f"{text!r} ends when it begins; for the whole day, leave the hours out")
    return start.minute % _A_DAY, minutes


def _clock(text: str) -> _Clock | None:
    if not (match := _CLOCK.fullmatch(text := _NAMED_TIMES.get(text, text))):
        return None
    hour, minute, half = int(match[1]), int(match[2] or 0), match[3]
    if half:
        return _Clock((hour % 12 + 12 * (half == "p")) * 60 + minute, True, False, False) if 1 <= hour <= 12 else None
    fits_either_half = hour <= 12 and not text.startswith("0")
    return _Clock(at, False, fits_either_half, text == match[1]) if (at := hour * 60 + minute) <= _A_DAY else None


def _days(text: str) -> tuple[int, ...]:
    days: set[int] = set()
    for part in re.split(r"[,;&+/ ]+(?<!every )", _TO.sub("-", name_key(text)).replace(" and ", ",")):
        ends = [_weekday(each) for each in part.split("-")]
        if group := _GROUPS.get(part.removesuffix("s")):
            days.update(group)
        elif len(ends) > 2 or min(ends) < 0:
            raise InputError(f"{text!r} are not days of the week; write them like mon-fri, sat,sun or weekends")
        else:
            days.update((ends[0] + step) % 7 for step in range((ends[-1] - ends[0]) % 7 + 1))
    return tuple(sorted(days))


def _weekday(word: str) -> int:
    """Negative if it is none."""
    word = word.rstrip(".").replace("days", "day")
    return next((day for day, name in enumerate(WEEKDAYS) if len(word) > 1 and name.lower().startswith(word)), -1)
