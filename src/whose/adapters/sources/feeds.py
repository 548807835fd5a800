"""The thread that reads one source, and what it has ready."""

import atexit
import math
import threading
from collections import deque
from collections.abc import Callable
from contextlib import closing

from whose.adapters.sources.frames import Frame, Gap, Shot, Shots
from whose.ontology.times import SECOND, Milliseconds

_READ_AHEAD = 4
_PATIENCE_SECONDS = 1


class Feed:
    """A recording waits for its frames to be taken. A live source replaces the one that was not."""

    def __init__(self, shots: Callable[[], Shots], is_live: bool) -> None:
        self._shots, self._is_live = shots, is_live
        self._thread = threading.Thread(target=self._read, name="whose-source", daemon=True)
        self._ready: deque[Frame | Gap] = deque()
        self._changed, self._wake = threading.Condition(), threading.Event()
        self._per_second = 0.0
        self._origin: Milliseconds | None = None
        self._filled_slot = -1
        self._has_ended = False
        self._failure: BaseException | None = None
        self.stopping = threading.Event()
        self.frames_read = 0

    @property
    def has_begun(self) -> bool:
        return self._thread.ident is not None

    def begin(self) -> None:
        """Until somebody listens, what is read is dropped."""
        if not self.has_begun and not self.stopping.is_set():
            atexit.register(self.stop_and_wait)
            self._thread.start()

    def listen(self, per_second: float, wake: threading.Event) -> None:
        """`wake` is set whenever there is something new to take."""
        self._wake, self._per_second = wake, per_second
        self.begin()

    def next_time(self) -> float | None:
        """Of what `take` would give, or None if there is nothing yet. The end comes before any time."""
        with self._changed:
            if self._ready:
                return self._ready[0].time
            return -math.inf if self._has_ended else None

    def take(self) -> Frame | Gap | None:
        """None is the end."""
        with self._changed:
            self._changed.notify()
            if self._ready:
                return self._ready.popleft()
        if self._failure:
            raise self._failure
        return None

    def stop(self) -> None:
        with self._changed:
            self.stopping.set()
            self._has_ended = True
            self._ready.clear()
            self._changed.notify()
        self._wake.set()

    def stop_and_wait(self, seconds: float = _PATIENCE_SECONDS) -> None:
        """A thread that is waiting for a silent camera is left to end by itself, when its wait times out."""
        self.stop()
        atexit.unregister(self.stop_and_wait)
        if self.has_begun and self._thread is not threading.current_thread():
            self._thread.join(seconds)

    def _read(self) -> None:
        try:
            with closing(self._shots()) as shots:
                for shot in shots:
                    if self._per_second and (wanted := shot if isinstance(shot, Gap) else self._if_wanted(shot)):
                        self._put(wanted)
                    if self.stopping.is_set():
                        break
        except BaseException as failure:
            self._failure = failure
        finally:
            self._has_ended = True
            self._wake.set()

    def _if_wanted(self, shot: Shot) -> Frame | None:
        """The first good frame in each slot of time."""
        self.frames_read += 1
        if self._origin is None:
            self._origin = shot.time
        # Times were rounded, so a frame at 333 is the one at a third of a second.
        slot = math.floor((shot.time - self._origin + 0.5) * self._per_second / SECOND)
        # The clock that times a live source may be set back.
        is_due = slot != self._filled_slot if self._is_live else slot > self._filled_slot
        if is_due and (frame := shot.develop(shot.time)):
            self._filled_slot = slot
            return frame
        return None

    def _put(self, new: Frame | Gap) -> None:
        with self._changed:
            if not self._is_live:
                self._changed.wait_for(lambda: len(self._ready) < _READ_AHEAD)
            elif isinstance(new, Frame):
                self._ready = deque([each for each in self._ready if isinstance(each, Gap)][:1])
            if not self.stopping.is_set():
                self._ready.append(new)
        self._wake.set()
