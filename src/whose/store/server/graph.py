"""The `Graph` that is kept on a server."""

import shutil
import uuid
from collections.abc import Iterable
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Any

from whose.errors import StoreError
from whose.store.embedded import EmbeddedGraph
from whose.store.folder import scratch_of, sync
from whose.store.rdf import Change
from whose.store.server import updates
from whose.store.server.pending import Pending
from whose.store.server.reading import Reader
from whose.store.server.tenancy import Tenancy
from whose.store.server.terms import as_triple, value_of


class ServerGraph:
    """A change of several operations is first kept in the folder, and sent again from its start until it is whole."""

    def __init__(self, folder: Path, tenancy: Tenancy) -> None:
        self.revision = 0
        self._folder, self._tenancy = folder, tenancy
        self._reader = Reader(tenancy.connection, tenancy.record[1:-1])
        self._pending = Pending(folder)
        self._unfinished: Change | None = None
        self._local: EmbeddedGraph | None = None
        self._local_files = ExitStack()
        self._is_closed = False
        if left_over := self._pending.read():
            self._send(updates.requests_for(left_over, tenancy)[0])
            self._pending.clear()

    def select(self, query: str) -> list[list[Any]]:
        self._get_ready()
        variables, rows = self._reader.select(query)
        return [[value_of(row[name]) if name in row else None for name in variables] for row in rows]

    def apply(self, change: Change) -> None:
        assert not change.dropped, "named graphs are kept only in the local copy"
        self._get_ready()
        if not change.is_empty:
            self.revision += 1
            self._unfinished = change
            self._finish(change)

    def local(self) -> EmbeddedGraph:
        self._get_ready()
        if self._local is None:
            with ExitStack() as files:
                folder = scratch_of(self._folder) / uuid.uuid4().hex
                files.callback(shutil.rmtree, folder, ignore_errors=True)
                copy = files.enter_context(closing(EmbeddedGraph(folder)))
                copy.load(self._reader.quads())
                self._local, self._local_files = copy, files.pop_all()
        return self._local

    def save(self) -> None:
        """That is up to the server."""

    def relieve(self) -> None:
        if self._local:
            self._local.relieve()

    def erase_deleted(self) -> None:
        self._drop_local()

    def replace(self, source: Path) -> None:
        self._get_ready()
        self.revision += 1
        self._drop_local()
        with closing(EmbeddedGraph(source)) as restored:
            self._tenancy.check()
            self._tenancy.connection.update(f"CLEAR SILENT GRAPH {self._tenancy.record}")
            # An error that somebody keeps would keep the reader, and that the files' lock.
            with closing(as_triple(quad) for quad in restored.quads()) as triples:
                self._send(updates.insertions(triples, self._tenancy))
        try:
            spent = source.rename(f"{source}.spent")
            sync(source.parent)
        except OSError as error:
            raise StoreError(f"cannot move {source} ({error.strerror}); check the folder's disk") from error
        shutil.rmtree(spent, ignore_errors=True)

    def close(self) -> None:
        self._is_closed = True
        self._tenancy.connection.close()
        self._drop_local()

    def _get_ready(self) -> None:
        """An interrupt, unlike a failure, leaves the graph open with a change cut short."""
        if self._is_closed:
            raise StoreError("this knowledge base is closed; open it again")
        if self._unfinished:
            self._finish(self._unfinished)

    def _finish(self, change: Change) -> None:
        """Each step can be repeated."""
        requests, is_atomic = updates.requests_for(change, self._tenancy)
        if not is_atomic:
            self._pending.keep(change)
        if self._local:
            self._local.apply(change)
        self._send(requests)
        if not is_atomic:
            self._pending.clear()
        self._unfinished = None

    def _send(self, requests: Iterable[str]) -> None:
        for request in requests:
            self._tenancy.connection.update(request)
        # An update does not say whether its condition held.
        self._tenancy.check()

    def _drop_local(self) -> None:
        self._local = None
        # It is only a copy, so a failure to save it loses nothing.
        with suppress(StoreError):
            self._local_files.close()
