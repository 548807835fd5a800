"""Views of a thing that somebody showed to the robot. They last as long as the statement that came with them."""

import zlib
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from whose.store.record import telling
from whose.store.record.statements import Entry
from whose.store.store import Store

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_SETTING = "lessons"


class _Lesson(NamedTuple):
    """It names no item, so a forget need not change it."""

    statement: list[int]
    """Its number and time."""
    checksums: list[int]
    introduces: bool


class Lessons:
    def __init__(self, store: Store, before_a_change: Callable[[], None]) -> None:
        self._store, self._before_a_change = store, before_a_change

    def add(self, statement: Entry, item: str, model: str, views: bytes, *, introduces: bool) -> None:
        from whose.store import galleries

        galleries.check_names("things", model)
        store, rows = self._store, galleries.from_bytes(views)
        path = galleries.gallery_file(store.folder, "things", model)
        known = {_checksum(row) for each in galleries.read(path, str).values() for row in each}
        # A photo may be shown twice, and undoing the second time must not undo the first.
        new = rows[[_checksum(row) not in known for row in rows]]
        if len(new):
            self._keep([*self._all(), _Lesson([statement.number, statement.time], [*map(_checksum, new)], introduces)])
            self._before_a_change()
            store.graph.save()
            galleries.extend(path, {item: new})

    def follow_their_statements(self) -> None:
        """An item that only its lesson named goes with it."""
        if not (lessons := self._all()):
            return
        standing = {(entry.number, entry.time) for entry in self._store.statements.entries}
        undone = [lesson for lesson in lessons if tuple(lesson.statement) not in standing]
        for lesson in undone:
            self._unlearn(lesson)
        if undone:
            self._keep([lesson for lesson in lessons if lesson not in undone])

    def _unlearn(self, lesson: _Lesson) -> None:
        from whose.store import galleries

        items = set()

        def others(item: str, rows: "NDArray[np.float32]") -> "NDArray[np.float32]":
            kept = rows[[_checksum(row) not in lesson.checksums for row in rows]]
            items.update([item] if len(kept) < len(rows) else [])
            return kept

        self._before_a_change()
        galleries.sift(self._store.folder, "things", others)
        for item in items if lesson.introduces else ():
            telling.remove_if_unused(self._store, "item", item)

    def _all(self) -> list[_Lesson]:
        return [_Lesson(*each) for each in self._store.settings.get(_SETTING, ())]

    def _keep(self, lessons: list[_Lesson]) -> None:
        self._store.settings.set(_SETTING, lessons)


def _checksum(view: "NDArray[np.float32]") -> int:
    return zlib.crc32(view.tobytes())
