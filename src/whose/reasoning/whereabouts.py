"""Where an item is, and where else to look for it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from whose.ontology.days import WEEK
from whose.ontology.handling import Whereabouts
from whose.ontology.space import Location
from whose.ontology.times import Milliseconds
from whose.ontology.values import ItemRecord

_HALF_LIFE = 2 * WEEK

Visit = tuple[Milliseconds, str]


def whereabouts(record: ItemRecord) -> Whereabouts:
    """The newest evidence wins. A place stops counting once a robot has moved the item, or missed it there."""
    handling, misses = record.handling, dict(record.handling.misses)
    alone = max((stay.end for stay in record.stays), default=0)
    seen = max([alone, *(use.end for use in record.uses), *(time for time, _ in record.placings)], default=0)
    newest = max(seen, handling.time)
    placed = _last_visit(record)
    if placed and misses.get(placed[1], -1) >= placed[0]:
        placed = None
    missing_from = tuple(place for place, time in misses.items() if time >= newest)
    if handling.time <= seen:
        return Whereabouts(placed, None, None, missing_from, False, newest, _location(record, newest, placed), alone)
    return Whereabouts(placed, handling.robot, handling.person, missing_from, True, newest, None, alone)


def visits(record: ItemRecord) -> list[Visit]:
    left = [(record.handling.time, record.handling.place)] if record.handling.place else []
    alone = ((stay.end, stay.place) for stay in record.stays if stay.place)
    return [*(use.placed for use in record.uses if use.placed), *alone, *record.placings, *left]


def likeliest(past: Sequence[Visit], others: Iterable[str]) -> list[str]:
    """Places by how often and how lately they were visited, and then the others."""
    newest = max((time for time, _ in past), default=0)
    weights: dict[str, float] = defaultdict(float)
    for time, place in past:
        weights[place] += 0.5 ** ((newest - time) / _HALF_LIFE)
    return sorted({*weights, *others}, key=lambda place: (-weights.get(place, -1), place))


def _last_visit(record: ItemRecord) -> Visit | None:
    """Where one stay ends just as another begins, the item has moved on."""
    past = [visit for visit in visits(record) if visit[0] >= record.handling.time]
    last = max(past, default=None)
    left = {(stay.end, stay.place) for stay in record.stays if stay.start < stay.end}
    return max(past, key=lambda visit: (visit[0], visit not in left, visit[1])) if last in left else last


def _location(record: ItemRecord, time: Milliseconds, placed: Visit | None) -> Location | None:
    """That of a sighting at this time, unless somebody has put the item elsewhere or a robot has missed it there."""
    held = [(use.placed[1] if use.placed else "", use.location) for use in record.uses if use.end == time]
    last = [*held, *((stay.place, stay.location) for stay in record.stays if stay.end == time)]
    there = placed[1] if placed and placed[0] == time else ""
    located = [(place, location) for place, location in last if location and (not there or place in (there, ""))]
    if not located or any(told >= time for told, _ in record.placings):
        return None
    place, location = max(located, key=repr)
    is_missed = any(when >= time and place in (where, "") for where, when in record.handling.misses)
    return None if is_missed else location
