"""What all sources have in common."""

from abc import ABC, abstractmethod

from whose.adapters.sources.feeds import Feed
from whose.adapters.sources.frames import Shots
from whose.ontology.times import Milliseconds


class Source(ABC):
    """It was checked when it was made, and can be read once."""

    def __init__(self, name: str, start: Milliseconds | None = None, total: int | None = None) -> None:
        self.name = name
        """Safe to print."""
        self.start = start
        """When a recording began. A live source has none."""
        self.total = total
        self.is_live = start is None
        self.feed = Feed(self._shots, self.is_live)

    @property
    def frames_read(self) -> int:
        """Since watching began, with those that were skipped or dropped."""
        return self.feed.frames_read

    def stop(self) -> None:
        """Ends it, from any thread, without waiting for the device to be released."""
        self.feed.stop()

    def close(self) -> None:
        self.stop()
        self.feed.stop_and_wait()

    def __enter__(self) -> "Source":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name}>"

    @abstractmethod
    def _shots(self) -> Shots:
        """Runs on the feed's thread."""
