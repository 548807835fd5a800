"""The embedded triple store. Everything above it speaks standard SPARQL through `Graph`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol

import pyoxigraph

from whose.errors import StoreError
from whose.ontology.results import QueryResult
from whose.ontology.terms import PREFIXES
from whose.store import user_queries
from whose.store.rdf import Change


class Graph(Protocol):
    def select(self, query: str) -> list[list[Any]]:
        """Run one of our own queries. Cells are IRIs or lexical forms, and None where unbound."""

    def apply(self, change: Change) -> None:
        """Make the whole change, or none of it."""


class EmbeddedGraph:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        with self._reporting_failures():
            self._store: pyoxigraph.Store | None = pyoxigraph.Store(folder)
        self._unsaved = False

    def select(self, query: str) -> list[list[Any]]:
        with self._reporting_failures():
            solutions = self._open().query(query, prefixes=PREFIXES)
            assert isinstance(solutions, pyoxigraph.QuerySolutions)
            return [[None if term is None else term.value for term in row] for row in solutions]

    def apply(self, change: Change) -> None:
        if update := change.as_update():
            self._unsaved = True
            with self._reporting_failures():
                self._open().update(update, prefixes=PREFIXES)

    def run_user_query(self, query: str) -> QueryResult:
        user_queries.check(query)
        with self._reporting_failures():
            return user_queries.collect(self._open().query(query, prefixes=PREFIXES))

    def save(self) -> None:
        """Changes already survive the process. After this they survive a power cut."""
        if self._unsaved:
            with self._reporting_failures():
                self._open().flush()
            self._unsaved = False

    def close(self) -> None:
        try:
            self.save()
        finally:
            self._store, self._unsaved = None, False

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
            raise StoreError(
                f"the store in {self._folder.parent} failed ({error}); check its disk's space and permissions"
            ) from error
