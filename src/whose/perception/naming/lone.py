"""Sightings of a known item with nobody, and of a recognised person with nothing. Nothing is learned from them."""

from collections.abc import Collection, Iterable
from contextlib import suppress

from whose.errors import UnreachableError
from whose.ontology.values import Sighting
from whose.perception.following.lone import Presence, Standing
from whose.perception.following.tracks import ThingTrack
from whose.perception.naming.household import Household
from whose.perception.naming.things import ThingNamer


class LoneNamer:
    def __init__(self, household: Household, things: ThingNamer) -> None:
        self._home, self._things = household, things
        self._put_down: list[Standing] = []

    def sightings(
        self, standing: Iterable[Standing], presences: Iterable[Presence], unnamed: Collection[ThingTrack]
    ) -> list[Sighting]:
        """What was put down waits for as long as its handling is among the `unnamed`."""
        newest = {each.thing: each for each in (*self._put_down, *standing)}.values()
        self._put_down = [each for each in newest if each.thing in unnamed]
        seen = [(each.time, each.site, "", self._item(each) or "") for each in newest if each.thing not in unnamed]
        seen += [
            (time, site, person.identity or "", "")
            for person, time, site, handled in presences
            if not (person.is_forgotten or any(each.identity or each in unnamed for each in handled))
        ]
        return [
            Sighting(time, person, item, place=site.place, location=site.location)
            for time, site, person, item in seen
            if (person or item) and not site.is_forbidden(self._home.privacy, time)
        ]

    def _item(self, standing: Standing) -> str | None:
        thing = standing.thing
        if thing.is_forgotten or (thing.carrier and thing.carrier.is_forgotten):
            return None
        if standing.is_put_down and thing.identity:
            return self._home.present_id("item", thing.identity)
        with suppress(UnreachableError):
            return self._by_its_looks(standing)
        return None

    def _by_its_looks(self, standing: Standing) -> str | None:
        home, category = self._home, standing.category
        if not (category and (known := home.items_of(category)) and known & home.things.gallery.views.keys()):
            return None
        item = self._things.surely(standing.glimpses(), category)
        if not item or item in standing.thing.not_identities:
            return None
        # The home may not know yet that it has two of these.
        doubles = [other for other, its in standing.beside.items() if self._things.surely(its(), category) == item]
        for double in doubles:
            double.not_identities.add(item)
        return None if doubles else item
