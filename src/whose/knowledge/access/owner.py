"""Having a home's folder open: turns for threads, and a fresh start after a failure."""

import logging
import shutil
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from whose.errors import StoreError
from whose.knowledge.access.upkeep import Upkeep
from whose.knowledge.home import Home
from whose.query.saying import wording
from whose.store.folder import SCRATCH
from whose.store.opening import open_store

if TYPE_CHECKING:
    from whose.store.sandbox.pool import Pool

_LONGEST_TURN = 0.05
"""Seconds, for work that can be done in steps."""

_log = logging.getLogger(__name__)


class Owner:
    """The caller has the folder to itself. `server` is a SPARQL server's address, as the user gave it just now."""

    def __init__(self, folder: Path, server: str | None, *, create: bool) -> None:
        self.folder = folder
        self._lock, self._publishing = threading.RLock(), threading.Lock()
        self._is_closed = False
        self._pools: dict[type, Pool] = {}
        shutil.rmtree(folder / SCRATCH, ignore_errors=True)
        self._home: Home | None = Home(open_store(folder, server, create=create))
        self._upkeep = Upkeep(self.forget_strangers)
        try:
            self.forget_strangers()
        except BaseException:
            self.close()
            raise

    @contextmanager
    def turn(self, *, learned: bool = True) -> Iterator[Home]:
        """With beliefs that are up to date, unless they are not needed."""
        with self._lock:
            if self._is_closed:
                raise StoreError("this knowledge base is closed; open it again")
            home = self._home = self._home or Home(open_store(self.folder))
            try:
                if learned:
                    home.catch_up()
                yield home
            except StoreError:
                # What is held in memory may no longer be what is stored.
                with suppress(StoreError):
                    self.start_afresh()
                raise
            if home.has_listeners and home is self._home:
                # The write is made, whatever comes of this. The next turn reports a failure.
                with suppress(StoreError):
                    home.catch_up()

    @contextmanager
    def free_turn(self) -> Iterator[Home | None]:
        """None, rather than wait for another thread, for learning or for a server."""
        if not self._lock.acquire(blocking=False):
            yield None
            return
        try:
            yield self._home if self._home and self._home.store.is_at_hand else None
        finally:
            self._lock.release()

    def start_afresh(self) -> None:
        """Drop all that is in memory, in workers and in snapshots. The next turn opens the store again."""
        with self._lock:
            home, self._home = self._home, None
            for pool in list(self._pools.values()):
                pool.close()
            if home:
                home.close()

    def forget_strangers(self) -> None:
        """Nobody asked for it, so a failure fails no call. It is tried again in the next round."""
        with self._lock:
            if self._is_closed:
                return
            try:
                with self.turn(learned=False) as home:
                    home.privacy.clear_old_clothes()
                    if gone := home.forget_strangers():
                        _log.warning("Forgot %s: never named, and not met for a long time.", wording.listing(gone))
                        self.start_afresh()
            except StoreError as error:
                _log.warning("Unnamed people who have stopped coming are not forgotten yet: %s.", error)

    def publish_cycles(self) -> None:
        with self._publishing:
            self.in_short_turns(lambda home: home.published.publish_cycles())

    def in_short_turns(self, steps_in: Callable[[Home], Iterator[None]]) -> None:
        """For work that may read the whole record.

        It starts again after a rename, a merge, a forget, or a change of the cycles' length.
        """
        began_on: object = None
        while True:
            with self.turn() as home:
                if began_on != (state := (home, home.store.directory.revision, home.published.cycle_length)):
                    began_on, steps = state, steps_in(home)
                ends = time.monotonic() + _LONGEST_TURN
                if not any(time.monotonic() > ends for _ in steps):
                    return
            time.sleep(0.001)  # Or this thread would get the lock straight back.

    def pool_for(self, language: type) -> "Pool":
        from whose.store.sandbox.pool import Pool

        return self._pools.get(language) or self._pools.setdefault(language, Pool())

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            self._upkeep.stop()
            try:
                self.start_afresh()
            except StoreError as error:
                # Every write is in the store's log by now, so what the caller did has not failed.
                _log.warning("The knowledge base was closed untidily, with all its writes kept: %s.", error)
