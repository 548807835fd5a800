"""The names of a home's people, items and places."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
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
    enrolled_as: str | None = None
    merged_into: str | None = None
    """The id of what it turned out to be. Its names then stand for that."""
    last_met: Milliseconds | None = None
    """On the wall clock. Only somebody whom a camera made up has one, until they are given a name."""
    is_kept_apart: bool = False
    """Whether the family has undone the robot's conclusion that this is somebody else."""

    @classmethod
    def named(cls, kind: Kind, name: str) -> "Entity":
        return cls(kind, name_key(name), name)

    @property
    def node(self) -> str:
        return rdf.node(self.kind, self.id)

    def is_respelt_by(self, time: Milliseconds, name: str) -> bool:
        is_earlier = self.first_seen is not None and (time, name) < (self.first_seen, self.name)
        return is_earlier and name_key(name) == self.id

    def facts(self) -> list[str]:
        if self.merged_into:
            into = rdf.node(self.kind, self.merged_into)
            facts = [f"whose:mergedInto {into}", f"whose:formerName {rdf.text(self.name)}"]
        else:
            facts = [f"a {rdf.classes(self.kind.title())}", f"rdfs:label {rdf.text(self.name)}"]
        if self.first_seen is not None:
            facts.append(f"whose:firstSeen {rdf.date_time(self.first_seen)}")
        if self.enrolled_as:
            facts.append(f"whose:enrolledAs {rdf.text(self.enrolled_as)}")
        if self.last_met is not None:
            facts.append(f"whose:lastMet {rdf.date_time(self.last_met)}")
        if self.is_kept_apart:
            facts.append("whose:keptApart true")
        return facts


