"""Logs of sightings: CSV or JSON lines, from a file or a stream."""

import csv
import gzip
import io
import json
import logging
import os
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from operator import itemgetter
from pathlib import Path
from typing import IO, Any

from whose.errors import InputError
from whose.ontology.names import name_key
from whose.ontology.values import Sighting

Log = str | os.PathLike[str] | IO[bytes] | IO[str]

LONGEST_LINE = 100_000
LINES_ABOVE_HEADER = 50

_FIELDS = Sighting._fields
_REQUIRED = ("time", "person", "item")
_OTHER_NAMES = {"timestamp": "time", "datetime": "time", "room": "place", "location": "place", "camera": "sensor"}
_DECODING: dict[str, Any] = {"encoding": "utf-8", "errors": "surrogateescape", "newline": ""}
_SEPARATORS = ",;\t|"
_NOTHING = frozenset({"-", "n/a", "N/A", "#N/A", "NA", "null", "NULL", "NaN", "nan", "None"})
"""What spreadsheets and data frames write in an empty cell."""

_decode_json = json.JSONDecoder(parse_constant=str).decode
_log = logging.getLogger(__name__)


def read_log(log: Log) -> Iterator[Sighting]:
    """Yield each sighting, and fail at the first bad row, naming its line."""
    name = str(log if isinstance(log, str | os.PathLike) else getattr(log, "name", "the log"))
    lines = _Lines()
    try:
        with _as_text(log) as text:
            for values in _rows(lines.of(text), lines, name):
                yield Sighting.checked(*values)
    except (InputError, csv.Error) as error:
        where = f"{name}, line {lines.number}" if lines.number else name
        raise InputError(f"{where}: {error}. Nothing was added.") from None
    except UnicodeError:
        where = f"{name}, line {max(lines.number, 1)}"
        raise InputError(f"{where}: this is not UTF-8 text; save it as CSV UTF-8. Nothing was added.") from None
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"cannot read {name} ({cause}); check the file. Nothing was added.") from None


class _Lines:
    """Counts the lines that have been read, for messages."""

    def __init__(self) -> None:
        self.number = 0

    def of(self, text: IO[str]) -> Iterator[str]:
        while line := text.readline(LONGEST_LINE + 1):
            self.number += 1
            if len(line) > LONGEST_LINE:
                raise InputError(f"the line has over {LONGEST_LINE:,} characters; write one sighting a line")
            line.encode()  # Fails on the bytes that decoding let through, now that their line is known.
            yield line.removeprefix("\ufeff")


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


def _rows(lines: Iterator[str], counter: _Lines, name: str) -> Iterator[Iterable[Any]]:
    """The values of each row, in the order of `_FIELDS`."""
    first = next(filter(_has_content, lines), None)
    if first is None:
        _log.warning("%s is empty.", name)
        return iter(())
    if first.strip() in ("[", "{") or first.replace(" ", "").startswith("[{"):
        raise InputError("this is one JSON document; write one object a line, as `jq -c '.[]'` does")
    lines = chain([first], lines)
    return _json_rows(lines, name) if first.replace(" ", "").startswith('{"') else _csv_rows(lines, counter, name)


def _has_content(line: str) -> bool:
    return bool(line.strip()) and not line.startswith(("# ", "//"))


def _json_rows(lines: Iterator[str], name: str) -> Iterator[Iterable[Any]]:
    ignored: set[str] = set()
    for line in filter(_has_content, lines):
        try:
            row = _decode_json(line)
        except (ValueError, RecursionError) as error:
            raise InputError(f"this is not JSON ({getattr(error, 'msg', error)}); write one object a line") from None
        if not isinstance(row, dict):
            raise InputError("this is not a JSON object; write one object a line")
        if not row.keys() <= set(_FIELDS):
            values, columns = list(row.values()), _columns(list(row), ignored)
            row = {field: values[at] for field, at in columns.items()}
        if missing := [field for field in _REQUIRED if field not in row]:
            raise InputError(f"there is no {missing[0]!r}; each sighting needs a time, a person and an item")
        yield (None if str(value) in _NOTHING else value for value in map(row.get, _FIELDS))
    _report_ignored(ignored, name)


def _csv_rows(lines: Iterator[str], counter: _Lines, name: str) -> Iterator[Iterable[Any]]:
    header, separator = _find_header(lines, counter)
    ignored: set[str] = set()
    columns, width = _columns(header, ignored), len(header)
    pick = itemgetter(*(columns.get(field, width) for field in _FIELDS))
    for cells in _records(lines, counter, separator):
        if not "".join(cells).strip() or cells == header:
            continue
        if len(cells) != width:
            cells = _fitted(cells, header, separator)
        if not _NOTHING.isdisjoint(cells):
            cells = ["" if cell in _NOTHING else cell for cell in cells]
        cells.append("")
        yield pick(cells)
    _report_ignored(ignored, name)


def _records(lines: Iterator[str], counter: _Lines, separator: str) -> Iterator[list[str]]:
    last_good_line = counter.number
    try:
        for cells in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True):
            yield cells
            last_good_line = counter.number
    except csv.Error as error:
        counter.number = last_good_line + 1
        raise InputError(f"a quote is not closed properly ({error}); close it, or remove it") from None


def _find_header(lines: Iterator[str], counter: _Lines) -> tuple[list[str], str]:
    missing = list(_REQUIRED)
    for line in islice(lines, LINES_ABOVE_HEADER + 1):
        for separator in _SEPARATORS:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            fields = set(map(_field, cells))
            missing = min(missing, [field for field in _REQUIRED if field not in fields], key=len)
            if not missing:
                return cells, separator
    counter.number = 0
    raise InputError(
        f"there is no column called {' or '.join(missing)}; add a header row such as time,person,item,category,place"
    )


def _fitted(cells: list[str], header: list[str], separator: str) -> list[str]:
    """Empty cells at a row's end do no harm. Any other difference may have shifted the columns."""
    width = len(header)
    if "".join(cells[width:]).strip() or "".join(header[len(cells) :]).strip():
        advice = f"quote any value that holds {separator!r}" if len(cells) > width else "add the missing ones"
        raise InputError(f"the row has {len(cells)} cells and the header {width}; {advice}")
    return (cells + [""] * width)[:width]


def _columns(titles: list[str], ignored: set[str]) -> dict[str, int]:
    """Where each field is. A field's own name goes before another name for it."""
    columns: dict[str, int] = {}
    for at, title in sorted(enumerate(titles), key=lambda column: name_key(column[1]) not in _FIELDS):
        field = _field(title)
        if field in _FIELDS and field not in columns:
            columns[field] = at
        elif name_key(title) in _FIELDS:
            raise InputError(f"{field!r} is given twice; remove one")
        elif title.strip():
            ignored.add(title.strip())
    return columns


def _field(title: str) -> str:
    return _OTHER_NAMES.get(name_key(title), name_key(title))


def _report_ignored(titles: set[str], name: str) -> None:
    if titles:
        _log.warning("%s: left out %s. The fields are %s.", name, ", ".join(sorted(titles)[:10]), ", ".join(_FIELDS))
