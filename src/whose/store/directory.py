"""The names of a home's people, items and places."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count

from whose.errors import InputError
from whose.ontology.names import KINDS, Kind, name_key
from whose.ontology.times import Milliseconds
from whose.store import rdf
from whose.store.graph import Graph


@dataclass(frozen=True)
class Entity:
    kind: Kind
    id: str
    """The key of its first name. That name keeps working, so that a log which uses it adds nothing twice."""
    name: str
    first_seen: Milliseconds | None = None
    """When `name` was first spelt this way; None if the user chose it."""

    @property
    def node(self) -> str:
        return rdf.node(self.kind, self.id)

    def is_respelt_by(self, time: Milliseconds, name: str) -> bool:
        is_earlier = self.first_seen is not None and (time, name) < (self.first_seen, self.name)
        return is_earlier and name_key(name) == self.id


class Directory:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._entities: dict[tuple[Kind, str], Entity] = {}
        self._former_ids = {
            key: rdf.id_of(iri) for iri, key in graph.select("SELECT ?it ?id { ?it whose:formerId ?id }")
        }
        """Of people who turned out to be somebody else, with that person's id."""
        for kind in KINDS:
            self.remember(
                Entity(kind, rdf.id_of(iri), name, first_seen and rdf.read_date_time(first_seen))
                for iri, name, first_seen in graph.select(
                    f"SELECT ?it ?name ?seen {{ ?it a whose:{kind.title()} ; rdfs:label ?name "
                    "OPTIONAL { ?it whose:firstSeen ?seen } }"
                )
            )

    def find(self, kind: Kind, name: str) -> Entity | None:
        key = name_key(name)
        return self._entities.get((kind, self._former_ids.get(key, key) if kind == "person" else key))

    def name_of(self, kind: Kind, entity_id: str) -> str:
        entity = self.find(kind, entity_id)
        assert entity
        return entity.name

    def id_for(self, kind: Kind, name: str) -> str:
        """The id that a name has, or will have once it is written."""
        known = self.find(kind, name)
        return known.id if known else name_key(name)

    def all(self, kind: Kind) -> list[Entity]:
        return [entity for key, entity in self._entities.items() if key == (kind, entity.id)]

    def unused_name(self, kind: Kind, stem: str) -> str:
        return next(name for number in count(1) if not self.find(kind, name := f"{stem}-{number}"))

    def news(self, mentions: Iterable[tuple[Milliseconds, Kind, str]]) -> list[Entity]:
        """The entities that these mentions add or respell. The earliest spelling wins, in any order of files."""
        news: dict[tuple[Kind, str], Entity] = {}
        for time, kind, name in sorted(mentions):
            known = self.find(kind, name)
            if not known or known.is_respelt_by(time, name):
                news.setdefault((kind, name_key(name)), Entity(kind, name_key(name), name, time))
        return list(news.values())

    def write(self, entities: list[Entity], change: rdf.Change) -> None:
        """Apply `change` and record the entities, in one transaction."""
        for entity in entities:
            if self.find(entity.kind, entity.id):
                change.patterns += [f"{entity.node} rdfs:label ?old", f"{entity.node} whose:firstSeen ?old"]
            change.added.append(f"{entity.node} a {rdf.classes(entity.kind.title())}")
            change.added.append(f"{entity.node} rdfs:label {rdf.text(entity.name)}")
            if entity.first_seen is not None:
                change.added.append(f"{entity.node} whose:firstSeen {rdf.date_time(entity.first_seen)}")
        self._graph.apply(change)
        self.remember(entities)

    def remember(self, entities: Iterable[Entity]) -> None:
        for entity in entities:
            if before := self._entities.get((entity.kind, entity.id)):
                del self._entities[entity.kind, name_key(before.name)]
            self._entities[entity.kind, entity.id] = entity
            self._entities[entity.kind, name_key(entity.name)] = entity

    def one_called(self, name: str, kind: Kind | None) -> Entity:
        found = [entity for each in KINDS if kind in (None, each) and (entity := self.find(each, name))]
        if not found:
            raise InputError(f"no {kind or 'person, item or place'} is called {name!r}; check the name")
        if len(found) > 1:
            kinds = " and ".join(entity.kind for entity in found)
            raise InputError(f"{name!r} names more than one thing ({kinds}); say which kind you mean")
        return found[0]

    def merge(self, gone: Entity, into: Entity, change: rdf.Change) -> None:
        """Apply `change`, and let one person's names stand for another, in one transaction."""
        keys = {gone.id, name_key(gone.name)}
        former_ids = keys | {key for key, person in self._former_ids.items() if person == gone.id}
        change.patterns.append(f"{gone.node} ?property ?value")
        change.added += [f"{into.node} whose:formerId {rdf.text(key)}" for key in former_ids]
        self._graph.apply(change)
        self._former_ids.update(dict.fromkeys(former_ids, into.id))
        for key in keys:
            del self._entities["person", key]
