"""Giving tracks their names, which turns handlings into sightings."""

import logging
from collections.abc import Iterable
from contextlib import suppress
from functools import cache

from whose.errors import UnreachableError
from whose.ontology.categories import ROOT
from whose.ontology.names import Kind
from whose.ontology.values import Sighting
from whose.perception.following.tracks import PersonTrack, ThingTrack, Track
from whose.perception.following.watcher import Handling, Report
from whose.perception.naming.household import Household
from whose.perception.naming.lone import LoneNamer
from whose.perception.naming.people import PersonNamer
from whose.perception.naming.things import ThingNamer
from whose.perception.naming.unclaimed import Unclaimed

_log = logging.getLogger(__name__)


class Namer:
    """For one recording. `shown` is the name of the person whom the user says it shows. Sightings carry ids."""

    def __init__(self, household: Household, shown: str | None, unclaimed: Unclaimed) -> None:
        self._home, self._shown, self._unclaimed = household, shown, unclaimed
        self._warn_once = cache(_log.warning)
        self._people, self._things = PersonNamer(household, shown, self._warn_once), ThingNamer(household)
        self._lone = LoneNamer(household, self._things)
        self._last_left_out: PersonTrack | None = None
        self.waiting: list[Handling] = []

    def sightings(self, report: Report) -> list[Sighting]:
        """Only the home can name somebody or something new, so while it is out of reach those wait."""
        self._home.refresh()
        self._unclaimed.keep_up_with(self._home.all_names())
        handlings, self.waiting = self._allowed(_joined([*self.waiting, *report.handlings])), []
        people = (each for each in report.people if not each.site.is_forbidden(self._home.privacy, each.last_seen))
        named = self._name([*people, *(each.carrier for each in handlings)])
        if any(person.identity or person.is_forgotten for person in named):
            with suppress(UnreachableError):
                self._home.meet({person.identity for person in named if person.identity})
                handlings = self._allowed(self._unclaimed.claim(named, self._people.name_by_looks_alone)) + handlings

        sightings = []
        for handling in handlings:
            if self._is_forgotten(handling.carrier, "person") or self._is_forgotten(handling.thing, "item"):
                continue
            # Somebody who is still in view may yet show their face.
            if handling.carrier.identity or (handling.carrier.ended and handling.carrier in named):
                with suppress(UnreachableError):
                    sightings += self._attribute(handling)
                    continue
            self.waiting.append(handling)
        presences = (each for each in report.presences if each.person in named)
        return sightings + self._lone.sightings(report.standing, presences, {each.thing for each in self.waiting})

    def screen(self, people: Iterable[PersonTrack]) -> None:
        """Set `is_forgotten` on those who may have opted out, with no need to wait for a report. It learns nothing."""
        with suppress(UnreachableError):
            for person in people:
                self._people.screen(person, self._shown)

    def finish(self) -> None:
        if self._last_left_out and not (self._last_left_out.identity or self._last_left_out.is_forgotten):
            advice = "" if self._shown else " If one person is in view, --person says who."
            self._warn_once(f"Left out what was carried by someone who could not be identified.{advice}")

    def _allowed(self, handlings: list[Handling]) -> list[Handling]:
        """A camera that was cut off hears of a rule late, and must make nothing of what it saw meanwhile."""
        if (privacy := self._home.privacy).forbids_nothing:
            return handlings
        sifted = (
            each._replace(carries=[carry for carry in each.carries if not carry.site.is_forbidden(privacy, carry.time)])
            for each in handlings
        )
        return [each for each in sifted if each.carries]

    def _name(self, people: Iterable[PersonTrack]) -> set[PersonTrack]:
        """Gives those that it got to judge. Faces go first, as they say whose the clothes are."""
        judged = set()
        for person in sorted(dict.fromkeys(people), key=lambda each: -len(each.views)):
            if not self._is_gone(person, "person"):
                with suppress(UnreachableError):
                    self._people.name(person)
                    judged.add(person)
        return judged

    def _is_forgotten(self, track: Track, kind: Kind) -> bool:
        """What was forgotten is not learned again while it stays in view."""
        return self._is_gone(track, kind) or track.is_forgotten

    def _is_gone(self, track: Track, kind: Kind) -> bool:
        """Whether the home has forgotten what it was named as. Follows merges too."""
        present = track.identity and self._home.present_id(kind, track.identity)
        is_gone = bool(track.identity and not present)
        track.is_forgotten |= is_gone
        track.identity = present or track.identity
        return is_gone

    def _attribute(self, handling: Handling) -> list[Sighting]:
        carrier, category = handling.carrier, handling.category
        self._drop_neighbours_of_the_ignored(handling.thing)
        match = self._things.recognise(handling)
        # A known thing in faceless hands is most likely with somebody whom we know, so that is no evidence.
        if not (carrier.identity or carrier.views or match.recognised or match.in_doubt):
            self._people.make_up(carrier)
        if not (person := carrier.identity):
            self._unclaimed.add(handling)
            self._last_left_out = carrier
            return []
        if not (settled := self._things.settle(handling, person, match)):
            self._warn_once(
                "Something looked much like a known item. It is recorded once more sightings tell which it is."
            )
            return []
        item, earlier = settled
        fits = item in self._home.items_of(category) or self._home.categories.get(item, ROOT) == ROOT
        said = category if fits and category != ROOT else ""
        return [Sighting(time, person, item, said, relation) for time, relation, _ in earlier] + [
            Sighting(time, person, item, said, relation, site.place, handling.confidence, location=site.location)
            for time, relation, site in handling.carries
        ]

    def _drop_neighbours_of_the_ignored(self, thing: ThingTrack) -> None:
        """Or the twin of this thing in their hands would be made an item."""
        self.screen({each.carrier for each in thing.neighbours if each.carrier and each.carrier is not thing.carrier})
        thing.neighbours = {each: None for each in thing.neighbours if not (each.carrier and each.carrier.is_forgotten)}


def _joined(handlings: list[Handling]) -> list[Handling]:
    """One for each track, with the latest verdict."""
    joined: dict[ThingTrack, Handling] = {}
    for each in handlings:
        earlier = joined.get(each.thing)
        joined[each.thing] = each._replace(carries=earlier.carries + each.carries) if earlier else each
    return list(joined.values())
