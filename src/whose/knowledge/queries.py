"""Users' own SPARQL and Cypher."""

import io
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from whose.knowledge.access.operations import Front, operation
from whose.ontology.documents import Document
from whose.store.sandbox.jobs import Cypher, Sparql

if TYPE_CHECKING:
    from whose.store.store import Store


class Queries(Front):
    @operation("reads", public=False)
    def sparql(self, request: Sparql) -> Document:
        return self.run_here(request)

    @operation("reads")
    def cypher(self, query: str, parameters: dict[str, Any] | None = None) -> Document:
        """Run a Cypher query that only reads. It gives `{"columns": [...], "rows": [[...]]}`."""
        return self.run_here(Cypher.of(query, parameters))

    def recall(self, query: Sparql | Cypher) -> Document | None:
        """The result, if it is known without waiting for anything."""
        with self._link.free_turn() as home:
            known = home and home.store.memo.get(query)
        return Document(known[0], io.BytesIO(known[1])) if known else None

    def run_here(self, query: Sparql | Cypher, abandoned: threading.Event | None = None) -> Document:
        from whose.store.sandbox.reach import may_read_cycles, names_forecasts

        if known := self.recall(query):
            return known
        owner = self._link.owner
        if may_read_cycles(query):
            owner.publish_cycles()
        if names_forecasts(query):
            from whose.knowledge import forecasts

            forecasts.publish(owner)
        media_type, result = owner.pool_for(type(query)).run(
            query, self._store_with_schema, abandoned or threading.Event()
        )
        return Document(media_type, io.BytesIO(result))

    @contextmanager
    def _store_with_schema(self) -> Iterator["Store"]:
        with self._turn() as home:
            home.learner.publish_schema()
            yield home.store
