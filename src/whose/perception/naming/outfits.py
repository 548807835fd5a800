"""Knowing somebody by their clothes, until the day ends."""

from collections.abc import Collection, Sequence

import numpy as np

from whose.ontology.days import day_of
from whose.ontology.times import Milliseconds
from whose.perception.gallery import Gallery
from whose.perception.geometry import Floats
from whose.perception.things.likeness import Likeness

_SAME_CLOTHES = 1.05
_CLEAR_LEAD = 0.75


class Outfits:
    """Each row is the number of a day, and a view. A person's latest day is kept, and the one being watched."""

    def __init__(self, gallery: Gallery) -> None:
        self._gallery = gallery

    def learn(self, person: str, time: Milliseconds, views: Sequence[Floats]) -> None:
        if not views:
            return
        day, known = day_of(time), self._gallery.views.get(person)
        if known is not None and not (is_kept := np.isin(known[:, 0], [day, max(day, known[:, 0].max())])).all():
            self._gallery.views[person] = known[is_kept]
        self._gallery.learn(person, [np.insert(view, 0, day) for view in views])

    def wearers(self, time: Milliseconds, views: Sequence[Floats], but: Collection[str]) -> list[str]:
        """Who was seen in these clothes on that day. Several, if they were dressed alike."""
        that_day = {
            person: rows[is_that_day, 1:]
            for person, rows in self._gallery.views.items()
            if person not in but and (is_that_day := rows[:, 0] == day_of(time)).any()
        }
        if not (views and that_day):
            return []
        distances = Likeness(that_day).distances(views)
        if (nearest := min(distances.values())) > _SAME_CLOTHES:
            return []
        return [person for person, distance in distances.items() if _CLEAR_LEAD * distance <= nearest]
