"""The times that only the rest of a log can settle: `02/03/2026`, and the hour that comes twice in autumn."""

import pickle
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from itertools import chain
from tempfile import SpooledTemporaryFile
from typing import IO, Any, NamedTuple

from whose.adapters.logs.columns import CLOCK_ALONE
from whose.adapters.logs.rows import LogRows
from whose.errors import InputError
from whose.ontology.times import MINUTE, Milliseconds, RepeatedTimeError, TimeReader
from whose.ontology.values import Sighting
from whose.ontology.written_times import AmbiguousDateError
from whose.ontology.zones import UnclearZoneError

Untimed = tuple[str, str, tuple[Any, ...]]
"""A sighting's time and zone as they are written, and its other fields. The last is an `End`, unless it is a hold."""

_JITTER = MINUTE
"""How far out of order a log's rows may be, since sensors report at their own pace."""
BYTES_HELD_IN_MEMORY = 1_000_000
_END_OF_THE_DAY = re.compile(r"24:00(:00)?")


class End(NamedTuple):
    """As it is written. The text is empty if there is none."""

    text: str
    zone: str


class LogTimes:
    """Gives sightings their times. Those that must wait for later rows wait on disk."""

    def __init__(self, reader: TimeReader, rows: LogRows) -> None:
        self._reader = reader
        self._rows = rows
        self._hours: dict[date, _RepeatedHour] = {}
        self._previous: Milliseconds | None = None
        self._longest_step_forward = self._longest_step_back = 0

    def sightings(self, untimed: Iterator[Untimed]) -> Iterator[Sighting]:
        with SpooledTemporaryFile(BYTES_HELD_IN_MEMORY) as repeated:
            yield from self._clear_ones(untimed, repeated)
            yield from self._repeated_ones(repeated)

    def _clear_ones(self, untimed: Iterator[Untimed], repeated: IO[bytes]) -> Iterator[Sighting]:
        read, make = self._reader.read, tuple.__new__
        for time, zone, others in untimed:
            try:
                moment = read(time, zone)
                sighting = (
                    make(Sighting, (moment, *others)) if others[-1] is None else self._ended(moment, time, others)
                )
            except AmbiguousDateError as error:
                yield from self._clear_ones(self._with_order_known((time, zone, others), untimed, error), repeated)
            except RepeatedTimeError as error:
                self._note_repeated(error)
                pickle.dump((self._rows.line, error.day, error.first, error.second, time, others), repeated)
            except UnclearZoneError as error:
                raise InputError(f"{error}, or name the log's zone with --zone") from None
            else:
                self._step_to(moment)
                yield sighting

    def _with_order_known(self, first: Untimed, rest: Iterator[Untimed], doubt: InputError) -> Iterator[Untimed]:
        """Read on until a date shows whether the day or the month comes first, then go over those rows again."""
        first_line = self._rows.line
        with SpooledTemporaryFile(BYTES_HELD_IN_MEMORY) as waiting:
            for row in chain([first], rest):
                pickle.dump((self._rows.line, row), waiting)
                with suppress(AmbiguousDateError):
                    self._reader.notation.parse(row[0])
                    if (end := row[2][-1]) and end.text and not CLOCK_ALONE.match(end.text):
                        self._reader.notation.parse(end.text)
                if self._reader.notation.order:
                    break
            else:
                self._rows.line = first_line
                raise InputError(f"{doubt}, or give --dates day-first or month-first, since no other row settles it")
            for self._rows.line, row in unpickled(waiting):
                yield row

    def _step_to(self, moment: Milliseconds) -> None:
        step = 0 if self._previous is None else moment - self._previous
        self._previous = moment
        if step > self._longest_step_forward:
            self._longest_step_forward = step
        elif -step > self._longest_step_back:
            self._longest_step_back = -step

    def _note_repeated(self, time: RepeatedTimeError) -> None:
        hour = self._hours.setdefault(time.day, _RepeatedHour(self._rows.line, str(time)))
        if hour.latest is not None and hour.latest == self._previous:
            hour.note_step(time.first - hour.latest, self._rows.line)
            self._previous = time.first
        else:
            self._step_to(time.first)
        hour.latest = time.first

    def _repeated_ones(self, repeated: IO[bytes]) -> Iterator[Sighting]:
        """A log in time order shows where the clocks went back: by its one step in the wrong direction."""
        in_order = min(self._longest_step_forward, self._longest_step_back) <= _JITTER
        newest_first = self._longest_step_back > self._longest_step_forward
        for line, day, first, second, time, others in unpickled(repeated):
            hour = self._hours[day]
            turns = hour.steps_forward if newest_first else hour.steps_back
            if not in_order or len(turns) != 1:
                self._rows.line = hour.first_line
                raise InputError(f"{hour.doubt}, since the order of the rows does not settle it")
            moment, self._rows.line = second if (line >= turns[0]) != newest_first else first, line
            yield Sighting(moment, *others) if others[-1] is None else self._ended(moment, time, others)

    def _ended(self, moment: Milliseconds, time: str, others: tuple[Any, ...]) -> Sighting:
        *fields, end = others
        return Sighting._make([moment, *fields, self._end(moment, time, end) if end.text else None]).if_coherent()

    def _end(self, start: Milliseconds, start_as_written: str, end: End) -> Milliseconds:
        """A time of day is the next such, and a time that came twice is the first that is not before the start."""
        texts, zone = [end.text], end.zone
        began, its_zone = self._reader.notation.parse(start_as_written)
        if CLOCK_ALONE.match(end.text) and isinstance(began, datetime):
            clock, days = ("00:00", [1]) if _END_OF_THE_DAY.fullmatch(end.text) else (end.text, [0, 1])
            texts = [f"{began.date() + timedelta(each)} {clock}" for each in days]
            zone = its_zone or began.strftime("%z") or zone
        for text in texts:
            try:
                moment = self._reader.read(text, zone)
            except RepeatedTimeError as repeated:
                moment = repeated.first if repeated.first >= start else repeated.second
            # An end in the minute of the start may have been written without its seconds.
            if moment >= start or moment == start - start % MINUTE:
                return max(moment, start)
        return moment


@dataclass
class _RepeatedHour:
    first_line: int
    doubt: str
    latest: Milliseconds | None = None
    steps_forward: list[int] = field(default_factory=list)
    steps_back: list[int] = field(default_factory=list)
    """The lines at which the clock jumps within the hour. Two are enough to know that there is more than one."""

    def note_step(self, step: Milliseconds, line: int) -> None:
        lines = self.steps_forward if step > 0 else self.steps_back
        if abs(step) > _JITTER and len(lines) < 2:
            lines.append(line)


def unpickled(file: IO[bytes]) -> Iterator[Any]:
    end = file.tell()
    file.seek(0)
    while file.tell() < end:
        yield pickle.load(file)
