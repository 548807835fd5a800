"""What was carried by people who could not be identified, in case their face shows later with the same clothes."""

from collections import deque
from collections.abc import Callable, Collection, Set

from whose.ontology.days import day_of
from whose.perception.following.tracks import PersonTrack
from whose.perception.following.watcher import Handling

_MOST = 200


class Unclaimed:
    def __init__(self) -> None:
        self._handlings: deque[Handling] = deque(maxlen=_MOST)
        self._known: Set[str] = frozenset()

    def add(self, handling: Handling) -> None:
        self._handlings.append(handling)

    def claim(self, now_seen: Collection[PersonTrack], name: Callable[[PersonTrack], None]) -> list[Handling]:
        """Those whose carrier `name` can now identify. Clothes tell only within a day, so those of other days go."""
        days = {day_of(person.last_seen) for person in now_seen}
        handlings = [each for each in self._handlings if day_of(each.carrier.last_seen) in days]
        for person in dict.fromkeys(each.carrier for each in handlings):
            name(person)
        handlings = [each for each in handlings if not each.carrier.is_forgotten]
        self._handlings = deque((each for each in handlings if not each.carrier.identity), _MOST)
        return [each for each in handlings if each.carrier.identity]

    def keep_up_with(self, known: Set[str]) -> None:
        """Nothing says which of these are of a person or thing that was forgotten, so then all of them go."""
        if not self._known <= known:
            self._handlings.clear()
        self._known = known
