"""Where the service's work runs."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from starlette.requests import Request

from whose.knowledge.access.serving import Served
from whose.ontology.documents import Document
from whose.store.sandbox.jobs import Cypher, Sparql

_A_WHILE = 0.1
_T = TypeVar("_T")


class Lane(ThreadPoolExecutor):
    """Threads for one kind of work, first come first served, so that no kind holds up another."""

    def run(self, work: Callable[..., _T], *arguments: Any) -> "asyncio.Future[_T]":
        return asyncio.get_running_loop().run_in_executor(self, work, *arguments)


class QuickLane:
    """For calls that take less time than a hand-over to another thread, or than a commit to the history.

    Those that come together share one turn and one commit, on the event loop if the store is free.
    """

    def __init__(self, served: Served, otherwise: Lane) -> None:
        self._served, self._otherwise = served, otherwise
        self._gathering: tuple[list[Callable[[], object]], asyncio.Task[list[object]]] | None = None

    async def run(self, work: Callable[[], object]) -> object:
        if self._gathering is None:
            self._gathering = [], asyncio.create_task(self._run_gathered())
        calls, running = self._gathering
        calls.append(work)
        position = len(calls) - 1
        if isinstance(outcome := (await running)[position], Exception):
            raise outcome
        return outcome

    async def _run_gathered(self) -> list[object]:
        assert self._gathering
        (calls, _), self._gathering = self._gathering, None
        return self._served.run_if_free(calls) or await self._otherwise.run(self._served.run, calls)


class QueryLane(Lane):
    """Dashboards ask the same thing at the same time, and then one thread's answer serves them all."""

    def __init__(self, served: Served) -> None:
        # Many, as the workers take one look at the store for all who are waiting inside.
        super().__init__(64)
        self._served = served
        self._running: dict[Sparql | Cypher, asyncio.Future[Document]] = {}
        self.is_ending = False

    async def answer(self, query: Sparql | Cypher, request: Request) -> Document:
        if running := self._running.get(query):
            # Its result may be from before a write that this caller knows of. What is remembered never is.
            await asyncio.wait([running], timeout=_A_WHILE)
        if known := self._served.recall(query):
            return known
        abandoned = threading.Event()
        self._running[query] = running = self.run(self._served.query, query, abandoned)
        try:
            while not (await asyncio.wait([running], timeout=_A_WHILE))[0]:
                if self.is_ending or await request.is_disconnected():
                    abandoned.set()
            return running.result()
        finally:
            self._running.pop(query, None)
