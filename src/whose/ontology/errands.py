"""Goals on their way, and plans for them, as users get them. A cold `ask` does not load this."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, TypedDict

from whose.ontology.values import Goal, GoalState, Outcome, Reply, Status


@dataclass(frozen=True)
class Errand:
    """A goal and how it stands, under today's names."""

    id: int
    goal: Goal
    state: GoalState
    say: str
    speaker: str | None
    robot: str | None
    expires: datetime
    person: str | None = None
    """The goal's `to`, if that is a person and not a place."""
    carried_by: str | None = None
    """The robot that has the item now."""
    look_in: list[str] = field(default_factory=list)
    """The places that are left to try for the item, likeliest first."""
    meet_in: list[str] = field(default_factory=list)
    """The same for the person."""


@dataclass(frozen=True)
class Assignment:
    """What came of a claim. Only `claimed` has goals: what is left of one command, in order."""

    status: Literal["claimed", "busy", "nothing"]
    say: str
    goals: list[Errand] = field(default_factory=list)


@dataclass(frozen=True)
class Step:
    """One action of a plan, with the home's names. Of several places among its arguments, `place` is the last."""

    action: str
    arguments: list[str]
    item: str | None = None
    person: str | None = None
    place: str | None = None
    goal: int | None = None
    """The id of the goal that it serves."""
    report: Outcome | None = None
    """What to report once it has gone well."""


class Meaning(TypedDict, total=False):
    """What an object of a problem stands for: an item, a person or a place, or a stage on the way to a goal."""

    item: str
    person: str
    place: str
    goal: int
    report: Outcome
    by: list[str]
    """The actions that do this stage, in a domain that knows of no stages."""


@dataclass(frozen=True)
class Plan:
    """A PDDL domain and problem (`ready`), what a planner made of them, or the status of a reply that gave no goal."""

    status: Literal["ready", "solved", "unsolvable", "timeout", "ended"] | Status
    say: str
    reply: Reply | None = None
    goal_ids: list[int] = field(default_factory=list)
    """Of the goals that the problem covers."""
    domain: str | None = None
    problem: str | None = None
    names: dict[str, Meaning] = field(default_factory=dict)
    steps: list[Step] = field(default_factory=list)
