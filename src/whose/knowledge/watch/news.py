"""The home's privacy rules and layout, kept fresh for a camera."""

import threading
from contextlib import suppress

from whose.errors import WhoseError
from whose.knowledge.sight.registry import Registry
from whose.ontology.layout import Layout

_ASKS_EVERY_SECONDS = 0.5


class News:
    """It asks on a thread of its own, as a busy or distant home is slow to answer. Meanwhile the last answer holds."""

    def __init__(self, registry: Registry) -> None:
        self._registry, self._is_over = registry, threading.Event()
        self.layout, self._layout_checksum = Layout(), 0
        self._ask()
        self._asking = threading.Thread(target=self._keep_asking, name="whose-news", daemon=True)

    def __enter__(self) -> "News":
        with suppress(WhoseError):
            self._ask()
        self._asking.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._is_over.set()
        self._asking.join(_ASKS_EVERY_SECONDS)

    def _keep_asking(self) -> None:
        while not self._is_over.wait(_ASKS_EVERY_SECONDS):
            with suppress(WhoseError):
                self._ask()

    def _ask(self) -> None:
        self.privacy = self._registry.privacy_in_force()
        self.names, layout_checksum = self._registry.checksums()
        if layout_checksum != self._layout_checksum:
            self.layout, self._layout_checksum = self._registry.whole_layout(), layout_checksum
