"""The names in a home, for a program that may neither take its folder nor wait."""

from contextlib import closing
from pathlib import Path

from whose.knowledge.registry import Roll
from whose.ontology.documents import from_json
from whose.ontology.names import KINDS, Kind
from whose.store import glimpse
from whose.store.folder import SERVER_FILE, Address, Folder, check_format

Names = dict[Kind, list[str]]


def names_at_hand(folder: Path, patience: float) -> Names | None:
    """From its service or its files. None if they cannot be had so. It raises an OSError if that fails."""
    if address := service_of(folder):
        return names_from(*address, patience)
    check_format(folder)
    if glimpse.is_open_elsewhere(folder) or (folder / SERVER_FILE).exists():
        return None
    return {kind: glimpse.names_in(folder, kind) for kind in KINDS}


def service_of(folder: Path) -> Address | None:
    """A crash leaves an address behind, and another program may have that port by now. The lock tells."""
    return Folder(folder).address() if glimpse.is_open_elsewhere(folder) else None


def names_from(url: str, token: str | None, patience: float) -> Names:
    from whose.adapters.service import Client

    with closing(Client(url, token)) as client:
        roll = from_json(client.post("/internal/roll", b"{}", patience).read(), Roll)
    return {kind: list(names.values()) for kind, names in roll.names.items()}
