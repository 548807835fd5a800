"""Checking the cells of a log's rows, all but their times."""

import logging
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO, Any

from whose.adapters.logs.columns import More
from whose.adapters.logs.rows import LogRows
from whose.adapters.logs.times import End, Untimed
from whose.adapters.spreadsheets import unguarded
from whose.errors import InputError
from whose.ontology.names import visible
from whose.ontology.space import Location
from whose.ontology.values import checked_confidence, checked_location, checked_relation, optional_name

_NOTHING = frozenset({"-", "n/a", "N/A", "#N/A", "NA", "<NA>", "null", "NULL", "\\N", "NaN", "nan", "None"})
"""What spreadsheets, data frames and databases write in an empty cell."""
_VALUES_REMEMBERED = 10_000
_NO_MORE = More()

_log = logging.getLogger(__name__)


def checked(rows: LogRows, text: IO[str], diarist: str) -> Iterator[Untimed]:
    """`diarist` is the person of the rows that name neither a person nor an item."""
    people, items, categories, places, sensors, zones, activities = (
        _Checked(partial(optional_name, field=field))
        for field in ("person", "item", "category", "place", "sensor", "zone", "activity")
    )
    relations, confidences = _Checked(checked_relation), _Checked(checked_confidence)
    values, doubts = _Checked(lambda value: value), _Doubts(rows)
    for time, person, item, category, relation, place, confidence, sensor, zone, more in rows.read(text):
        person, item, zone = people[person], items[item], zones[zone]
        activity, location, end = "", None, None
        if not relation and person and item:
            doubts.has_a_hold_with_no_relation = True
        if more or not (person and item):
            more = more or _NO_MORE
            activity, location = activities[more.activity], _location(values[more.surface], more)
            if not item:
                person = person or diarist
            if not (person and item):
                doubts.check_blank(person, item, values[relation], activity)
            if activity or not (person and item):
                end = End(str(values[more.end] or ""), zones[more.end_zone] or zone)
            elif more.end and not doubts.has_a_hold_with_an_end:
                doubts.has_a_hold_with_an_end = bool(values[more.end])
        others = (
            person,
            item,
            categories[category],
            relations[relation],
            places[place],
            confidences[confidence],
            sensors[sensor],
            activity,
            location,
            end,
        )
        yield "" if time is None else str(time), zone, others
    doubts.report()


class _Checked(dict[object, Any]):
    """The values of one column. A log repeats them, so each is checked once."""

    def __init__(self, check: Callable[[object], object]) -> None:
        self._check = check

    def __missing__(self, cell: object) -> object:
        if len(self) >= _VALUES_REMEMBERED:
            self.clear()
        self[cell] = value = self._check(_value(cell))
        return value


class _Doubts:
    """Tells a sighting of one alone from a hold with a cell missing, and warns of what may be a mistake."""

    def __init__(self, rows: LogRows) -> None:
        self.has_a_hold_with_no_relation = self.has_a_hold_with_an_end = False
        self._rows = rows
        self._blanks = self._first_line = 0
        self._lacks_relations = False

    def check_blank(self, person: str, item: str, relation: object, activity: str) -> None:
        blank, columns = "item" if person else "person", self._rows.columns
        if not (person or item) and "person" not in columns.fields:
            raise InputError("there is no column called person; add one, or say whose the log is with --person")
        if not columns.may_be_of_one_alone:
            raise InputError(f"the {blank} is empty; give it a name, or for a sighting of one alone add its place")
        if relation:
            raise InputError(f"the {blank} is empty; give it a name, or for a sighting of one alone clear the relation")
        if not activity and columns.fields >= {"person", "item"}:
            self._blanks += 1
            self._first_line = self._first_line or self._rows.line
            self._lacks_relations |= "relation" not in columns.fields

    def report(self) -> None:
        if self._blanks and (self._lacks_relations or self.has_a_hold_with_no_relation):
            message = "%s: took the rows with an empty person or item for one seen alone: %d, from line %d."
            _log.warning(message, self._rows.name, self._blanks, self._first_line)
        if self.has_a_hold_with_an_end:
            message = "%s: left out the ends of holds. For one that lasts, give a row at least every five minutes."
            _log.warning(message, self._rows.name)


def _value(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    return None if (text := unguarded(visible(cell).strip())) in _NOTHING else text


def _location(surface: object, more: More) -> Location | None:
    try:
        return checked_location(surface, more.position, more.seen_from)
    except InputError:  # Few cells need cleaning, and doing so for each number is slow.
        return checked_location(surface, _cleaned(more.position), _cleaned(more.seen_from))


def _cleaned(point: object) -> object:
    if isinstance(point, list | tuple):
        return ["" if (part := _value(each)) is None else part for each in point]
    return _value(point)
