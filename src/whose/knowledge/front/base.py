"""The way in: one home's knowledge."""

import json
import os
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import timedelta
from functools import cached_property, partial
from itertools import chain
from typing import IO, TYPE_CHECKING, Any

from whose.adapters import files
from whose.errors import UnreachableError
from whose.knowledge.access.link import link_to
from whose.knowledge.access.operations import operation
from whose.knowledge.copies import Copies, Format, format_for
from whose.knowledge.extras import needing
from whose.knowledge.front.conversing import Conversing
from whose.knowledge.front.correcting import Correcting
from whose.knowledge.front.foreseeing import Foreseeing
from whose.knowledge.front.guarding import Guarding
from whose.knowledge.front.mapping import Mapped
from whose.knowledge.intake import Intake
from whose.knowledge.queries import Queries
from whose.knowledge.sight.picture_intake import PictureSwitch
from whose.knowledge.sight.registry import Registry
from whose.knowledge.watch.cameras import Camera, Focus, Wishes
from whose.ontology import times
from whose.ontology.categories import Category, Definition
from whose.ontology.days import Period, When
from whose.ontology.happenings import Change, Command
from whose.ontology.results import CypherResult, QueryResult
from whose.ontology.seen import Carried, Found
from whose.ontology.times import Time
from whose.ontology.values import (
    Added,
    Method,
    Ownership,
    Progress,
    Question,
    Reason,
    Relation,
    Sighting,
    Watched,
    checked_location,
)
from whose.ontology.written_times import DateOrder
from whose.perception.models import Models
from whose.query.saying import wording
from whose.store.sandbox.jobs import Sparql

if TYPE_CHECKING:
    from whose.adapters.logs.reading import Log
    from whose.adapters.photos import Photo
    from whose.adapters.sources import Watchable
    from whose.knowledge.watch.watching import Watching
    from whose.perception.attention import RoomMap


