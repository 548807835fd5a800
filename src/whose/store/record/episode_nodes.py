"""How an episode is written in the graph, and read back.

RDF stores index no ranges, so episodes are filed by item and week, and no usual read grows with history.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import starmap
from typing import NamedTuple

from whose.ontology.days import ALWAYS, WEEK, Span
from whose.ontology.statements import NOBODY
from whose.ontology.times import Milliseconds
from whose.ontology.values import Use
from whose.store import rdf
from whose.store.graph import Graph, Readable
from whose.store.record import locations
from whose.store.record.episodes import GAP, NEVER_NAMED, Episode, Mention, Row, unpack

_MOST_WEEKS_READ_SINGLY = 60


class Scope(NamedTuple):
    """The episodes that may have to move, and all that they may join."""

    people: Collection[str] | None = None
    """None for everybody."""
    span: Span = ALWAYS

    @property
    def reach(self) -> Span:
        return max(0, self.span[0] - GAP), self.span[1] + GAP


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

    def facts(self, packs_left_out: Collection[str] = ()) -> list[str]:
        """Withdrawn sightings are kept for an undo, but they are nobody's and no observation."""
        item, person, episode = self
        facts = [
            _of_item(item),
            _with(person),
            f"prov:startedAtTime {rdf.date_time(episode.start)}",
            f"prov:endedAtTime {rdf.date_time(episode.end)}",
            f"whose:sightingCount {episode.sightings}",
            f'whose:relation "{episode.relation}"',
            *(f"whose:week {rdf.node('week', item, week)}" for week in self.weeks),
            *(f"whose:sightings {rdf.text(pack)}" for pack in episode.packs.difference(packs_left_out)),
        ]
        if person != NOBODY:
            facts.append(f"a {rdf.classes('Episode')}")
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


def replace(old: Iterable[Filed], new: Iterable[Filed], change: rdf.Change) -> None:
    """Only what differs is written."""
    before, after = ({each.node: each for each in some} for some in (old, new))
    for node in before.keys() | after.keys():
        was, will_be = before.get(node), after.get(node)
        same = was.episode.packs & will_be.episode.packs if was and will_be else ()
        gone, come = (set(each.facts(same) if each else ()) for each in (was, will_be))
        change.removed += rdf.about(node, gone - come)
        change.added += rdf.about(node, come - gone)


def index_of(item: str, episodes: Iterable[Filed]) -> list[str]:
    """The item's weeks and people, which sum up its episodes."""
    return rdf.about(rdf.node("item", item), _index(item, episodes))


def index_lost(graph: Graph, item: str, gone: Collection[Filed], staying: Iterable[Filed]) -> list[str]:
    """The part of the index that only the `gone` bear out. `staying` need not be all that stay."""
    nodes, kept = {each.node for each in gone}, _index(item, staying)

    def has_others(pattern: str) -> bool:
        rows = graph.select(f"SELECT ?it {{ ?it {pattern} }} LIMIT {len(nodes) + 1}")
        return any(f"<{iri}>" not in nodes for (iri,) in rows)

    lost = (fact for fact, pattern in _index(item, gone).items() if fact not in kept and not has_others(pattern))
    return rdf.about(rdf.node("item", item), lost)


def read(graph: Graph, node: str) -> Filed:
    return _filed(node[1:-1], graph.select(f"SELECT ?p ?o {{ {node} ?p ?o }}"))


def read_scope(graph: Graph, item: str, scope: Scope) -> Iterator[Filed]:
    """With any others that the nearest index leads to."""
    (since, until), of_item = scope.reach, _of_item(item)
    if len(weeks := range(since // WEEK, until // WEEK + 1)) <= _MOST_WEEKS_READ_SINGLY:
        patterns = [f"whose:week {rdf.node('week', item, week)}" for week in weeks]
    elif scope.people is None:
        patterns = [f"{of_item} ; whose:relation []"]
    else:
        patterns = [f"{of_item} ; {_with(person)}" for person in scope.people]
    found: dict[str, list[list[str]]] = {}
    for pattern in patterns:
        rows = defaultdict(list)
        for iri, *row in graph.select(f"SELECT ?it ?p ?o {{ ?it {pattern} ; ?p ?o }}"):
            rows[iri].append(row)
        found |= rows
    return starmap(_filed, found.items())


def items_seen_with(graph: Readable, person: str) -> set[str]:
    rows = graph.select(f"SELECT ?item {{ ?item whose:seenWith {rdf.node('person', person)} }}")
    return {rdf.id_of(item) for (item,) in rows}


def spans_with(graph: Readable, person: str) -> list[Span]:
    rows = graph.select(f"SELECT ?it ?end {{ ?it {_with(person)} ; prov:endedAtTime ?end }}")
    return [(int(rdf.path_of(iri)[-1]), rdf.read_date_time(end)) for iri, end in rows]


def rows_in(graph: Readable, item: str, week: int) -> Iterator[tuple[str, Row]]:
    """The sightings of the episodes that begin in a week, each after its person. None that was withdrawn."""
    query = f"SELECT ?it ?pack {{ ?it whose:week {rdf.node('week', item, week)} ; whose:sightings ?pack }}"
    for iri, pack in graph.select(query):
        _, person, start = rdf.path_of(iri)
        if person != NOBODY and int(start) // WEEK == week:
            yield from ((person, row) for row in unpack(pack))


def _index(item: str, episodes: Iterable[Filed]) -> dict[str, str]:
    """Each fact about the item, with the pattern of the episodes that bear it out."""
    seen = [each for each in episodes if each.person != NOBODY]
    weeks = (rdf.node("week", item, week) for week in {week for each in seen for week in each.weeks})
    people = {each.person for each in seen}
    return {
        **{f"whose:hasWeek {week}": f"whose:week {week} ; whose:person []" for week in weeks},
        **{f"whose:seenWith {rdf.node('person', who)}": f"{_with(who)} ; {_of_item(item)}" for who in people},
    }


def _of_item(item: str) -> str:
    return f"sosa:hasFeatureOfInterest {rdf.node('item', item)}"


def _with(person: str) -> str:
    return "a whose:Withdrawn" if person == NOBODY else f"whose:person {rdf.node('person', person)}"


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
