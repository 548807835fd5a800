"""The values that pass between the layers, and out to users."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from operator import add
from typing import Any, Literal, NamedTuple

from whose.errors import InputError
from whose.ontology.categories import Category
from whose.ontology.handling import Handling, Whereabouts
from whose.ontology.names import tidy_name
from whose.ontology.space import Location, Point, Pose
from whose.ontology.statements import Claim
from whose.ontology.stays import Stay
from whose.ontology.times import DAY, Milliseconds, Time, milliseconds

Relation = Literal["holds", "wears"]
Method = Literal["default", "paper"]
Cause = Literal["own use", "borrowing", "tidying", "odd day", "helping", "overruled"]
Status = Literal["goal", "answer", "noted", "clarify", "unknown", "refused", "unsupported"]
GoalState = Literal["open", "claimed", "carrying", "done", "failed", "stopped", "expired"]
Outcome = Literal["picked-up", "put-down", "delivered", "not-there", "unreachable", "not-mine", "done"]
Planner = Literal["fast-downward", "pyperplan"]
Matrix = dict[str, Counter[str]]
"""Joint sightings: for each item, a column of counts by person."""
Progress = Callable[[int, int | None], None]
"""Told how much is done, and of how much if that is known."""

SURE = 0.9
"""The weight from which the robot acts without asking."""
LONGEST_SPAN = 31 * DAY
"""From the time of one sighting to its end."""

_FURTHEST = 1e8
"""Metres from the map's origin."""
_AS_PYTHON_READS = str.maketrans(",\N{FULLWIDTH FULL STOP}\N{MINUS SIGN}", "..-")
_RELATIONS: dict[str, Relation] = {
    **dict.fromkeys(("", "holds", "hold", "holding", "carries", "carry", "carrying"), "holds"),
    **dict.fromkeys(("wears", "wear", "wearing"), "wears"),
}


class Sighting(NamedTuple):
    """At this time this person held or wore this item, or one of them was seen alone.

    What was not reported is empty.
    """

    time: Milliseconds
    person: str
    item: str
    category: str = ""
    relation: Relation = "holds"
    place: str = ""
    confidence: float | None = None
    sensor: str = ""
    activity: str = ""
    """What the person was doing."""
    location: Location | None = None
    """Of the item, or else of the person."""
    end: Milliseconds | None = None
    """Of an activity or a stay that began at `time`."""

    @classmethod
    def checked(
        cls,
        time: Time | None,
        person: object,
        item: object,
        category: object = None,
        relation: object = None,
        place: object = None,
        confidence: object = None,
        sensor: object = None,
        activity: object = None,
        location: Location | None = None,
        end: Time | None = None,
    ) -> "Sighting":
        """A sighting from values that came from outside. A person or an item that is left out is None, not empty."""
        if time is None or time == "":
            raise InputError("the time is empty; give one, like 2026-03-02T07:15:00")
        sighting = cls(
            milliseconds(time),
            "" if person is None else required_name(person, "person"),
            "" if item is None else required_name(item, "item"),
            optional_name(category, "category"),
            checked_relation(relation),
            optional_name(place, "place"),
            checked_confidence(confidence),
            optional_name(sensor, "sensor"),
            optional_name(activity, "activity"),
            location,
            None if end is None else milliseconds(end),
        )
        return sighting.if_coherent()

    def if_coherent(self) -> "Sighting":
        """Itself, if its fields make sense together."""
        if not self.person and self.activity:
            raise InputError(f"the person is empty; say whose activity {self.activity!r} is")
        if not (self.person or self.item):
            raise InputError("the person and the item are both empty; name one of them, or both")
        if not self.item and self.category:
            raise InputError(f"the item is empty, though it has the category {self.category!r}; give it a name")
        if self.end is not None:
            if self.person and self.item and not self.activity:
                raise InputError("a hold has no end; report it again at least every five minutes")
            if self.end < self.time:
                raise InputError("the end is before the start; check its date")
            if self.end > self.time + LONGEST_SPAN:
                raise InputError(f"the end is over {LONGEST_SPAN // DAY} days after the start; check its date")
        return self