class Directory:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._entities: dict[Kind, dict[str, Entity]] = {kind: {} for kind in KINDS}
        self._ids: dict[tuple[Kind, str], str] = {}
        """By the key of the present name."""
        self.revision = 0
        """Counts the times that an id has come to mean something else, or nothing."""
        self.writes = 0
        """Counts the writes that changed any name."""
        # A query for each detail: in a large home that is much quicker than one with optional parts.
        first_seen, words, merges, meetings, apart = (
            dict(map(tuple, graph.select(f"SELECT ?it ?value {{ ?it whose:{name} ?value }}")))
            for name in ("firstSeen", "enrolledAs", "mergedInto", "lastMet", "keptApart")
        )
        kinds = {rdf.node(kind)[1:-2]: kind for kind in KINDS}
        for named in ("?it whose:formerName ?name", *(f"?it a whose:{k.title()} ; rdfs:label ?name" for k in KINDS)):
            for iri, name in graph.select(f"SELECT ?it ?name {{ {named} }}"):
                kind, into = kinds[iri.partition("/")[0]], merges.get(iri)
                seen, met = (time and rdf.read_date_time(time) for time in (first_seen.get(iri), meetings.get(iri)))
                details = seen, words.get(iri), into and rdf.id_of(into), met, iri in apart
                self._remember(Entity(kind, rdf.id_of(iri), name, *details))

    def find(self, kind: Kind, name: str) -> Entity | None:
        """What a name or id stands for now."""
        entity = self.own(kind, name)
        while entity and entity.merged_into:
            entity = self._entities[kind][entity.merged_into]
        return entity

    def own(self, kind: Kind, name: str) -> Entity | None:
        """What has this name or id, even if it was merged into something else."""
        key, entities = name_key(name), self._entities[kind]
        return entities.get(key) or entities.get(self._ids.get((kind, key), ""))

    def name_of(self, kind: Kind, entity_id: str) -> str:
        entity = self.find(kind, entity_id)
        assert entity
        return entity.name

    def id_for(self, kind: Kind, name: str) -> str:
        """The id that a name stands for, or will once it is written."""
        known = self.find(kind, name)
        return known.id if known else name_key(name)

    def own_id_for(self, kind: Kind, name: str) -> str:
        known = self.own(kind, name)
        return known.id if known else name_key(name)

    def all(self, kind: Kind) -> list[Entity]:
        return [entity for entity in self._entities[kind].values() if not entity.merged_into]

    def all_with_merged(self, kind: Kind) -> list[Entity]:
        return list(self._entities[kind].values())

    def names(self) -> dict[Kind, dict[str, str]]:
        """By id."""
        return {kind: {each.id: each.name for each in self.all(kind)} for kind in KINDS}

    def ids(self, kind: Kind) -> dict[str, str]:
        """By the key of each name that works."""
        keys = (key for each in self._entities[kind].values() for key in (each.id, name_key(each.name)))
        return {key: self.id_for(kind, key) for key in keys}

    def with_merged(self, entity: Entity) -> list[Entity]:
        """The entity, and then all that were merged into it."""
        merged = (each for each in self._entities[entity.kind].values() if each.merged_into)
        return [entity, *(each for each in merged if self.find(each.kind, each.id) == entity)]

    def unused_name(self, kind: Kind, stem: str) -> str:
        return next(name for number in count(1) if not self.find(kind, name := f"{stem}-{number}"))

    def one_called(self, name: str, kinds: Iterable[Kind] = KINDS) -> Entity:
        kinds = list(kinds)
        if not set(kinds) <= set(KINDS):
            raise InputError(f"there is no kind {kinds[0]!r}; choose from {', '.join(KINDS)}")
        found = [entity for kind in kinds if (entity := self.find(kind, name))]
        if not found:
            advice = f"did you mean {like!r}?" if (like := self.name_most_like(name, kinds)) else "check the name"
            raise InputError(f"no {' or '.join(kinds)} is called {name!r}; {advice}")
        if len(found) > 1:
            both = " and ".join(entity.kind for entity in found)
            raise InputError(f"{name!r} names more than one thing ({both}); say which kind you mean")
        return found[0]

    def name_most_like(self, name: str, kinds: Iterable[Kind]) -> str | None:
        names = {name_key(entity.name): entity.name for kind in kinds for entity in self.all(kind)}
        return next((names[key] for key in get_close_matches(name_key(name), names, 1)), None)

    def news(self, mentions: Iterable[tuple[Milliseconds, Kind, str]]) -> list[Entity]:
        """The entities that these mentions add or respell. The earliest spelling wins, in any order of files."""
        news: dict[tuple[Kind, str], Entity] = {}
        for time, kind, name in sorted(mentions):
            known = self.own(kind, name)
            if not known or known.is_respelt_by(time, name):
                entity = known or Entity.named(kind, name)
                news.setdefault((kind, entity.id), replace(entity, name=name, first_seen=time))
        return list(news.values())

    def write(self, entities: Sequence[Entity], change: rdf.Change, removed: Sequence[Entity] = ()) -> None:
        """Apply `change` and record the entities, in one transaction."""
        for entity in entities:
            if before := self._entities[entity.kind].get(entity.id):
                change.removed += rdf.about(entity.node, before.facts())
            change.added += rdf.about(entity.node, entity.facts())
        change.patterns += [f"{entity.node} ?property ?value" for entity in removed]
        self._graph.apply(change)
        self.writes += bool(entities or removed)
        for entity in removed:
            self._drop(entity)
            self.revision += 1
        for entity in entities:
            if before := self._entities[entity.kind].get(entity.id):
                self._drop(before)
                self.revision += before.merged_into != entity.merged_into
            self._remember(entity)

    def _remember(self, entity: Entity) -> None:
        self._entities[entity.kind][entity.id] = entity
        self._ids[entity.kind, name_key(entity.name)] = entity.id

    def _drop(self, entity: Entity) -> None:
        del self._entities[entity.kind][entity.id]
        if self._ids.get(key := (entity.kind, name_key(entity.name))) == entity.id:
            del self._ids[key]
