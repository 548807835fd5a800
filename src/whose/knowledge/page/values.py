"""What the page is given. People and items go by their ids, which a rename leaves alone."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from whose.ontology.foresight import Chance
from whose.ontology.privacy import PrivacyState
from whose.ontology.snaps import Subject
from whose.ontology.statements import Role
from whose.ontology.values import Episode
from whose.store.journal.remarks import About

Certainty = Literal["told", "sure", "likely", "unsure", "disputed", "unknown"]


@dataclass(frozen=True)
class Shown:
    """A picture. Only a token that was granted in full gets a `personal` one."""

    number: int
    personal: bool


@dataclass(frozen=True)
class Person:
    id: str
    name: str
    is_named: bool
    role: Role
    pictures: list[Shown]


@dataclass(frozen=True)
class Where:
    """The last that was seen, said or reported. `holder` is a robot's name or a person's id."""

    place: str | None = None
    time: datetime | None = None
    holder: str | None = None


@dataclass(frozen=True)
class Guessed:
    """Where an item may be by now, likeliest first. It `has_moved` if that is not where it was seen."""

    places: list[Chance]
    has_moved: bool


@dataclass(frozen=True)
class Thing:
    """With no `owners` it is the household's if it is `shared`, and otherwise nothing is known."""

    id: str
    name: str
    category: str
    owners: list[str]
    shared: bool
    weight: float
    certainty: Certainty
    where: Where
    pictures: list[Shown]


@dataclass(frozen=True)
class Check:
    """Something for the family to confirm. `others` are the likely answers, and `why` is the reason for asking."""

    about: About
    subject: str
    others: list[str]
    say: str
    why: str


@dataclass(frozen=True)
class Overview:
    people: list[Person]
    things: list[Thing]
    checks: list[Check]
    privacy: PrivacyState
    keeps_pictures: bool


@dataclass(frozen=True)
class Handover:
    """From `time` on it is the `owners`', or with none the household's."""

    time: datetime
    owners: list[str]
    giver: str | None
    told: bool


@dataclass(frozen=True)
class Story:
    """`item` is the id that it has now. The turns are the newest, newest first."""

    item: str
    reason: str
    turns: list[Episode]
    handovers: list[Handover]
    look_alikes: list[str]


@dataclass(frozen=True)
class ItemCycle:
    """A cycle of the published method, with the item's sightings by person. `start` is on the home's clock."""

    start: str
    kept: bool
    similarity: float
    leader: str | None
    sightings: dict[str, int]


@dataclass(frozen=True)
class Cycles:
    minutes: float
    cycles: list[ItemCycle]
    owner: str | None
    """By the published method."""


@dataclass(frozen=True)
class Deed:
    """Something that can be undone: a statement or a remark, by its number."""

    kind: Literal["statement", "remark"]
    number: int
    time: datetime
    say: str


@dataclass(frozen=True)
class CameraView:
    """A JPEG, or the reason why there is none."""

    camera: str
    picture: bytes | None
    reason: str | None


@dataclass(frozen=True)
class Enrolled:
    """If it `is_anothers_face`, nothing was stored, and `id` is that person's."""

    kind: Subject
    id: str
    notes: list[str]
    is_anothers_face: bool = False
