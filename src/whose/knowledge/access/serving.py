"""What a service needs of a knowledge base."""

import json
import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from typing import IO, TYPE_CHECKING

from whose.adapters.logs.reading import read_posted
from whose.errors import InputError, StoreError
from whose.knowledge.access.link import FolderLink
from whose.knowledge.access.operations import operations_of
from whose.knowledge.copies import Copies
from whose.knowledge.front.base import KnowledgeBase
from whose.knowledge.intake import Intake
from whose.knowledge.page.cameras import Cameras
from whose.knowledge.page.front import Page
from whose.knowledge.queries import Queries
from whose.knowledge.setup.given_places import Receipts
from whose.knowledge.sight.registry import Registry
from whose.ontology.documents import Document
from whose.ontology.values import Added, Reply
from whose.ontology.written_times import DateOrder
from whose.store.folder import Address
from whose.store.sandbox.jobs import Cypher, Sparql
from whose.store.tokens import Tokens

if TYPE_CHECKING:
    from whose.adapters.neo4j import Destination

_log = logging.getLogger(__name__)


class Served:
    def __init__(self, kb: KnowledgeBase) -> None:
        if not isinstance(link := kb._link, FolderLink):
            raise InputError("only a folder can be served; this is another service's address")
        self._link, self._intake, self._queries = link, Intake(link), Queries(link)
        self.folder, self.tokens = link.folder, Tokens(link.folder)
        self.page, self.cameras = Page(kb), Cameras(link.live.overlays, link.folder)
        others = Copies(link), Registry(link), Receipts(link), self.page
        self.operations = operations_of(kb, self._intake, self._queries, *others)
        self.changes, self.recall = kb.changes, self._queries.recall

    def query(self, query: Sparql | Cypher, abandoned: threading.Event) -> Document:
        if self._link.owns:
            return self._queries.run_here(query, abandoned)
        if isinstance(query, Sparql):
            return self._queries.sparql(query)
        return self._queries.cypher(query.query, json.loads(query.parameters))

    def add(self, posted: IO[bytes], dates: DateOrder | None, zone: str | None, person: str | None) -> Added:
        return self._intake.record(read_posted(posted, dates=dates, zone=zone, person=person))

    def run(self, calls: Sequence[Callable[[], object]]) -> list[object]:
        """The result or the error of each."""
        return list(map(_outcome, calls))

    def run_if_free(self, calls: Sequence[Callable[[], object]]) -> list[object] | None:
        """With one commit for them all. None, with nothing done, if they would have to wait."""
        with self._link.free_turn() as home:
            if home is None:
                return None
            try:
                with home.store.journal.one_commit():
                    outcomes = self.run(calls)
            except StoreError as error:
                _log.warning("Some commands are not in the history, and their goals have no ids: %s.", error)
                return [replace(each, goal_ids=[]) if isinstance(each, Reply) else each for each in outcomes]
            return outcomes

    @contextmanager
    def announced(self, address: Address) -> Iterator[None]:
        self._link.announce(address)
        try:
            with self.cameras.offered_at(address):
                yield
        finally:
            self._link.announce(None)

    @contextmanager
    def mirrored(self, neo4j: "str | Destination") -> Iterator[None]:
        from whose.knowledge.mirroring import Mirroring

        if not self._link.owns:
            raise StoreError(f"{self.folder} is open in another program; to feed Neo4j, start this one first")
        with closing(Mirroring(self._link.owner, neo4j)) as mirroring:
            mirroring.start()
            yield


def _outcome(call: Callable[[], object]) -> object:
    try:
        return call()
    except Exception as error:
        return error
