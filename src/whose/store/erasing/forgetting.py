"""Removing people or items from the record."""

import json
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from whose.ontology.names import Kind
from whose.ontology.statements import NOBODY, Alias, Claim, Correction, Placing, Said, people_in
from whose.ontology.stays import Subject
from whose.ontology.times import Milliseconds
from whose.store import galleries, layouts, rdf, rooms
from whose.store.derived.backlog import EVERYTHING
from whose.store.folder import check_room
from whose.store.record.directory import Entity
from whose.store.record.episode_nodes import Scope
from whose.store.record.episodes import places_in
from whose.store.record.statements import Entry
from whose.store.store import Store


def forget(store: Store, forgotten: Sequence[Entity]) -> None:
    """All of one kind. Names go last, so that this can be repeated after a crash. The next read erases the files."""
    kind, entities = forgotten[0].kind, [each for entity in forgotten for each in store.directory.with_merged(entity)]
    ids = {each.id for each in entities}
    # For the fresh copy of the graph.
    check_room(store.folder, sum(map(_size, store.folder.glob("graph/*.sst"))))
    store.tombstones.add(kind, store.history.names_of(entities))
    galleries.erase(store.folder, kind, ids)
    store.pictures.erase(kind, ids)
    store.remarks.erase(kind, ids)
    notes, visited, last_seen = _take_notes(store, forgotten)
    scope = Scope(store.record.people_holding(ids) if kind == "person" else None)
    for item in sorted(store.record.items_holding(kind, ids)):
        store.record.refile(item, scope, {(kind, each) for each in ids})
    for source in {source for each in ids for source in store.record.stays.sources(Subject._make([kind, each]))}:
        store.record.stays.refile(source, scope.reach, ids)
    entries = _remaining(store.statements.entries, kind, ids, last_seen)
    left = visited - _places_in_use(store, entries)
    change = store.statements.replacement(entries)
    if kind == "item":
        store.look_alikes.erase(ids)
        for entity in forgotten:
            store.beliefs.remove(entity.id, change)
    # Of somebody who was only seen, the refiling has marked all that changes.
    if kind == "item" or entries != store.statements.entries:
        store.backlog.changed_days.mark([EVERYTHING], change)
    store.backlog.unerased.mark([EVERYTHING], change)
    places = [place for place in store.directory.all("place") if place.id in left]
    aliases = store.statements.of_form(Alias) if kind == "person" else []
    store.handlings.erase([*entities, *places])
    store.erase_from_journal([*entities, *places], (alias.word for alias in aliases if alias.person in ids))
    store.changes.reset()
    store.journal.erase_deleted()
    with store.backlog.unforgotten.clearing(notes, change):
        store.directory.write([], change, removed=[*entities, *places])
    store.statements.remember(entries)


def forget_speakers(store: Store, names: Collection[str]) -> None:
    """Guests whom only the history knows."""
    store.tombstones.add("person", names)
    store.erase_from_journal([], names)
    store.journal.erase_deleted()


def _size(file: Path) -> int:
    try:
        return file.stat().st_size
    except FileNotFoundError:  # Oxigraph merges its files in the background.
        return 0


def _take_notes(store: Store, entities: Sequence[Entity]) -> tuple[list[str], set[str], Milliseconds]:
    """The places in use, and the last time seen. They are noted down, as after a crash the episodes may not tell."""
    marks, places = store.backlog.unforgotten, sorted(_places_in_use(store, store.statements.entries))
    marks.mark([json.dumps([each.node, places, _last_seen(store, each)]) for each in entities], change := rdf.Change())
    store.graph.apply(change)
    nodes = {each.node for each in entities}
    notes = {mark: note for mark in marks if (note := json.loads(mark))[0] in nodes}
    _, visits, times = zip(*notes.values(), strict=True)
    return list(notes), set().union(*visits), max(times)


def _places_in_use(store: Store, entries: list[Entry]) -> set[str]:
    told = {entry.said.place for entry in entries if isinstance(entry.said, Placing)}
    told |= store.handlings.places() | rooms.read(store).keys() | layouts.room_ids(store)
    told |= {rdf.id_of(place) for (place,) in store.graph.select("SELECT DISTINCT ?place { [] whose:place ?place }")}
    if all(place.id in told for place in store.directory.all("place")):
        return told
    # An episode's own place is only the last that it names.
    packs = store.graph.select("SELECT ?pack { [] whose:sightings ?pack }")
    return told | {place for (pack,) in packs for place in places_in(pack)}


def _last_seen(store: Store, entity: Entity) -> Milliseconds:
    links = ("whose:person", "sosa:hasFeatureOfInterest")
    queries = (f"SELECT ?end {{ [] {link} {entity.node} ; prov:endedAtTime ?end }}" for link in links)
    ends = (row for query in queries for row in store.graph.select(query))
    return max((rdf.read_date_time(end) for (end,) in ends), default=0)


def _remaining(entries: list[Entry], kind: Kind, ids: Collection[str], last_seen: Milliseconds) -> list[Entry]:
    """A statement that was replaced by one about the forgotten does not come back."""
    left = {entry: _without(entry.said, kind, ids, last_seen) for entry in entries}
    gone = [
        entry.said for entry, said in left.items() if not said and isinstance(entry.said, Claim) and entry.said.holds
    ]

    def was_replaced(said: Said) -> bool:
        return (
            isinstance(said, Claim)
            and said.holds
            and any(said.item == each.item and said.time <= each.time for each in gone)
        )

    return [entry._replace(said=said) for entry, said in left.items() if said and not was_replaced(said)]


def _without(said: Said, kind: Kind, ids: Collection[str], last_seen: Milliseconds) -> Said | None:
    """What is left of a statement."""
    if not isinstance(said, Claim | Correction):
        named = {vars(said).get("item")} if kind == "item" else people_in(said)
        return None if any(each in ids for each in named) else said
    if isinstance(said, Claim):
        if kind == "item":
            return None if said.item in ids else said
        people, despite = (tuple(each for each in some if each not in ids) for some in (said.people, said.despite))
        return replace(said, people=people, despite=despite) if people or not said.people else None
    source, target = (said.person, said.to_person) if kind == "person" else (said.item, said.to_item)
    if source in ids:
        return None
    if target not in ids:
        return said
    # The sightings that it moved stay out, even if their log is ingested again. Later ones are not its business.
    until = last_seen if said.until is None else said.until
    return replace(said, until=until, to_person=NOBODY, to_item=None, splits=False)
