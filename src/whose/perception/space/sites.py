"""Where somebody or something was when it was seen."""

import math
from typing import NamedTuple

from whose.ontology.privacy import Privacy
from whose.ontology.space import Location, Point
from whose.ontology.times import Milliseconds


class Site(NamedTuple):
    place: str = ""
    location: Location | None = None
    """None for a camera that is on no map."""
    seen_in: str = ""
    """The camera's place. It is another for what is seen through a door."""

    @property
    def position(self) -> Point | None:
        return self.location.position if self.location else None

    @property
    def range(self) -> float:
        """From the camera, or 0."""
        location = self.location or Location()
        return math.dist(location.position[:2], location.seen_from) if location.position and location.seen_from else 0

    def metres_to(self, other: "Site") -> float | None:
        return math.dist(self.position, other.position) if self.position and other.position else None

    def is_forbidden(self, privacy: Privacy, time: Milliseconds) -> bool:
        is_closed = privacy.forbids(self.place, time) or privacy.forbids(self.seen_in, time)
        return bool(is_closed or (self == LOST and closed_places(privacy, time)))


NOWHERE, LOST = Site(), Site(location=Location())


def closed_places(privacy: Privacy, time: Milliseconds) -> list[tuple[str, ...]]:
    """Those that may not be watched at this time, each as all its names in words."""
    named = (rule.place_keys for rules in (privacy.pauses, privacy.private) for rule in rules)
    return [names for names in dict.fromkeys(named) if names and privacy.forbids(names[0], time)]
