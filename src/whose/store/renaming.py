"""Giving a person, item or place another name."""

from dataclasses import replace

from whose.errors import InputError
from whose.ontology.names import Kind, is_made_up, tidy_name
from whose.store import rdf
from whose.store.store import Store


def rename(store: Store, old: str, new: str, kind: Kind | None) -> None:
    """Renaming `person-1` to somebody who is known says that they are one person."""
    entity, new = store.directory.one_called(old, kind), tidy_name(new, "new name")
    holder = store.directory.find(entity.kind, new)
    if holder is None or holder == entity:
        store.record.put(replace(entity, name=new, first_seen=None), rdf.Change())
    elif entity.kind == "person" and is_made_up(entity.name):
        store.directory.merge(entity, holder, store.record.reassignment(entity.id, holder.id))
    else:
        raise InputError(f"{new!r} already stands for the {holder.kind} {holder.name!r}; choose another name")
