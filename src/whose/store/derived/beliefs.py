"""Current beliefs, in the default graph."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property

from whose.ontology.categories import Category
from whose.ontology.handling import Whereabouts
from whose.ontology.times import Milliseconds
from whose.ontology.values import Belief, Guess
from whose.store import rdf
from whose.store.graph import Graph
from whose.store.record import locations

_OF_THE_GUESS = ("category", "sharedWeight", "stated", "looksLike")
_OF_ITS_WHEREABOUTS = ("lastSeenIn", "placedAt", "carriedBy", "handedTo", "missingFrom", "lastSeenAloneAt")
_OF_THE_ITEM = (*_OF_THE_GUESS, *_OF_ITS_WHEREABOUTS, *locations.PROPERTIES, "lastSeenWith", "lastSeenAt")
_TOWARDS_THE_ITEM = ("whose:ownsInstance", "schema:owns", "whose:mayOwn", "whose:shares", "whose:disputes")
_MOST_READ_SINGLY = 4


class Beliefs:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._written: dict[str, list[str]] = {}
        """What this process last wrote for an item, so that only the difference need be written next."""
        self._few: dict[str, tuple[str, Guess]] = {}
        self._last_held: dict[str, dict[str, Milliseconds]] = {}

    @cached_property
    def owners(self) -> dict[str, tuple[str, Guess]]:
        """By item: its category, and the guess."""
        return self._read_owners(None)

    def of(self, item: str) -> tuple[str, Guess]:
        """One of `owners`. A program that needs only a few does not wait for all of a large home's."""
        if "owners" not in vars(self) and item not in self._few and len(self._few) < _MOST_READ_SINGLY:
            self._few |= self._read_owners(item)
        return self._few.get(item) or self.owners[item]

    def last_held_by(self, person: str) -> Mapping[str, Milliseconds]:
        """The items that they were the last to be seen with, and when."""
        if person not in self._last_held:
            query = f"SELECT ?it ?at {{ ?it whose:lastSeenWith {rdf.node('person', person)} ; whose:lastSeenAt ?at }}"
            self._last_held[person] = {rdf.id_of(iri): rdf.read_date_time(at) for iri, at in self._graph.select(query)}
        return self._last_held[person]

    @cached_property
    def places(self) -> dict[str, str]:
        """By item, where it was last seen or said to be."""
        rows = self._graph.select("SELECT ?item ?place { ?item whose:lastSeenIn ?place }")
        return {rdf.id_of(item): rdf.id_of(place) for item, place in rows}

    @cached_property
    def categories_in_use(self) -> set[str]:
        return {name for (name,) in self._graph.select("SELECT DISTINCT ?name { [] whose:category ?name }")}

    def write(self, beliefs: Mapping[str, tuple[Belief, Sequence[Category]]], change: rdf.Change) -> None:
        """Apply `change`, and put each belief in the place of the old one. With it go its category's ancestors."""
        written = {item: _statements(item, *belief) for item, belief in beliefs.items()}
        for item, statements in written.items():
            if item in self._written:
                change.replace(self._written[item], statements)
            else:
                self.remove(item, change)
                change.added += statements
        self._graph.apply(change)
        self._written |= written
        self._few.clear()
        before = vars(self).get("owners", {})
        if any(item not in before or before[item][0] != belief.category.name for item, (belief, _) in beliefs.items()):
            vars(self).pop("categories_in_use", None)
        for person, held in self._last_held.items():
            for item, (belief, _) in beliefs.items():
                held.pop(item, None)
                if belief.last_seen and belief.last_seen.person == person:
                    held[item] = belief.last_seen.end
        if "owners" in vars(self):
            self.owners |= {item: (belief.category.name, belief.ownership) for item, (belief, _) in beliefs.items()}
        if "places" in vars(self):
            self.places = {item: place for item, place in self.places.items() if item not in beliefs}
            placed = {item: belief.whereabouts.placed for item, (belief, _) in beliefs.items()}
            self.places |= {item: each[1] for item, each in placed.items() if each}

    def remove(self, item: str, change: rdf.Change) -> None:
        node = rdf.node("item", item)
        change.patterns += [
            f"{node} a ?class",
            *(f"{node} whose:{name} ?old" for name in _OF_THE_ITEM),
            *(f"?person {name} {node}" for name in _TOWARDS_THE_ITEM),
            f"{rdf.node('ownership', item)} ?property ?old",
        ]
        self._written.pop(item, None)
        for cached in ("owners", "places", "categories_in_use"):
            vars(self).pop(cached, None)
        self._few.clear()
        self._last_held.clear()

    def _read_owners(self, only: str | None) -> dict[str, tuple[str, Guess]]:
        item, columns = (rdf.node("item", only), "?value") if only else ("?item", "?value ?item")
        values: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        patterns = {name: f"{item} whose:{name} ?value" for name in _OF_THE_GUESS}
        patterns |= {name: f"?value whose:{name} {item}" for name in ("mayOwn", "shares", "disputes")}
        patterns |= {
            name: f"[] whose:item {item} ; whose:{name} ?value" for name in ("owner", "weight", "since", "giver")
        }
        for name, pattern in patterns.items():
            for value, *which in self._graph.select(f"SELECT {columns} {{ {pattern} }}"):
                values[only or rdf.id_of(which[0])][name].append(value)
        return {each: (found["category"][0], _guess(found)) for each, found in values.items()}


