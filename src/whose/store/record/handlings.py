"""The home's robots, and what they have done with each item. It is part of the record, in the graph."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from whose.ontology.handling import Handling
from whose.ontology.names import name_key
from whose.ontology.times import Milliseconds
from whose.ontology.values import Sighting
from whose.store import rdf
from whose.store.derived.backlog import Backlog
from whose.store.graph import Graph
from whose.store.record.directory import Directory, Entity
from whose.store.settings import Settings

_MOST_ROBOTS = 100


class Handlings:
    def __init__(self, graph: Graph, settings: Settings, directory: Directory, backlog: Backlog) -> None:
        self._graph, self._settings, self._directory, self._backlog = graph, settings, directory, backlog

    @property
    def robots(self) -> dict[str, str]:
        """Their names, by key."""
        return dict(self._settings.get("robots", {}))

    def enlist(self, robot: str) -> str:
        """Gives its name as it was first spelt."""
        if (key := name_key(robot)) not in self.robots:
            self._settings.set("robots", dict([*self.robots.items(), (key, robot)][-_MOST_ROBOTS:]))
        return self.robots[key]

    def retire(self, robot: str) -> None:
        """What it carried is then nowhere that we know of."""
        name = (robots := self.robots).pop(name_key(robot))
        dropped = {item: each._replace(robot=None) for item, each in self._by_item.items() if each.robot == name}
        self._settings.set("robots", robots, self._replacement(dropped))

    def of(self, parts: Iterable[Entity]) -> Handling:
        """Of an item and those that were merged into it, with the id that its person has now."""
        theirs = (self._by_item[each.id] for each in parts if each.id in self._by_item)
        handling = max(theirs, key=lambda each: each.latest, default=Handling())
        person = self._directory.find("person", handling.person) if handling.person else None
        return handling._replace(person=person.id if person else None)

    def put(self, item: str, handling: Handling) -> None:
        self._graph.apply(self._replacement({item: handling}))

    def places(self) -> set[str]:
        return {each.place for each in self._by_item.values() if each.place}

    def has_handed_to(self, person: str) -> bool:
        return any(each.person == person for each in self._by_item.values())

    def handovers_to(self, person: str) -> list[tuple[Milliseconds, str]]:
        """When and where they were given what they still have."""
        id_for = self._directory.id_for
        theirs = (each for each in self._by_item.values() if each.person and id_for("person", each.person) == person)
        return [(each.time, each.place) for each in theirs if each.place]

    def without_carrying(self, sightings: list[Sighting]) -> list[Sighting]:
        """Less those of a robot, and those of an item while a robot had it, whomever a camera took the robot for."""
        if not (robots := self.robots):
            return sightings
        id_for = self._directory.id_for
        carries = defaultdict[str, list[tuple[Milliseconds, Milliseconds]]](list)
        for item, handling in self._by_item.items():
            carries[id_for("item", item)] += handling.carries
        spans = {name: carries.get(id_for("item", name), ()) for name in {each.item for each in sightings}}
        return [
            each
            for each in sightings
            if name_key(each.person) not in robots and not any(a <= each.time <= b for a, b in spans[each.item])
        ]

    def erase(self, entities: Sequence[Entity]) -> None:
        gone = {(each.kind, each.id) for each in entities}
        left = {
            item: each._replace(
                person=None if ("person", each.person) in gone else each.person,
                misses=tuple(miss for miss in each.misses if ("place", miss[0]) not in gone),
            )
            for item, each in self._by_item.items()
        }
        change = self._replacement({item: each for item, each in left.items() if each != self._by_item[item]})
        self._graph.apply(change)
        erased = [item for item in left if ("item", item) in gone]
        self._graph.apply(rdf.Change(patterns=[_pattern(item) for item in erased]))
        for item in erased:
            del self._by_item[item]

    def _replacement(self, handlings: dict[str, Handling]) -> rdf.Change:
        change = rdf.Change(patterns=list(map(_pattern, handlings)))
        for item, handling in handlings.items():
            written = json.dumps(handling._asdict(), ensure_ascii=False)
            change.added.append(f"{rdf.node('handling', item)} whose:handling {rdf.text(written)}")
        self._backlog.unlearned.mark((self._directory.id_for("item", item) for item in handlings), change)
        self._by_item.update(handlings)
        return change

    @cached_property
    def _by_item(self) -> dict[str, Handling]:
        rows = self._graph.select("SELECT ?it ?handling { ?it whose:handling ?handling }")
        return {rdf.id_of(iri): _read(written) for iri, written in rows}


def _pattern(item: str) -> str:
    return f"{rdf.node('handling', item)} whose:handling ?old"


def _read(written: str) -> Handling:
    handling = Handling(**json.loads(written))
    return handling._replace(
        misses=tuple((place, time) for place, time in handling.misses),
        carries=tuple((start, end) for start, end in handling.carries),
    )
