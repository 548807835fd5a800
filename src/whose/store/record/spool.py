"""Where sightings wait between being accepted and being in the graph.

Renaming the spool into place is the commit. It is an SQLite file because that sorts any amount in little
memory, and sorted sightings fold into episodes in one pass.
"""

import marshal
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import groupby, islice, repeat, starmap
from operator import attrgetter, itemgetter
from pathlib import Path

from whose.errors import StoreError
from whose.ontology.space import Location
from whose.ontology.times import MINUTE
from whose.ontology.values import Sighting
from whose.store.folder import committed

BATCH = 20_000
"""The sightings of one transaction."""
_SLOT = 15 * MINUTE
_LOCATION = attrgetter("location")
_MARSHAL_VERSION = 4
"""Every Python that we support reads it, several times as fast as JSON."""


class Spool:
    def __init__(self, path: Path) -> None:
        self._path = path

    @property
    def waiting(self) -> bool:
        return self._path.exists()

    def fill(self, sightings: Iterable[Sighting], check: Callable[[int], None]) -> int:
        """Accept all of them, or none if reading them or the `check` of their number fails. Returns that number."""
        with committed(self._path) as draft, _database(draft) as database:
            database.execute("PRAGMA journal_mode = OFF")
            database.execute("CREATE TABLE runs (slot, count, sightings)")
            database.executemany("INSERT INTO runs VALUES (?, ?, ?)", _runs(sightings))
            database.execute("CREATE INDEX in_order ON runs (slot)")
            database.commit()
            check(count := int(database.execute("SELECT total(count) FROM runs").fetchone()[0]))
        return count

    def batches(self) -> Iterator[list[Sighting]]:
        """Oldest first, each with whole slots of time."""
        with _database(self._path) as database:
            batch: list[Sighting] = []
            for _, runs in groupby(database.execute("SELECT slot, sightings FROM runs ORDER BY slot"), itemgetter(0)):
                for _, run in runs:
                    batch += _unpacked(run)
                if len(batch) >= BATCH:
                    yield batch
                    batch = []
            if batch:
                yield batch

    def clear(self) -> None:
        self._path.unlink()


def _runs(sightings: Iterable[Sighting]) -> Iterator[tuple[int, int, bytes]]:
    """A row for each sighting would take longer than reading the log did."""
    for slot, together in groupby(sightings, lambda sighting: sighting.time // _SLOT):
        while run := list(islice(together, BATCH)):
            yield slot, len(run), _packed(run)


def _packed(run: list[Sighting]) -> bytes:
    """Marshal takes only plain tuples."""
    rows: list[tuple[object, ...]] = list(map(tuple, run))
    if any(map(_LOCATION, run)):
        rows = [(*each[:-2], each.location and tuple(each.location), each.end) for each in run]
    return marshal.dumps(rows, _MARSHAL_VERSION)


def _unpacked(run: bytes) -> list[Sighting]:
    rows = marshal.loads(run)
    if len(rows[0]) < len(Sighting._fields):  # An earlier release wrote them.
        return list(starmap(Sighting, rows))
    sightings = list(map(tuple.__new__, repeat(Sighting), rows))
    if any(map(_LOCATION, sightings)):
        return [each._replace(location=each.location and Location(*each.location)) for each in sightings]
    return sightings


@contextmanager
def _database(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(path)) as database:
            yield database
    except (sqlite3.Error, EOFError) as error:
        raise StoreError(
            f"cannot use {path} ({error}); check the disk's space. "
            "If the file is damaged, delete it and ingest the last log again"
        ) from error
