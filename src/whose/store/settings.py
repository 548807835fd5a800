"""Small values that belong to the home, kept in its graph."""

import json
from typing import Any

from whose.store import rdf
from whose.store.graph import Graph


class Settings:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph

    def get(self, name: str, default: Any = None) -> Any:
        rows = self._graph.select(f"SELECT ?value {{ {_pattern(name)} }}")
        return json.loads(rows[0][0]) if rows else default

    def set(self, name: str, value: Any, change: rdf.Change | None = None) -> None:
        """Set it, in one transaction with `change`."""
        change = change or rdf.Change()
        change.patterns.append(_pattern(name))
        change.added.append(f"{rdf.node('setting', name)} whose:setting {rdf.text(json.dumps(value))}")
        self._graph.apply(change)


def _pattern(name: str) -> str:
    return f"{rdf.node('setting', name)} whose:setting ?value"
