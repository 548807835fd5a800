"""Work that is done now and then for as long as a home is open, even if nobody calls."""

import threading
import weakref
from collections.abc import Callable

BETWEEN_ROUNDS = 3600.0
"""Seconds."""


class Upkeep:
    """It does not keep the object of `method` alive, so a home that nobody closed is still let go."""

    def __init__(self, method: Callable[[], None]) -> None:
        stopping = self._stopping = threading.Event()
        self._method = weakref.WeakMethod(method, lambda _: stopping.set())
        threading.Thread(target=self._run, name="whose upkeep", daemon=True).start()

    def stop(self) -> None:
        """A round that has begun is not waited for."""
        self._stopping.set()

    def _run(self) -> None:
        while not self._stopping.wait(BETWEEN_ROUNDS):
            self._do_a_round()

    def _do_a_round(self) -> None:
        if method := self._method():
            method()
