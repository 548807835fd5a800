"""One home's store, open."""

from collections.abc import Callable, Iterable
from contextlib import ExitStack
from pathlib import Path

from whose.ontology.values import Added, Progress, Sighting
from whose.store.directory import Directory
from whose.store.folder import held
from whose.store.graph import EmbeddedGraph
from whose.store.record import Record
from whose.store.settings import Settings
from whose.store.spool import Spool


class Store:
    def __init__(self, folder: Path, *, create: bool, wait: float) -> None:
        self.folder = folder
        with ExitStack() as opened:
            opened.enter_context(held(folder, create=create, wait=wait))
            self.graph = EmbeddedGraph(folder / "graph")
            opened.callback(self.graph.close)
            self.settings = Settings(self.graph)
            self.directory = Directory(self.graph)
            self.record = Record(self.graph, self.directory)
            self._spool = Spool(folder / "spool.sqlite")
            self._interrupted = self._spool.waiting
            self.close = opened.pop_all().close

    def add_all(self, sightings: Iterable[Sighting], progress: Progress | None) -> Added:
        """Add any number of sightings: all, or none if reading them fails."""
        self.recover()
        self._interrupted = True
        total = self._spool.fill(sightings)
        return self._apply_spool(lambda done: progress(done, total) if progress else None)

    def recover(self) -> None:
        """Finish adding what was accepted before a crash or an interrupt."""
        if self._interrupted and self._spool.waiting:
            self._apply_spool(lambda _: None)
        self._interrupted = False

    def _apply_spool(self, report: Callable[[int], None]) -> Added:
        added, done = Added(), 0
        for batch in self._spool.batches():
            added += self.record.add(batch)
            # Saving also empties the graph's write buffers, which would otherwise grow with the file.
            self.graph.save()
            report(done := done + len(batch))
        self._spool.clear()
        self._interrupted = False
        return added
