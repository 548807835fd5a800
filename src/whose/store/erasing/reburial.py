"""Finding in a backup those whom the home has forgotten since."""

import re
from collections.abc import Collection, Iterator

from whose.ontology.names import Kind
from whose.ontology.statements import Correction
from whose.store.erasing.tombstones import Tombstone
from whose.store.record import telling
from whose.store.record.directory import Directory, Entity
from whose.store.store import Store

_NUMBERED = re.compile(r".*-\d+")
_KINDS: tuple[Kind, ...] = ("person", "item")


class Reburial:
    """`living` is the directory of the home that has the tombstones."""

    def __init__(self, restored: Store, tombstones: Collection[Tombstone], living: Directory) -> None:
        self._store, self._tombstones, self._living = restored, tombstones, living

    def entities(self) -> Iterator[Entity]:
        """One that is merged into somebody who stays is first taken out again."""
        directory = self._store.directory
        for kept in [each for kind in _KINDS for each in directory.all(kind)]:
            if self._is_forgotten(kept):
                yield kept
                continue
            for merged in filter(self._is_forgotten, directory.with_merged(kept)):
                self._unmerge(merged)
                if entity := directory.find(merged.kind, merged.id):
                    yield entity

    def names_in_history(self) -> list[str]:
        """The history may know somebody by a name that the backup's graph does not."""
        phrases = self._store.history.phrases() if self._tombstones else ()
        return [each for each in phrases if any(self._names(kind, each) for kind in _KINDS)]

    def _is_forgotten(self, entity: Entity) -> bool:
        """An id such as `person-1` is given out again, and a name can pass to somebody else."""
        has_the_id, has_the_name = self._names(entity.kind, entity.id), self._names(entity.kind, entity.name)
        if has_the_id:
            return has_the_name or not _NUMBERED.fullmatch(entity.id)
        return has_the_name and not self._living.own(entity.kind, entity.id)

    def _names(self, kind: Kind, name: str) -> bool:
        return any(each.is_of(kind, name) for each in self._tombstones)

    def _unmerge(self, entity: Entity) -> None:
        for entry in list(self._store.statements.entries):
            said = entry.said
            if isinstance(said, Correction) and said.merges and getattr(said, entity.kind) == entity.id:
                telling.take_back(self._store, entry)
