"""The names of a home's people, items and places."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import count

from whose.errors import InputError
from whose.ontology.names import KINDS, Kind, name_key, tidy_name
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


class Directory:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._entities: dict[tuple[Kind, str], Entity] = {}
        for kind in KINDS:
            self.remember(
                Entity(kind, rdf.id_of(iri), name, first_seen and rdf.read_date_time(first_seen))
                for iri, name, first_seen in graph.select(
                    f"SELECT ?it ?name ?seen {{ ?it a whose:{kind.title()} ; rdfs:label ?name "
                    "OPTIONAL { ?it whose:firstSeen ?seen } }"
                )
            )

    def find(self, kind: Kind, name: str) -> Entity | None:
        return self._entities.get((kind, name_key(name)))

    def name_of(self, kind: Kind, entity_id: str) -> str:
        return self._entities[kind, entity_id].name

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
            if not known or (known.first_seen is not None and (time, name) < (known.first_seen, known.name)):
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

    def renamed(self, old: str, new: str, kind: Kind | None) -> Entity:
        """The entity called `old` as it would be under the name `new`."""
        found = [entity for each in KINDS if kind in (None, each) and (entity := self.find(each, old))]
        if not found:
            raise InputError(f"no {kind or 'person, item or place'} is called {old!r}; check the name")
        if len(found) > 1:
            kinds = " and ".join(entity.kind for entity in found)
            raise InputError(f"{old!r} names more than one thing ({kinds}); say which kind you mean")
        entity, new = found[0], tidy_name(new, "new name")
        if (holder := self.find(entity.kind, new)) not in (None, entity):
            assert holder
            raise InputError(f"{new!r} already stands for the {holder.kind} {holder.name!r}; choose another name")
        return replace(entity, name=new, first_seen=None)
