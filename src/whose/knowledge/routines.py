"""Keeping each person's routine in step with the record. It is learned when it is asked for."""

from collections.abc import Iterator

from whose.knowledge.goals.searching import Search
from whose.knowledge.learning import WEEKS_WEIGHED
from whose.ontology.stays import Subject
from whose.ontology.times import HOUR, Milliseconds
from whose.reasoning.routines.days import Doing, Touch, spells_of, touches_of, with_things
from whose.reasoning.routines.diary import Diary
from whose.reasoning.routines.schedule import Schedule
from whose.store.store import Store

_LONGEST_USE = 2 * HOUR
"""What is had for longer, like a watch, is no activity."""


class Routines:
    """People and items are given by their ids. After a write, only the items and days that it changed are redone."""

    def __init__(self, store: Store, search: Search) -> None:
        self._store, self._search = store, search
        self._schedules: dict[str, Schedule] = {}
        self._touches: dict[str, tuple[int, Milliseconds, list[Touch]]] = {}
        """By item: the changes that were taken in, when it was last seen, and when it was held or moved."""

    def diary(self, person: str, now: Milliseconds) -> Diary:
        """From what was known by then."""
        doings = self._doings(person, now)
        schedule = self._schedules[person] = Schedule(doings, now, self._schedules.get(person))
        lead = self._search.person(person, now)
        return Diary(schedule, doings, now, lead.first if lead.is_seen_now else None)

    def _doings(self, person: str, now: Milliseconds) -> list[Doing]:
        """Where nothing reports activities, the use of each thing stands in for one."""
        timelines, name_of = self._store.timelines, self._store.directory.name_of
        touches = list(self._touches_by(person, now))
        spells = timelines.newest_activities(person, WEEKS_WEIGHED, now)
        if not spells:
            return sorted(
                Doing(start, end, f"using {name_of('item', item)}", things=frozenset([item]))
                for start, end, item, holder in touches
                if holder and end - start <= _LONGEST_USE
            )
        # An activity that is under way may have come with its end.
        spells[-1] = spells[-1]._replace(end=max(spells[-1].end, self._end_of(person, spells[-1].activity, now)))
        return with_things(spells_of(spells), touches)

    def _end_of(self, person: str, activity: str, now: Milliseconds) -> Milliseconds:
        spells = self._store.timelines.activities(person, (now, now))
        return max((each.end for each in spells if each.activity == activity and each.start <= now), default=0)

    def _touches_by(self, person: str, now: Milliseconds) -> Iterator[Touch]:
        """What moved with nobody seen is put down to them, unless it is somebody else's."""
        store = self._store
        others = {item for item, (_, guess) in store.beliefs.owners.items() if guess.owner not in (None, person)}
        ever_had = store.remembered((__name__, person), lambda: set(store.timelines.ever_had_by(person)))
        for item in store.directory.all("item"):
            if item.id not in others:
                yield from (touch for touch in self._touches_of(item.id, now) if touch.holder in (person, ""))
            elif item.id in ever_had:
                yield from (touch for touch in self._touches_of(item.id, now) if touch.holder == person)

    def _touches_of(self, item: str, now: Milliseconds) -> list[Touch]:
        timelines, changes = self._store.timelines, self._search.changes_to(Subject("item", item))
        if item not in self._touches or self._touches[item][0] != changes:
            stays = timelines.of_item(item, WEEKS_WEIGHED)
            self._touches[item] = changes, stays[-1].end if stays else 0, touches_of(item, stays)
        _, last_seen, touches = self._touches[item]
        return touches if last_seen <= now else touches_of(item, timelines.of_item(item, WEEKS_WEIGHED, now))
