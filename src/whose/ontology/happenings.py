"""What has happened in a home, as users get it. Names are those of the time."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from whose.ontology.values import Goal, GoalState, Ownership, Status


@dataclass(frozen=True)
class Command:
    """Something said to the robot, what it believed of the things in question, and what came of it."""

    number: int
    time: datetime
    speaker: str | None
    text: str
    believed: list[Ownership]
    status: Status
    say: str
    goals: list[Goal]
    stopped: bool
    """Whether its goals were withdrawn by a later "stop"."""
    goal_ids: list[int] = field(default_factory=list)
    states: list[GoalState | None] = field(default_factory=list)
    """How each goal stands now, if it is still kept."""


@dataclass(frozen=True)
class Standing:
    """Whose an item is believed to be, and where."""

    owner: str | None
    shared: bool
    sharers: tuple[str, ...]
    place: str | None


@dataclass(frozen=True)
class Change:
    """A new `owner` or `place` for an item, or that no item has its name any more (`gone`).

    A `reset` says that earlier changes are no longer known, so that all should be read afresh.
    """

    number: int
    time: datetime
    kind: Literal["owner", "place", "gone", "reset"]
    item: str | None = None
    before: Standing | None = None
    after: Standing | None = None
