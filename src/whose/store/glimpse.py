"""A look into a folder by a program that does not take it: nothing is written, and nothing is waited for."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyoxigraph

from whose.errors import StoreError
from whose.ontology.names import KINDS, Kind
from whose.store.folder import LOCK, SERVER_FILE
from whose.store.snapshots import select

Names = dict[Kind, list[str]]


@contextmanager
def held_still(folder: Path) -> Iterator[bool]:
    """False if a program has it open. Otherwise none can open it meanwhile: it would wait its turn."""
    if not (folder / LOCK).exists():
        yield False  # A copy that left the lock behind. Without one, nothing keeps a writer out.
        return
    with (folder / LOCK).open("rb") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            yield False
        else:
            yield True


def names_in(folder: Path) -> Names | None:
    """None if it has no embedded graph. It must be held still, as Oxigraph cannot be read beside a writer."""
    if (folder / SERVER_FILE).exists() or not (files := folder / "graph").exists():
        return None
    query = "SELECT ?name {{ [] a whose:{} ; rdfs:label ?name }}"
    try:
        graph = pyoxigraph.Store.read_only(str(files))
        return {kind: [name for (name,) in select(graph, query.format(kind.title()))] for kind in KINDS}
    except (OSError, RuntimeError) as error:
        raise StoreError(f"cannot read {files} ({error}); check its rights, or restore a backup") from error
