"""Users' own Cypher, on kglite. Only a worker imports this: kglite cannot be loaded after the vision libraries."""

import json
import math
import re
from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime, timezone
from itertools import islice
from typing import Any, TypeVar

import kglite

from whose.errors import InputError
from whose.store.derived import forecast_graph, parts
from whose.store.derived.property_graph import BELIEF_EDGES, CYCLE_EDGE, EDGES, PROPERTIES, Edge, Node, Part, View
from whose.store.sandbox import reach
from whose.store.sandbox.jobs import Cypher, Result
from whose.store.snapshots import SnapshotReader

_Element = TypeVar("_Element", Node, Edge)
_PARTS_AT_ONCE = 200
_KGLITES_OWN = {"id", "title", "type"}
_NO_UPPER_BOUND = re.compile(r"-\s*\[[^\]]*\*\s*(?:\d*\s*\.\.\s*)?[\]{]")


class CypherGraph:
    """The view in memory. It follows each snapshot part by part, as far as the query can reach."""

    def __init__(self) -> None:
        kglite.set_query_warning_policy("silent")
        self._start_afresh()

    def follow(self, snapshot: SnapshotReader, touched: list[str], query: Cypher) -> None:
        view = View(snapshot, lambda: snapshot)
        self._drop_forecasts()
        if parts.HOME in touched:
            self._replace_home_nodes(view.home_nodes())
            self._stale_edges = set(BELIEF_EDGES)
        for kind in [kind for kind in self._stale_edges if reach.may_read_edges(kind, query.query)]:
            self._replace_home_edges(kind, view.home_edges(kind))
        self._stale |= set(touched) - {parts.HOME}
        reachable = {
            parts.EPISODES: reach.may_read_episodes(query.query),
            parts.STAYS: reach.may_read_stays(query.query),
            parts.CYCLES: reach.may_read_cycles(query),
        }
        scopes = {scope for scope in self._stale if reachable[scope.partition("/")[0]]}
        names = iter({name for scope in scopes for name in view.names(scope, self._held)})
        while some := list(islice(names, _PARTS_AT_ONCE)):
            self._replace([view.read(name) for name in some])
        self._stale -= scopes
        if reach.names_forecasts(query):
            self._has_forecasts, forecasts = True, forecast_graph.as_part(snapshot)
            self._add(forecasts.nodes, forecasts.edges)

    def run(self, job: Cypher) -> bytes:
        _check(job.query)
        try:
            # The worker's limits take the place of kglite's.
            found = self._graph.freeze().cypher(job.query, params=json.loads(job.parameters), timeout_ms=0)
        except kglite.ReadOnlyError:
            raise InputError("a query can only read: use MATCH and RETURN") from None
        except (kglite.KgError, ValueError, TypeError, OverflowError) as error:
            raise InputError(f"the query cannot be run: {str(error)[:400]}") from None
        if isinstance(found, str):
            raise InputError("FORMAT is no part of Cypher; leave it out")
        result, columns = Result(), found.columns
        result.write(f'{{"columns": {json.dumps(columns)}, "rows": ['.encode())
        for number, row in enumerate(found):
            result.write((", " * bool(number) + json.dumps([_plain(row[name]) for name in columns])).encode())
        result.write(b"]}")
        return result.getvalue()

    def _start_afresh(self) -> None:
        self._graph = kglite.KnowledgeGraph()
        self._stale = {parts.EPISODES, parts.STAYS, parts.CYCLES}
        self._held: dict[str, list[str]] = {}
        """By part: the IRIs of its nodes, or for a cycle what its edges call it."""
        self._home_nodes: list[Node] = []
        self._home_edges: dict[str, list[Edge]] = defaultdict(list)
        self._stale_edges, self._has_forecasts = set(BELIEF_EDGES), False

    def _drop_forecasts(self) -> None:
        """They are there only for the query that names them."""
        if self._has_forecasts:
            for kind, (source, _) in forecast_graph.EDGES.items():
                self._graph.cypher(f"MATCH (:{source})-[edge:{kind}]->() DELETE edge")
            for label in forecast_graph.LABELS:
                self._graph.cypher(f"MATCH (node:{label}) DETACH DELETE node")
        self._has_forecasts = False

    def _replace_home_nodes(self, nodes: list[Node]) -> None:
        if not {node.iri for node in self._home_nodes} <= {node.iri for node in nodes}:
            # Edges of any part may have ended at the node that is gone.
            self._start_afresh()
        self._add(_missing(nodes, self._home_nodes), ())
        self._home_nodes = nodes

    def _replace_home_edges(self, kind: str, edges: list[Edge]) -> None:
        old, self._home_edges[kind] = self._home_edges[kind], edges
        query = f"MATCH (:{EDGES[kind][0]} {{id: $source}})-[edge:{kind}]->({{id: $target}}) DELETE edge"
        for edge in _missing(old, edges):
            self._graph.cypher(query, params={"source": edge.source, "target": edge.target})
        self._add((), _missing(edges, old))
        self._stale_edges.remove(kind)

    def _replace(self, changed: list[Part]) -> None:
        old = [each for part in changed for each in self._held.pop(part.name, ())]
        for label in ("Episode", "Stay"):
            if iris := [each for each in old if each.startswith(f"urn:whose:{label.lower()}/")]:
                self._each(iris, f"MATCH (node:{label} {{id: row}}) DETACH DELETE node")
        if cycles := [each for each in old if not each.startswith("urn:")]:
            query = f"MATCH (:Person)-[edge:{CYCLE_EDGE}]->() WHERE edge.cycle IN $cycles DELETE edge"
            self._graph.cypher(query, params={"cycles": cycles})
        for part in changed:
            self._held[part.name] = [node.iri for node in part.nodes] or [e.properties["cycle"] for e in part.edges[:1]]
        self._add((node for part in changed for node in part.nodes), (edge for part in changed for edge in part.edges))

    def _add(self, nodes: Iterable[Node], edges: Iterable[Edge]) -> None:
        rows: dict[str, list[Any]] = defaultdict(list)
        for label, iri, properties in nodes:
            rows[label].append({"iri": iri, **properties})
        for label, theirs in rows.items():
            # Naming every property removes those that are gone, and declares those that no node has yet.
            # A node that is given no name would get one made up.
            values = ", ".join(
                f"node.{name} = row.{name}" for name in {"iri", "name", *(PROPERTIES | forecast_graph.LABELS)[label]}
            )
            self._each(theirs, f"MERGE (node:{label} {{id: row.iri}}) SET {values}")
        rows.clear()
        for edge in edges:
            rows[edge.type].append(edge._asdict())
        for kind, theirs in rows.items():
            source, target = (EDGES | forecast_graph.EDGES)[kind]
            ends = f"(a:{source} {{id: row.source}}), (b:{target} {{id: row.target}})"
            self._each(theirs, f"MATCH {ends} CREATE (a)-[edge:{kind}]->(b) SET edge += row.properties")

    def _each(self, rows: list[Any], clauses: str) -> None:
        self._graph.cypher(f"UNWIND $rows AS row {clauses}", params={"rows": rows}, timeout_ms=0)


