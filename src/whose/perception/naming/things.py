"""Which known thing some views show, or whether it is a new one. All limits are distances of `Likeness`."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from whose.errors import UnreachableError
from whose.ontology.categories import ROOT
from whose.perception.following.tracks import Carry, Glimpse, ThingTrack
from whose.perception.following.watcher import Handling
from whose.perception.geometry import Floats, Views
from whose.perception.naming.doubts import Doubt
from whose.perception.naming.household import Household
from whose.perception.things.colours import drabness, entropy
from whose.perception.things.likeness import Likeness
from whose.perception.things.palette import COLOUR

_ACROSS_CATEGORIES = 1.15
"""Detectors mix up categories, so a thing may be an item of another, if it is so much nearer."""

_CLEAR_LEAD, _CLEAR_LEAD_ON_A_LOOK_ALIKE = 0.8, 0.65
"""For a photo: the share of the next one's distance that the nearest may have."""

_OWN_GOES_FIRST = 0.9
_THEIR_OWN_WORN = 1.3
_MOST_OCCASIONS_IN_DOUBT = 3
_MORE_LIKE = 0.95

_ALIKE, _STILL_ALIKE = 0.7, 0.9
_SIDE_BY_SIDE = 0.85
"""For single views in one light. A hand hides part of a thing, so only its view at rest may be near its double's."""
_ALIKE_IN_PHOTOS = 0.4
"""Sharp photos show differences that a camera across the room does not."""


class _Limits(NamedTuple):
    """Up to which a thing is its carrier's own item or another's, and from which it is new. Between is doubt."""

    own: float
    borrowed: float
    new: float
    in_a_photo: float
    """Up to which it may be the nearest item, with no carrier to go by."""


_FOR_THE_COLOURFUL = _Limits(own=1.25, borrowed=0.9, new=1.25, in_a_photo=1.55)
_FOR_THE_DRAB = _Limits(own=0.95, borrowed=0.6, new=1.3, in_a_photo=1.25)
"""So many things are white, grey or black that a match says less."""
_FOR_THE_PLAIN = _FOR_THE_DRAB._replace(in_a_photo=0.92)
_DRAB, _PLAIN = 0.65, 2.15


class Match(NamedTuple):
    recognised: str | None
    in_doubt: list[str]
    """Known things that it may well be, the likeliest first."""


