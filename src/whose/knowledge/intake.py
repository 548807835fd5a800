"""Getting sightings into the record, from this process or another."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import IO, Any, NamedTuple

from whose.errors import InputError, UnreachableError
from whose.knowledge import future_times
from whose.knowledge.access.operations import Front, operation
from whose.knowledge.private.sieve import Sieve
from whose.ontology.documents import from_json, to_json
from whose.ontology.names import tidy_name
from whose.ontology.times import LATEST, SECOND, Milliseconds, now
from whose.ontology.values import Added, Progress, Sighting, checked_location
from whose.store.erasing.tombstones import Tombstones
from whose.store.folder import check_room
from whose.store.record.spool import BATCH

_LONGEST_LINE = 200_000_000
_LONGEST_WAY = 10 * SECOND


class Batch(NamedTuple):
    """A line of a file of sightings."""

    made: Milliseconds
    """Those of anybody who was forgotten after this time are left out, and all if it falls in a pause."""
    sightings: list[Sighting]


class Intake(Front):
    def record(
        self, sightings: Iterable[Sighting], progress: Progress | None = None, made: Milliseconds | None = None
    ) -> Added:
        """All of them or none. If the service is out of reach, they are kept for it."""
        batches = future_times.checked(_batches(iter(sightings)))
        first, second = next(batches, []), next(batches, None)
        if second is None:
            try:
                added = self.add(first, None if made is None else now() - made)
            except UnreachableError as error:
                added = self._keep([_line(made, first)], len(first), error)
            if progress and first:
                progress(len(first), len(first))
            return added
        batches = chain([first, second], batches)
        if self._link.owns:
            with self._turn(learned=False) as home:
                sieve = Sieve(home.store)
                return sieve.counted(home.store.add_all(chain.from_iterable(map(sieve.sift, batches)), progress))
        return self._send(batches, progress)

    @operation("adds", public=False)
    def add(self, sightings: list[Sighting], age: Milliseconds | None) -> Added:
        """Not a time but an age, as the caller's clock may be wrong."""
        batch = Batch(LATEST if age is None else now() - age, sightings)
        check_room(self._link.owner.folder)
        with self._turn(learned=False) as home:
            sieve = Sieve(home.store)
            return sieve.counted(home.store.add(_accepted(batch, sieve, home.store.tombstones)))

    @operation("adds", public=False)
    def add_file(self, upload: IO[bytes]) -> Added:
        upload.seek(0)
        batches = _read(upload, now())
        with self._turn(learned=False) as home:
            sieve = Sieve(home.store)
            sightings = (each for batch in batches for each in _accepted(batch, sieve, home.store.tombstones))
            return sieve.counted(home.store.add_all(sightings, None))

    @operation("adds", public=False)
    def settle(self) -> None:
        """Learn from what was added, and make it survive a power cut."""
        with self._turn() as home:
            home.store.graph.save()

    def _send(self, batches: Iterable[list[Sighting]], progress: Progress | None) -> Added:
        from whose.adapters.outbox import dated_file

        count = 0
        with dated_file() as file:
            for batch in batches:
                file.write(_line(None, batch))
                count += len(batch)
                if progress:
                    progress(count, None)
            try:
                return self.add_file(file)
            except UnreachableError as error:
                file.seek(0)
                return self._keep(islice(file, 1, None), count, error)

    def _keep(self, lines: Iterable[bytes], count: int, cause: UnreachableError) -> Added:
        if self._link.outbox is None:
            raise cause
        self._link.outbox.keep(lines, cause)
        return Added(kept=count)


def _batches(sightings: Iterator[Sighting]) -> Iterator[list[Sighting]]:
    while batch := list(islice(sightings, BATCH)):
        yield batch


def _line(made: Milliseconds | None, sightings: list[Sighting]) -> bytes:
    return f"{to_json(Batch(made or now(), sightings))}\n".encode()


def _read(file: IO[bytes], arrived: Milliseconds) -> Iterator[Batch]:
    """With their times moved to this machine's clock."""
    try:
        ahead = int(file.readline(20)) - arrived
        # The way here makes a right clock look slow. With a wrong one, err towards leaving the forgotten out.
        ahead = 0 if -_LONGEST_WAY < ahead <= 0 else ahead + _LONGEST_WAY
        while line := file.readline(_LONGEST_LINE):
            made, sightings = from_json(line, Batch)
            yield Batch(made - ahead, sightings)
    except ValueError as error:
        raise InputError(f"this is not what a whose client sends ({error}); POST a log to /sightings") from None


def _check(sightings: list[Sighting]) -> None:
    """Our own clients have done so, but others can call too. Each value is checked once."""
    if not sightings:
        return
    columns: Iterator[set[Any]] = map(set, zip(*sightings, strict=True))
    times, people, items, categories, _, places, confidences, sensors, activities, locations, ends = columns
    surfaces = {each.surface for each in locations if each and checked_location(*each)}
    names = (people | items | categories | places | sensors | activities | surfaces) - {""}
    if not (
        all(tidy_name(name) == name for name in names)
        and all(0 <= time < LATEST for time in times)
        and all(confidence is None or 0 <= confidence <= 1 for confidence in confidences)
    ):
        raise InputError("these are not sightings as a whose client sends them; POST a log to /sightings")
    if "" in people or "" in items or ends != {None}:
        for each in sightings:
            each.if_coherent()


def _accepted(batch: Batch, sieve: Sieve, tombstones: Tombstones) -> list[Sighting]:
    _check(batch.sightings)
    since = tombstones.since(batch.made)
    return [
        each
        for each in sieve.sift(batch.sightings, None if batch.made == LATEST else batch.made)
        if not (since and any(gone.is_of("person", each.person) or gone.is_of("item", each.item) for gone in since))
    ]
