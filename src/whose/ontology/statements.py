"""What people have told us. With the episodes, this is the record. People and items are given by their ids."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from whose.ontology.times import Milliseconds

Role = Literal["resident", "visitor", "carer"]
ROLES: tuple[Role, ...] = ("resident", "visitor", "carer")
NOBODY = ""
"""The person to whom a withdrawn sighting goes."""

Pair = tuple[str, str]
"""A person and an item."""


@dataclass(frozen=True)
class Claim:
    """That from `time` on an item is these people's, or with no people the household's. Or, that it is not."""

    item: str
    people: tuple[str, ...]
    holds: bool
    time: Milliseconds
    despite: tuple[str, ...] = ()
    """Those whose use of the item had put it in doubt. The claim answers that, so their use no longer counts."""


@dataclass(frozen=True)
class Correction:
    """That some sightings were of another person or item. What is None matches all, or stays as it is."""

    person: str | None = None
    item: str | None = None
    since: Milliseconds | None = None
    until: Milliseconds | None = None
    to_person: str | None = None
    to_item: str | None = None
    merges: bool = False
    """Whether the old name now stands for the new one."""
    splits: bool = False
    """Whether `to_item` was made for these sightings."""

    def concerns(self, person: str, item: str) -> bool:
        return person != NOBODY and self.person in (None, person) and self.item in (None, item)

    def overlaps(self, start: Milliseconds, end: Milliseconds) -> bool:
        return (self.since is None or self.since <= end) and (self.until is None or start <= self.until)


@dataclass(frozen=True)
class Recognition(Correction):
    """A merge that the robot concluded by itself: somebody whose face it never saw wore another's clothes."""


@dataclass(frozen=True)
class Mark:
    """What a person is to the home."""

    person: str
    role: Role
    introduces: bool = False
    """Whether nothing else had named them."""


@dataclass(frozen=True)
class Plea:
    """A claim by somebody who may not make it. It waits for the owner's word."""

    item: str
    people: tuple[str, ...]
    by: str


@dataclass(frozen=True)
class Placing:
    item: str
    place: str
    time: Milliseconds


@dataclass(frozen=True)
class Looks:
    """Words for an item, such as its colour."""

    item: str
    words: tuple[str, ...]


@dataclass(frozen=True)
class Alias:
    """A nickname, or with `of` what a person is to another: their sister."""

    person: str
    word: str
    of: str | None = None


@dataclass(frozen=True)
class HouseRule:
    """Whether a person, or with None everybody else, may have an item moved. It holds while `by` owns the item."""

    item: str
    by: str
    person: str | None
    allows: bool


Said = Claim | Correction | Recognition | Mark | Plea | Placing | Looks | Alias | HouseRule


def people_in(said: Said) -> set[str]:
    fields = vars(said)
    named = [*map(fields.get, ("person", "to_person", "by", "of")), *fields.get("people", ())]
    return set(filter(None, [*named, *fields.get("despite", ())]))


def readings(corrections: Iterable[Correction], person: str, item: str, time: Milliseconds) -> Iterator[Pair]:
    """Whom and what a sighting was of: as reported, and then after each correction that changes it."""
    yield person, item
    for each in corrections:
        if each.concerns(person, item) and each.overlaps(time, time):
            person, item = person if each.to_person is None else each.to_person, each.to_item or item
            yield person, item
