"""Current beliefs, in the default graph."""

from collections.abc import Iterable

from whose.ontology.categories import Category
from whose.ontology.values import Belief, Guess, Ownership
from whose.store import rdf
from whose.store.graph import Graph

_ITEM_PROPERTIES = ("category", "sharedWeight", "lastSeenIn", "placedAt", "lastSeenWith", "lastSeenAt", "needsLearning")


def write(item: str, belief: Belief, lineage: Iterable[Category], change: rdf.Change) -> None:
    """Put a belief in the place of the old one. `lineage` is its category and the broader ones."""
    node, edge = rdf.node("item", item), rdf.node("ownership", item)
    change.patterns += [
        f"{node} a ?class",
        *(f"{node} whose:{name} ?old" for name in _ITEM_PROPERTIES),
        *(f"?person {name} {node}" for name in ("whose:ownsInstance", "whose:mayOwn", "schema:owns")),
        f"{edge} ?property ?old",
    ]
    change.added += [f"{node} a {rdf.classes('Item')}", *(f"{node} a whose:{each.term}" for each in lineage)]
    change.added.append(f"{node} whose:category {rdf.text(belief.category.name)}")
    if last_seen := belief.last_seen:
        change.added.append(f"{node} whose:lastSeenWith {rdf.node('person', last_seen.person)}")
        change.added.append(f"{node} whose:lastSeenAt {rdf.date_time(last_seen.end)}")
    if belief.placed:
        time, place = belief.placed
        change.added.append(
            f"{node} whose:lastSeenIn {rdf.node('place', place)} ; whose:placedAt {rdf.date_time(time)}"
        )
    guess = belief.ownership
    change.added += [f"{rdf.node('person', rival)} whose:mayOwn {node}" for rival in guess.rivals]
    if guess.shared:
        change.added.append(f"{node} whose:sharedWeight {weight(guess.weight)}")
    elif guess.owner:
        change.added.append(weighted_edge(edge, guess.owner, item, guess.weight))
        change.added.append(f"{rdf.node('person', guess.owner)} schema:owns {node}")


def weighted_edge(edge: str, person: str, item: str, value: float) -> str:
    """An `ownsInstance` edge and the node that carries its weight, which is the last subject."""
    owner, owned = rdf.node("person", person), rdf.node("item", item)
    return (
        f"{owner} whose:ownsInstance {owned} . {edge} a {rdf.classes('Ownership')} ; "
        f"whose:owner {owner} ; whose:item {owned} ; whose:weight {weight(value)}"
    )


def weight(value: float) -> str:
    return rdf.double(round(value, 4))


def owners(graph: Graph) -> list[Ownership]:
    rows = graph.select(
        """SELECT ?name ?category ?owner ?weight ?shared {
            ?item whose:category ?category ; rdfs:label ?name
            OPTIONAL { ?item whose:sharedWeight ?shared }
            OPTIONAL { ?edge whose:item ?item ; whose:owner ?person ; whose:weight ?weight .
                       ?person rdfs:label ?owner } }"""
    )
    return [
        Ownership.of(name, category, Guess(owner, float(owned or shared or 0)))
        for name, category, owner, owned, shared in rows
    ]


def items_of(graph: Graph, category: Category) -> set[str]:
    return {rdf.id_of(iri) for (iri,) in graph.select(f"SELECT ?item {{ ?item a whose:{category.term} }}")}


def categories_in_use(graph: Graph) -> set[str]:
    return {name for (name,) in graph.select("SELECT DISTINCT ?name { [] whose:category ?name }")}
