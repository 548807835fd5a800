"""Adding a statement to the record, and taking one back."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from whose.errors import StoreError
from whose.ontology.days import ALWAYS, Span
from whose.ontology.names import Kind
from whose.ontology.statements import Claim, Correction, Mark, Placing, Recognition, Said, people_in
from whose.ontology.stays import Subject
from whose.ontology.times import now
from whose.store import rdf
from whose.store.derived.backlog import EVERYTHING
from whose.store.folder import check_room
from whose.store.record.directory import Entity
from whose.store.record.episode_nodes import Scope, items_seen_with
from whose.store.record.statements import Entry
from whose.store.record.stays import mark_of
from whose.store.store import Store

_ROOM_TO_SAVE = 1_000_000
"""Bytes. With less, a statement might be made and yet be reported as failed."""


def tell(store: Store, said: Said, new: Sequence[Entity] = ()) -> Entry:
    """`new` are the people or items that it is the first to name."""
    entries = store.statements.entries
    entry = Entry(entries[-1].number + 1 if entries else 1, now(), said)
    store.recover()
    scope = _scope_of_new(store, said)
    _commit(store, [*entries, entry], said, [*new, *_merging(store, said, merged=True)])
    # The statement is made, whatever comes of this. The next read does what is left, or reports the failure.
    with suppress(StoreError):
        store.refile(scope)
    return entry


def take_back(store: Store, entry: Entry) -> None:
    entries = [each for each in store.statements.entries if each != entry]
    store.recover()
    _commit(store, entries, entry.said, _merging(store, entry.said, merged=False))
    store.refile(Scope(span=_span_of(entry.said)))
    if isinstance(entry.said, Correction) and entry.said.merges:
        # The meetings since the merge went to the other, so the time of somebody unnamed starts again.
        store.unnamed.meet(filter(None, [entry.said.person]))
    elif isinstance(entry.said, Correction) and entry.said.splits:
        remove_if_unused(store, "item", entry.said.to_item or "")
    elif isinstance(entry.said, Mark) and entry.said.introduces:
        remove_if_unused(store, "person", entry.said.person)


def remove_if_unused(store: Store, kind: Kind, entity_id: str) -> None:
    """What only the statement named goes with it, unless it has since been seen, enrolled or spoken of."""
    from whose.store import galleries  # NumPy is slow to load.

    entity, as_json = store.directory.own(kind, entity_id), json.dumps(entity_id, ensure_ascii=False)
    if (
        not entity
        or galleries.has(store.folder, kind, entity_id)
        or any(as_json in entry.says for entry in store.statements.entries)
    ):
        return
    if not store.graph.select(f"SELECT ?it {{ ?it whose:person|sosa:hasFeatureOfInterest {entity.node} }} LIMIT 1"):
        change = rdf.Change()
        if kind == "item":
            store.look_alikes.erase([entity_id])
            store.beliefs.remove(entity_id, change)
        store.directory.write([], change, removed=[entity])


def _merging(store: Store, said: Said, *, merged: bool) -> list[Entity]:
    if not (isinstance(said, Correction) and said.merges):
        return []
    kind: Kind = "person" if said.person else "item"
    entity = store.directory.own(kind, said.person or said.item or "")
    assert entity
    if merged:
        return [replace(entity, merged_into=said.to_person or said.to_item)]
    return [replace(entity, merged_into=None, is_kept_apart=entity.is_kept_apart or isinstance(said, Recognition))]


def _span_of(said: Said) -> Span:
    if not isinstance(said, Correction):
        return ALWAYS
    return said.since or ALWAYS[0], ALWAYS[1] if said.until is None else said.until


def _scope_of_new(store: Store, said: Said) -> Scope:
    """As it comes last, a correction moves sightings from where they are filed now."""
    if not (isinstance(said, Correction) and said.person):
        return Scope(span=_span_of(said))
    span = store.record.span_of(said.person) if _merges_a_stranger(store, said) else _span_of(said)
    return Scope({said.person, said.person if said.to_person is None else said.to_person}, span)


def _merges_a_stranger(store: Store, said: Correction) -> bool:
    """Somebody who has only been seen, so that nothing but their sightings changes. Never true of an undo."""
    if not (said.merges and said.person) or store.handlings.has_handed_to(said.person):
        return False
    return not any(said.person in people_in(entry.said) for entry in store.statements.entries)


def _concerns_all_items(store: Store, said: Said) -> bool:
    """Roles go into the home's habits, and a merge may change whom or what any statement is about."""
    if isinstance(said, Mark):
        id_for, marks = store.directory.id_for, [said, *store.statements.of_form(Mark)]
        return id_for("person", said.person) in {id_for("person", m.person) for m in marks if m.role != "resident"}
    return isinstance(said, Correction) and said.merges and not _merges_a_stranger(store, said)


def _items_concerned(store: Store, said: Correction) -> list[str]:
    if isinstance(said, Recognition) and said not in store.statements.corrections:
        # The robot may add several a day, so these must not have the whole record read.
        return sorted(items_seen_with(store.graph, said.person or ""))
    return [said.item] if said.item else sorted(store.record.items_holding("person", [said.person or ""]))


def _commit(store: Store, entries: list[Entry], said: Said, entities: list[Entity]) -> None:
    check_room(store.folder, spare=_ROOM_TO_SAVE)
    change, backlog = store.statements.replacement(entries), store.backlog
    if isinstance(said, Claim | Placing):
        backlog.unlearned.mark([store.directory.id_for("item", said.item)], change)
    elif _concerns_all_items(store, said):
        backlog.changed_days.mark([EVERYTHING], change)
    if isinstance(said, Correction):
        # Its sightings are with its item, or wherever corrections have moved sightings to.
        items = _items_concerned(store, said)
        moved_to = [each.to_item for each in store.statements.corrections if each.to_item]
        backlog.unfiled.mark([*items, *moved_to], change)
        if not (said.person and said.item):
            subject = Subject("item", said.item) if said.item else Subject("person", said.person or "")
            backlog.uncut.mark(map(mark_of, store.record.stays.sources(subject)), change)
    for entity in entities:
        if entity.kind == "item" and entity.merged_into:
            store.beliefs.remove(entity.id, change)
    store.directory.write(entities, change)
    store.statements.remember(entries)
    store.graph.save()
