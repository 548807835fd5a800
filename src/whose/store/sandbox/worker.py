"""The program that runs users' queries: jobs on standard input, and results on standard output."""

import marshal
import os
import pickle
import resource
import signal
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from whose.errors import InputError
from whose.store.derived import parts
from whose.store.sandbox import sparql
from whose.store.sandbox.jobs import Answer, Job, Sparql
from whose.store.sandbox.limits import Limits, nothing_opens
from whose.store.snapshots import SnapshotReader

if TYPE_CHECKING:
    from whose.store.sandbox.cypher import CypherGraph


class Worker:
    def __init__(self) -> None:
        self._limits = Limits.from_environment()
        self._snapshot: SnapshotReader | None = None

    def run(self, job: Job) -> Answer:
        is_new = self._snapshot is None or self._snapshot.folder != Path(job.snapshot)
        if is_new or self._snapshot is None:
            self._snapshot = SnapshotReader(Path(job.snapshot))
        self._snapshot.repeat(job.writes)
        if isinstance(job.query, Sparql):
            with self._limits.enforced():
                return sparql.run(self._snapshot.store, job.query)
        changed = [parts.HOME] if is_new or job.writes else []
        self._cypher.follow(self._snapshot, [*changed, *job.touched], job.query)
        with self._limits.enforced(), nothing_opens():
            return "application/json", self._cypher.run(job.query)

    @cached_property
    def _cypher(self) -> "CypherGraph":
        from whose.store.sandbox.cypher import CypherGraph

        return CypherGraph()


def main() -> None:
    # A core file would be a copy of the home. Signals that the parent ignores would be ignored here too.
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    for ending in (signal.SIGALRM, signal.SIGTERM):
        signal.signal(ending, signal.SIG_DFL)
    worker = Worker()
    for job in _jobs():
        try:
            reply = "", *worker.run(job)
        except InputError as error:
            reply = str(error), "", b""
        except (MemoryError, RecursionError):
            os.abort()
        marshal.dump(reply, sys.stdout.buffer)
        sys.stdout.buffer.flush()


def _jobs() -> Iterator[Job]:
    with suppress(EOFError):
        while True:
            yield pickle.load(sys.stdin.buffer)


if __name__ == "__main__":
    main()
