"""When, where and whom the home does not watch."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal, NamedTuple

from whose.ontology.days import on_the_clock, zone_mark
from whose.ontology.hours import Hours
from whose.ontology.names import as_words, ignored_id
from whose.ontology.times import LATEST, Milliseconds

RuleKind = Literal["pause", "place", "hours", "opt-out"]


@dataclass(frozen=True)
class Rule:
    """As the home keeps it."""

    kind: RuleKind
    key: str
    """Random, so it is the same rule in every backup and no other."""
    since: Milliseconds
    number: int = 0
    """0 until it is stored."""
    until: Milliseconds = LATEST
    place: str | None = None
    place_keys: tuple[str, ...] = ()
    """Every name that the place has had, as words."""
    hours: Hours | None = None
    digests: tuple[str, ...] = ()
    """Of the names of whoever opted out, salted with the key."""

    @property
    def subject(self) -> str:
        """The id under which the albums have the looks of whoever opted out."""
        return ignored_id(self.key)


class Photographed(NamedTuple):
    """The face of somebody who opts out, as a model's views."""

    model: str
    views: bytes
    known_as: str | None
    """The id of whoever the home takes it for."""


class Pause(NamedTuple):
    place_keys: tuple[str, ...]
    """Empty for all places."""
    since: Milliseconds
    until: Milliseconds


class Private(NamedTuple):
    place_keys: tuple[str, ...]
    hours: Hours | None


@dataclass(frozen=True)
class Privacy:
    """Where and when nothing is watched. A pause that was running when this was read covers all earlier times too."""

    pauses: tuple[Pause, ...] = ()
    private: tuple[Private, ...] = ()
    zone: tuple[int, ...] = ()
    offset: Milliseconds = 0
    """These two of the home's clock, for a camera whose own is in another zone."""

    @property
    def forbids_nothing(self) -> bool:
        return not (self.pauses or self.private)

    def forbids(self, place: str, time: Milliseconds, end: Milliseconds | None = None) -> str | None:
        """The reason in a few words, if it is so at any time up to `end`.

        With an empty place, only the rules for all places count.
        """
        key = as_words(place) if place else None
        for keys, since, until in self.pauses:
            if since <= (end or time) and time < until and (not keys or key in keys):
                return "paused"
        for keys, hours in self.private:
            if (not keys or key in keys) and (hours is None or self._reaches_into(hours, time, end)):
                return "private hours" if hours else "private place"
        return None

    def _reaches_into(self, hours: Hours, time: Milliseconds, end: Milliseconds | None) -> bool:
        """What ends just as they begin does not."""
        start = self._on_the_homes_clock(time)
        return hours.cover(start) or (end is not None and hours.begin_between(start, self._on_the_homes_clock(end)))

    def _on_the_homes_clock(self, time: Milliseconds) -> Milliseconds:
        return on_the_clock(time) if self.zone == tuple(zone_mark()) else time + self.offset


@dataclass(frozen=True)
class PrivacyRule:
    """A pause, a private place, private hours or an opt-out. `lift` takes its number.

    With no `place` it is for all places, and with no `days` for every day. `has_face` is whether the cameras can
    recognise whoever opted out.
    """

    number: int
    kind: RuleKind
    say: str
    since: datetime
    until: datetime | None
    place: str | None
    hours: str | None
    days: list[str]
    has_face: bool


@dataclass(frozen=True)
class PrivacyState:
    """Whether any camera may watch now, and the rules that stand."""

    watching: bool
    say: str
    rules: list[PrivacyRule]
