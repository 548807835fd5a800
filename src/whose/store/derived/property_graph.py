"""The same knowledge as a property graph, for Cypher and Neo4j. docs/graph.md describes it."""

import hashlib
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from whose.ontology.days import WEEK
from whose.ontology.times import to_datetime
from whose.store import rdf
from whose.store.derived import concepts, cycle_graphs, parts
from whose.store.graph import Readable
from whose.store.record import locations, stay_nodes

Properties = dict[str, Any]
"""Text, numbers, booleans and datetimes in UTC. A property with no value is left out."""

PROPERTIES = {
    "Person": ("name",),
    "Item": (
        "name",
        "category",
        "sharedWeight",
        "stated",
        "placedAt",
        "lastSeenAt",
        "lastSeenAloneAt",
        "carriedBy",
        *locations.PROPERTIES,
    ),
    "Place": ("name",),
    "Concept": ("name",),
    "Episode": ("startedAt", "endedAt", "sightingCount", "relation", "seenAs"),
    "Stay": ("startedAt", "endedAt", "activity", "seenAs", "sensor", "confidence", *locations.PROPERTIES),
}
"""By label. Every node also has its `iri`."""
BELIEF_EDGES = {
    **dict.fromkeys(("ownsInstance", "mayOwn", "shares", "disputes"), ("Person", "Item")),
    **dict.fromkeys(("seenWith", "lastSeenWith", "handedTo"), ("Item", "Person")),
    **dict.fromkeys(("lastSeenIn", "missingFrom"), ("Item", "Place")),
    "adjoins": ("Place", "Place"),
    "looksLike": ("Item", "Item"),
    "describedAs": ("Item", "Concept"),
    "broader": ("Concept", "Concept"),
}
EPISODE_EDGES = {"person": ("Episode", "Person"), "item": ("Episode", "Item"), "place": ("Episode", "Place")}
STAY_EDGES = {"ofPerson": ("Stay", "Person"), "ofItem": ("Stay", "Item"), "inPlace": ("Stay", "Place")}
CYCLE_EDGE = "ownsInstanceInCycle"
EDGES = {**BELIEF_EDGES, **EPISODE_EDGES, **STAY_EDGES, CYCLE_EDGE: ("Person", "Item")}
"""By type, the labels of its two ends."""
EDGE_PROPERTIES = {
    "ownsInstance": ("weight", "since", "giver"),
    "describedAs": ("weight", "ground"),
    CYCLE_EDGE: ("cycle", "weight", "selected"),
}

_ALSO_OF_THE_RECORD = {"placedAt", *locations.PROPERTIES}
"""Properties of an item that every episode or stay may have too."""


class Node(NamedTuple):
    label: str
    iri: str
    properties: Properties


class Edge(NamedTuple):
    type: str
    source: str
    target: str
    properties: Properties


@dataclass(frozen=True)
class Part:
    """An edge may end at a node of the part `home`, and at no other part's. A part that is gone is empty."""

    name: str
    nodes: list[Node] = field(default_factory=list)
    edges: list[Edge] = field(default_factory=list)

    @cached_property
    def digest(self) -> str | None:
        """None if it is empty."""
        content = repr((sorted(self.nodes), sorted(self.edges))).encode()
        return hashlib.sha256(content).hexdigest()[:20] if self.nodes or self.edges else None


