"""The floor plan: the home's rooms and the doors between them, by their ids."""

from collections.abc import Mapping, Sequence, Set

from whose.store import rdf
from whose.store.record.directory import Entity
from whose.store.store import Store

FloorPlan = Mapping[str, Set[str]]
"""For each room, those that it has a door to."""


def read(store: Store) -> FloorPlan:
    def from_the_graph() -> FloorPlan:
        rooms: dict[str, set[str]] = {}
        query = "SELECT ?room ?next { ?room whose:isRoom [] OPTIONAL { ?room whose:adjoins ?next } }"
        for room, neighbour in store.graph.select(query):
            rooms.setdefault(rdf.id_of(room), set()).update([rdf.id_of(neighbour)] if neighbour else [])
        return rooms

    return store.remembered(__name__, from_the_graph)


def replace(store: Store, rooms: FloorPlan, new: Sequence[Entity]) -> None:
    """`new` are the places that nothing else has named."""
    change = rdf.Change(patterns=["?room whose:isRoom ?old", "?room whose:adjoins ?next"])
    for room, neighbours in rooms.items():
        doors = (f"whose:adjoins {rdf.node('place', each)}" for each in neighbours)
        change.added += rdf.about(rdf.node("place", room), ["whose:isRoom true", *doors])
    store.directory.write(new, change)
    store.graph.save()
