"""Activities, and the days of a routine. Those begin in the small hours, so that a late night is still yesterday."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from whose.ontology.days import Day, on_the_clock
from whose.ontology.stays import Stay
from whose.ontology.times import DAY, HOUR, MINUTE, Milliseconds

DAWN = 4 * HOUR
_LONGEST_BREAK = 5 * MINUTE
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
    holder: str = ""


def spells_of(reports: Iterable[Stay]) -> list[Doing]:
    """An activity that is reported every so often, or with short breaks, is one spell."""
    doings: list[Doing] = []
    was_untimed = False
    for report in reports:
        gap = _LONGEST_UNTIMED if was_untimed and report.start == report.end else _LONGEST_BREAK
        if doings and doings[-1].activity == report.activity and report.start - doings[-1].end <= gap:
            doings[-1] = doings[-1]._replace(end=report.end, place=report.place or doings[-1].place)
        else:
            doings.append(Doing(report.start, report.end, report.activity, report.place))
        was_untimed = report.start == report.end
    return doings


def touches_of(item: str, stays: Sequence[Stay]) -> list[Touch]:
    """An item that turns up alone in another place was moved then, as far as we can tell."""
    touches, place = [], ""
    for stay in stays:
        if stay.holder:
            touches.append(Touch(stay.start, stay.end, item, stay.holder))
        elif place and stay.place not in ("", place):
            touches.append(Touch(stay.start, stay.start, item))
        place = stay.place or place
    return touches


def with_things(doings: Sequence[Doing], touches: Iterable[Touch]) -> list[Doing]:
    """What is put away in the moment that one activity gives way to the next belongs to the first."""
    starts, ends = [doing.start for doing in doings], lasting_until(doings)
    things: dict[int, set[str]] = defaultdict(set)
    for start, end, item, _ in touches:
        for at in range(max(0, bisect_left(starts, start) - 1), bisect_right(starts, end)):
            if ends[at] > start or ends[at] == end:
                things[at].add(item)
                if ends[at] >= end:
                    break
    return [doing._replace(things=frozenset(things[at])) for at, doing in enumerate(doings)]


def lasting_until(doings: Sequence[Doing]) -> list[Milliseconds]:
    ends = [doing.end if doing.end > doing.start else doing.start + _LONGEST_UNTIMED for doing in doings]
    return [*(min(end, later.start) for end, later in zip(ends, doings[1:], strict=False)), *ends[-1:]]


def on_the_local_clock(doing: Doing) -> Doing:
    ahead = on_the_clock(doing.start) - doing.start
    return doing._replace(start=doing.start + ahead, end=doing.end + ahead) if ahead else doing


def day_at(clock: Milliseconds) -> Day:
    return (clock - DAWN) // DAY


def since_dawn(clock: Milliseconds) -> Milliseconds:
    return (clock - DAWN) % DAY


def is_a_weekend(day: Day) -> bool:
    return (day + 3) % 7 >= 5  # 1970 began on a Thursday.
