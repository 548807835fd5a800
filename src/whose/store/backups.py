"""A whole home in one ZIP file, which any kind of store can be restored from."""

import json
import re
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import IO

import pyoxigraph

from whose.errors import InputError
from whose.ontology.names import ALBUMS
from whose.store.embedded import EmbeddedGraph
from whose.store.erasing import tombstones
from whose.store.folder import FORMAT, READABLE_FORMATS, RESTORED, check_room, sync
from whose.store.graph import Graph
from whose.store.journal import database as journal
from whose.store.snapshots import Snapshot, SnapshotReader

_MANIFEST, _TRIPLES = "whose-backup.json", "graph.nt"
_ALBUM = "|".join(ALBUMS)
_KEPT_FILES = re.compile(rf"({_ALBUM})-[\w-]+\.npz|habits\.npz|{journal.FILE}|{tombstones.FILE}")
_REPLACED_FILES = re.compile(rf"({_ALBUM})-.*|habits\..*|{journal.FILE}.*|spool\..*|conversations\..*")


def copy_files(folder: Path, to: Path) -> None:
    """Those beside the graph, but for the journal, which is open."""
    for file in folder.iterdir():
        if _KEPT_FILES.fullmatch(file.name) and file.name != journal.FILE:
            shutil.copy(file, to)


def pack(graph: Snapshot, files: Path, into: IO[bytes]) -> None:
    with zipfile.ZipFile(into, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(_MANIFEST, json.dumps({"format": FORMAT}))
        with archive.open(_TRIPLES, "w", force_zip64=True) as triples:
            store = SnapshotReader(graph.folder).store
            store.dump(triples, pyoxigraph.RdfFormat.N_TRIPLES, from_graph=pyoxigraph.DefaultGraph())
        for file in files.iterdir():
            archive.write(file, file.name)


def unpack(backup: IO[bytes], into: Path) -> None:
    """As the new folder of an embedded store."""
    into.mkdir()
    with _opened(backup) as archive:
        if (found := json.loads(archive.read(_MANIFEST))["format"]) not in READABLE_FORMATS:
            raise InputError(f"the backup has store format {found}, and this release reads {FORMAT}; upgrade whose")
        check_room(into, sum(member.file_size for member in archive.infolist()))
        archive.extractall(into, [name for name in archive.namelist() if _KEPT_FILES.fullmatch(name)])
        with archive.open(_TRIPLES) as triples, closing(EmbeddedGraph(into / "graph")) as graph:
            graph.load(pyoxigraph.parse(triples, pyoxigraph.RdfFormat.N_TRIPLES))


def commit(unpacked: Path, folder: Path) -> None:
    """From here on the restore counts as done, and each opening of the store finishes it."""
    for file in unpacked.iterdir():
        sync(file)
    unpacked.rename(folder / RESTORED)
    sync(folder)


def finish(folder: Path, graph: Graph) -> None:
    restored = folder / RESTORED
    if (restored / "graph").exists():
        for file in folder.iterdir():
            if _REPLACED_FILES.fullmatch(file.name):
                file.unlink()
        for file in restored.iterdir():
            if _KEPT_FILES.fullmatch(file.name):
                sync(Path(shutil.copy(file, folder)))
        graph.replace(restored / "graph")
    shutil.rmtree(restored, ignore_errors=True)


@contextmanager
def _opened(backup: IO[bytes]) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(backup) as archive:
            yield archive
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, LookupError, ValueError, TypeError, SyntaxError) as error:
        raise InputError(
            f"this is not a whole backup ({str(error)[:100]}); give one from `whose backup`. Nothing was changed"
        ) from None
