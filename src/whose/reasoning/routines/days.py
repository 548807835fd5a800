"""Activities, and the days of a routine. Those begin in the small hours, so that a late night is still yesterday."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from whose.ontology.days import Day, on_the_clock
from whose.ontology.times import DAY, HOUR, Milliseconds

DAWN = 4 * HOUR
_LONGEST_UNTIMED = HOUR
"""How long an activity is taken to go on, if it was reported once and with no end."""


class Doing(NamedTuple):
    """One spell of an activity."""

    start: Milliseconds
    end: Milliseconds
    activity: str
    place: str = ""
    things: frozenset[str] = frozenset()
    """The items that were held or moved during it."""


class Touch(NamedTuple):
    """An item was held from `start` to `end`, or moved at that one moment."""

    start: Milliseconds
    end: Milliseconds
    item: str


def with_things(doings: Sequence[Doing], touches: Iterable[Touch]) -> list[Doing]:
    """What is put away in the moment that one activity gives way to the next belongs to the first."""
    starts, ends = [doing.start for doing in doings], lasting_until(doings)
    things: dict[int, set[str]] = defaultdict(set)
    for start, end, item in touches:
        for at in range(max(0, bisect_left(starts, start) - 1), bisect_right(starts, end)):
            if ends[at] > start or ends[at] == end:
                things[at].add(item)
                if ends[at] >= end:
                    break
    return [doing._replace(things=frozenset(things[at])) for at, doing in enumerate(doings)]


def lasting_until(doings: Sequence[Doing]) -> list[Milliseconds]:
    ends = [doing.end if doing.end > doing.start else doing.start + _LONGEST_UNTIMED for doing in doings]
    return [*(min(end, later.start) for end, (_, later) in zip(ends, pairwise(doings), strict=False)), *ends[-1:]]


def on_the_local_clock(doing: Doing) -> Doing:
    ahead = on_the_clock(doing.start) - doing.start
    return doing._replace(start=doing.start + ahead, end=doing.end + ahead) if ahead else doing


def day_at(clock: Milliseconds) -> Day:
    return (clock - DAWN) // DAY


def since_dawn(clock: Milliseconds) -> Milliseconds:
    return (clock - DAWN) % DAY


def is_a_weekend(day: Day) -> bool:
    return (day + 3) % 7 >= 5  # 1970 began on a Thursday.
