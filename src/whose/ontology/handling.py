"""What robots have done with an item, and where that leaves it. People and places are given by their ids."""

from typing import NamedTuple

from whose.ontology.space import Location
from whose.ontology.times import Milliseconds


class Handling(NamedTuple):
    """The record of one item. It is bounded, and says nothing of ownership."""

    time: Milliseconds = 0
    """When a robot last had it or came upon it. The next three say how that left it."""
    robot: str | None = None
    place: str | None = None
    person: str | None = None
    misses: tuple[tuple[str, Milliseconds], ...] = ()
    """Where it was looked for in vain since, and when."""
    carries: tuple[tuple[Milliseconds, Milliseconds], ...] = ()
    """The newest spans in which a robot had it."""

    @property
    def latest(self) -> Milliseconds:
        return max([self.time, *(time for _, time in self.misses)])


class Whereabouts(NamedTuple):
    placed: tuple[Milliseconds, str] | None = None
    """The place that it is believed to be in, after the time of the evidence."""
    carried_by: str | None = None
    handed_to: str | None = None
    missing_from: tuple[str, ...] = ()
    is_reported: bool = False
    """Whether a robot was the last to have it or see it."""
    time: Milliseconds = 0
    """Of the newest evidence."""
    location: Location | None = None
    """Only if the newest evidence is a sighting that has one. So its time is `time`."""
    seen_alone: Milliseconds = 0
    """When it was last seen with nobody."""
