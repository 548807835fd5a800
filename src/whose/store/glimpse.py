"""A look into a folder by a program that does not take it: nothing is created, locked or waited for."""

import os
from pathlib import Path

import pyoxigraph

from whose.ontology.names import Kind
from whose.store.snapshots import select


def is_open_elsewhere(folder: Path) -> bool:
    """Only for an embedded graph, and never to be asked by the process that has it open: that would end its lock."""
    try:
        with (folder / "graph/LOCK").open("rb") as lock:
            os.lockf(lock.fileno(), os.F_TEST, 0)
    except FileNotFoundError:
        return False
    except OSError:
        return True
    return False


def names_in(folder: Path, kind: Kind) -> list[str]:
    """Of an embedded graph that nobody has open. Should a writer come meanwhile, only this reader can fail."""
    graph = pyoxigraph.Store.read_only(str(folder / "graph"))
    return [name for (name,) in select(graph, f"SELECT ?name {{ [] a whose:{kind.title()} ; rdfs:label ?name }}")]
