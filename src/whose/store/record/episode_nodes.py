"""How an episode is written in the graph, and read back.

RDF stores index no ranges, so episodes are filed by item and week, and no usual read grows with history.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import starmap
from typing import NamedTuple

from whose.ontology.days import WEEK
from whose.ontology.statements import NOBODY
from whose.ontology.times import Milliseconds
from whose.ontology.values import Use
from whose.store import rdf
from whose.store.graph import Graph, Readable
from whose.store.record import locations
from whose.store.record.episodes import NEVER_NAMED, Episode, Mention, Row, unpack

INDEX = ("hasWeek", "seenWith")
"""The properties of an item that sum up its episodes."""


class Filed(NamedTuple):
    item: str
    person: str
    episode: Episode

    @property
    def node(self) -> str:
        return rdf.node("episode", self.item, self.person, self.episode.start)

    @property
    def weeks(self) -> range:
        return range(self.episode.start // WEEK, self.episode.end // WEEK + 1)

    def as_use(self) -> Use:
        episode = self.episode
        placed = episode.place if episode.place[1] else None
        location = locations.from_text(episode.location)
        return Use(episode.start, episode.end, self.person, episode.relation, placed, episode.category[1], location)

    def facts(self) -> list[str]:
        """Withdrawn sightings are kept for an undo, but they are nobody's and no observation."""
        item, person, episode = self
        facts = [
            f"sosa:hasFeatureOfInterest {rdf.node('item', item)}",
            f"prov:startedAtTime {rdf.date_time(episode.start)}",
            f"prov:endedAtTime {rdf.date_time(episode.end)}",
            f"whose:sightingCount {episode.sightings}",
            f'whose:relation "{episode.relation}"',
            *(f"whose:week {rdf.node('week', item, week)}" for week in self.weeks),
            *(f"whose:sightings {rdf.text(pack)}" for pack in episode.packs),
        ]
        if person == NOBODY:
            facts.append("a whose:Withdrawn")
        else:
            facts += [f"a {rdf.classes('Episode')}", f"whose:person {rdf.node('person', person)}"]
        if episode.location:
            facts.append(f"whose:location {rdf.text(episode.location)}")
        for (time, name), what, when in (
            (episode.category, "seenAs", "seenAsAt"),
            (episode.place, "place", "placedAt"),
        ):
            if name:
                facts.append(f"whose:{what} {rdf.node('place', name) if what == 'place' else rdf.text(name)}")
                if time != episode.end:
                    facts.append(f"whose:{when} {rdf.date_time(time)}")
        return facts


def replace(old: Iterable[Filed], new: Filed | None, change: rdf.Change) -> None:
    kept: set[str] = set()
    facts = new.facts() if new else []
    for each in old:
        gone = each.facts()
        if new and each.node == new.node:
            kept = set(gone).intersection(facts)
            gone = [fact for fact in gone if fact not in kept]
        change.removed += rdf.about(each.node, gone)
    if new:
        change.added += rdf.about(new.node, (fact for fact in facts if fact not in kept))


def index_of(item: str, episodes: Iterable[Filed]) -> list[str]:
    seen = [each for each in episodes if each.person != NOBODY]
    facts = [
        *(f"whose:hasWeek {rdf.node('week', item, week)}" for week in {week for each in seen for week in each.weeks}),
        *(f"whose:seenWith {rdf.node('person', person)}" for person in {each.person for each in seen}),
    ]
    return rdf.about(rdf.node("item", item), facts)


def read(graph: Graph, iri: str) -> Filed:
    return _filed(iri, graph.select(f"SELECT ?p ?o {{ <{iri}> ?p ?o }}"))


def read_all(graph: Graph, item: str) -> Iterator[Filed]:
    rows = defaultdict(list)
    query = f"SELECT ?it ?p ?o {{ ?it sosa:hasFeatureOfInterest {rdf.node('item', item)} ; whose:relation [] ; ?p ?o }}"
    for iri, *row in graph.select(query):
        rows[iri].append(row)
    return starmap(_filed, rows.items())


def rows_in(graph: Readable, item: str, week: int) -> Iterator[tuple[str, Row]]:
    """The sightings of the episodes that begin in a week, each after its person. None that was withdrawn."""
    query = f"SELECT ?it ?pack {{ ?it whose:week {rdf.node('week', item, week)} ; whose:sightings ?pack }}"
    for iri, pack in graph.select(query):
        _, person, start = rdf.path_of(iri)
        if person != NOBODY and int(start) // WEEK == week:
            yield from ((person, row) for row in unpack(pack))


def _filed(iri: str, rows: list[list[str]]) -> Filed:
    facts: dict[str, list[str]] = defaultdict(list)
    for predicate, value in rows:
        facts[predicate.rpartition("#")[2]].append(value)
    item, person, start = rdf.path_of(iri)
    end: Milliseconds = rdf.read_date_time(facts["endedAtTime"][0])

    def mention(names: Iterable[str], when: list[str]) -> Mention:
        return next(((rdf.read_date_time(when[0]) if when else end, name) for name in names), NEVER_NAMED)

    episode = Episode(
        start=int(start),
        end=end,
        sightings=int(facts["sightingCount"][0]),
        relation="wears" if facts["relation"] == ["wears"] else "holds",
        category=mention(facts["seenAs"], facts["seenAsAt"]),
        place=mention(map(rdf.id_of, facts["place"]), facts["placedAt"]),
        packs=frozenset(facts["sightings"]),
        location="".join(facts["location"]),
    )
    return Filed(item, person, episode)
