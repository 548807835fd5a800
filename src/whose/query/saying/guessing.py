"""Saying where an item or a person is, so that what was seen is never mistaken for what is guessed."""

from typing import Protocol

from whose.ontology.handling import Whereabouts
from whose.ontology.times import Milliseconds
from whose.query.saying import wording
from whose.reasoning.leads import Lead, Track
from whose.store.record.directory import Directory

PROBABLE = 0.5
_WORTH_A_WORD = 0.15


class Searching(Protocol):
    """What replies need of `knowledge.goals.searching`. People, items and places are given by their ids."""

    def item(self, item: str, time: Milliseconds) -> Lead: ...
    def person(self, person: str, time: Milliseconds) -> Lead: ...
    def standing(self, item: str) -> Whereabouts: ...
    def track_of_item(self, item: str) -> Track: ...
    def track_of_person(self, person: str) -> Track: ...
    def names(self, lead: Lead) -> list[str]: ...


def seen(called: str, lead: Lead, now: Milliseconds, directory: Directory, holder: str = "") -> str:
    """`I last saw your cup in the kitchen, 3 hours ago.`"""
    if lead.seen is None:
        return f"I haven't seen {called} anywhere yet."
    place, when = directory.name_of("place", lead.seen.place), wording.ago(now - lead.seen.end)
    if lead.is_told:
        return told(called, place, when)
    return f"I last saw {called} in {wording.place(place)}{holder and f' with {holder}'}{when}."


def told(called: str, place: str, ago: str) -> str:
    return f"I was told{ago and ago + ','} that {wording.with_is(called)} in {wording.place(place)}."


def overruling_place(lead: Lead, directory: Directory) -> str | None:
    """The name of a place to try before the last known one. It must be probable, and go against nobody's word."""
    is_sure_enough = lead.has_moved and lead.places and lead.places[0][1] >= PROBABLE and not lead.is_told
    return directory.name_of("place", lead.places[0][0]) if is_sure_enough else None


def by_now(subject: str, lead: Lead, directory: Directory) -> str:
    """A sentence to add, if the last sighting is no longer the best guess."""
    return f" By now {likely(subject, lead, directory)}." if lead.has_moved and lead.places else ""


def likely(subject: str, lead: Lead, directory: Directory, *, will: bool = False) -> str:
    """`it is probably in the study`, or `Ann may be in the study or the hall`."""
    verb = "will probably be" if will else f"{is_or_are(subject)} probably"
    return f"{subject} {verb if lead.places[0][1] >= PROBABLE else 'may be'} in {best_places(lead, directory)}"


def best_places(lead: Lead, directory: Directory) -> str:
    """One if it is probable, and else a few."""
    (first, odds), *others = lead.places[:3]
    places = [first, *(place for place, each in others if odds < PROBABLE and each >= _WORTH_A_WORD)]
    return wording.listing([wording.place(directory.name_of("place", place)) for place in places], "or")


def it_or_they(called: str) -> str:
    return "they" if wording.is_plural(called) else "it"


def is_or_are(subject: str) -> str:
    return "are" if subject in ("you", "they") else "is"
