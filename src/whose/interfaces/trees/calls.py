"""Calling the knowledge base from a tree without holding up a tick."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Generic, TypeVar

from whose import UnreachableError

_T = TypeVar("_T")
_BETWEEN_TRIES = 0.5


class Call(Generic[_T]):
    """It runs in a thread of its own. While the service is out of reach, it is tried again for `patience` seconds."""

    def __init__(self, work: Callable[[], _T], *, patience: float, after: float = 0) -> None:
        self._outcome: Future[_T] = Future()
        self._abandoned = threading.Event()
        threading.Thread(target=self._run, args=(work, patience, after), name="whose call", daemon=True).start()

    @property
    def is_done(self) -> bool:
        return self._outcome.done()

    def result(self) -> _T:
        return self._outcome.result()

    def abandon(self) -> None:
        """A try that has begun still runs to its end."""
        self._abandoned.set()

    def _run(self, work: Callable[[], _T], patience: float, pause: float) -> None:
        gives_up = time.monotonic() + pause + patience
        while not self._abandoned.wait(pause):
            try:
                self._outcome.set_result(work())
                return
            except Exception as error:
                if not isinstance(error, UnreachableError) or time.monotonic() > gives_up:
                    self._outcome.set_exception(error)
                    return
            pause = _BETWEEN_TRIES
