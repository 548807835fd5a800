"""Logs of sightings: CSV or JSON lines, from a file or a stream."""

import codecs
import csv
import gzip
import io
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from whose.adapters.logs.cells import checked
from whose.adapters.logs.rows import LogRows
from whose.adapters.logs.ties import untied
from whose.adapters.logs.times import LogTimes
from whose.errors import InputError
from whose.ontology.times import TimeReader
from whose.ontology.values import Sighting, required_name
from whose.ontology.written_times import DATE_ORDERS, DateOrder
from whose.ontology.zones import find_zone

Log = str | os.PathLike[str] | IO[bytes] | IO[str]

LARGEST_LIST = 64_000_000

_DECODING: dict[str, Any] = {"encoding": "utf-8", "errors": "surrogateescape", "newline": ""}


def read_log(
    log: Log, *, dates: DateOrder | None = None, zone: str | None = None, person: str | None = None, name: str = ""
) -> Iterator[Sighting]:
    """Yield each sighting, and fail at a bad row, naming its line.

    `dates` says how to read `02/03/2026` if the log does not show it. `zone`, an IANA name or an offset, is that
    of the times that name none. `person` is whose the rows are that name neither a person nor an item.
    """
    name = name or str(log if isinstance(log, str | os.PathLike) else getattr(log, "name", "the log"))
    diarist = "" if person is None else required_name(person, "person")
    reader, rows = _time_reader(dates, zone), LogRows(name, has_person=bool(diarist))
    try:
        with _as_text(log) as text:
            yield from untied(LogTimes(reader, rows).sightings(checked(rows, text, diarist)))
    except (InputError, csv.Error) as error:
        where = f"{name}, line {rows.line}" if rows.line else name
        raise InputError(f"{where}: {error}. Nothing was added.") from None
    except UnicodeError:
        where = f"{name}, line {max(rows.line, 1)}"
        raise InputError(f"{where}: this is not UTF-8 text; save it as CSV UTF-8. Nothing was added.") from None
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"cannot read {name} ({cause}); check the file. Nothing was added.") from None


def read_posted(
    body: IO[bytes], *, dates: DateOrder | None = None, zone: str | None = None, person: str | None = None
) -> Iterator[Sighting]:
    """A log, or a JSON list of what would be its lines."""
    import msgspec

    is_a_list = body.read(1000).removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"[")
    body.seek(0)
    if not is_a_list:
        yield from read_log(body, dates=dates, zone=zone, person=person, name="the body")
        return
    if len(written := body.read(LARGEST_LIST + 1)) > LARGEST_LIST:
        raise InputError(f"the list is over {LARGEST_LIST // 10**6} MB; send it in parts, or as CSV or JSON lines")
    try:
        rows = msgspec.json.decode(written.removeprefix(codecs.BOM_UTF8), type=list[dict[str, msgspec.Raw]])
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise InputError(f"the list cannot be read ({error}); send a JSON object for each sighting") from None
    if rows:
        lines = (msgspec.json.format(msgspec.json.encode(row), indent=0) for row in rows)
        yield from read_log(io.BytesIO(b"\n".join(lines)), dates=dates, zone=zone, person=person, name="the list")


def _time_reader(dates: DateOrder | None, zone: str | None) -> TimeReader:
    if dates not in (None, *DATE_ORDERS):
        raise InputError(f"{dates!r} is no order of dates; give day-first or month-first. Nothing was added.")
    found = None if zone is None else find_zone(zone)
    if zone is not None and found is None:
        raise InputError(
            f"the zone {zone!r} is unknown; give a name like Europe/Berlin or an offset like +01:00. Nothing was added."
        )
    return TimeReader(dates, found)


@contextmanager
def _as_text(log: Log) -> Iterator[IO[str]]:
    if isinstance(log, str | os.PathLike):
        opener: Any = gzip.open if Path(log).suffix.lower() == ".gz" else open
        with opener(log, "rt", **_DECODING) as file:
            yield file
    elif isinstance(log.read(0), str):
        yield log  # type: ignore[misc]
    else:
        text = io.TextIOWrapper(log, **_DECODING)  # type: ignore[type-var]
        try:
            yield text
        finally:
            text.detach()
