"""Offering to bring people what they are about to want. Nothing here gives a goal."""

from collections.abc import Iterator

from whose.knowledge.home import Home
from whose.ontology.days import local
from whose.ontology.foresight import Suggestion
from whose.ontology.times import HOUR, MINUTE, Milliseconds
from whose.ontology.values import Goal
from whose.query import seeking
from whose.query.approaches import with_approach
from whose.query.referring import features
from whose.query.saying import activities, guessing, wording
from whose.query.saying.clock import about
from whose.reasoning.routines import habits
from whose.reasoning.routines.diary import Diary
from whose.reasoning.routines.schedule import Expected
from whose.store.record.directory import Entity

_CONFIDENT = 0.8
_AWAY_AFTER = 16 * HOUR
_IN_HAND_FOR = 15 * MINUTE


class Suggesting:
    def __init__(self, home: Home, now: Milliseconds) -> None:
        self._home, self._store, self._search, self._now = home, home.store, home.search, now
        self._privacy = home.store.privacy.in_force(now, (now, now))

    def suggestions(self, name: str | None, within: Milliseconds) -> list[Suggestion]:
        """For one person or all, the soonest first. A shared thing is offered to whoever wants it first."""
        directory = self._store.directory
        people = directory.all("person") if name is None else [directory.one_called(name, ["person"])]
        found = [each for person in people for each in self._for(person, within)]
        by_item: dict[str | None, Suggestion] = {}
        for each in sorted(found, key=lambda each: (each.at, -each.probability, each.command)):
            by_item.setdefault(each.goal.item, each)
        return list(by_item.values())

    def _for(self, person: Entity, within: Milliseconds) -> Iterator[Suggestion]:
        diary, seen = self._home.routines.diary(person.id, self._now), self._search.person(person.id, self._now).seen
        if not diary.doings or self._now - max(diary.doings[-1].end, seen.end if seen else 0) > _AWAY_AFTER:
            return
        for need in diary.outlook.things(self._now + within):
            if need.probability < _CONFIDENT:
                return
            item = self._store.directory.one_called(need.name, ["item"])
            wanted_in = {each.place for each in habits.times_of(diary.days(), need.activity) if each.place}
            wanted_in = wanted_in or set(filter(None, [diary.place]))
            if self._is_private(wanted_in, need.start) or not self._may_have(person, item):
                continue
            if self._needs_fetching(item, wanted_in, diary):
                yield self._suggestion(person, item, need)

    def _is_private(self, places: set[str], until: Milliseconds) -> bool:
        """The robot does not offer to come where, or when, it may not watch."""
        names = [self._store.directory.name_of("place", place) for place in places] or [""]
        return any(self._privacy.forbids(name, self._now, until) for name in names)

    def _may_have(self, person: Entity, item: Entity) -> bool:
        """It is theirs, or shared with them, or nobody's, so no house rule can bar them.

        Medicine must surely be theirs, and be no look-alike.
        """
        belief = self._home.answers.ownership(item.id)
        owners = [belief.owner] if belief.owner else belief.sharers
        if owners and person.name not in owners:
            return False
        vocabulary = self._home.learner.vocabulary
        kinds = (kind.name for kind in vocabulary.lineage(vocabulary.category(belief.category)))
        is_medicine = features.names_medicine(" ".join([item.name, *kinds]))
        return not is_medicine or (belief.sure and bool(owners) and not belief.look_alikes)

    def _needs_fetching(self, item: Entity, wanted_in: set[str], diary: Diary) -> bool:
        """Not if somebody has it, a robot is to move it, or it is likely to be where it will be used."""
        id_for, lead = self._store.directory.id_for, self._search.item_as_of(item.id, self._now)
        if any(job.item and id_for("item", job.item) == item.id for job in self._store.jobs.unfinished()):
            return False
        stays = self._search.track_of_item(item.id, self._now).stays
        is_in_hand = bool(stays and stays[-1].holder) and self._now - stays[-1].end < _IN_HAND_FOR
        is_in_use = bool(diary.seen_doing and item.id in diary.seen_doing.things)
        return lead.first is not None and not (is_in_hand or is_in_use or lead.first in wanted_in)

    def _suggestion(self, person: Entity, item: Entity, need: Expected) -> Suggestion:
        search, directory = self._search, self._store.directory
        lead, meet_in = search.item_as_of(item.id, self._now), search.names(search.person(person.id, self._now))
        is_known = lead.seen and lead.seen.place not in search.standing(item.id).missing_from
        source = directory.name_of("place", lead.seen.place) if lead.seen and is_known else None
        goal = Goal("bring", item.name, source, person.name, meet_in=meet_in)
        goal = seeking.with_places(goal, search.names(lead), guessing.overruling_place(lead, directory))
        goal = with_approach(self._store, item.id, goal)
        wish = f"{item.name} for {activities.said(need.activity)} {about(need.start, self._now)}"
        say = f"{wording.person(person.name, None)} will probably want {wish}. Shall I bring it?"
        command = f"bring {item.name} to {person.name}"
        return Suggestion(person.name, say, command, goal, round(need.probability, 4), need.activity, local(need.start))
