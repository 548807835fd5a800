"""Things in somebody's hands that may be another's, or a new one like it. They wait until more such occasions tell."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from whose.ontology.times import DAY, MINUTE, SECOND, Milliseconds
from whose.perception.following.tracks import Carry
from whose.perception.gallery import MOST_VIEWS, Gallery
from whose.perception.geometry import Floats
from whose.perception.things.likeness import Likeness

_VIEWS_OF_ONE = 6
_ONE_OCCASION = 10 * MINUTE
_SAME_THING = 0.85
_SIGHTING_EVERY = MINUTE
_WHEN = 4
"""A row begins with the day, the second of that day, the seconds that it lasted, and whether the thing was worn."""


class Doubt(NamedTuple):
    start: Milliseconds
    end: Milliseconds
    is_worn: bool
    views: Floats

    @classmethod
    def of(cls, carries: Sequence[Carry], views: Sequence[Floats]) -> "Doubt":
        start, end = (carry.time // SECOND * SECOND for carry in (carries[0], carries[-1]))
        return cls(start, end, carries[0].relation == "wears", np.array(views[:: -(-len(views) // _VIEWS_OF_ONE)]))

    def carries(self) -> list[Carry]:
        times = sorted({*range(self.start, self.end, _SIGHTING_EVERY), self.end})
        return [Carry(time, "wears" if self.is_worn else "holds") for time in times]

    def adjoins(self, other: "Doubt") -> bool:
        return max(self.start, other.start) - min(self.end, other.end) < _ONE_OCCASION


class Doubts:
    """By person, the latest few."""

    def __init__(self, gallery: Gallery) -> None:
        self._gallery = gallery

    def like(self, person: str, now: Doubt) -> list[Doubt]:
        """Those of this person that seem to be of the same thing."""
        doubts = self._of(person)
        distances = (
            Likeness({str(n): each.views for n, each in enumerate(doubts)}).distances(now.views) if doubts else {}
        )
        return [doubts[int(number)] for number, distance in distances.items() if distance <= _SAME_THING]

    def replace(self, person: str, settled: Sequence[Doubt], new: Sequence[Doubt] = ()) -> None:
        gone = {each.start for each in settled}
        rows = [
            [*divmod(each.start // SECOND, DAY // SECOND), (each.end - each.start) // SECOND, each.is_worn, *view]
            for each in [*(each for each in self._of(person) if each.start not in gone), *new]
            for view in each.views
        ]
        self._gallery.views[person] = np.array(rows[-MOST_VIEWS:], np.float32)

    def _of(self, person: str) -> list[Doubt]:
        occasions: dict[tuple[int, ...], list[Floats]] = {}
        for row in self._gallery.views.get(person, ()):
            occasions.setdefault(tuple(map(int, row[:_WHEN])), []).append(row[_WHEN:])
        return [
            Doubt(start := day * DAY + second * SECOND, start + lasted * SECOND, bool(is_worn), np.array(views))
            for (day, second, lasted, is_worn), views in occasions.items()
        ]
