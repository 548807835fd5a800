"""CSV that a spreadsheet shows as it is: no cell becomes a formula."""

import csv
import io
from collections.abc import Iterable, Sequence
from typing import IO

from whose.ontology.days import local
from whose.ontology.values import Ownership, Sighting

_FORMULA_MARKS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")
_GUARD = "'"


def write_log(sightings: Iterable[Sighting], file: IO[bytes]) -> None:
    rows = ((local(time).isoformat("T", "milliseconds"), *rest[:7]) for time, *rest in sightings)
    _write(Sighting._fields[:8], rows, file)


def write_owners(owners: Iterable[Ownership], file: IO[bytes]) -> None:
    header = ("item", "category", "owner", "shared", "sharers", "weight", "sure")
    rows = ((o.item, o.category, o.owner, o.shared, ", ".join(o.sharers), o.weight, o.sure) for o in owners)
    _write(header, rows, file)


def unguarded(cell: str) -> str:
    return cell.removeprefix(_GUARD) if _needs_a_guard(cell) else cell


def _needs_a_guard(cell: object) -> bool:
    return isinstance(cell, str) and cell.lstrip(_GUARD).startswith(_FORMULA_MARKS)


def _write(header: Sequence[str], rows: Iterable[Sequence[object]], file: IO[bytes]) -> None:
    # Excel needs the byte order mark. Where it splits at semicolons, only the quotes keep `a;=1` in one cell.
    text = io.TextIOWrapper(file, "utf-8-sig", newline="")
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(header)
    writer.writerows([f"{_GUARD}{cell}" if _needs_a_guard(cell) else cell for cell in row] for row in rows)
    text.detach()
