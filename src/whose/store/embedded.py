"""The embedded triple store."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

import pyoxigraph

from whose.errors import StoreError
from whose.store.rdf import Change
from whose.store.snapshots import Snapshot, Write, select

_WRITES_KEPT = 2_000_000
"""Characters."""
_QUADS_PER_COPY = 100_000
_ROOM_TO_OPEN = 1_000_000
"""Bytes. With less we do not try, as each failure leaves empty files behind."""
_NO_ROOM = "No space left"
"""Oxigraph gives no error number."""


class EmbeddedGraph:
    """A `Graph` in Oxigraph's files."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.revision = 0
        self._unsaved = False
        self._writes: dict[int, Write] = {}
        """By revision, from a snapshot on until there is no more room."""
        self._room_for_writes = 0
        self._store: pyoxigraph.Store | None = None
        self._is_read_only = False
        with self._reporting_failures():
            self._finish_swap()
            self._open_files()

    def select(self, query: str) -> list[list[Any]]:
        with self._reporting_failures():
            return select(self._open(), query)

    def apply(self, change: Change) -> None:
        if change.is_empty:
            return
        self.revision += 1
        write = Write.of(change)
        with self._reporting_failures():
            write.make(self._writable())
        self._unsaved = True
        if self._room_for_writes >= len(write.text):
            self._room_for_writes -= len(write.text)
            self._writes[self.revision] = write

    def quads(self) -> Iterator[pyoxigraph.Quad]:
        """Of the default graph."""
        return self._open().quads_for_pattern(None, None, None, pyoxigraph.DefaultGraph())

    def load(self, quads: Iterable[pyoxigraph.Quad]) -> None:
        """Quickly, and in no transaction."""
        self.revision += 1
        quads = iter(quads)
        with self._reporting_failures():
            # In parts, as a bulk load holds a million in memory.
            while part := list(islice(quads, _QUADS_PER_COPY)):
                self._writable().bulk_extend(part)
        self._unsaved = True

    def local(self) -> "EmbeddedGraph":
        return self

    def snapshot(self, scratch: Path) -> Snapshot:
        if self.revision not in self._writes:
            self._writes, self._room_for_writes = {}, _WRITES_KEPT
        with self._reporting_failures():
            return Snapshot(self._writable(), scratch)

    def writes_since(self, revision: int) -> list[Write] | None:
        """For a snapshot of then to repeat. None if they are too many, and a new one is the better way."""
        try:
            return [self._writes[each] for each in range(revision + 1, self.revision + 1)]
        except KeyError:
            return None

    def save(self) -> None:
        if self._unsaved:
            with self._reporting_failures():
                self._open().flush()
            self._unsaved = False

    def relieve(self) -> None:
        """Oxigraph's buffers and caches have no setting, and go only when it is closed."""
        self.close()
        with self._reporting_failures():
            self._open_files()

    def erase_deleted(self) -> None:
        """By a copy to fresh files, as Oxigraph's own keep all text that they ever held."""
        fresh, _ = self._spare_folders()
        shutil.rmtree(fresh, ignore_errors=True)
        with closing(EmbeddedGraph(fresh)) as copy:
            copy.load(self.quads())
        self.replace(fresh)

    def replace(self, source: Path) -> None:
        self.revision += 1
        self.close()
        with self._reporting_failures():
            self._folder.rename(self._spare_folders()[1])
            source.rename(self._folder)
            self._finish_swap()
        self.relieve()

    def close(self) -> None:
        try:
            self.save()
        finally:
            self._store, self._unsaved = None, False

    def _spare_folders(self) -> tuple[Path, Path]:
        return Path(f"{self._folder}.fresh"), Path(f"{self._folder}.stale")

    def _finish_swap(self) -> None:
        """A fresh copy is whole only if the graph has been moved aside for it."""
        fresh, _ = spares = self._spare_folders()
        if fresh.exists() and not self._folder.exists():
            fresh.rename(self._folder)
        for spare in filter(Path.exists, spares):
            shutil.rmtree(spare)

    def _open_files(self) -> None:
        """Opening them for writing writes, so on a full disk they are opened for reading."""
        if not self._folder.exists() or shutil.disk_usage(self._folder).free >= _ROOM_TO_OPEN:
            try:
                self._store, self._is_read_only = pyoxigraph.Store(self._folder), False
                return
            except OSError as error:
                if _NO_ROOM not in str(error):
                    raise
        self._store, self._is_read_only = pyoxigraph.Store.read_only(str(self._folder)), True

    def _writable(self) -> pyoxigraph.Store:
        if self._is_read_only and self._store is not None:
            self.relieve()  # There may be room by now.
            if self._is_read_only:
                raise OSError(_NO_ROOM)
        return self._open()

    def _open(self) -> pyoxigraph.Store:
        if self._store is None:
            raise StoreError("this knowledge base is closed; open it again")
        return self._store

    @contextmanager
    def _reporting_failures(self) -> Iterator[None]:
        try:
            yield
        except StoreError:
            raise
        except (OSError, RuntimeError) as error:
            if _NO_ROOM in str(error):
                raise StoreError(f"the disk of {self._folder.parent} is full; free some space and try again") from error
            raise StoreError(
                f"the store in {self._folder.parent} failed ({error}); check its disk's space and permissions"
            ) from error