class KnowledgeBase(Conversing, Correcting, Foreseeing, Guarding, Mapped, PictureSwitch):
    """Who owns what in one home: the one kept in `folder`, or that of the service at this address, given its `token`.

    One program has a folder open at a time. If that one is serving, another works through it, and otherwise waits
    `wait` seconds for its turn. `store` is a SPARQL server to keep the record in. Threads may share an instance.
    """

    def __init__(
        self,
        folder: str | os.PathLike[str],
        *,
        create: bool = False,
        wait: float = 60,
        models: Models | None = None,
        token: str | None = None,
        store: str | None = None,
    ) -> None:
        super().__init__(link := link_to(folder, create=create, wait=wait, token=token, store=store))
        self._intake, self._queries, self._copies = Intake(link), Queries(link), Copies(link)
        self._registry = Registry(link)
        self._models = models or Models()

    def __enter__(self) -> "KnowledgeBase":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._link.close()

    def observe(
        self,
        person: str | None = None,
        item: str | None = None,
        *,
        category: str | None = None,
        relation: Relation = "holds",
        place: str | None = None,
        confidence: float | None = None,
        sensor: str | None = None,
        time: Time | None = None,
        activity: str | None = None,
        end: Time | None = None,
        surface: str | None = None,
        position: Sequence[float] | None = None,
        seen_from: Sequence[float] | None = None,
    ) -> Added:
        """Record that a person holds or wears an item, or that one is seen alone, now unless `time` says otherwise.

        A person's `activity`, or a stay alone, may have an `end`. `position` is x, y, z in metres on the robot's map,
        and `seen_from` the camera's x and y.
        """
        when = times.to_datetime(times.now()) if time is None else time
        details = category, relation, place, confidence, sensor, activity
        sighting = Sighting.checked(when, person, item, *details, checked_location(surface, position, seen_from), end)
        return self._intake.record([sighting])

    def ingest(
        self,
        *logs: "Log",
        dates: DateOrder | None = None,
        zone: str | None = None,
        person: str | None = None,
        progress: Progress | None = None,
    ) -> Added:
        """Record the sightings in CSV or JSON-lines files or streams: all of them, or none.

        `dates` says how to read `02/03/2026` if a log does not show it, and `zone` where its local times are.
        `person` is whose the rows are that name neither a person nor an item.
        """
        from whose.adapters.logs.reading import read_log

        sightings = chain.from_iterable(read_log(log, dates=dates, zone=zone, person=person) for log in logs)
        added = self._intake.record(sightings, progress)
        with suppress(UnreachableError):
            self._intake.settle()
        return added

    def watch(
        self,
        source: "Watchable | Camera",
        *more: "Watchable | Camera",
        person: str | None = None,
        place: str | None = None,
        start: Time | None = None,
        progress: Progress | None = None,
        show: bool = False,
        save: str | os.PathLike[str] | None = None,
        until: threading.Event | None = None,
        on_focus: Callable[[Focus], object] | None = None,
        room: "RoomMap | None" = None,
        on_sighting: Callable[[Sighting], object] | None = None,
    ) -> Watched:
        """Learn from videos, folders of pictures, webcams and streams, all at once, until they end or `until` is set.

        `person` says who a recording shows, and `start` when it was made. `show` and `save` draw what is seen.
        `on_focus` is told what is most worth a look: with calibrated cameras, also where that is in the `room`.
        `on_sighting` is told each sighting that is recorded.
        """
        wishes = Wishes(person, place, start, progress, show, save, until, on_focus, room, on_sighting)
        return self._watching.watch([source, *more], wishes)

    def enroll(self, name: str, photos: "Photo | Sequence[Photo]", *, category: str | None = None) -> None:
        """Learn a person's face, or with a category an item's looks."""
        self._enrolment().enroll(name, photos, category, partial(self.merge, kind="person"))

    def identify(self, photo: "Photo", *, category: str | None = None) -> str | None:
        """The name of the person in a photo, or with a category of the item. None for a stranger."""
        with self._surveyor.known() as known:
            return self._enrolment(known).identify(photo, category)

    def find(self, name: str, source: "Photo | int") -> Found:
        """Pick a person out of the crowd in a photo, a recording, or ten seconds of a webcam or stream."""
        return self._enrolment().find(name, source)

    def see(self, photo: "Photo", *, draw: str | os.PathLike[str] | None = None) -> list[Carried]:
        """Like `whose.see`, with this home's categories and the names of the people and items that it knows."""
        with needing("vision"):
            from whose.knowledge.sight import seeing
        with self._surveyor.known() as known:
            return seeing.see(photo, self._models, known, draw)

    @operation("writes")
    def define(self, category: str, *, parent: str | None = None, words: str | Sequence[str] = ()) -> None:
        """Add a category of items, or give one a parent or more everyday words."""
        with self._turn() as home:
            home.learner.define(Definition(category, parent, (words,) if isinstance(words, str) else tuple(words)))

    @operation("reads")
    def categories(self) -> list[Category]:
        """Built in, defined, or met in a log."""
        with self._turn() as home:
            return home.learner.categories()

    @property
    def cycle(self) -> timedelta:
        """The length of the published method's learning cycle. Set it to a timedelta, or text such as `30m`."""
        return timedelta(milliseconds=self._cycle())

    @cycle.setter
    def cycle(self, length: timedelta | str) -> None:
        self._set_cycle(length)

    @operation("reads")
    def owners(
        self,
        method: Method = "default",
        *,
        cycle: timedelta | str | None = None,
        at: When | None = None,
        person: str | None = None,
        category: str | None = None,
    ) -> list[Ownership]:
        """The best guess for every item, or for those of one person or category.

        With `at`, from what was known by then. `cycle` tries the published method with another cycle length.
        """
        with self._turn() as home:
            return home.answers.owners(method, cycle, at, person, category)

    @operation("reads")
    def owner(self, item: str) -> Ownership:
        """The best guess for one item."""
        with self._turn() as home:
            return home.answers.owner(item)

    @operation("reads")
    def why(self, item: str) -> Reason:
        """The reason for that guess, with the episodes behind it."""
        with self._turn() as home:
            return home.answers.why(item)

    @operation("reads")
    def questions(self, limit: int = 5) -> list[Question]:
        """What is most worth asking the family. Give the answers to `state` or `deny`."""
        with self._turn() as home:
            return home.answers.questions(limit)

    def hear(self, audio: str | os.PathLike[str] | None = None) -> str:
        """The words in a sound file, or the next ones at the microphone. It listens for the household's names."""
        with needing("speech"):
            from whose.adapters.sound.hearing import transcribe
        known = self._registry.roll().names
        people = (wording.person(name, None) for name in known["person"].values())
        return transcribe(audio, [*people, *known["place"].values(), *known["item"].values()], self._models)

    def sparql(self, query: str) -> QueryResult:
        """Run a SELECT, ASK, CONSTRUCT or DESCRIBE query."""
        return QueryResult.from_json(json.loads(self._queries.sparql(Sparql(query)).read()))

    def cypher(self, query: str, parameters: dict[str, Any] | None = None) -> CypherResult:
        """Run a Cypher query that only reads. `parameters` are the values of its `$names`."""
        return CypherResult(**json.loads(self._queries.cypher(query, parameters).read()))

    @operation("reads")
    def history(
        self, *, speaker: str | None = None, since: When | None = None, until: When | None = None, limit: int = 50
    ) -> list[Command]:
        """The newest commands, oldest first: who gave each, what was believed, and how it ended."""
        with self._turn() as home:
            return home.answers.history(speaker, Period(None, since, until), limit)

    @operation("reads")
    def changes(self, after: int = 0, *, limit: int = 1000) -> list[Change]:
        """The changes of owner and place that follow the one with the number `after`."""
        with self._turn() as home:
            return home.changes(after, limit)

    def export(self, to: str | os.PathLike[str] | IO[bytes], format: Format | None = None) -> None:
        """Write the graph, or as CSV the sightings or the owners. By default the file's name tells which."""
        files.save(self._copies.export(format or format_for(to)), to)

    def backup(self, to: str | os.PathLike[str] | IO[bytes]) -> None:
        """Write all that the home knows, with its faces and its history, to one file."""
        files.save(self._copies.backup(), to)

    def restore(self, backup: str | os.PathLike[str]) -> None:
        """Replace all that the home knows with a backup, but for its privacy rules and those forgotten since."""
        with files.opened(backup) as file:
            self._copies.restore(file)

    @operation("writes", public=False)
    def _set_cycle(self, length: timedelta | str) -> None:
        with self._turn(learned=False) as home:
            home.published.set_cycle(length)

    @operation("reads", public=False)
    def _cycle(self) -> int:
        with self._turn(learned=False) as home:
            return home.published.cycle_length

    @cached_property
    def _watching(self) -> "Watching":
        with needing("vision"):
            from whose.knowledge.watch.watching import Watching
        return Watching(self._registry, self._intake, self._models, self._link.live)
