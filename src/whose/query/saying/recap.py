"""A statement, said back in a sentence."""

from whose.ontology.days import day_of, local
from whose.ontology.names import Kind
from whose.ontology.statements import (
    NOBODY,
    Alias,
    Claim,
    Correction,
    HouseRule,
    Looks,
    Mark,
    Placing,
    Plea,
    Recognition,
)
from whose.ontology.times import MINUTE, Milliseconds
from whose.ontology.values import Statement
from whose.query.saying import wording
from whose.store.record.directory import Directory
from whose.store.record.statements import Entry


def recap(entry: Entry, directory: Directory) -> Statement:
    def called(kind: Kind, entity_id: str) -> str:
        entity = directory.own(kind, entity_id)
        assert entity
        return wording.person(entity.name, None) if kind == "person" else entity.name

    def claim(said: Claim) -> str:
        owners = [f"{called('person', person)}'s" for person in said.people]
        whose = wording.listing(owners, "and" if said.holds else "or") if owners else "shared"
        since = f" since {wording.date(said.time)}" if entry.time - said.time > MINUTE else ""
        return f"{wording.with_is(called('item', said.item))} {'' if said.holds else 'not '}{whose}{since}."

    def correction(said: Correction) -> str:
        person, item = said.person and called("person", said.person), said.item and called("item", said.item)
        to_person = said.to_person and called("person", said.to_person)
        to_item = said.to_item and called("item", said.to_item)
        if isinstance(said, Recognition):
            return f"I concluded from their clothes that {person} is {to_person}."
        if said.merges:
            return f"{person} is {to_person}." if person else f"{item} and {to_item} are the same thing."
        seen = _with(person, item) + _span(said.since, said.until)
        if said.to_person == NOBODY:
            return f"I did not really see {seen}."
        return f"What I took for {seen} was {_with(to_person or person, to_item or item)}."

    match said := entry.said:
        case Claim():
            say = claim(said)
        case Correction():
            say = correction(said)
        case Mark():
            say = f"{called('person', said.person)} is a {said.role}."
        case Plea():
            say = f"{called('person', said.by)} says: {claim(Claim(said.item, said.people, True, entry.time))}"
        case Placing():
            say = f"{wording.with_is(called('item', said.item))} in {wording.place(called('place', said.place))}."
        case Looks():
            say = f"{wording.with_is(called('item', said.item))} {' and '.join(said.words)}."
        case Alias():
            what = f"{called('person', said.of)}'s {said.word}" if said.of else f"also called {said.word.title()}"
            say = f"{called('person', said.person)} is {what}."
        case HouseRule():
            who = called("person", said.person) if said.person else "others"
            may = "may" if said.allows else "may not"
            say = f"{called('person', said.by)} says: {who} {may} move {called('item', said.item)}."
    return Statement(entry.number, local(entry.time), say)


def _with(person: str | None, item: str | None) -> str:
    return " with ".join(filter(None, [person, item]))


def _span(since: Milliseconds | None, until: Milliseconds | None) -> str:
    if since is not None and until is not None and day_of(since) == day_of(until):
        return f" on {wording.date(since)} from {wording.clock(since)} to {wording.clock(until)}"
    ends = (("from", since), ("until", until))
    return "".join(f" {word} {wording.clock(time)} on {wording.date(time)}" for word, time in ends if time is not None)
