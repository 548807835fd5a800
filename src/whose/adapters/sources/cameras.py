"""A live source that connects again whenever it breaks."""

import logging
import socket
import threading
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager, suppress
from itertools import islice

from whose.adapters.sources.frames import Gap, Shot, Shots
from whose.adapters.sources.source import Source
from whose.errors import InputError
from whose.ontology import times

OPENING_SECONDS = 10.0
SILENCE_SECONDS = 5.0
FIRST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS = 0.5, 8.0

Connection = Generator[Shot, None, None]
"""It raises an InputError if it cannot be made, and ends when it breaks."""

_FRAMES_TO_TRY = 10

_log = logging.getLogger(__name__)


class Camera(Source):
    """It reads from the start, or else frames would queue up while the models load, and be taken for new."""

    def __init__(self, name: str, connect: Callable[["Camera"], Connection]) -> None:
        super().__init__(name)
        self._connect, self._connection = connect, connect(self)
        self._line: socket.socket | None = None
        self._line_lock = threading.Lock()
        if not any(shot.develop(shot.time) for shot in islice(self._connection, _FRAMES_TO_TRY)):
            self._connection.close()
            raise InputError(f"{name} sends no video; check that it is switched on and not in use")
        self.feed.begin()

    def stop(self) -> None:
        super().stop()
        with self._line_lock, suppress(OSError):
            if self._line:
                self._line.shutdown(socket.SHUT_RDWR)

    @contextmanager
    def hanging_up(self, descriptor: int) -> Iterator[None]:
        """Lets `stop` end a wait on this socket."""
        self._line = socket.socket(fileno=socket.dup(descriptor))
        try:
            yield
        finally:
            with self._line_lock:
                self._line.close()
                self._line = None

    def _shots(self) -> Shots:
        pause, is_broken, last_seen = FIRST_PAUSE_SECONDS, False, times.now()
        while True:
            began = time.monotonic()
            with suppress(InputError), closing(self._connection):
                for shot in self._connection:
                    if is_broken:
                        _log.info("%s is back.", self.name)
                    is_broken, last_seen = False, shot.time
                    yield shot
            if self.feed.stopping.is_set():
                return
            if not is_broken:
                _log.warning("%s stopped sending. Trying again until it is back.", self.name)
                is_broken = True
                if time.monotonic() - began > LONGEST_PAUSE_SECONDS:
                    pause = FIRST_PAUSE_SECONDS
                yield Gap(last_seen)
            if self.feed.stopping.wait(pause):
                return
            pause, self._connection = min(2 * pause, LONGEST_PAUSE_SECONDS), self._connect(self)