class Use(NamedTuple):
    """An episode of some item, as the reasoning sees it."""

    start: Milliseconds
    end: Milliseconds
    person: str
    relation: Relation = "holds"
    placed: tuple[Milliseconds, str] | None = None
    """The last place that it names, after the time at which it does."""
    category: str = ""
    location: Location | None = None
    """That of its last sighting."""


class ItemRecord(NamedTuple):
    """The bounded part of the record on which the beliefs about one item rest."""

    item: str
    name: str
    uses: Sequence[Use]
    """Oldest first."""
    claims: Sequence[Claim] = ()
    enrolled_as: str | None = None
    once_seen_as: Sequence[str] = ()
    """The categories that any sighting names, if none of `uses` does."""
    placings: Sequence[tuple[Milliseconds, str]] = ()
    """When somebody said where it is, and where."""
    look_alikes: Sequence[str] = ()
    handling: Handling = Handling()
    stays: Sequence[Stay] = ()
    """Where it was seen alone, in no order. They say nothing of ownership."""


@dataclass(frozen=True)
class Guess:
    """Whose an item is. With no `owner` it is shared, unless the weight is 0: then nothing is known."""

    owner: str | None
    weight: float
    rivals: tuple[str, ...] = ()
    """Others who are likely enough to ask about."""
    sharers: tuple[str, ...] = ()
    """Who shares it, if that is not the whole household."""
    gift: tuple[Milliseconds, str] | None = None
    """If it was seen to change hands: when, and whose it was before."""
    stated: bool = False
    disputed_by: tuple[str, ...] = ()
    """Those whose later use of it clearly goes against what was said."""
    look_alikes: tuple[str, ...] = ()
    """The items that the cameras cannot tell from it."""

    @property
    def shared(self) -> bool:
        return self.owner is None and self.weight > 0


@dataclass(frozen=True)
class Belief:
    """What an item is, whose it is, and where it was last seen."""

    category: Category
    ownership: Guess
    last_seen: Use | None
    whereabouts: Whereabouts


@dataclass(frozen=True)
class Cycle:
    """A learning cycle of the published method, with its short-term matrix."""

    start: Milliseconds
    """On the local clock, so that a day is the household's day."""
    matrix: Matrix
    similarity: float
    selected: bool


@dataclass(frozen=True)
class Ownership:
    """One row of `owners`: the best guess for an item, and the probability that it is right."""

    item: str
    category: str
    owner: str | None
    shared: bool
    weight: float
    sure: bool
    sharers: tuple[str, ...] = ()
    since: datetime | None = None
    former_owner: str | None = None
    stated: bool = False
    disputed: bool = False
    look_alikes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Question:
    """Something worth asking the family. `doubt` is the probability that the answer corrects the robot."""

    item: str
    say: str
    options: list[str]
    doubt: float


@dataclass(frozen=True)
class Episode:
    """One person's run of sightings with an item, and what the learner took it for."""

    person: str
    start: datetime
    end: datetime
    relation: Relation
    place: str | None
    taken_for: Cause


@dataclass(frozen=True)
class Reason:
    """Why the robot believes what it does of an item. The episodes are those it weighed, newest first."""

    item: str
    say: str
    episodes: list[Episode]


@dataclass(frozen=True)
class Statement:
    """Something that the robot was told. `undo` takes its number."""

    number: int
    time: datetime
    say: str


@dataclass(frozen=True)
class Added:
    """How much was new."""

    sightings: int = 0
    episodes: int = 0
    kept: int = 0
    """Sightings that wait on this machine for a service that cannot be reached. In JSON, left out if 0."""
    left_out: int = 0
    """Sightings that a privacy rule forbids. In JSON, only if there are any."""

    def __add__(self, other: "Added") -> "Added":
        return Added(*map(add, vars(self).values(), vars(other).values()))


@dataclass(frozen=True)
class Watched:
    """What a `watch` did: all frames read, seconds without start-up, and new episodes."""

    frames: int
    seconds: float
    episodes: int