class View:
    """`cycles` is where the named graphs are."""

    def __init__(self, graph: Readable, cycles: Callable[[], Readable]) -> None:
        self._graph, self._cycles = graph, cycles

    def names(self, scope: str, known: Collection[str] = ()) -> list[str]:
        """Of the parts that are in a scope, or that are `known` to have been."""
        if scope.startswith(parts.EPISODES):
            return sorted(parts.of_episodes(self._graph, scope, known))
        if scope.startswith(parts.STAYS):
            return sorted(parts.of_stays(self._graph, scope, known))
        if scope == parts.CYCLES:
            return sorted(
                {*map(cycle_graphs.part_of, cycle_graphs.stored(self._cycles())), *parts.within(scope, known)}
            )
        return [scope]

    def read(self, name: str) -> Part:
        if name.startswith(parts.EPISODES):
            return self._episodes(name, *parts.item_and_week(name))
        if name.startswith(parts.STAYS):
            return self._stays(name)
        if name.startswith(parts.CYCLES):
            return self._cycle(name, rdf.id_of(name))
        return Part(name, self.home_nodes(), [edge for kind in BELIEF_EDGES for edge in self.home_edges(kind)])

    def home_nodes(self) -> list[Node]:
        nodes = {
            iri: Node(label, iri, {"name": name})
            for label in ("Person", "Item", "Place", "Concept")
            for iri, name in self._graph.select(f"SELECT ?it ?name {{ ?it a whose:{label} ; rdfs:label ?name }}")
        }
        readers: dict[str, Callable[[str], object]] = {"category": str, "sharedWeight": float, "stated": bool}
        readers |= {"placedAt": _time, "lastSeenAt": _time, "lastSeenAloneAt": _time, "carriedBy": str, "surface": str}
        readers |= dict.fromkeys(locations.NUMBERS, float)
        for name, read in readers.items():
            pattern = f"?it whose:{name} ?value"
            if name in _ALSO_OF_THE_RECORD and self._graph.select(f"SELECT ?it {{ {pattern} }} LIMIT 1"):
                # By way of the category, which only items have.
                pattern = f"?it whose:category ?category OPTIONAL {{ {pattern} }}"
            for iri, value in self._graph.select(f"SELECT ?it ?value {{ {pattern} }}"):
                if value is not None:
                    nodes[iri].properties[name] = read(value)
        return list(nodes.values())

    def home_edges(self, kind: str) -> list[Edge]:
        if kind == "ownsInstance":
            return list(self._ownerships())
        if kind == "describedAs":
            links = concepts.read(self._graph)
            return [Edge(kind, item, concept, link._asdict()) for item, concept, link in links if link.weight]
        rows = self._graph.select(f"SELECT ?from ?to {{ ?from whose:{kind} ?to }}")
        return [Edge(kind, source, target, {}) for source, target in rows]

    def _ownerships(self) -> Iterator[Edge]:
        for owner, item, weight, since, giver in self._graph.select(
            """SELECT ?owner ?item ?weight ?since ?giver {
                ?it whose:owner ?owner ; whose:item ?item ; whose:weight ?weight
                OPTIONAL { ?it whose:since ?since }
                OPTIONAL { ?it whose:giver ?person . ?person rdfs:label ?giver } }"""
        ):
            yield Edge(
                "ownsInstance", owner, item, _given(weight=float(weight), since=since and _time(since), giver=giver)
            )

    def _episodes(self, name: str, item: str, week: int) -> Part:
        part, item_iri = Part(name), rdf.node("item", item)[1:-1]
        for iri, person, end, count, relation, place, category in self._graph.select(
            f"""SELECT ?it ?person ?end ?count ?relation ?place ?category {{
                ?it whose:week {rdf.node("week", item, week)} ; whose:person ?person ; prov:endedAtTime ?end ;
                    whose:sightingCount ?count ; whose:relation ?relation
                OPTIONAL {{ ?it whose:place ?place }} OPTIONAL {{ ?it whose:seenAs ?category }} }}"""
        ):
            if (start := int(iri.rpartition("/")[2])) // WEEK == week:
                times = {"startedAt": to_datetime(start), "endedAt": _time(end)}
                properties = _given(**times, sightingCount=int(count), relation=relation, seenAs=category)
                part.nodes.append(Node("Episode", iri, properties))
                ends = _given(person=person, item=item_iri, place=place)
                part.edges.extend(Edge(kind, iri, end, {}) for kind, end in ends.items())
        return part

    def _stays(self, name: str) -> Part:
        part = Part(name)
        for stay in stay_nodes.beginning_in(self._graph, *stay_nodes.subject_and_week(name)):
            iri, kind, (place, _, activity, category, sensor) = stay.iri[1:-1], stay.reported.kind, stay.report
            times = {"startedAt": to_datetime(stay.run.start), "endedAt": to_datetime(stay.run.end)}
            words = {"activity": activity or None, "seenAs": category or None, "sensor": sensor or None}
            properties = _given(**times, **words, confidence=stay.confidence, **locations.by_property(stay.location))
            part.nodes.append(Node("Stay", iri, properties))
            part.edges.append(Edge(f"of{kind.title()}", iri, rdf.node(kind, stay.of)[1:-1], {}))
            if place:
                part.edges.append(Edge("inPlace", iri, rdf.node("place", place)[1:-1], {}))
        return part

    def _cycle(self, name: str, label: str) -> Part:
        cycle = rdf.node("cycle", label)
        rows = self._cycles().select(
            f"""SELECT ?owner ?item ?start ?weight ?selected {{ GRAPH {cycle} {{
                {cycle} prov:startedAtTime ?start ; whose:selected ?selected .
                [] whose:owner ?owner ; whose:item ?item ; whose:weight ?weight }} }}"""
        )
        edges = [
            Edge(CYCLE_EDGE, owner, item, {"cycle": start, "weight": float(weight), "selected": selected == "true"})
            for owner, item, start, weight, selected in rows
        ]
        return Part(name, edges=edges)


def _time(written: str) -> object:
    return to_datetime(rdf.read_date_time(written))


def _given(**properties: Any) -> Properties:
    return {name: value for name, value in properties.items() if value is not None}
