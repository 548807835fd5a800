"""Reading a whole snapshot out."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from operator import attrgetter, itemgetter
from typing import IO

import pyoxigraph

from whose.ontology.names import KINDS, Kind
from whose.ontology.terms import PREFIXES
from whose.ontology.values import Sighting
from whose.store import episode_nodes, parts
from whose.store.snapshots import Snapshot, SnapshotReader


def write_graph(snapshot: Snapshot, media_type: str, file: IO[bytes]) -> None:
    form = pyoxigraph.RdfFormat.from_media_type(media_type)
    assert form
    only = None if form.supports_datasets else pyoxigraph.DefaultGraph()
    SnapshotReader(snapshot.folder).store.dump(file, form, from_graph=only, prefixes=PREFIXES)


def sightings(snapshot: Snapshot, names: Mapping[Kind, Mapping[str, str]]) -> Iterator[Sighting]:
    """As corrected, under these names. They come a week of episodes at a time, and each week in order."""
    graph = SnapshotReader(snapshot.folder)
    people, things, places = (names[kind] for kind in KINDS)
    by_week = sorted(map(parts.item_and_week, parts.of_episodes(graph)), key=itemgetter(1, 0))
    for week, items in groupby(by_week, itemgetter(1)):
        rows = ((item, *each) for item, _ in items for each in episode_nodes.rows_in(graph, item, week))
        found = (
            Sighting(time, people[person], things[item], category, relation, place and places[place], weight, sensor)
            for item, person, (time, sensor, _, relation, category, place, weight, _) in rows
        )
        yield from sorted(found, key=attrgetter("time", "person", "item", "sensor"))
