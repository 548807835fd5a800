"""Keeping each person's routine in step with the record. It is learned when it is asked for."""

from whose.knowledge.goals.searching import Search
from whose.knowledge.learning import WEEKS_WEIGHED, Learner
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

    def __init__(self, store: Store, learner: Learner) -> None:
        self._store, self.search = store, Search(store, learner)
        self._schedules: dict[str, Schedule] = {}
        self._touches: dict[str, tuple[int, Milliseconds, list[Touch]]] = {}
        """By item: the changes that were taken in, when it was last seen, and when it was held or moved."""

    def diary(self, person: str, now: Milliseconds) -> Diary:
        """From what was known by then."""
        doings = self._doings(person, now)
        schedule = self._schedules[person] = Schedule(doings, now, self._schedules.get(person))
        lead = self.search.person(person, now)
        return Diary(schedule, doings, now, lead.first if lead.is_seen_now else None)

    def _doings(self, person: str, now: Milliseconds) -> list[Doing]:
        """Where nothing reports activities, the use of each thing stands in for one."""
        timelines, name_of = self._store.timelines, self._store.directory.name_of
        others = {item for item, (_, guess) in self._store.beliefs.owners.items() if guess.owner not in (None, person)}
        # What moved with nobody seen is put down to them, unless it is somebody else's.
        touches = [
            touch
            for touch in self._all_touches(now)
            if touch.holder == person or not (touch.holder or touch.item in others)
        ]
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

    def _all_touches(self, now: Milliseconds) -> list[Touch]:
        timelines, touches = self._store.timelines, []
        for item in self._store.directory.all("item"):
            changes = self.search.changes_to(Subject("item", item.id))
            if item.id not in self._touches or self._touches[item.id][0] != changes:
                stays = timelines.of_item(item.id, WEEKS_WEIGHED)
                self._touches[item.id] = changes, stays[-1].end if stays else 0, touches_of(item.id, stays)
            _, last_seen, theirs = self._touches[item.id]
            touches += (
                theirs if last_seen <= now else touches_of(item.id, timelines.of_item(item.id, WEEKS_WEIGHED, now))
            )
        return touches
