"""Guesses at where things are and at what comes next, as users get them. A cold `ask` does not load this."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal

from whose.ontology.values import Goal

Sought = Literal["item", "person"]


@dataclass(frozen=True)
class Chance:
    place: str
    probability: float


@dataclass(frozen=True)
class Forecast:
    """Where an item or a person was last seen, and where they are likely to be."""

    name: str
    kind: Sought
    say: str
    seen_in: str | None
    seen_at: datetime | None
    seen_with: str | None
    """Who had the item then."""
    guessed: bool
    """False only while the sighting is fresh."""
    places: list[Chance]
    """Likeliest first. What the probabilities lack of 1 is for somewhere else."""


@dataclass(frozen=True)
class Expectation:
    """An activity that may be under way, or may begin `at` a time."""

    activity: str
    probability: float
    at: datetime


@dataclass(frozen=True)
class Need:
    """An item that may be wanted for an activity that begins `at` a time."""

    item: str
    probability: float
    activity: str
    at: datetime


@dataclass(frozen=True)
class Habit:
    """An activity at its usual time of day, such as `08:05`, on this share of days."""

    activity: str
    at: str
    minutes: int
    share: float
    place: str | None
    things: list[str]


@dataclass(frozen=True)
class Routine:
    """A person's usual day, and how this one is likely to go on. `doing`, `next` and `needs` come likeliest first."""

    person: str
    say: str
    seen_doing: str | None
    """What is being reported now. Without it, `doing` is a guess."""
    doing: list[Expectation]
    next: list[Expectation]
    needs: list[Need]
    habits: list[Habit]
    changed_on: date | None
    """The first day of the present routine, if it was another before."""
    weekends_differ: bool
    """Then the habits are those of days like this one."""


@dataclass(frozen=True)
class Suggestion:
    """A goal that is only offered. To accept it, give its `command` to `ask`, with its `person` as the speaker."""

    person: str
    say: str
    command: str
    goal: Goal
    probability: float
    activity: str
    at: datetime
