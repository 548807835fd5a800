"""The processes that `test_crashes.py` kills. They are forked from one that has the imports done and no store open."""

import multiprocessing
import os
import select
import signal
import time
from contextlib import ExitStack, contextmanager, suppress
from unittest.mock import patch

import whose
from whose.interfaces import cli

_PATIENCE = 300
"""Seconds, only so that a hang ends."""

_forks = multiprocessing.get_context("forkserver")
_forks.set_forkserver_preload(
    [
        "pytest",  # Each child imports the main program.
        "unittest.mock",
        "whose.adapters.service",
        "whose.interfaces.cli",
        "whose.interfaces.http.service",
        "whose.knowledge.access.owner",
        "whose.reasoning.beliefs",
        "whose.store.backups",
        "whose.store.erasing.forgetting",
    ]
)


class Program:
    """Makes the calls that it is sent. The `victim` has the folder open: this program, or a service that it uses."""

    def __init__(self, pipe, victim):
        self._pipe, self._victim = pipe, victim
        self.was_busy_at_the_kill = False

    def begin(self, call):
        self._pipe.send(call)
        assert _receive(self._pipe) == "begun"

    def has_ended(self, within=0):
        return bool(select.select([self._pipe], [], [], within)[0])

    def kill_the_victim(self):
        self._victim.kill()
        self.was_busy_at_the_kill = not self.has_ended()
        self._victim.join()
        assert self._victim.exitcode == -signal.SIGKILL

    def seconds_taken(self):
        """None unless the call was acknowledged."""
        try:
            return _receive(self._pipe)
        except EOFError:
            return None


def ingest_one_batch(log, kb):
    def interrupt(done, total):
        assert done < total
        raise KeyboardInterrupt

    with suppress(KeyboardInterrupt):
        kb.ingest(log, progress=interrupt)


@contextmanager
def program_on(folder, *, served):
    with ExitStack() as running:
        service = running.enter_context(_child(_serve, folder))[1] if served else None
        pipe, caller = running.enter_context(_child(_make_calls, folder))
        yield Program(pipe, service or caller)


@contextmanager
def _child(main, folder):
    ours, theirs = _forks.Pipe()
    process = _forks.Process(target=main, args=(theirs, folder))
    process.start()
    theirs.close()
    try:
        with ours:
            _receive(ours)
            yield ours, process
    finally:
        process.terminate()
        process.join()


def _receive(pipe):
    assert pipe.poll(_PATIENCE), "the program hangs"
    return pipe.recv()


def _make_calls(pipe, folder):
    with whose.KnowledgeBase(folder) as kb, suppress(EOFError, whose.UnreachableError):
        pipe.send("ready")
        while call := pipe.recv():
            pipe.send("begun")
            began = time.perf_counter()
            call(kb)
            pipe.send(time.perf_counter() - began)


def _serve(pipe, folder):
    # What it prints once it is serving is the sign that it is ready.
    with patch("click.echo", lambda line, **_: pipe.send(line)), patch.dict(os.environ, WHOSE_TOKEN="for-a-test"):
        cli.main(["--db", str(folder), "serve", "--port", "0"])
