"""Work that a write leaves for the next read. It is marked in the write's own transaction, so no crash loses it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from whose.store import rdf
from whose.store.graph import Graph

EVERYTHING = "all"
"""Among the changed days: a change to what any day's episodes mean."""
FEWER = "fewer"
"""Among the changed days: episodes were taken away, so the newest day may have none left."""


class Marks(set[str]):
    """A set that is also kept in the graph, as the values of one property."""

    def __init__(self, graph: Graph, name: str) -> None:
        self._subject = f"{rdf.node('backlog', 'home')} whose:{name}"
        super().__init__(value for (value,) in graph.select(f"SELECT ?it {{ {self._subject} ?it }}"))

    def mark(self, values: Iterable[str], change: rdf.Change) -> None:
        values = set(values)
        self.update(values)
        change.added += self._statements(values)

    @contextmanager
    def clearing(self, values: Iterable[str], change: rdf.Change) -> Iterator[None]:
        """The marks go if the block, which applies `change`, ends well."""
        values = set(values)
        change.removed += self._statements(values)
        yield
        self.difference_update(values)

    def _statements(self, values: set[str]) -> list[str]:
        return [f"{self._subject} {rdf.text(value)}" for value in values]


class Backlog:
    def __init__(self, graph: Graph) -> None:
        self.unfiled = Marks(graph, "needsRefiling")
        """Items whose episodes are older than the corrections."""
        self.uncut = Marks(graph, "needsCutting")
        """Items and people whose stays are older than the corrections."""
        self.unlearned = Marks(graph, "needsLearning")
        """Items whose beliefs are older than their record."""
        self.changed_days = Marks(graph, "changedOn")
        """Days whose episodes have changed since the home's habits were checked."""
        self.unforgotten = Marks(graph, "needsForgetting")
        """What a forget noted of the episodes before it began to take them away."""
        self.unerased = Marks(graph, "needsErasing")
        """Not empty while the graph's files may still hold something that was forgotten."""
