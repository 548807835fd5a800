"""Ending a watch between two frames, so that nothing that was seen is lost halfway to the store."""

import signal
import threading
from collections.abc import Sequence
from types import TracebackType

from whose.adapters.sources import Source

_NOTICED_WITHIN_SECONDS = 0.2


class Stopping:
    """On Ctrl-C, or once `until` is set. A second Ctrl-C does not wait."""

    def __init__(self, sources: Sequence[Source], until: threading.Event | None) -> None:
        self._sources, self._until = sources, until
        self._was_interrupted, self._is_over = False, threading.Event()
        is_main = threading.current_thread() is threading.main_thread()
        self._takes_ctrl_c = is_main and signal.getsignal(signal.SIGINT) is signal.default_int_handler

    @property
    def is_wanted(self) -> bool:
        return self._was_interrupted or bool(self._until and self._until.is_set())

    def __enter__(self) -> "Stopping":
        if self._takes_ctrl_c:
            signal.signal(signal.SIGINT, self._note_ctrl_c)
        threading.Thread(target=self._stop_the_sources, name="whose-stopping", daemon=True).start()
        return self

    def __exit__(self, kind: type[BaseException] | None, error: object, trace: TracebackType | None) -> bool:
        """Ctrl-C is how a live source is meant to end. It cuts a recording short, which the caller must hear of."""
        self._is_over.set()
        if self._takes_ctrl_c:
            signal.signal(signal.SIGINT, signal.default_int_handler)
        is_live = any(each.is_live for each in self._sources)
        if self._was_interrupted and not is_live and kind is None:
            raise KeyboardInterrupt
        return is_live and kind is KeyboardInterrupt and not self._was_interrupted

    def _note_ctrl_c(self, *_: object) -> None:
        self._was_interrupted = True
        signal.signal(signal.SIGINT, signal.default_int_handler)

    def _stop_the_sources(self) -> None:
        """While they are broken, no frame comes by at which to stop."""
        while not self._is_over.wait(_NOTICED_WITHIN_SECONDS):
            for source in self._sources if self.is_wanted else ():
                source.stop()
