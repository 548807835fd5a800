"""The items that a camera cannot tell apart."""

from collections import defaultdict
from collections.abc import Collection
from functools import cached_property

from whose.store import rdf
from whose.store.derived.backlog import Backlog
from whose.store.graph import Graph
from whose.store.record.directory import Directory

_Pair = tuple[str, str]


class LookAlikes:
    """A pair keeps the ids that it was reported with, so that a merge of either can be undone."""

    def __init__(self, graph: Graph, directory: Directory, backlog: Backlog) -> None:
        self._graph, self._directory, self._backlog = graph, directory, backlog

    def by_item(self) -> dict[str, list[str]]:
        """With the ids that they have now. An item that has none is left out."""
        found: dict[str, set[str]] = defaultdict(set)
        for one, other in map(self._present, self._pairs):
            if one != other:
                found[one].add(other)
                found[other].add(one)
        return {item: sorted(others) for item, others in found.items()}

    def note(self, item: str, alike: Collection[str]) -> None:
        """In the place of the item's earlier ones."""
        before, after = set(self.by_item().get(item, ())), set(alike) - {item}
        if before != after:
            parted = [{item, other} for other in before - after]
            kept = {pair for pair in self._pairs if set(self._present(pair)) not in parted}
            self._backlog.unlearned.mark({item, *(before ^ after)}, change := rdf.Change())
            self._write(kept | {(item, other) for other in after - before}, change)

    def erase(self, items: Collection[str]) -> None:
        """The caller has the others' beliefs made again."""
        self._write({pair for pair in self._pairs if not any(each in items for each in pair)}, rdf.Change())

    @cached_property
    def _pairs(self) -> set[_Pair]:
        rows = self._graph.select("SELECT ?one ?other { ?one whose:reportedLike ?other }")
        return {(rdf.id_of(one), rdf.id_of(other)) for one, other in rows}

    def _present(self, pair: _Pair) -> _Pair:
        return self._directory.id_for("item", pair[0]), self._directory.id_for("item", pair[1])

    def _write(self, pairs: set[_Pair], change: rdf.Change) -> None:
        change.replace(map(_statement, self._pairs), map(_statement, pairs))
        self._graph.apply(change)
        self._pairs = pairs


def _statement(pair: _Pair) -> str:
    return f"{rdf.node('item', pair[0])} whose:reportedLike {rdf.node('item', pair[1])}"
