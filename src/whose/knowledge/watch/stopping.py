"""Ending a watch between two frames, so that nothing that was seen is lost halfway to the store."""

import signal
import threading
from collections.abc import Sequence

from whose.adapters.sources import Source

_NOTICED_WITHIN_SECONDS = 0.2


class Stopping:
    """Once `until` is set, or on an interrupt: a closed window, or a signal that would raise `KeyboardInterrupt`.

    That is Ctrl-C, and SIGTERM in a program that has given it the same handler. A second Ctrl-C does not wait.
    """

    def __init__(self, sources: Sequence[Source], until: threading.Event | None) -> None:
        self._sources, self._until = sources, until
        self._was_interrupted, self._is_over = False, threading.Event()
        is_main = threading.current_thread() is threading.main_thread()
        signals = (signal.SIGINT, signal.SIGTERM) if is_main else ()
        self._signals = [each for each in signals if signal.getsignal(each) is signal.default_int_handler]

    @property
    def is_wanted(self) -> bool:
        return self._was_interrupted or bool(self._until and self._until.is_set())

    def interrupt(self) -> None:
        self._was_interrupted = True

    def __enter__(self) -> None:
        for each in self._signals:
            signal.signal(each, self._note_signal)
        threading.Thread(target=self._stop_the_sources, name="whose-stopping", daemon=True).start()

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> bool:
        """An interrupt is how a live source is meant to end. It cuts a recording short, which the caller must hear."""
        self._is_over.set()
        for each in self._signals:
            signal.signal(each, signal.default_int_handler)
        is_live = any(each.is_live for each in self._sources)
        if self._was_interrupted and not is_live and kind is None:
            raise KeyboardInterrupt
        return is_live and kind is KeyboardInterrupt and not self._was_interrupted

    def _note_signal(self, number: int, _: object) -> None:
        """A second SIGTERM is no impatience: `timeout` sends one to the program and one to its group."""
        self.interrupt()
        if number == signal.SIGINT:
            signal.signal(number, signal.default_int_handler)

    def _stop_the_sources(self) -> None:
        """While they are broken, no frame comes by at which to stop."""
        while not self._is_over.wait(_NOTICED_WITHIN_SECONDS):
            for source in self._sources if self.is_wanted else ():
                source.stop()