def weighted_edge(edge: str, person: str, item: str, value: float) -> str:
    """An `ownsInstance` edge and the node that carries its weight, which is the last subject."""
    owner, owned = rdf.node("person", person), rdf.node("item", item)
    return (
        f"{owner} whose:ownsInstance {owned} . {edge} a {rdf.classes('Ownership')} ; "
        f"whose:owner {owner} ; whose:item {owned} ; whose:weight {weight(value)}"
    )


def weight(value: float) -> str:
    return rdf.double(round(value, 4))


def _statements(item: str, belief: Belief, lineage: Sequence[Category]) -> list[str]:
    node, edge, guess = rdf.node("item", item), rdf.node("ownership", item), belief.ownership
    facts = [
        f"a {', '.join([rdf.classes('Item'), *(f'whose:{each.term}' for each in lineage)])}",
        f"whose:category {rdf.text(belief.category.name)}",
    ]
    if last_seen := belief.last_seen:
        facts.append(f"whose:lastSeenWith {rdf.node('person', last_seen.person)}")
        facts.append(f"whose:lastSeenAt {rdf.date_time(last_seen.end)}")
    facts += _whereabouts(belief.whereabouts)
    if guess.shared:
        facts.append(f"whose:sharedWeight {weight(guess.weight)}")
    if guess.stated:
        facts.append("whose:stated true")
    facts += [f"whose:looksLike {rdf.node('item', other)}" for other in guess.look_alikes]
    statements = [f"{node} {fact}" for fact in facts]

    owners = [guess.owner] if guess.owner else []
    for name, people in (
        ("schema:owns", owners),
        ("whose:mayOwn", guess.rivals),
        ("whose:shares", guess.sharers),
        ("whose:disputes", guess.disputed_by),
    ):
        statements += [f"{rdf.node('person', person)} {name} {node}" for person in people]
    statements += [weighted_edge(edge, owner, item, guess.weight) for owner in owners]
    if guess.gift:
        time, giver = guess.gift
        statements.append(f"{edge} whose:since {rdf.date_time(time)} ; whose:giver {rdf.node('person', giver)}")
    return statements


def _whereabouts(where: Whereabouts) -> list[str]:
    facts = [f"whose:missingFrom {rdf.node('place', place)}" for place in where.missing_from]
    if where.placed:
        time, place = where.placed
        facts += [f"whose:lastSeenIn {rdf.node('place', place)}", f"whose:placedAt {rdf.date_time(time)}"]
    if where.carried_by:
        facts.append(f"whose:carriedBy {rdf.text(where.carried_by)}")
    if where.handed_to:
        facts.append(f"whose:handedTo {rdf.node('person', where.handed_to)}")
    if where.seen_alone:
        facts.append(f"whose:lastSeenAloneAt {rdf.date_time(where.seen_alone)}")
    return facts + locations.facts(where.location)


def _guess(found: Mapping[str, list[str]]) -> Guess:
    def ids(name: str) -> tuple[str, ...]:
        return tuple(sorted(map(rdf.id_of, found[name])))

    return Guess(
        owner=next(iter(ids("owner")), None),
        weight=sum(map(float, found["weight"] + found["sharedWeight"]), 0.0),
        rivals=ids("mayOwn"),
        sharers=ids("shares"),
        gift=next(zip(map(rdf.read_date_time, found["since"]), ids("giver"), strict=True), None),
        stated=bool(found["stated"]),
        disputed_by=ids("disputes"),
        look_alikes=ids("looksLike"),
    )
