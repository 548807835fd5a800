"""CSV that a spreadsheet shows as it is: no cell becomes a formula."""

import csv
import io
from collections.abc import Iterable, Sequence
from typing import IO

from whose.adapters.logs.columns import FIELDS, MORE_FIELDS
from whose.ontology.days import local
from whose.ontology.space import Location
from whose.ontology.times import Milliseconds
from whose.ontology.values import Ownership, Sighting

_FORMULA_MARKS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")
_GUARD = "'"


def write_log(sightings: Iterable[Sighting], file: IO[bytes], *, in_full: bool) -> None:
    """Unless `in_full`, with only the columns of holds that have no location."""
    header = [*FIELDS[:-1], *(MORE_FIELDS if in_full else ())]
    _write(header, (_cells(each)[: len(header)] for each in sightings), file)


def write_owners(owners: Iterable[Ownership], file: IO[bytes]) -> None:
    header = ("item", "category", "owner", "shared", "sharers", "weight", "sure")
    rows = ((o.item, o.category, o.owner, o.shared, ", ".join(o.sharers), o.weight, o.sure) for o in owners)
    _write(header, rows, file)


def unguarded(cell: str) -> str:
    return cell.removeprefix(_GUARD) if _needs_a_guard(cell) else cell


def _cells(sighting: Sighting) -> tuple[object, ...]:
    time, person, item, category, relation, place, confidence, sensor, activity, location, end = sighting
    surface, position, seen_from = location or Location()
    plain = _written(time), person, item, category, relation if person and item else "", place, confidence, sensor
    return *plain, activity, end and _written(end), surface, *(position or [None] * 3), *(seen_from or [None] * 2)


def _written(time: Milliseconds) -> str:
    return local(time).isoformat("T", "milliseconds")


def _needs_a_guard(cell: object) -> bool:
    return isinstance(cell, str) and cell.lstrip(_GUARD).startswith(_FORMULA_MARKS)


def _write(header: Sequence[str], rows: Iterable[Sequence[object]], file: IO[bytes]) -> None:
    # Excel needs the byte order mark. Where it splits at semicolons, only the quotes keep `a;=1` in one cell.
    text = io.TextIOWrapper(file, "utf-8-sig", newline="")
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(header)
    writer.writerows([f"{_GUARD}{cell}" if _needs_a_guard(cell) else cell for cell in row] for row in rows)
    text.detach()
