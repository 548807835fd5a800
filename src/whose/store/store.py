"""One home's store, open."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import groupby, islice
from pathlib import Path
from typing import Any, TypeVar, cast

from whose.ontology.days import day_of
from whose.ontology.names import Kind, as_words
from whose.ontology.stays import Subject
from whose.ontology.values import Added, Progress, Sighting
from whose.store import rdf
from whose.store.derived.backlog import Backlog
from whose.store.derived.beliefs import Beliefs
from whose.store.derived.parts import Touches
from whose.store.embedded import EmbeddedGraph
from whose.store.erasing.tombstones import Tombstones
from whose.store.folder import check_room, scratch_of
from whose.store.graph import Graph
from whose.store.journal.changes import Changes
from whose.store.journal.database import Journal
from whose.store.journal.history import History
from whose.store.journal.jobs import Jobs
from whose.store.journal.remarks import Remarks
from whose.store.journal.requests import Requests
from whose.store.look_alikes import LookAlikes
from whose.store.pictures import Pictures
from whose.store.privacy import PrivacyRules
from whose.store.record.directory import Directory, Entity
from whose.store.record.episode_nodes import Scope
from whose.store.record.filing import Record
from whose.store.record.handlings import Handlings
from whose.store.record.spool import Spool
from whose.store.record.statements import Statements
from whose.store.record.timelines import Timelines
from whose.store.settings import Settings
from whose.store.snapshots import Snapshot
from whose.store.unnamed import Unnamed

_BATCHES_BETWEEN_RELIEFS = 4
_BYTES_A_SIGHTING = 300
"""On disk, with room for merging files."""
_RESULTS_KEPT = 1000
_T = TypeVar("_T")


class Store:
    """The caller has the folder to itself. After a `StoreError`, it closes the store and opens it again."""

    def __init__(self, folder: Path, graph: Graph) -> None:
        self.folder, self.graph = folder, graph
        self.settings = Settings(self.graph)
        self.directory = Directory(self.graph)
        self.statements = Statements(self.graph, self.directory)
        self.backlog = Backlog(self.graph)
        self.touches = Touches()
        self.tombstones = Tombstones(folder)
        self.unnamed = Unnamed(self.directory, self.settings, self.tombstones)
        self.record = Record(self.graph, self.directory, self.statements, self.backlog, self.touches, self.unnamed.meet)
        self.timelines = Timelines(self.graph, self.record, self.touches)
        self.look_alikes = LookAlikes(self.graph, self.directory, self.backlog)
        self.beliefs = Beliefs(self.graph)
        self.journal = Journal(folder)
        self.history, self.changes = History(self.journal), Changes(self.journal)
        self.jobs, self.requests = Jobs(self.journal), Requests(self.journal)
        self.handlings = Handlings(self.graph, self.settings, self.directory, self.backlog)
        self.privacy = PrivacyRules(self.graph, self.settings, self.directory, self.history)
        self.pictures = Pictures(self.journal, self.directory, self.statements, self.settings)
        self.remarks = Remarks(self.journal)
        self._spool = Spool(folder / "spool.sqlite")
        self._interrupted = self._spool.waiting
        self._memo: tuple[int, dict[Hashable, Any]] = self.graph.revision, {}

    def close(self) -> None:
        with closing(self.graph):
            self.journal.close()

    @property
    def memo(self) -> dict[Hashable, Any]:
        """For the results of queries, until the graph changes. Planning a look-up takes longer than running it."""
        if self._memo[0] != self.graph.revision or len(self._memo[1]) > _RESULTS_KEPT:
            self._memo = self.graph.revision, {}
        return self._memo[1]

    def remembered(self, key: Hashable, work_out: Callable[[], _T]) -> _T:
        """By way of `memo`."""
        if key not in (memo := self.memo):
            memo[key] = work_out()
        return cast(_T, memo[key])

    @property
    def is_at_hand(self) -> bool:
        """Whether it can be read with no work left to do first, and with no network."""
        backlog = self.backlog
        marks = backlog.unfiled or backlog.uncut or backlog.unlearned or backlog.changed_days or backlog.unerased
        return isinstance(self.graph, EmbeddedGraph) and not (marks or self._interrupted)

    def snapshot(self) -> Snapshot:
        return self.graph.local().snapshot(scratch_of(self.folder))

    def add(self, sightings: Sequence[Sighting]) -> Added:
        """Add as many as fit in one transaction."""
        self.recover()
        return self.record.add(sightings)

    def add_all(self, sightings: Iterable[Sighting], progress: Progress | None) -> Added:
        """Add any number of sightings: all, or none if reading them fails."""
        self.recover()
        self._interrupted = True
        total = self._spool.fill(sightings, lambda count: check_room(self.folder, count * _BYTES_A_SIGHTING))
        return self._apply_spool(lambda done: progress(done, total) if progress else None)

    def introduce(self, kind: Kind, name: str, category: str | None = None) -> str:
        """Make sure that a person or item exists, with no sighting needed, and return its id."""
        known = self.directory.find(kind, name)
        entity = known or Entity.named(kind, name)
        if category:
            entity = replace(entity, enrolled_as=as_words(category))
        if entity != known:
            self.put(entity)
        return entity.id

    def put(self, entity: Entity) -> None:
        change = rdf.Change()
        if (before := self.directory.own(entity.kind, entity.id)) and before.name != entity.name:
            self.history.keep_name(before)
            if entity.kind == "place":
                self.privacy.follow(before, entity.name)
        if entity.kind == "item":
            self.backlog.unlearned.mark([entity.id], change)
            if before:
                self.backlog.changed_days.mark(self._days_recategorised(before, entity), change)
        self.directory.write([entity], change)

    def erase_from_journal(self, entities: Sequence[Entity], nicknames: Iterable[str]) -> None:
        """The commands, goals and replies that name them. The history goes last, as it has their former names."""
        if mention := self.history.mention_of(entities, nicknames):
            self.requests.erase_results()
            self.jobs.erase(entities, mention)
            self.history.erase(entities, mention)

    def recover(self) -> None:
        """Finish what was accepted before a crash or an interrupt."""
        self.refile(Scope())
        if self._interrupted and self._spool.waiting:
            self._apply_spool(lambda _: None)
        self._interrupted = False

    def refile(self, scope: Scope) -> None:
        """Bring what is marked in line with the corrections. Outside the scope it must be so already."""
        for item in sorted(self.backlog.unfiled):
            self.record.refile(item, scope)
        for mark in sorted(self.backlog.uncut):
            self.record.stays.refile(Subject._make(mark.split("/", 1)), scope.reach)

    def _days_recategorised(self, item: Entity, changed: Entity) -> set[str]:
        """An enrolment says what an item is. Its name does so only if neither that nor its episodes do."""
        days = groupby(self.record.uses.latest_first(item.id), lambda use: day_of(use.end))
        # Of two days one is closed, and the habits take in its last episode if they take in any.
        last = {day: next(uses) for day, uses in islice(days, 2)}
        is_enrolled_anew = item.enrolled_as != changed.enrolled_as
        return {str(day) for day, use in last.items() if is_enrolled_anew or not (item.enrolled_as or use.category)}

    def _apply_spool(self, report: Callable[[int], None]) -> Added:
        added, done = Added(), 0
        for number, batch in enumerate(self._spool.batches(), 1):
            added += self.record.add(batch)
            if number % _BATCHES_BETWEEN_RELIEFS == 0:
                self.graph.relieve()
            report(done := done + len(batch))
        self.graph.save()
        self._spool.clear()
        self._interrupted = False
        return added
