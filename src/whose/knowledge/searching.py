"""Where a goal's item and person are to be looked for, likeliest first. Places are given by their ids."""

from collections.abc import Iterable
from heapq import nlargest

from whose.knowledge.learning import Learner
from whose.reasoning.whereabouts import likeliest, visits, whereabouts
from whose.store import rooms
from whose.store.jobs import Job
from whose.store.store import Store

_ITEMS_THAT_TELL_OF_A_PERSON = 5


class Search:
    def __init__(self, store: Store, learner: Learner) -> None:
        self._store, self._learner = store, learner

    def for_item(self, item: str, job: Job) -> list[str]:
        """A place that was searched comes up again only if the item has been seen there since."""
        record = self._learner.record(item)
        where = whereabouts(record)
        believed = [where.placed[1]] if where.placed else []
        has_news = where.time > job.given or dict(record.handling.misses).get(job.source or "", 0) >= job.given
        source = self._store.directory.find("place", job.source or "")
        said = [source.id] if source and not has_news else []
        with_its_holder = self._places_of(where.handed_to)[:1] if where.handed_to else []
        guesses = self._on_the_floor_plan([*with_its_holder, *likeliest(visits(record), self._all())])
        guesses.sort(key=lambda place: place in where.missing_from)
        order = dict.fromkeys([*said, *believed, *guesses])
        return [place for place in order if place in believed or place not in job.progress.searched]

    def for_person(self, person: str, job: Job) -> list[str]:
        return [place for place in self._places_of(person) if place not in job.progress.called_at]

    def _places_of(self, person: str) -> list[str]:
        """People are seen only with things, so this goes by the last few that they had or were brought."""
        store, person = self._store, self._store.directory.id_for("person", person)
        held = store.beliefs.last_held_by(person)
        items = nlargest(_ITEMS_THAT_TELL_OF_A_PERSON, zip(held.values(), held, strict=True))
        uses = (use for _, item in items for use in store.record.uses.newest(item, weeks=2))
        seen = (use.placed for use in uses if use.placed and use.person == person)
        past = sorted([*seen, *store.handlings.handovers_to(person)])
        last = [place for _, place in past[-1:]]
        # For somebody who was never seen, the busiest rooms are the best guess.
        past = past or [(0, place) for place in store.beliefs.places.values()]
        return self._on_the_floor_plan(dict.fromkeys([*last, *likeliest(past, self._all())]))

    def _all(self) -> list[str]:
        return [place.id for place in self._store.directory.all("place")]

    def _on_the_floor_plan(self, places: Iterable[str]) -> list[str]:
        floor_plan = rooms.read(self._store)
        return [place for place in places if not floor_plan or place in floor_plan]
