"""Forecasts and habits, in a named graph of their own. They change with the clock, so they are written when read."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

from whose.ontology.names import Kind
from whose.ontology.times import Milliseconds, to_datetime
from whose.store import rdf
from whose.store.derived.beliefs import weight
from whose.store.derived.property_graph import Edge, Node, Part
from whose.store.graph import Graph, Readable

NAME = "whose:foresight"

LABELS = {"Activity": ("name",), "Habit": ("activity", "usualTime", "minutes", "probability")}
"""For Cypher: the properties of each."""
EDGES = {
    "likelyIn": ("Item", "Place"),
    "likelyAt": ("Person", "Place"),
    "likelyDoing": ("Person", "Activity"),
    "likelyNext": ("Person", "Activity"),
    "likelyNeeds": ("Person", "Item"),
    "hasHabit": ("Person", "Habit"),
    "usuallyIn": ("Habit", "Place"),
    "usuallyWith": ("Habit", "Item"),
}

_READERS: dict[str, Callable[[str], object]] = {
    "probability": float,
    "rank": int,
    "minutes": int,
    "activity": str,
    "usualTime": str,
    "expectedAt": lambda written: to_datetime(rdf.read_date_time(written)),
}


def forecast(
    kind: Kind,
    subject: str,
    relation: str,
    rank: int,
    target: str,
    odds: float,
    at: Milliseconds = 0,
    purpose: str = "",
) -> str:
    """`relation` is one of `EDGES`, and `target` the id of a place or an item, or else an activity."""
    label = EDGES[relation][1]
    facts = [
        f"a whose:Forecast ; whose:about {rdf.node(kind, subject)} ; whose:rank {rank}",
        f"whose:{relation} {rdf.text(target) if label == 'Activity' else rdf.node(label.lower(), target)}",
        f"whose:probability {weight(odds)}",
        *([f"whose:expectedAt {rdf.date_time(at)}"] if at else []),
        *([f"whose:activity {rdf.text(purpose)}"] if purpose else []),
    ]
    return f"{rdf.node('forecast', subject, relation, rank)} {' ; '.join(facts)}"


def habit(
    person: str, activity: str, time: str, minutes: int, share: float, place: str | None, things: Iterable[str]
) -> str:
    node = rdf.node("habit", person, activity, time)
    facts = [
        f"a whose:Habit ; whose:activity {rdf.text(activity)} ; whose:usualTime {rdf.text(time)}",
        f"whose:minutes {minutes} ; whose:probability {weight(share)}",
        *([f"whose:usuallyIn {rdf.node('place', place)}"] if place else []),
        *(f"whose:usuallyWith {rdf.node('item', thing)}" for thing in things),
    ]
    return f"{rdf.node('person', person)} whose:hasHabit {node} . {node} {' ; '.join(facts)}"


def write(graph: Graph, statements: Iterable[str], time: Milliseconds) -> None:
    whole = " .\n".join([f"{NAME} prov:generatedAtTime {rdf.date_time(time)}", *statements])
    graph.apply(rdf.Change(dropped=[NAME], added=[f"GRAPH {NAME} {{ {whole} }}"]))


def as_part(graph: Readable) -> Part:
    """For Cypher, where a forecast is an edge."""
    facts: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for subject, name, value in graph.select(f"SELECT ?it ?name ?value {{ GRAPH {NAME} {{ ?it ?name ?value }} }}"):
        facts[subject].append((name.rpartition("#")[2], value))
    nodes, edges = dict[str, Node](), []
    for subject, theirs in facts.items():
        properties: dict[str, Any] = {name: _READERS[name](value) for name, value in theirs if name in _READERS}
        about = dict(theirs).get("about")
        if "usualTime" in properties:
            nodes[subject] = Node("Habit", subject, properties)
        for name, target in (each for each in theirs if each[0] in EDGES):
            if EDGES[name][1] == "Activity":
                activity, target = target, rdf.node("activity", target)[1:-1]
                nodes[target] = Node("Activity", target, {"name": activity})
            edges.append(Edge(name, about or subject, target, properties if about else {}))
    return Part(NAME, list(nodes.values()), edges)