@dataclass(frozen=True)
class Goal:
    """One step for a planner. In JSON, `from_` is `from`."""

    action: str
    item: str | None
    from_: str | None = None
    to: str | None = None
    spot: str | None = None
    """What was said of the destination beyond its name. In JSON, this and the rest are left out if empty."""
    surface: str | None = None
    position: Point | None = None
    """These two of the item, if its last sighting had them and nothing has been heard of it since."""
    pose: Pose | None = None
    """Where to stand for it."""
    look_in: list[str] = field(default_factory=list, compare=False)
    """The places to try for the item, likeliest first, if there are any besides `from_`."""
    meet_in: list[str] = field(default_factory=list, compare=False)
    """The same for the person that it leads to, unless that is the speaker."""


@dataclass(frozen=True)
class Event:
    """Something for the robot to act on at once. After a `stop`, `goals` are those that were withdrawn."""

    kind: Literal["help", "stop"]
    speaker: str | None
    heard: str
    goals: list[Goal] = field(default_factory=list)
    goal_ids: list[int] = field(default_factory=list, compare=False)
    """Of all the unfinished goals that it ended."""


@dataclass(frozen=True)
class Reply:
    """What the robot says, what it should do, and the query that was run to decide."""

    status: Status
    say: str
    goals: list[Goal] = field(default_factory=list)
    answer: list[str] = field(default_factory=list)
    options: list[str] = field(default_factory=list)
    sparql: str | None = None
    cypher: str | None = None
    event: Event | None = None
    goal_ids: list[int] = field(default_factory=list, compare=False)
    """One for each of `goals`, by which a robot claims it and reports on it."""


def optional_name(value: object, field: str) -> str:
    if value is None or (isinstance(value, str) and not value.strip()):
        return ""
    return required_name(value, field)


def required_name(value: object, field: str) -> str:
    if isinstance(value, str):
        return tidy_name(value, field)
    if value is None or type(value) is int:
        return tidy_name("" if value is None else str(value), field)
    raise InputError(f"the {field} is {value!r}; it should be a name")


def checked_relation(value: object) -> Relation:
    relation = _RELATIONS.get("" if value is None else str(value).strip().lower())
    if relation is None:
        raise InputError(f"the relation is {value!r}; it should be 'holds' or 'wears'")
    return relation


def checked_confidence(value: object) -> float | None:
    text = "" if value is None else str(value).strip().replace(",", ".")
    if not text:
        return None
    try:
        confidence = round(float(text[:-1]) / 100, 9) if text[-1] == "%" else float(text)
    except ValueError:
        confidence = -1
    if not 0 <= confidence <= 1:
        raise InputError(f"the confidence is {value!r}; it should be a number from 0 to 1")
    return confidence


def checked_location(surface: object = None, position: object = None, seen_from: object = None) -> Location | None:
    points = _checked_point(position, "position", "xyz"), _checked_point(seen_from, "camera's position", "xy")
    location = Location._make([optional_name(surface, "surface"), *points])
    return location if any(location) else None


def _checked_point(value: Any, field: str, axes: str) -> tuple[float, ...] | None:
    """Numbers, or text such as `1.5 2 0.8`, `(1.5, 2, 0.8)` or `1,5; 2; 0,8`."""
    parts = _numbers_in(value, len(axes)) if isinstance(value, str) else value
    try:
        if parts is None or all(isinstance(part, str) and not part for part in parts):
            return None
        point = tuple(float(part.translate(_AS_PYTHON_READS) if isinstance(part, str) else part) for part in parts)
    except (TypeError, ValueError, OverflowError):
        point = ()
    if len(point) != len(axes) or not all(abs(each) <= _FURTHEST for each in point):
        raise InputError(f"the {field} is {value!r}; it should be {', '.join(axes)} in metres on the map")
    return point


def _numbers_in(text: str, wanted: int) -> list[str]:
    """A comma is a decimal one only if something else parts the numbers."""
    parts = re.split(r"\s*[,;]?\s+|;", text := text.strip("()[] "))
    return parts if len(parts) == wanted else re.split(r"[\s,;]+", text)