def _missing(some: list[_Element], from_others: list[_Element]) -> list[_Element]:
    others = {each[:-1]: each.properties for each in from_others}
    return [each for each in some if others.get(each[:-1]) != each.properties]


def _check(query: str) -> None:
    syntax = reach.syntax(query)
    if re.search(r"(?i)\bload\s+csv\b", syntax):
        raise InputError("the query uses LOAD CSV; it may only read this home")
    if ";" in syntax.rstrip("; \t\r\n"):
        # kglite would run them as one.
        raise InputError("there are several queries; send one at a time")
    if _NO_UPPER_BOUND.search(syntax):
        # kglite would stop at ten steps, and not say so.
        raise InputError("a path of any length cannot be searched; give the longest, as in *1..6")


def _plain(value: Any) -> Any:
    """For JSON. Times are written as SPARQL writes them."""
    match value:
        case float() if not math.isfinite(value):
            return None
        case str() | int() | float() | None:
            return value
        case list():
            return list(map(_plain, value))
        case {"labels": _, "properties": dict(properties)}:
            ours = {name: _plain(each) for name, each in properties.items() if name not in _KGLITES_OWN}
            return {**value, "properties": ours}
        case dict():
            return {name: _plain(each) for name, each in value.items()}
        case datetime(tzinfo=timezone.utc):
            return value.replace(tzinfo=None).isoformat("T", "microseconds").rstrip("0").rstrip(".") + "Z"
        case _:
            return value.isoformat() if hasattr(value, "isoformat") else str(value)
