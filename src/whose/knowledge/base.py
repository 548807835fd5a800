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
from whose.adapters.logs import Log, read_log
from whose.errors import UnreachableError
from whose.knowledge.cameras import Camera, Focus, Wishes
from whose.knowledge.conversing import Conversing
from whose.knowledge.copies import Copies, Format, format_for
from whose.knowledge.extras import needing_speech, needing_vision
from whose.knowledge.foreseeing import Foreseeing
from whose.knowledge.intake import Intake
from whose.knowledge.link import link_to
from whose.knowledge.looking import Looking
from whose.knowledge.mapping import Mapped
from whose.knowledge.operations import operation
from whose.knowledge.picture_intake import PictureSwitch
from whose.knowledge.queries import Queries
from whose.knowledge.registry import Registry
from whose.ontology import times
from whose.ontology.categories import Category, Definition
from whose.ontology.days import Period, When
from whose.ontology.happenings import Change, Command
from whose.ontology.names import Kind
from whose.ontology.privacy import Photographed, PrivacyRule, PrivacyState
from whose.ontology.results import CypherResult, QueryResult
from whose.ontology.seen import Carried, Found
from whose.ontology.statements import Role
from whose.ontology.times import Time
from whose.ontology.values import (
    Added,
    Event,
    Method,
    Ownership,
    Progress,
    Question,
    Reason,
    Relation,
    Sighting,
    Statement,
    Watched,
    checked_location,
)
from whose.ontology.written_times import DateOrder
from whose.perception.models import Models
from whose.query import wording
from whose.store.sandbox.jobs import Sparql

if TYPE_CHECKING:
    from whose.adapters.photos import Photo
    from whose.adapters.sources import Watchable
    from whose.knowledge.enrolling import Enrolment
    from whose.knowledge.known_looks import KnownLooks
    from whose.knowledge.watching import Watching
    from whose.perception.attention import RoomMap


