"""The home's privacy rules, kept fresh for a camera."""

import threading
import time
from contextlib import suppress

from whose.errors import WhoseError
from whose.knowledge.registry import Registry
from whose.ontology.privacy import Privacy

_ASKS_EVERY_SECONDS = 0.5


class PrivacyNews:
    """It asks on a thread of its own, as a busy or distant home is slow to answer. Meanwhile the last answer holds."""

    def __init__(self, registry: Registry, latest: Privacy) -> None:
        self._registry, self.latest = registry, latest
        self._answered_at, self._is_over = time.monotonic(), threading.Event()
        self._asking = threading.Thread(target=self._keep_asking, name="whose-privacy", daemon=True)

    @property
    def is_fresh(self) -> bool:
        """The home answers, so asking it something else will not hold the camera up."""
        return time.monotonic() - self._answered_at < 4 * _ASKS_EVERY_SECONDS

    def __enter__(self) -> "PrivacyNews":
        self._ask()
        self._asking.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._is_over.set()
        self._asking.join(_ASKS_EVERY_SECONDS)

    def _keep_asking(self) -> None:
        while not self._is_over.wait(_ASKS_EVERY_SECONDS):
            self._ask()

    def _ask(self) -> None:
        with suppress(WhoseError):
            self.latest, self._answered_at = self._registry.privacy_in_force(), time.monotonic()
