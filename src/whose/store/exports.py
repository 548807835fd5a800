"""Reading a whole snapshot out."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import chain
from operator import attrgetter
from typing import IO

import pyoxigraph

from whose.ontology.names import KINDS, Kind
from whose.ontology.stays import Subject
from whose.ontology.terms import PREFIXES
from whose.ontology.values import LONGEST_SPAN, Sighting
from whose.store.derived import parts
from whose.store.graph import Readable
from whose.store.record import episode_nodes, locations, stay_nodes
from whose.store.snapshots import Snapshot, SnapshotReader

_Names = Mapping[Kind, Mapping[str, str]]


def write_graph(snapshot: Snapshot, media_type: str, file: IO[bytes]) -> None:
    form = pyoxigraph.RdfFormat.from_media_type(media_type)
    assert form
    only = None if form.supports_datasets else pyoxigraph.DefaultGraph()
    SnapshotReader(snapshot.folder).store.dump(file, form, from_graph=only, prefixes=PREFIXES)


def has_only_plain_holds(snapshot: Snapshot) -> bool:
    graph = SnapshotReader(snapshot.folder)
    located = """SELECT ?it { ?it whose:sightings ?pack FILTER CONTAINS(?pack, ',"location":') } LIMIT 1"""
    return not (stay_nodes.exist(graph) or graph.select(located))


def sightings(snapshot: Snapshot, names: _Names) -> Iterator[Sighting]:
    """As corrected, under these names. They come a week of episodes and stays at a time, and each week in order."""
    graph = SnapshotReader(snapshot.folder)
    by_week: dict[int, list[Iterator[Sighting]]] = defaultdict(list)
    for item, week in map(parts.item_and_week, parts.of_episodes(graph)):
        by_week[week].append(_held(graph, item, week, names))
    for reported, week in stay_nodes.weeks(graph):
        by_week[week].append(_alone(graph, reported, week, names))
    for week in sorted(by_week):
        found = chain.from_iterable(by_week[week])
        yield from sorted(found, key=attrgetter("time", "person", "item", "sensor", "place", "activity", "category"))


def _held(graph: Readable, item: str, week: int, names: _Names) -> Iterator[Sighting]:
    people, items, places = (names[kind] for kind in KINDS)
    for person, row in episode_nodes.rows_in(graph, item, week):
        time, sensor, _, relation, category, place, confidence, location = row
        where, located = place and places[place], locations.from_text(location)
        yield Sighting(time, people[person], items[item], category, relation, where, confidence, sensor, "", located)


def _alone(graph: Readable, reported: Subject, week: int, names: _Names) -> Iterator[Sighting]:
    """A stay is one sighting with an end, or several if it is longer than one may be."""
    for stay in stay_nodes.beginning_in(graph, reported, week):
        (place, _, activity, category, sensor), name = stay.report, names[reported.kind][stay.of]
        person, item = (name, "") if reported.kind == "person" else ("", name)
        details = category, "holds", place and names["place"][place], stay.confidence, sensor, activity, stay.location
        for start in range(stay.run.start, stay.run.end + 1, LONGEST_SPAN):
            yield Sighting._make([start, person, item, *details, min(start + LONGEST_SPAN, stay.run.end)])
