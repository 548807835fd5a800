"""Giving tracks their names, which turns handlings into sightings."""

import logging
from collections import deque
from collections.abc import Iterator
from contextlib import suppress

from whose.errors import UnreachableError
from whose.ontology.categories import ROOT
from whose.ontology.days import day_of
from whose.ontology.values import Sighting
from whose.perception.household import Household
from whose.perception.naming_people import PersonNamer
from whose.perception.naming_things import ThingNamer
from whose.perception.watcher import Handling, Report

MOST_UNCLAIMED = 200

_log = logging.getLogger(__name__)


class Namer:
    """`shown` is the name of the person whom the user says the recording shows. Sightings carry ids.

    `unclaimed` has what was carried by people who could not be identified. It can be kept for the next recording, in
    case that shows their face with the same clothes.
    """

    def __init__(self, household: Household, shown: str | None, unclaimed: deque[Handling] | None = None) -> None:
        self._home, self._shown = household, shown
        self._people, self._things = PersonNamer(household, shown, self._warn), ThingNamer(household)
        self._by_looks_alone = PersonNamer(household, None, self._warn)
        self._unclaimed = deque(maxlen=MOST_UNCLAIMED) if unclaimed is None else unclaimed
        self._left_out: list[Handling] = []
        self._said: set[str] = set()
        self.waiting: list[Handling] = []

    def sightings(self, report: Report) -> Iterator[Sighting]:
        """Only the home can name somebody or something new, so while it is out of reach those wait."""
        self._home.refresh()
        handlings, self.waiting = self.waiting + report.handlings, []
        people, named = dict.fromkeys([*report.people, *(each.carrier for each in handlings)]), set()
        # Faces go first, as they say whose the clothes are.
        for person in sorted(people, key=lambda each: -len(each.views)):
            with suppress(UnreachableError):
                self._people.name(person)
                named.add(person)
        if met := {person.identity for person in named if person.identity}:
            with suppress(UnreachableError):
                self._home.meet(met)
                handlings[:0] = (claimed := self._claim({day_of(person.last_seen) for person in named}))
                named |= {each.carrier for each in claimed}
        for handling in handlings:
            # Somebody who is still in view may yet show their face.
            if handling.carrier.identity or (handling.carrier.ended and handling.carrier in named):
                with suppress(UnreachableError):
                    yield from self._attribute(handling)
                    continue
            self.waiting.append(handling)

    def finish(self) -> None:
        if any(not each.carrier.identity for each in self._left_out):
            advice = "" if self._shown else " If one person is in view, --person says who."
            self._warn(f"Left out what was carried by someone who could not be identified.{advice}")

    def _claim(self, days: set[int]) -> list[Handling]:
        """Clothes tell only within a day, so what is left of other days goes."""
        handlings = [each for each in self._unclaimed if day_of(each.carrier.last_seen) in days]
        for person in dict.fromkeys(each.carrier for each in handlings):
            self._by_looks_alone.name(person)
        self._unclaimed.clear()
        self._unclaimed.extend(each for each in handlings if not each.carrier.identity)
        claimed = (each for each in handlings if each.carrier.identity)
        # A thing that was forgotten meanwhile must not come back.
        return [each for each in claimed if not each.seemed or self._home.present_id("item", each.seemed)]

    def _attribute(self, handling: Handling) -> Iterator[Sighting]:
        carrier, category = handling.carrier, handling.category
        match = self._things.recognise(handling)
        # A known thing in faceless hands is most likely with somebody whom we know, so that is no evidence.
        if not (carrier.identity or carrier.views or match.recognised or match.in_doubt):
            self._people.make_up(carrier)
        if not (person := carrier.identity and self._home.present_id("person", carrier.identity)):
            self._unclaimed.append(handling._replace(seemed=match.recognised))
            self._left_out = [*(each for each in self._left_out if not each.carrier.identity), handling][
                -MOST_UNCLAIMED:
            ]
            return
        if not (settled := self._things.settle(handling, person, match)):
            self._warn("Something looked much like a known item. It is recorded once more sightings tell which it is.")
            return
        item, earlier = settled
        fits = item in self._home.items_of(category) or self._home.categories.get(item, ROOT) == ROOT
        said = category if fits and category != ROOT else ""
        for time, relation in earlier:
            yield Sighting(time, person, item, said, relation)
        for time, relation in handling.carries:
            yield Sighting(time, person, item, said, relation, handling.place, handling.confidence)

    def _warn(self, message: str) -> None:
        if message not in self._said:
            self._said.add(message)
            _log.warning("%s", message)
