"""Giving tracks their names, which turns handlings into sightings."""

import logging
from collections.abc import Callable, Iterator
from typing import Protocol

from whose.ontology.values import Sighting
from whose.perception.gallery import Gallery
from whose.perception.tracks import PersonTrack, ThingTrack
from whose.perception.watcher import Handling, Report

_FEWEST_FACE_VIEWS = 2
_ACROSS_CATEGORIES = 1.25
"""How much closer a thing must be to a known item of another category, to be that item."""

_log = logging.getLogger(__name__)


class Household(Protocol):
    """Whom and what the home knows, by id."""

    @property
    def faces(self) -> Gallery: ...

    @property
    def things(self) -> Gallery: ...

    def items_of(self, category: str) -> set[str]: ...

    def new_person(self) -> str: ...

    def new_item(self, category: str) -> str: ...

    def is_unnamed(self, person: str) -> bool: ...


class Namer:
    """`shown` gives the id of the person whom the user says the recording shows."""

    def __init__(self, household: Household, shown: Callable[[], str] | None) -> None:
        self._household, self._shown = household, shown
        self.unattributed = 0
        """Handlings by somebody who could not be identified."""

    def sightings(self, report: Report) -> Iterator[Sighting]:
        for person in report.people:
            if len(person.views) >= _FEWEST_FACE_VIEWS:
                self._name_person(person)
        for handling in report.handlings:
            yield from self._attribute(handling)

    def _attribute(self, handling: Handling) -> Iterator[Sighting]:
        thing, category, confidence, carries = handling
        known = thing.identity or self._recognise(thing, category)
        carriers = list(dict.fromkeys(carry.person for carry in carries))
        for person in carriers:
            self._name_person(person)
        # A known thing in faceless hands is most likely with somebody whom we know, so that is no evidence.
        if not known and not any(person.identity or person.views for person in carriers):
            max(carriers, key=lambda person: person.looks).name(self._household.new_person())
        if not any(person.identity for person in carriers):
            self.unattributed += 1
            return
        thing.name(item := known or self._household.new_item(category))
        self._household.things.learn(item, thing.views)
        said = category if not known or item in self._household.items_of(category) else ""
        for time, person, relation in carries:
            if person.identity:
                yield Sighting(time, person.identity, item, said, relation, confidence=confidence)

    def _recognise(self, thing: ThingTrack, category: str) -> str | None:
        gallery = self._household.things
        of_its_kind = gallery.recognise(thing.views, self._household.items_of(category) - thing.not_identities)
        others = gallery.views.keys() - thing.not_identities
        return of_its_kind or gallery.recognise(thing.views, others, _ACROSS_CATEGORIES)

    def _name_person(self, person: PersonTrack) -> None:
        shown = self._shown() if self._shown and 2 * person.looks_in_front >= person.looks else None
        if not person.views:
            if shown:
                person.name(shown)
        elif identity := self._by_face(person, shown):
            person.name(identity)

    def _by_face(self, person: PersonTrack, shown: str | None) -> str | None:
        faces = self._household.faces
        away, nearest = faces.nearest(person.views, faces.views.keys() - person.not_identities)
        recognised = nearest if away <= faces.limits.same else None
        if shown and recognised not in (None, shown) and self._household.is_unnamed(recognised):
            _log.warning("This face is already known as %s, so it is not learned again.", recognised)
            return shown
        if shown in faces.views and faces.nearest(person.views, [shown])[0] > faces.limits.different:
            shown = None
        is_stranger = away > faces.limits.different and len(person.views) >= _FEWEST_FACE_VIEWS
        identity = recognised or shown or person.identity or (self._household.new_person() if is_stranger else None)
        if identity and (recognised or shown or is_stranger) and len(person.views) >= _FEWEST_FACE_VIEWS:
            faces.learn(identity, person.views)
        return identity