class ThingNamer:
    def __init__(self, household: Household) -> None:
        self._home = household
        self._first_carriers: dict[str, str] = {}

    def identify(self, views: Views, category: str) -> Match:
        """No one limit serves both white cups and soft toys, so the nearest must be clearly nearer than the rest."""
        home = self._home
        distances = home.things.distances(views, dict.fromkeys(home.items_of(category), category))
        ranked = sorted(distances, key=distances.__getitem__)
        if not ranked or distances[ranked[0]] > _limits(views).in_a_photo:
            return Match(None, [])
        leads = dict.fromkeys(home.look_alikes_of(ranked[0]), _CLEAR_LEAD_ON_A_LOOK_ALIKE)
        close = [item for item in ranked if leads.get(item, _CLEAR_LEAD) * distances[item] <= distances[ranked[0]]]
        return Match(ranked[0], []) if len(close) == 1 else Match(None, close)

    def distances_of_one(self, view: Floats, category: str) -> dict[str, float]:
        """To every known item."""
        return self._by_kind(self._home.things.distances_of_one(view, self._home.categories), category)

    def surely(self, glimpses: Sequence[Glimpse], category: str) -> str | None:
        """The known item that a thing with no carrier is: the nearest in all glimpses, and proven by one."""
        home, judged = self._home, [(each, self.distances_of_one(each.view, category)) for each in glimpses]
        nearest = {min(distances, key=distances.__getitem__) for _, distances in judged if distances}
        if len(nearest) != 1 or (item := nearest.pop()) not in home.items_of(category) or home.look_alikes_of(item):
            return None
        for glimpse, distances in judged:
            distance = distances.pop(item)
            is_ahead = all(distance < _CLEAR_LEAD * other for other in distances.values())
            if is_ahead and distance <= glimpse.sure_within(distance, home.things.gallery.views[item]):
                return item
        return None

    def enroll(self, item: str, views: Views) -> None:
        """If a look-alike was made to look different, what was learned of it before no longer holds."""
        home, gallery = self._home, self._home.things.gallery
        if alike := home.look_alikes_of(item):
            distances = self._distances(views, home.categories[item])
            if all(distances.get(other, np.inf) > _ALIKE for other in alike):
                gallery.views.pop(item, None)
                home.note_look_alikes(item, [])
        self._learn(item, views, _ALIKE_IN_PHOTOS)

    def recognise(self, handling: Handling) -> Match:
        """People mostly carry their own things, so it takes a closer match to be somebody else's."""
        thing, person = handling.thing, handling.carrier.identity
        if thing.identity:
            return Match(thing.identity, [])
        distances = self._distances(thing.views, handling.category, but=thing.not_identities)
        owners = {item: self._home.owner_of(item) or self._first_carriers.get(item) for item in distances}
        own = {item for item, owner in owners.items() if owner and owner == person}
        best = min(distances, key=lambda item: distances[item] * (_OWN_GOES_FIRST if item in own else 1), default=None)
        if not best:
            return Match(None, [])
        best = min(own & {best, *self._home.look_alikes_of(best)}, key=distances.__getitem__, default=best)

        limits = _limits(thing.views)
        if best in own and handling.carries[0].relation == "wears":
            limits = limits._replace(own=_THEIR_OWN_WORN)
        if distances[best] <= (limits.own if best in own or not owners[best] else limits.borrowed):
            return Match(best, [])
        return Match(None, [best] if distances[best] <= limits.new else [])

    def settle(self, handling: Handling, person: str, match: Match) -> tuple[str, list[Carry]] | None:
        """The item, which is added if it is new, and the carries of earlier doubts about it. None while in doubt."""
        home, thing = self._home, handling.thing
        known, earlier = match.recognised, []
        if match.in_doubt:
            now = Doubt.of(handling.carries, thing.views)
            earlier = home.doubts.like(person, now)
            apart = [each for each in earlier if not each.adjoins(now)]
            if not self._is_another(thing.views, apart, match.in_doubt[0], handling.category):
                if len(apart) < _MOST_OCCASIONS_IN_DOUBT:
                    home.doubts.replace(person, [each for each in earlier if each.adjoins(now)], _joined(now, earlier))
                    return None
                known = match.in_doubt[0]
        thing.name(item := known or home.new_item(handling.category))
        self._first_carriers.setdefault(item, person)
        if earlier:
            home.doubts.replace(person, earlier)
        # Look-alikes are judged again with the next views, but sightings that were dropped would not come back.
        with suppress(UnreachableError):
            if not known or self._is_nearest(item, handling):
                views = [*(view for each in earlier for view in each.views), *thing.views]
                self._learn(item, views, beside=thing.not_identities)
            self._add_doubles(item, thing, handling.category)
        return item, [carry for each in earlier for carry in each.carries()]

    def _is_another(self, views: Sequence[Floats], doubts: Sequence[Doubt], than: str, category: str) -> bool:
        """If it is more like what this person had before than like the known item, they have one of their own."""
        if not doubts:
            return False
        (before,) = Likeness({"": np.concatenate([each.views for each in doubts])}).distances(views).values()
        return before <= _MORE_LIKE * self._distances(views, category)[than]

    def _is_nearest(self, item: str, handling: Handling) -> bool:
        """Views that are nearer to another item might be of that one, and would spoil both."""
        distances = self._distances(handling.thing.views, handling.category, but=handling.thing.not_identities)
        return min(distances, key=distances.__getitem__, default=item) in (item, *self._home.look_alikes_of(item))

    def _add_doubles(self, item: str, thing: ThingTrack, category: str) -> None:
        """Two things seen at once are two, even if one only stood there."""
        home, taken = self._home, {item}
        for neighbour in (each for each in thing.neighbours if each.views):
            distances = self._distances(neighbour.views, category)
            if distances.get(item, np.inf) > _ALIKE and _nearest_pair(thing.views, neighbour.views) > _SIDE_BY_SIDE:
                continue
            near = (other for other in sorted(distances, key=distances.__getitem__) if distances[other] <= _STILL_ALIKE)
            if not (double := neighbour.identity or next((other for other in near if other not in taken), None)):
                neighbour.name(double := home.new_item(category))
                self._learn(double, neighbour.views)
            home.note_look_alikes(item, {double, *home.look_alikes_of(item), *home.look_alikes_of(double)} - {item})
            taken.add(double)

    def _learn(self, item: str, views: Views, alike: float = _ALIKE, beside: Collection[str] = ()) -> None:
        """What was seen `beside` it is another thing for certain, so a looser likeness makes a look-alike."""
        home = self._home
        home.things.gallery.learn(item, list(views))
        distances = self._distances(home.things.gallery.views[item], home.categories.get(item, ROOT), but=[item])
        before = {each for other in home.look_alikes_of(item) for each in (other, *home.look_alikes_of(other))}
        before.update(beside)
        home.note_look_alikes(item, [o for o, d in distances.items() if d <= (_STILL_ALIKE if o in before else alike)])

    def _distances(self, views: Views, category: str, but: Collection[str] = ()) -> dict[str, float]:
        distances = self._home.things.distances(views, self._home.categories)
        return self._by_kind({item: distance for item, distance in distances.items() if item not in but}, category)

    def _by_kind(self, distances: dict[str, float], category: str) -> dict[str, float]:
        categories, of_its_kind = self._home.categories, self._home.items_of(category)
        return {
            item: distance * (1 if item in of_its_kind or categories[item] == ROOT else _ACROSS_CATEGORIES)
            for item, distance in distances.items()
        }


def _limits(views: Views) -> _Limits:
    colours = np.array(views)[:, COLOUR]
    if drabness(colours) <= _DRAB:
        return _FOR_THE_COLOURFUL
    return _FOR_THE_PLAIN if entropy(colours) < _PLAIN else _FOR_THE_DRAB


def _nearest_pair(these: Sequence[Floats], those: Sequence[Floats]) -> float:
    likeness = Likeness({str(number): view[None] for number, view in enumerate(these)})
    return min(min(likeness.distances([view]).values()) for view in those)


def _joined(now: Doubt, earlier: Sequence[Doubt]) -> list[Doubt]:
    """One occasion, however often it is reported."""
    parts = [now, *(each for each in earlier if each.adjoins(now))]
    return [now._replace(start=min(each.start for each in parts), end=max(each.end for each in parts))]
