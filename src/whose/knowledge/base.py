"""The way in: one home's knowledge."""

import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from whose.adapters.logs import Log, read_log
from whose.errors import InputError
from whose.knowledge.extras import needing_vision
from whose.knowledge.learning import Learner, checked_cycle
from whose.ontology import times
from whose.ontology.categories import Category, Definition
from whose.ontology.names import Kind
from whose.ontology.results import QueryResult
from whose.ontology.times import Time
from whose.ontology.values import Added, Ownership, Progress, Relation, Reply, Sighting, Watched, optional_name
from whose.perception.models import Models
from whose.query.candidates import Finder
from whose.store import beliefs
from whose.store.renaming import rename
from whose.store.store import Store
from whose.store.user_queries import may_read_named_graphs

if TYPE_CHECKING:
    from whose.adapters.photos import Photo
    from whose.knowledge.sight import Sight


class KnowledgeBase:
    """Who owns what in one home, kept in `folder`.

    One program has a folder open at a time, and another waits `wait` seconds for its turn. Threads may
    share an instance.
    """

    def __init__(
        self, folder: str | os.PathLike[str], *, create: bool = False, wait: float = 60, models: Models | None = None
    ) -> None:
        if "://" in str(folder):
            raise InputError(f"{folder} is an address; give the path of a folder")
        self._models = models or Models()
        self._lock = threading.RLock()
        self._store = Store(Path(folder).expanduser().absolute(), create=create, wait=wait)
        try:
            self._learner = Learner(self._store)
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> "KnowledgeBase":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._lock:
            self._store.close()

    def observe(
        self,
        person: str,
        item: str,
        *,
        category: str | None = None,
        relation: Relation = "holds",
        place: str | None = None,
        confidence: float | None = None,
        sensor: str | None = None,
        time: Time | None = None,
    ) -> Added:
        """Record that a person holds or wears an item, now unless `time` says otherwise."""
        when = times.to_datetime(times.now()) if time is None else time
        sighting = Sighting.checked(when, person, item, category, relation, place, confidence, sensor)
        with self._lock:
            return self._store.record.add([sighting])

    def ingest(self, *logs: Log, progress: Progress | None = None) -> Added:
        """Record the sightings in CSV or JSON-lines files or streams: all of them, or none."""
        with self._lock:
            added = self._store.add_all(chain.from_iterable(map(read_log, logs)), progress)
            self._learner.catch_up()
            return added

    def watch(
        self,
        source: str | os.PathLike[str] | int,
        *,
        person: str | None = None,
        place: str | None = None,
        start: Time | None = None,
        progress: Progress | None = None,
    ) -> Watched:
        """Learn from a video file, or from the webcam with this number until interrupted.

        `person` says who a recording shows, and `start` when it was made.
        """
        return self._sight.watch(source, person, place, start, progress)

    def enroll(self, name: str, photos: "Photo | Sequence[Photo]", *, category: str | None = None) -> None:
        """Learn a person's face, or with a category an item's looks."""
        self._sight.enroll(name, photos, category)

    def identify(self, photo: "Photo", *, category: str | None = None) -> str | None:
        """The name of the person in a photo, or with a category of the item. None for a stranger."""
        return self._sight.identify(photo, category)

    def rename(self, old: str, new: str, *, kind: Kind | None = None) -> None:
        """Give a person, item or place a new name. Its first name keeps working.

        Renaming a `person-1` to somebody who is already known joins the two.
        """
        with self._up_to_date():
            rename(self._store, old, new, kind)

    def define(self, category: str, *, parent: str | None = None, words: Sequence[str] = ()) -> None:
        """Add a category of items, or give one a parent or more everyday words."""
        with self._up_to_date():
            self._learner.define(Definition(category, parent, (words,) if isinstance(words, str) else tuple(words)))

    def categories(self) -> list[Category]:
        """Built in, defined, or met in a log."""
        with self._up_to_date():
            return self._learner.categories()

    @property
    def cycle(self) -> timedelta:
        """The length of the published method's learning cycle. Set it to a timedelta, or text such as `30m`."""
        with self._lock:
            return timedelta(milliseconds=self._learner.cycle_length)

    @cycle.setter
    def cycle(self, length: timedelta | str) -> None:
        with self._lock:
            self._learner.cycle_length = checked_cycle(length)

    def owners(
        self, method: Literal["default", "paper"] = "default", *, cycle: timedelta | str | None = None
    ) -> list[Ownership]:
        """The best guess for every item. `cycle` tries the published method with another cycle length."""
        if method not in ("default", "paper"):
            raise InputError(f"there is no method {method!r}; choose 'default' or 'paper'")
        if cycle is not None and method != "paper":
            raise InputError("only the published method has cycles; choose the method 'paper'")
        with self._up_to_date():
            rows = sorted(beliefs.owners(self._store.graph), key=lambda row: row.item)
            if method == "default":
                return rows
            return self._learner.paper_owners(rows, checked_cycle(self.cycle if cycle is None else cycle))

    def ask(self, text: str, *, speaker: str | None = None, at: Time | None = None) -> Reply:
        """Reply to a command or question that `speaker` says now, or at the time `at`."""
        from whose.query.dialogue import reply_to  # Loading the parser is half of a cold start.

        now = times.now() if at is None else times.milliseconds(at)
        with self._up_to_date():
            finder = Finder(self._store, self._learner.vocabulary, self._learner.categories_in_use)
            return reply_to(text, optional_name(speaker, "speaker") or None, now, finder)

    def sparql(self, query: str) -> QueryResult:
        """Run a SELECT, ASK, CONSTRUCT or DESCRIBE query."""
        with self._up_to_date():
            self._learner.publish_schema()
            if may_read_named_graphs(query):
                self._learner.publish_cycles()
            return self._store.graph.run_user_query(query)

    @contextmanager
    def _up_to_date(self) -> Iterator[None]:
        with self._lock:
            self._learner.catch_up()
            yield

    @cached_property
    def _sight(self) -> "Sight":
        with needing_vision():
            from whose.knowledge.sight import Sight
        return Sight(self._store, self._learner, self._models, self._up_to_date)
