"""The people whom a camera made up and nobody has named, and when each was last met."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import count
from pathlib import Path
from time import monotonic

from whose.ontology.names import is_made_up
from whose.ontology.times import DAY, SECOND, Milliseconds, now
from whose.store import rdf
from whose.store.erasing.tombstones import Tombstones
from whose.store.record.directory import Directory, Entity
from whose.store.settings import Settings

_USUALLY_KEPT = 30 * DAY
_STEPS = 30
"""A meeting is written down once the last is a day old, or this part of the time for which they are kept."""
_EARLIEST_TRUE_TIME = 1_735_689_600 * SECOND
"""The start of 2025. A clock that shows less has not been set."""


class Unnamed:
    def __init__(self, directory: Directory, settings: Settings, tombstones: Tombstones) -> None:
        self._directory, self._settings, self._tombstones = directory, settings, tombstones
        self._met_here: dict[str, float] = {}
        """Since the store was opened, on a clock that never jumps."""

    @property
    def kept_for(self) -> Milliseconds | None:
        """None for ever."""
        length: Milliseconds | None = self._settings.get("keep-unnamed", _USUALLY_KEPT)
        return length

    @kept_for.setter
    def kept_for(self, length: Milliseconds | None) -> None:
        self._settings.set("keep-unnamed", length)

    def all(self) -> list[Entity]:
        """Not one whom somebody with a name was merged into."""
        people = self._directory.all_with_merged("person")
        named = {self._directory.id_for("person", each.id) for each in people if each.last_met is None}
        return [each for each in people if not each.merged_into and each.id not in named]

    def overdue(self) -> list[Entity]:
        if self.kept_for is None:
            return []
        since = now() - self.kept_for
        late = [each for each in self.all() if _is_before(each, since)]
        return [each for each in late if all(_is_before(part, since) for part in self._directory.with_merged(each))]

    def make_up(self, stem: str) -> str:
        """No number is used twice, or what is still on its way about the first would be taken for the second's."""
        number = next(each for each in count(self._last_number + 1) if self._is_free(f"{stem}-{each}"))
        self._settings.set("people-made-up", number)
        entity = replace(Entity.named("person", f"{stem}-{number}"), last_met=now())
        self._directory.write([entity], rdf.Change())
        self._met_here[entity.id] = monotonic()
        return entity.id

    def meet(self, people: Iterable[str]) -> None:
        """Those with a name are passed over."""
        found = (self._directory.find("person", person) for person in people)
        if met := [each.id for each in found if each and each.last_met is not None]:
            self._met_here |= dict.fromkeys(met, monotonic())
            self.follow_the_clock()

    def follow_the_clock(self) -> None:
        """Write down the meetings as the clock now dates them, so that setting it makes none of them look old."""
        time, steady, step = now(), monotonic(), min(DAY, (self.kept_for or _USUALLY_KEPT) // _STEPS)
        changed = []
        for person in self._directory.all_with_merged("person"):
            if person.last_met is None:
                continue
            if person.id in self._met_here:
                met = max(0, time - round((steady - self._met_here[person.id]) * SECOND))
            else:
                met = person.last_met if _is_true(person.last_met) else time
            # An unset clock's time is written too: it says that their time starts when the clock is set.
            if met >= person.last_met + step or _is_true(met) != _is_true(person.last_met):
                changed.append(replace(person, last_met=met))
        if changed:
            self._directory.write(changed, rdf.Change())

    def go_on_from(self, living: "Unnamed") -> None:
        """For a backup that is being restored: it does not know who has come since."""
        if living._last_number > self._last_number:
            self._settings.set("people-made-up", living._last_number)
        self.meet(each.id for each in self.all() if living._directory.own("person", each.id))

    def adopt_earlier_ones(self, folder: Path) -> None:
        """Once, for a home from before meetings were written down. A name from a log has a `first_seen`."""
        if self._settings.get("people-made-up") is not None:
            return
        people = (each for each in self._directory.all_with_merged("person") if each.first_seen is None)
        if found := [each for each in people if is_made_up(each.id) and each.name == each.id]:
            from whose.store import galleries  # NumPy is slow to load.

            faces = galleries.subjects(folder, "faces")
            self._directory.write([replace(each, last_met=now()) for each in found if each.id in faces], rdf.Change())
        self._settings.set("people-made-up", 0)

    @property
    def _last_number(self) -> int:
        return int(self._settings.get("people-made-up", 0))

    def _is_free(self, name: str) -> bool:
        is_buried = any(each.is_of("person", name) for each in self._tombstones.all)
        return not (is_buried or self._directory.find("person", name))


def _is_true(time: Milliseconds) -> bool:
    return time >= _EARLIEST_TRUE_TIME


def _is_before(person: Entity, time: Milliseconds) -> bool:
    return person.last_met is not None and _is_true(person.last_met) and person.last_met < time
