"""Which field each column of a log holds, going by its title."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import Any

from whose.errors import InputError
from whose.ontology.names import name_key, visible
from whose.ontology.values import Sighting

Row = Sequence[Any]
"""A value for each field of a sighting, not yet checked, then the zone if it is written apart from the time."""

FIELDS = Sighting._fields[:8]
REQUIRED = ("time", "person", "item")

_SPELLINGS = {
    "time": "time timestamp datetime dateandtime stamp headerstamp unixtime unixtimestamp epoch ts %time sec secs",
    "person": "person personname personid",
    "item": "item itemid itemname object objectid objectname",
    "category": "category itemcategory",
    "relation": "relation",
    "place": "place placename room roomname location",
    "confidence": "confidence",
    "sensor": "sensor sensorid camera cameraid",
    "zone": "timezone tz utcoffset",
    "date": "date",
    "nanoseconds": "nanosec nsec nsecs",
}
"""Without spaces and punctuation. Of two columns for one field, the one whose title is earlier here is read."""
_MEANINGS = {word: (rank, field) for field, words in _SPELLINGS.items() for rank, word in enumerate(words.split())}
_ROS_PREFIX = re.compile(r"^field\.|(?:header\.)?(?:stamp|time|timestamp)[._](?=(?:n|nano)?secs?$)")
_NOTE = re.compile(r"(.+?) ?(?:[(\[](.*)[)\]]|[ _](utc|gmt|local|unix|iso|[mun]?s|%))")
_NOTE_ON_FORMAT = re.compile(r"local.*|unix.*|epoch.*|iso.*|[mμun]?s|(?:milli|nano)?sec(?:ond)?s?|[-dmyhs/:. ]*")
_CLOCK_ALONE = re.compile(r"\s*\d\d?:")
_MIDNIGHT = re.compile(r"[ T]0?0:00(?::00)?(?:\.0+)?$")


def missing_fields(titles: Sequence[str]) -> list[str]:
    fields = {_meaning(title)[1] for title in titles}
    return [field for field in REQUIRED if field not in fields and not (field == "time" and "date" in fields)]


class Columns:
    """`pick` makes a row of the cells under these titles, which must be followed by one empty cell."""

    def __init__(self, titles: Sequence[str]) -> None:
        at = _positions(titles)
        if "time" not in at:
            at["time"] = at.pop("date")
        self.time_at = at["time"]
        self.left_out = {title.strip() for n, title in enumerate(titles) if n not in at.values()} - {""}
        notes = {field: _meaning(titles[n])[2] for field, n in at.items()}
        self._zone = _zone_in_title(notes["time"]) or _zone_in_title(notes.get("date", ""))
        self._in_percent = notes.get("confidence") == "%"
        self._plain = itemgetter(*(at.get(field, -1) for field in (*FIELDS, "zone")))
        self._parts_of_time = itemgetter(at.get("date", -1), at.get("nanoseconds", -1))
        is_plain = not (self._zone or self._in_percent or "date" in at or "nanoseconds" in at)
        self.pick: Callable[[list[Any]], Row] = self._plain if is_plain else self._assembled

    def _assembled(self, cells: list[Any]) -> Row:
        time, *names, confidence, sensor, zone = self._plain(cells)
        date, nanoseconds = (str(part or "").strip() for part in self._parts_of_time(cells))
        if date and _CLOCK_ALONE.match(str(time)):
            time = f"{_MIDNIGHT.sub('', date)} {time}"
        elif nanoseconds and str(time).strip().isdecimal():
            time = f"{time.strip()}.{nanoseconds.zfill(9)}"
        if self._in_percent and str(confidence).strip()[-1:].isdecimal():
            confidence = f"{confidence}%"
        return time, *names, confidence, sensor, self._zone or zone


def _positions(titles: Sequence[str]) -> dict[str, int]:
    positions: dict[str, int] = {}
    for at, title in sorted(enumerate(titles), key=lambda column: _meaning(column[1])[0]):
        field = _meaning(title)[1]
        if field in positions and name_key(title) == name_key(titles[positions[field]]) == field:
            raise InputError(f"{field!r} is given twice; remove one")
        if field:
            positions.setdefault(field, at)
    return positions


@lru_cache(maxsize=1024)
def _meaning(title: str) -> tuple[int, str, str]:
    """A title's rank among those for one field, that field if any, and the note in `Time (UTC)` or `time_ms`."""
    name, note = _ROS_PREFIX.sub("", name_key(visible(title))), ""
    if noted := _NOTE.fullmatch(name):
        name, note = noted[1], (noted[2] or noted[3] or "").strip()
    rank, field = _MEANINGS.get(re.sub(r"[^\w%]|_", "", name), (0, ""))
    if note and field not in (*REQUIRED, "date", "confidence"):
        return 0, "", ""  # `Location (x)` is no place.
    return -1 if name_key(title) == field else rank + len(_MEANINGS) * bool(note), field, note


def _zone_in_title(note: str) -> str:
    """A title stands over winter and summer, so its `CET` is the region and not one offset."""
    if _NOTE_ON_FORMAT.fullmatch(note):
        return ""
    return {"cet": "Europe/Brussels", "eet": "Europe/Athens", "wet": "Europe/Lisbon"}.get(note, note)
