"""The workers, as the store sees them."""

import marshal
import pickle
import select
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path

from whose.errors import InputError, StoreError
from whose.ontology.processes import child_environment
from whose.store.folder import scratch_of
from whose.store.sandbox import reach
from whose.store.sandbox.jobs import LONGEST_QUERY, Answer, Cypher, Job, Sparql
from whose.store.sandbox.limits import Limits
from whose.store.snapshots import Snapshot, Write
from whose.store.store import Store

_MOST_AT_ONCE = 4
_MOST_IDLE = 2
_LARGEST_REMEMBERED = 50_000
_QUICK = 0.25
"""Seconds. Quick queries take turns on one worker, since each worker has to repeat every write."""

_Turn = Callable[[], AbstractContextManager[Store]]


class _WorkerFailedError(StoreError):
    pass


class Pool:
    """For one query language. A slow query keeps its worker, and the next gets another."""

    def __init__(self) -> None:
        self._room, self._queue = threading.Semaphore(_MOST_AT_ONCE), threading.Lock()
        self._workers: set[_Worker] = set()
        self._idle: list[_Worker] = []

    def run(self, query: Sparql | Cypher, turn: _Turn, abandoned: threading.Event) -> Answer:
        """It has the `turn` at the store only to note what is new, and once serves all who were waiting by then."""
        if len(query.query) > LONGEST_QUERY:
            raise InputError(f"the query has over {LONGEST_QUERY:,} characters; split it up")
        try:
            return self._run(query, turn, abandoned)
        except _WorkerFailedError:
            # It may have failed to write to its snapshot. A new one only reads.
            return self._run(query, turn, abandoned)

    def _run(self, query: Sparql | Cypher, turn: _Turn, abandoned: threading.Event) -> Answer:
        asked_at = time.monotonic()
        with ExitStack() as place_in_the_queue:
            place_in_the_queue.enter_context(self._queue)
            with self._room, self._lent(asked_at, turn) as worker:
                if known := worker.recall(query):
                    return known
                _check_wanted(abandoned)
                worker.begin(query)
                while not worker.has_ended(_QUICK):
                    place_in_the_queue.close()
                    _check_wanted(abandoned)
                return worker.result(query)

    def close(self) -> None:
        """End all workers, and with them all that they hold. Call it during a turn."""
        workers, idle, self._workers, self._idle = self._workers, self._idle, set(), []
        for worker in workers:
            worker.kill()
        for worker in idle:
            worker.close()

    def _take(self, asked_at: float, turn: _Turn) -> "_Worker":
        with suppress(IndexError):  # `close` may empty the list at any moment.
            if self._idle[-1].current_at > asked_at and self._idle[-1].is_ready:
                return self._idle.pop()
        with turn() as store:
            while self._idle and not self._idle[-1].is_ready:
                self._retire(self._idle.pop())
            self._workers.add(worker := self._idle.pop() if self._idle else _Worker(scratch_of(store.folder)))
            try:
                worker.follow(store)
            except BaseException:
                self._retire(worker)
                raise
        return worker

    @contextmanager
    def _lent(self, asked_at: float, turn: _Turn) -> Iterator["_Worker"]:
        worker = self._take(asked_at, turn)
        try:
            yield worker
        finally:
            if worker.is_ready and len(self._idle) < _MOST_IDLE:
                self._idle.append(worker)
            else:
                self._retire(worker)

    def _retire(self, worker: "_Worker") -> None:
        self._workers.discard(worker)
        worker.close()


def _check_wanted(abandoned: threading.Event) -> None:
    if abandoned.is_set():
        raise _cut_short()


def _cut_short() -> StoreError:
    return StoreError("the query was cut short by a forget, a restore or a shutdown; run it again")


class _Worker:
    def __init__(self, folder: Path) -> None:
        self.current_at = 0.0
        """When its snapshot was last known to be the store as it is."""
        self._snapshot: Snapshot | None = None
        self._revision = 0
        self._writes: list[Write] = []
        self._touches_seen: int | None = None
        self._touched: list[str] = []
        self._limits, self._is_busy = Limits.from_environment(), False
        self._process = subprocess.Popen(
            [sys.executable, "-m", "whose.store.sandbox.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=folder,
            env=child_environment(),
            start_new_session=True,
        )
        assert self._process.stdin
        assert self._process.stdout
        self._jobs, self._results = self._process.stdin, self._process.stdout

    @property
    def is_ready(self) -> bool:
        return not self._is_busy and self._process.poll() is None

    def follow(self, store: Store) -> None:
        """Note what it will need to be as the store is now."""
        graph = store.graph.local()
        if self._snapshot and (writes := graph.writes_since(self._revision)) is not None:
            self._writes += writes
        else:
            self._snapshot, self._writes = store.snapshot(), []
        self.current_at, self._revision, self._memo = time.monotonic(), graph.revision, store.memo
        self._touched += store.touches.since(self._touches_seen)
        self._touches_seen = store.touches.count

    def recall(self, query: Sparql | Cypher) -> Answer | None:
        return self._memo.get(query)

    def begin(self, query: Sparql | Cypher) -> None:
        assert self._snapshot
        job = Job(query, str(self._snapshot.folder), self._writes, self._touched)
        self._is_busy, self._writes, self._touched = True, [], []
        with suppress(BrokenPipeError):
            pickle.dump(job, self._jobs)
            self._jobs.flush()

    def has_ended(self, within: float) -> bool:
        ending = select.poll()
        ending.register(self._results, select.POLLIN)
        return bool(ending.poll(within * 1000))

    def result(self, query: Sparql | Cypher) -> Answer:
        try:
            complaint, media_type, body = marshal.load(self._results)
        except EOFError:
            raise self._cause_of_death() from None
        self._is_busy = False
        if complaint:
            raise InputError(complaint)
        if len(body) <= _LARGEST_REMEMBERED and reach.is_repeatable(query):
            self._memo[query] = media_type, body
        return media_type, body

    def kill(self) -> None:
        self._process.terminate()
        self._process.wait()

    def close(self) -> None:
        self.kill()
        self._snapshot = None
        self._results.close()
        with suppress(BrokenPipeError):
            self._jobs.close()

    def _cause_of_death(self) -> Exception:
        match -self._process.wait():
            case signal.SIGALRM:
                return self._limits.out_of_time()
            case signal.SIGABRT | signal.SIGSEGV | signal.SIGBUS | signal.SIGKILL:
                return self._limits.out_of_memory()
            case signal.SIGTERM:
                return _cut_short()
            case status:
                return _WorkerFailedError(f"the query's process ended with status {-status}; check the disk's space")
