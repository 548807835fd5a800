"""The names in a home, for a program that may neither take its folder nor wait."""

from contextlib import closing
from pathlib import Path

from whose.knowledge.sight.registry import Roll
from whose.ontology.documents import from_json
from whose.store.folder import Address, Folder, check_format, is_a_store
from whose.store.glimpse import Names, held_still, names_in


def names_at_hand(folder: Path, patience: float) -> Names | None:
    """From its service or its files. None if they cannot be had so."""
    if address := service_of(folder):
        return names_from(*address, patience)
    check_format(folder)
    with held_still(folder) as is_still:
        return names_in(folder) if is_still else None


def service_of(folder: Path) -> Address | None:
    """A crash leaves an address behind, and another program may have that port by now. The lock tells."""
    if not is_a_store(folder):
        return None
    with held_still(folder) as is_still:
        return None if is_still else Folder(folder).address()


def names_from(url: str, token: str | None, patience: float) -> Names:
    from whose.adapters.service import Client

    with closing(Client(url, token)) as client:
        roll = from_json(client.post("/internal/roll", b"{}", patience).read(), Roll)
    return {kind: list(names.values()) for kind, names in roll.names.items()}
