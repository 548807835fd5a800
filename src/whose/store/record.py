"""Episodes in the graph: adding sightings to them, and reading them back."""

import logging
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter

from whose.ontology.names import KINDS, Kind, as_words, name_key
from whose.ontology.times import DAY, Milliseconds, now, to_datetime
from whose.ontology.values import Added, Sighting, Use
from whose.store import rdf
from whose.store.directory import Directory, Entity
from whose.store.episodes import GAP, NEVER_NAMED, Episode, Row, fold, unpack
from whose.store.graph import Graph

_WEEK = 7 * DAY
"""RDF stores index no ranges, so episodes are filed by item and week. No read grows with history."""

_log = logging.getLogger(__name__)


class Record:
    """People, items and places are given and returned by their ids."""

    def __init__(self, graph: Graph, directory: Directory) -> None:
        self._graph = graph
        self._directory = directory
        self.unlearned = {rdf.id_of(iri) for (iri,) in graph.select("SELECT ?it { ?it whose:needsLearning [] }")}
        """The items whose beliefs are older than their episodes."""

    def add(self, sightings: Sequence[Sighting]) -> Added:
        """Fold them in, in one transaction. Doing it again changes nothing."""
        if (latest := max((each.time for each in sightings), default=0)) > now() + DAY:
            _log.warning("A sighting is dated %s, in the future. It counts as the newest.", to_datetime(latest).date())
        change, added = rdf.Change(), Added()
        for item, rows_by_person in self._rows(sightings).items():
            known = self._episodes_near(item, rows_by_person)
            for person, rows in rows_by_person.items():
                added += self._fold(item, person, known[person], rows, change)
        self._directory.write(self._directory.news(_first_mentions(sightings)), change)
        return added

    def introduce(self, kind: Kind, name: str, category: str | None = None) -> str:
        """Make sure that a person or item exists, with no sighting needed, and return its id."""
        known = self._directory.find(kind, name)
        if known and not category:
            return known.id
        entity = known or Entity(kind, name_key(name), name)
        change = rdf.Change()
        if category:
            change.patterns.append(f"{entity.node} whose:enrolledAs ?old")
            change.added.append(f"{entity.node} whose:enrolledAs {rdf.text(as_words(category))}")
        self.put(entity, change)
        return entity.id

    def put(self, entity: Entity, change: rdf.Change) -> None:
        if entity.kind == "item":
            self.mark_unlearned(entity.id, change)
        self._directory.write([entity], change)

    def reassignment(self, person: str, to: str) -> rdf.Change:
        """The change that makes all of one person's sightings another's."""
        node = rdf.node("person", person)
        change = rdf.Change(patterns=[f"?item whose:seenWith {node}"])
        rows: dict[str, list[Row]] = defaultdict(list)
        for (iri,) in self._graph.select(f"SELECT ?episode {{ ?episode whose:person {node} }}"):
            item, episode = rdf.id_of(iri), self._read(iri)
            change.removed += _triples(item, person, episode)
            rows[item] += [row for pack in episode.packs for row in unpack(pack)]
        for item, theirs in rows.items():
            self._fold(item, to, self._episodes_near(item, {to: theirs})[to], theirs, change)
            self.mark_unlearned(item, change)
        return change

    def enrolled_as(self, item: str) -> str | None:
        rows = self._graph.select(f"SELECT ?word {{ {rdf.node('item', item)} whose:enrolledAs ?word }}")
        return rows[0][0] if rows else None

    def mark_unlearned(self, item: str, change: rdf.Change) -> None:
        self.unlearned.add(item)
        change.added.append(f"{rdf.node('item', item)} whose:needsLearning true")

    def uses(self, item: str, newest: int) -> list[Use]:
        """An item's newest episodes, oldest first."""
        uses: dict[str, Use] = {}
        for week in sorted(self._weeks(item), reverse=True):
            for iri, end, relation, place, placed, category in self._graph.select(
                f"""SELECT ?episode ?end ?relation ?place ?placed ?category {{
                    ?episode whose:week {rdf.node("week", item, week)} ;
                        prov:endedAtTime ?end ; whose:relation ?relation
                    OPTIONAL {{ ?episode whose:place ?place }} OPTIONAL {{ ?episode whose:placedAt ?placed }}
                    OPTIONAL {{ ?episode whose:seenAs ?category }} }}"""
            ):
                _, person, start = rdf.path_of(iri)
                ended = rdf.read_date_time(end)
                where = (rdf.read_date_time(placed) if placed else ended, rdf.id_of(place)) if place else None
                uses[iri] = Use(int(start), ended, person, relation, where, category or "")
            if len(uses) >= newest:
                break
        return sorted(sorted(uses.values(), key=lambda use: (use.end, use.person))[-newest:])

    def joint_sightings(self) -> Iterator[tuple[Milliseconds, str, str]]:
        """The time, person and item of every sighting."""
        for item in self._directory.all("item"):
            for iri, pack in self._graph.select(
                f"SELECT ?episode ?pack {{ ?episode sosa:hasFeatureOfInterest {item.node} ; whose:sightings ?pack }}"
            ):
                person = rdf.path_of(iri)[1]
                yield from ((row[0], person, item.id) for row in unpack(pack))

    def _rows(self, sightings: Sequence[Sighting]) -> dict[str, dict[str, list[Row]]]:
        id_for = self._directory.id_for
        places = {place: place and id_for("place", place) for place in {each.place for each in sightings}}
        categories = {word: as_words(word) for word in {each.category for each in sightings}}
        rows: dict[str, dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
        for (item, person), group in groupby(sightings, attrgetter("item", "person")):
            rows[id_for("item", item)][id_for("person", person)] += [
                (time, name_key(sensor), relation, categories[category], places[place], confidence)
                for time, _, _, category, relation, place, confidence, sensor in group
            ]
        return rows

    def _fold(self, item: str, person: str, known: list[Episode], rows: list[Row], change: rdf.Change) -> Added:
        sightings = episodes = 0
        weeks: set[int] = set()
        for old, new in fold(known, rows):
            if old != [new]:
                change.replace(
                    (triple for episode in old for triple in _triples(item, person, episode)),
                    _triples(item, person, new),
                )
                weeks.update(_weeks_between(new.start, new.end))
                sightings += new.sightings - sum(episode.sightings for episode in old)
                episodes += not old
        if weeks:
            node = rdf.node("item", item)
            change.added += [f"{node} whose:hasWeek {rdf.node('week', item, week)}" for week in weeks]
            change.added.append(f"{node} whose:seenWith {rdf.node('person', person)}")
            self.mark_unlearned(item, change)
        return Added(sightings, episodes)

    def _weeks(self, item: str) -> list[int]:
        rows = self._graph.select(f"SELECT ?week {{ {rdf.node('item', item)} whose:hasWeek ?week }}")
        return [int(iri.rpartition("/")[2]) for (iri,) in rows]

    def _episodes_near(self, item: str, rows_by_person: dict[str, list[Row]]) -> dict[str, list[Episode]]:
        """By person, the stored episodes that a row falls in or extends."""
        near: dict[str, list[Episode]] = defaultdict(list)
        if not self._directory.find("item", item):
            return near
        times = {person: sorted(row[0] for row in rows) for person, rows in rows_by_person.items()}
        weeks = {(time + gap) // _WEEK for each in times.values() for time in each for gap in (-GAP, GAP)}
        filed = {
            iri: end
            for week in weeks
            for iri, end in self._graph.select(
                f"SELECT ?it ?end {{ ?it whose:week {rdf.node('week', item, week)} ; prov:endedAtTime ?end }}"
            )
        }
        for iri, end in filed.items():
            _, person, start = rdf.path_of(iri)
            later = times.get(person, [])
            at = bisect_left(later, int(start) - GAP)
            if at < len(later) and later[at] <= rdf.read_date_time(end) + GAP:
                near[person].append(self._read(iri))
        return near

    def _read(self, iri: str) -> Episode:
        facts: dict[str, list[str]] = defaultdict(list)
        for predicate, value in self._graph.select(f"SELECT ?p ?o {{ <{iri}> ?p ?o }}"):
            facts[predicate.rpartition("#")[2]].append(value)
        end = facts["endedAtTime"]

        def mention(names: Iterable[str], when: list[str]) -> tuple[Milliseconds, str]:
            return next(((rdf.read_date_time((when or end)[0]), name) for name in names), NEVER_NAMED)

        return Episode(
            start=rdf.read_date_time(facts["startedAtTime"][0]),
            end=rdf.read_date_time(end[0]),
            sightings=int(facts["sightingCount"][0]),
            relation="wears" if facts["relation"] == ["wears"] else "holds",
            category=mention(facts["seenAs"], facts["seenAsAt"]),
            place=mention(map(rdf.id_of, facts["place"]), facts["placedAt"]),
            packs=frozenset(facts["sightings"]),
        )


def _triples(item: str, person: str, episode: Episode) -> list[str]:
    facts = [
        f"a {rdf.classes('Episode')}",
        f"whose:person {rdf.node('person', person)}",
        f"sosa:hasFeatureOfInterest {rdf.node('item', item)}",
        f"prov:startedAtTime {rdf.date_time(episode.start)}",
        f"prov:endedAtTime {rdf.date_time(episode.end)}",
        f"whose:sightingCount {episode.sightings}",
        f'whose:relation "{episode.relation}"',
        *(f"whose:week {rdf.node('week', item, week)}" for week in _weeks_between(episode.start, episode.end)),
        *(f"whose:sightings {rdf.text(pack)}" for pack in episode.packs),
    ]
    for (time, name), what, when in ((episode.category, "seenAs", "seenAsAt"), (episode.place, "place", "placedAt")):
        if name:
            facts.append(f"whose:{what} {rdf.node('place', name) if what == 'place' else rdf.text(name)}")
            if time != episode.end:
                facts.append(f"whose:{when} {rdf.date_time(time)}")
    node = rdf.node("episode", item, person, episode.start)
    return [f"{node} {fact}" for fact in facts]


def _weeks_between(start: Milliseconds, end: Milliseconds) -> range:
    return range(start // _WEEK, end // _WEEK + 1)


def _first_mentions(sightings: Sequence[Sighting]) -> Iterator[tuple[Milliseconds, Kind, str]]:
    latest_first = sorted(sightings, key=attrgetter("time"), reverse=True)
    times = [sighting.time for sighting in latest_first]
    for kind in KINDS:
        first_times = dict(zip(map(attrgetter(kind), latest_first), times, strict=True))
        yield from ((time, kind, name) for name, time in first_times.items() if name)
