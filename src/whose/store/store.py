"""One home's store, open."""

from collections.abc import Iterable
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
        total, done, added = self._spool.fill(sightings), 0, Added()
        for batch in self._spool.batches():
            added += self.record.add(batch)
            if progress:
                progress(done := done + len(batch), total)
        self._finish()
        return added

    def recover(self) -> None:
        """Finish adding what was accepted before a crash or an interrupt."""
        if self._interrupted and self._spool.waiting:
            for batch in self._spool.batches():
                self.record.add(batch)
            self._finish()
        self._interrupted = False

    def _finish(self) -> None:
        self.graph.save()
        self._spool.clear()
        self._interrupted = False
