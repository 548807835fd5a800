"""The rows of a log in CSV or JSON lines."""

import csv
import json
import logging
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from itertools import chain
from typing import IO, Any

from whose.adapters.logs.columns import FIELDS, MORE_FIELDS, REQUIRED, Columns, Row, missing_fields, title_like
from whose.errors import InputError
from whose.ontology.names import visible

LONGEST_LINE = 100_000
LINES_ABOVE_HEADER = 50

_SEPARATORS = ",;\t|"
_TITLES_IN_A_WARNING = 10
_JSON_OBJECT = re.compile(r"""\s*\{\s*["']""")
_JSON_DOCUMENT = re.compile(r"\s*(?:[\[{]\s*$|\[\s*\{)")

# Numbers stay as they are written, so that a cell means the same in both formats.
_decode_json = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str).raw_decode
_log = logging.getLogger(__name__)


class LogRows:
    """`has_person` says that the caller knows whose the log is."""

    columns: Columns
    """Those of the row that was last read."""

    def __init__(self, name: str, *, has_person: bool = False) -> None:
        self.line = 0
        """The line that a message should name, or 0 if it is about the whole log."""
        self.name, self._missing_fields = name, partial(missing_fields, has_person=has_person)
        self._left_out: set[str] = set()

    def read(self, text: IO[str]) -> Iterator[Row]:
        lines, missing, above_header = self._lines(text), list(REQUIRED), 0
        advice = ""
        for line in lines:
            if _JSON_DOCUMENT.match(line):
                raise InputError("this is one JSON document; write one object a line, as `jq -c '.[]'` does")
            if _JSON_OBJECT.match(line):
                return self._json_rows(chain([line], lines))
            for separator in _SEPARATORS:
                titles = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
                if len(lacking := self._missing_fields(titles)) < len(missing):
                    missing, advice = lacking, _renaming(lacking, titles)
                if not missing:
                    return self._csv_rows(lines, titles, separator)
            above_header += _has_content(line)
            if above_header > LINES_ABOVE_HEADER:
                break
        if not above_header:
            _log.warning("%s is empty.", self.name)
            return iter(())
        self.line = 0
        advice = advice or "add a header row such as time,person,item,category,place"
        raise InputError(f"there is no column called {' or '.join(missing)}; {advice}")

    def _lines(self, text: IO[str]) -> Iterator[str]:
        for self.line, line in enumerate(iter(partial(text.readline, LONGEST_LINE + 1), ""), 1):
            if len(line) > LONGEST_LINE:
                raise InputError(f"the line has over {LONGEST_LINE:,} characters; write one sighting a line")
            if not line.isascii():
                line.encode()  # Fails on the bytes that decoding let through, now that their line is known.
                line = line.removeprefix("\ufeff")
            yield line

    def _csv_rows(self, lines: Iterator[str], header: list[str], separator: str) -> Iterator[Row]:
        columns, titles_or_empty = self._columns(header), {"", *map(str.strip, header)}
        last_good_line = self.line
        try:
            for cells in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True):
                last_good_line = self.line
                if len(cells) != len(header) or cells[columns.time_at].strip() in titles_or_empty:
                    if not any(cell[:1].isdecimal() for cell in cells) and not self._missing_fields(cells):
                        # Logs that were joined end to end each bring their header.
                        header = cells
                        columns, titles_or_empty = self._columns(header), {"", *map(str.strip, header)}
                        continue
                    if not "".join(cells).strip() or (len(cells) == 1 and not _has_content(cells[0])):
                        continue
                    cells = _fitted(cells, header, separator)
                cells.append("")
                yield columns.pick(cells)
        except csv.Error as error:
            self.line = last_good_line + 1
            raise InputError(f"a quote is not closed properly ({error}); close it, or remove it") from None
        self._report_left_out()

    def _json_rows(self, lines: Iterator[str]) -> Iterator[Row]:
        columns_of = lru_cache(maxsize=256)(self._json_columns)
        for line in map(str.strip, lines):
            if not line.startswith("{") and not _has_content(line):
                continue
            try:
                record, end = _decode_json(line)
                if end < len(line):
                    raise ValueError("more follows the first value")
                if type(record) is dict and line.count("{") > 1:
                    record = dict(_flattened(record))
            except (ValueError, RecursionError) as error:
                cause = getattr(error, "msg", error)
                raise InputError(f"this is not JSON ({cause}); write one object a line") from None
            if type(record) is not dict:
                raise InputError("this is not a JSON object; write one object a line")
            self.columns = columns = columns_of(tuple(record))
            row = columns.pick([*record.values(), ""])
            if "[" in line:
                _refuse_lists(row)
            yield row
        self._report_left_out()

    def _json_columns(self, keys: tuple[str, ...]) -> Columns:
        if missing := self._missing_fields(keys):
            needs = "each sighting needs a time, and a person and an item, or one of them and a place or an activity"
            raise InputError(f"there is no {missing[0]!r}; {_renaming(missing, keys) or needs}")
        return self._columns(list(keys))

    def _columns(self, titles: list[str]) -> Columns:
        self.columns = columns = Columns(titles)
        self._left_out = set(sorted(self._left_out | columns.left_out)[:_TITLES_IN_A_WARNING])
        return columns

    def _report_left_out(self) -> None:
        if self._left_out:
            titles, fields = ", ".join(sorted(self._left_out)), ", ".join([*FIELDS, *MORE_FIELDS])
            _log.warning("%s: left out %s. The fields are %s.", self.name, titles, fields)


def _renaming(missing: list[str], titles: Sequence[str]) -> str:
    found = ((title, field) for field in missing if (title := title_like(field, titles)))
    return next((f"rename {title!r} to {field}, or remove it" for title, field in found), "")


def _has_content(line: str) -> bool:
    return bool(visible(line).strip()) and not line.startswith(("# ", "//"))


def _fitted(cells: list[str], header: list[str], separator: str) -> list[str]:
    """Empty cells at a row's end do no harm. Any other difference may have shifted the columns."""
    width = len(header)
    if "".join(cells[width:]).strip() or "".join(header[len(cells) :]).strip():
        advice = f"quote any value that holds {separator!r}" if len(cells) > width else "add the missing ones"
        raise InputError(f"the row has {len(cells)} cells and the header {width}; {advice}")
    return (cells + [""] * width)[:width]


def _flattened(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Nested values under dotted keys, such as ROS's `header.stamp.sec`."""
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _refuse_lists(row: Row) -> None:
    *plain, more = row
    words = {"activity": more.activity, "end": more.end, "surface": more.surface} if more else {}
    for field, value in [*zip(FIELDS, plain, strict=True), *words.items()]:
        if isinstance(value, list):
            raise InputError(f"the {field} is a list; write one sighting a line, with one value for each field")
