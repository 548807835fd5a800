"""Sightings that are dated in the future. Each outdates all that is really seen until then."""

import logging
from collections.abc import Iterable, Iterator
from operator import attrgetter

from whose.errors import InputError
from whose.ontology.days import local
from whose.ontology.times import DAY, Milliseconds, now
from whose.ontology.values import Sighting
from whose.store.record.episodes import GAP

_A_WRONG_YEAR = 300 * DAY
_MOST_STRAYS = 0.1

_log = logging.getLogger(__name__)
_time = attrgetter("time")


def checked(batches: Iterable[list[Sighting]]) -> Iterator[list[Sighting]]:
    """A few that lie far beyond the rest are mistyped. A simulation or a wrong clock gives many, and only a warning."""
    tomorrow, count, count_ahead, latest_past = now() + DAY, 0, 0, 0
    first_ahead: Sighting | None = None
    open_ended: Milliseconds | None = None
    for batch in batches:
        count, latest = count + len(batch), max(map(_time, batch))
        if latest > tomorrow:
            ahead = [each for each in batch if each.time > tomorrow]
            count_ahead, first_ahead = count_ahead + len(ahead), min([*ahead, first_ahead or ahead[0]], key=_time)
            latest = max((time for time in map(_time, batch) if time <= tomorrow), default=0)
        latest_past, open_ended = max(latest_past, latest), open_ended or _end_to_come(batch)
        yield batch

    if first_ahead and count_ahead <= _MOST_STRAYS * count and first_ahead.time - latest_past > _A_WRONG_YEAR:
        what = " with ".join(filter(None, [first_ahead.person, first_ahead.item]))
        raise InputError(
            f"a sighting of {what} is dated {local(first_ahead.time):%Y-%m-%d}, in the future and long after the "
            "others; correct its year"
        )
    if time := (first_ahead.time if first_ahead else open_ended):
        _log.warning(
            "A sighting is dated %s, in the future, and counts as the newest. If that is wrong, `whose withdraw` it.",
            local(time).date(),
        )


def _end_to_come(batch: list[Sighting]) -> Milliseconds | None:
    """An activity may be planned to go on."""
    ends = (each.end or 0 for each in filter(attrgetter("end"), batch) if not each.activity)
    return next((end for end in ends if end > now() + GAP), None)
