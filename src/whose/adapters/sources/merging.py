"""Reading several sources at once."""

import threading
import time
from collections import deque
from collections.abc import Generator, Iterable, Sequence

from whose.adapters.sources.frames import Frame, Gap
from whose.adapters.sources.source import Source

MOST_OPEN_RECORDINGS = 8

# A signal that reaches another thread does not end the main thread's wait.
_SIGNAL_CHECK_SECONDS = 0.5
_PATIENCE_SECONDS = 1


def together(sources: Sequence[Source], per_second: float) -> Generator[tuple[Source, Frame | Gap | None], None, None]:
    """At most `per_second` frames for each second of each source, then None for its end. It closes the sources.

    Each live source has a turn, and the recordings have one between them.
    """
    wake = threading.Event()
    live = [each for each in sources if each.is_live]
    recordings = _Recordings((each for each in sources if not each.is_live), per_second, wake)
    try:
        for source in live:
            source.feed.listen(per_second, wake)
        while live or recordings.are_left:
            wake.clear()
            ready = [each for each in live if each.feed.next_time() is not None]
            for source in ready:
                if (taken := source.feed.take()) is None:
                    live.remove(source)
                yield source, taken
            if earliest := recordings.take():
                yield earliest
            elif not ready:
                wake.wait(_SIGNAL_CHECK_SECONDS)
    finally:
        _close(sources)


class _Recordings:
    """In the order of their frames' times. Each is opened when its time has come, and there is room."""

    def __init__(self, recordings: Iterable[Source], per_second: float, wake: threading.Event) -> None:
        self._waiting = deque(sorted(recordings, key=lambda each: each.start or 0))
        self._open: list[Source] = []
        self._per_second, self._wake = per_second, wake

    @property
    def are_left(self) -> bool:
        return bool(self._open or self._waiting)

    def take(self) -> tuple[Source, Frame | Gap | None] | None:
        """None until every open one has shown what comes next, so that the order does not depend on their speed."""
        times = [time for each in self._open if (time := each.feed.next_time()) is not None]
        if len(times) < len(self._open) or not self.are_left:
            return None
        has_room = self._waiting and len(self._open) < MOST_OPEN_RECORDINGS
        if has_room and all((self._waiting[0].start or 0) <= time for time in times):
            self._open.append(self._waiting.popleft())
            self._open[-1].feed.listen(self._per_second, self._wake)
            return self.take()
        source = self._open[times.index(min(times))]
        if (taken := source.feed.take()) is None:
            self._open.remove(source)
        return source, taken


def _close(sources: Sequence[Source]) -> None:
    for source in sources:
        source.stop()
    deadline = time.monotonic() + _PATIENCE_SECONDS
    for source in sources:
        source.feed.stop_and_wait(max(deadline - time.monotonic(), 0))
