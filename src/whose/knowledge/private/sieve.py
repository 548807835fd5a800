"""Leaving out the sightings that privacy forbids, and those of a robot's own carrying, as they enter the home."""

from dataclasses import replace
from operator import attrgetter

from whose.knowledge.private.opted_out import OptedOut
from whose.ontology.times import Milliseconds
from whose.ontology.values import Added, Sighting
from whose.store.store import Store


class Sieve:
    def __init__(self, store: Store) -> None:
        self._rules, self._opted_out = store.privacy, OptedOut(store)
        self._store = store
        self._left_out = 0

    def sift(self, batch: list[Sighting], reported: Milliseconds | None = None) -> list[Sighting]:
        """`reported` is when their source handed them on, if that was not now."""
        batch = self._store.handlings.without_carrying(batch)
        if not (batch and self._rules.all):
            return batch
        times = [*map(attrgetter("time"), batch), *filter(None, map(attrgetter("end"), batch))]
        privacy, allowed = self._rules.in_force(reported, (min(times), max(times))), batch
        people = {each.person for each in batch} - {""} if self._opted_out else ()
        if names := {name for name in people if name in self._opted_out}:
            allowed = [each for each in allowed if each.person not in names]
        if not privacy.forbids_nothing:
            allowed = [
                each for each in allowed if not privacy.forbids(each.place or self._room_of(each), each.time, each.end)
            ]
        self._left_out += len(batch) - len(allowed)
        return allowed

    def counted(self, added: Added) -> Added:
        return replace(added, left_out=self._left_out) if self._left_out else added

    def _room_of(self, sighting: Sighting) -> str:
        """A position in a private room is no less private for not naming it."""
        if not (sighting.location and sighting.location.position):
            return ""
        from whose.store import layouts

        return layouts.read(self._store).room_at(sighting.location.position[:2])