class KnowledgeBase(Conversing, Foreseeing, Looking, Mapped, PictureSwitch):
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
        *logs: Log,
        dates: DateOrder | None = None,
        zone: str | None = None,
        person: str | None = None,
        progress: Progress | None = None,
    ) -> Added:
        """Record the sightings in CSV or JSON-lines files or streams: all of them, or none.

        `dates` says how to read `02/03/2026` if a log does not show it, and `zone` where its local times are.
        `person` is whose the rows are that name neither a person nor an item.
        """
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
        with needing_vision():
            from whose.knowledge import seeing
        with self._surveyor.known() as known:
            return seeing.see(photo, self._models, known, draw)

    @operation("writes")
    def state(
        self, item: str, owner: str | Sequence[str] | None = None, *, shared: bool = False, since: When | None = None
    ) -> Statement:
        """Say whose an item is: one person's, several people's, or shared. It beats all that was seen before."""
        with self._turn() as home:
            return home.overruling.claim(item, owner, shared, True, since)

    @operation("writes")
    def deny(
        self, item: str, owner: str | Sequence[str] | None = None, *, shared: bool = False, since: When | None = None
    ) -> Statement:
        """Say whose an item is not, or that it is not shared."""
        with self._turn() as home:
            return home.overruling.claim(item, owner, shared, False, since)

    @operation("writes")
    def mark(self, person: str, role: Role) -> Statement:
        """Say that a person, who may be new, is a resident, a visitor or a carer."""
        with self._turn() as home:
            return home.overruling.mark(person, role)

    @operation("writes")
    def withdraw(
        self,
        person: str | None = None,
        item: str | None = None,
        *,
        at: When | None = None,
        since: When | None = None,
        until: When | None = None,
    ) -> Statement:
        """Say "that wasn't them" of the latest episode, of the one `at` a time or day, or of a span.

        With only a person or only an item, it also holds for their sightings alone.
        """
        with self._turn() as home:
            return home.overruling.withdraw(person, item, Period(at, since, until))

    @operation("writes")
    def reassign(
        self,
        person: str | None = None,
        item: str | None = None,
        *,
        to_person: str | None = None,
        to_item: str | None = None,
        at: When | None = None,
        since: When | None = None,
        until: When | None = None,
    ) -> Statement:
        """Say whom or what those sightings, chosen as for `withdraw`, really were of."""
        with self._turn() as home:
            return home.overruling.reassign(person, item, to_person, to_item, Period(at, since, until))

    @operation("writes")
    def split(
        self, item: str, new: str, *, person: str | None = None, since: When | None = None, until: When | None = None
    ) -> Statement:
        """Say that an item is really two: its sightings with `person`, or in a span, are of a `new` one."""
        with self._turn() as home:
            return home.overruling.split(item, new, person, Period(None, since, until))

    @operation("writes")
    def merge(self, name: str, into: str, *, kind: Kind | None = None) -> Statement:
        """Say that two people, or two items, are one. It is called `into`, and both names keep working."""
        with self._turn() as home:
            return home.overruling.merge(name, into, kind)

    @operation("writes")
    def rename(self, old: str, new: str, *, kind: Kind | None = None) -> None:
        """Give a person, item or place a new name. Its first name keeps working.

        Renaming a `person-1` to somebody who is already known merges the two.
        """
        with self._turn() as home:
            home.overruling.rename(old, new, kind)

    @operation("reads")
    def statements(self) -> list[Statement]:
        """All that the robot was told, oldest first."""
        with self._turn(learned=False) as home:
            return home.overruling.statements()

    @operation("writes")
    def undo(self, number: int | None = None) -> Statement:
        """Take back the statement with this number, or the latest that a person made."""
        with self._turn() as home:
            return home.overruling.undo(number)

    @operation("writes")
    def forget(self, name: str, *, kind: Kind | None = None) -> None:
        """Erase a person or an item for good, also from the files on disk."""
        with self._turn() as home:
            home.forget(name, kind)
            self._link.owner.start_afresh()

    @operation("writes")
    def pause(self, length: timedelta | str | None = None, *, place: str | None = None) -> PrivacyRule:
        """Stop watching and recording, everywhere or in one place, for a `length` such as `1h` or until resumed."""
        with self._turn(learned=False) as home:
            return home.privacy.pause(length, place)

    @operation("writes")
    def resume(self, *, place: str | None = None) -> PrivacyState:
        """End every pause, or that of one place. Private places and hours stay."""
        with self._turn(learned=False) as home:
            return home.privacy.resume(place)

    @operation("writes")
    def keep_private(
        self, place: str | None = None, *, hours: str | None = None, days: str | Sequence[str] | None = None
    ) -> PrivacyRule:
        """Watch nothing in a place, or at `hours` such as `10pm-7am` and on `days` such as `mon-fri`, or both."""
        with self._turn(learned=False) as home:
            return home.privacy.keep_private(place, hours, days)

    @operation("reads")
    def privacy(self) -> PrivacyState:
        """Whether the cameras may watch now, and the pauses, private places and hours, and opt-outs."""
        with self._turn(learned=False) as home:
            return home.privacy.state()

    @operation("writes")
    def lift(self, number: int) -> PrivacyRule:
        """End the privacy rule with this number."""
        with self._turn(learned=False) as home:
            return home.privacy.lift(number)

    def opt_out(self, person: str, photos: "Photo | Sequence[Photo] | None" = None) -> PrivacyRule:
        """Erase a person for good, and learn nothing of them again. `photos` let the cameras know whom to ignore."""
        if photos is None:
            return self._opt_out(person)
        return self._opt_out_with(person, self._enrolment().photographed(person, photos))

    @operation("writes")
    def opt_in(self, person: str) -> None:
        """End an opt-out, and erase the face that was kept for it."""
        with self._turn(learned=False) as home:
            home.privacy.opt_in(person)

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

    @property
    def keep_unnamed(self) -> timedelta | None:
        """How long after they were last met the people whom a camera made up are forgotten. None is for ever.

        Set it to a timedelta, to text such as `90d` or `forever`, or to None.
        """
        return None if (length := self._keep_unnamed()) is None else timedelta(milliseconds=length)

    @keep_unnamed.setter
    def keep_unnamed(self, length: timedelta | str | None) -> None:
        self._set_keep_unnamed(length)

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

    def on_event(self, listener: Callable[[Event], object]) -> None:
        """Have `listener` called with each call for help and each stop, before `ask` returns."""
        self._listeners.append(listener)

    def hear(self, audio: str | os.PathLike[str] | None = None) -> str:
        """The words in a sound file, or the next ones at the microphone. It listens for the household's names."""
        with needing_speech():
            from whose.adapters.hearing import transcribe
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

    @operation("writes")
    def _opt_out(self, person: str) -> PrivacyRule:
        """Erase a person for good, and learn nothing of them again."""
        return self._opt_out_here(person, None)

    @operation("writes", public=False)
    def _opt_out_with(self, person: str, face: Photographed) -> PrivacyRule:
        return self._opt_out_here(person, face)

    def _opt_out_here(self, person: str, face: Photographed | None) -> PrivacyRule:
        from whose.knowledge.opting_out import OptingOut

        with self._turn() as home:
            done = home.privacy.after_opting_out(person, *OptingOut(home).opt_out(person, face))
            self._link.owner.start_afresh()
            return done

    @operation("writes", public=False)
    def _set_cycle(self, length: timedelta | str) -> None:
        with self._turn(learned=False) as home:
            home.published.set_cycle(length)

    @operation("reads", public=False)
    def _cycle(self) -> int:
        with self._turn(learned=False) as home:
            return home.published.cycle_length

    @operation("writes", public=False)
    def _set_keep_unnamed(self, length: timedelta | str | None) -> None:
        with self._turn(learned=False) as home:
            home.strangers.keep_for(length)

    @operation("reads", public=False)
    def _keep_unnamed(self) -> int | None:
        with self._turn(learned=False) as home:
            return home.store.unnamed.kept_for

    @cached_property
    def _watching(self) -> "Watching":
        with needing_vision():
            from whose.knowledge.watching import Watching
        return Watching(self._registry, self._intake, self._models, self._link.live)

    def _enrolment(self, known: "KnownLooks | None" = None) -> "Enrolment":
        with needing_vision():
            from whose.knowledge.enrolling import Enrolment
        return Enrolment(self._registry, self._models, known)
