"""Which field each column of a log holds, going by its title."""

import re
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from functools import lru_cache
from operator import itemgetter
from typing import Any, NamedTuple

from whose.errors import InputError
from whose.ontology.names import name_key, visible

Row = Sequence[Any]
"""A value for each of `FIELDS`, not yet checked, then a `More` if the log has any such column, or else nothing."""

FIELDS = ("time", "person", "item", "category", "relation", "place", "confidence", "sensor", "zone")
"""The zone is one that is written apart from the time."""
MORE_FIELDS = ("activity", "end", "surface", "x", "y", "z", "camera_x", "camera_y")
REQUIRED = ("time", "person", "item")
"""Unless the log says where somebody or something was, or what somebody did."""

_AXES = {"position": ("x", "y", "z"), "seen_from": ("camera_x", "camera_y")}
_IN_METRES = {*_AXES, *_AXES["position"], *_AXES["seen_from"]}
_OF_ONE_ALONE = {"place", "surface", "position", "z", "activity"}
_SPELLINGS = {
    "time": "time timestamp datetime dateandtime stamp headerstamp unixtime unixtimestamp epoch ts %time sec secs "
    "start starttime startedat begin began",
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
    "activity": "activity activityname activitylabel",
    "end": "end endtime endedat until finish stop",
    "surface": "surface locationsurface furniture",
    "position": "position locationposition",
    "seen_from": "seenfrom locationseenfrom cameraposition",
    **{a: f"{a} {a}m map{a} position{a} locationposition{a} poseposition{a} point{a}" for a in "xyz"},
    **{f"camera_{a}": f"camera{a} seenfrom{a} locationseenfrom{a} cameraposition{a}" for a in "xy"},
}
"""Without spaces and punctuation. Of two columns for one field, the one whose title is earlier here is read."""
_LIKENESSES = {
    "person": "person people who whom name user human member resident occupant inhabitant participant subject actor "
    "agent owner holder carrier wearer heldby wornby usedby face identity",
    "item": "item object what thing article belonging possession product instance holds holding wears wearing",
}
"""Words for a column that we do not take for the field, but that may well have been meant as it."""
_MEANINGS = {word: (rank, field) for field, words in _SPELLINGS.items() for rank, word in enumerate(words.split())}
_ROS_PREFIX = re.compile(r"^field\.|(?:header\.)?(?:stamp|time|timestamp)[._](?=(?:n|nano)?secs?$)")
_NOTE = re.compile(r"(.+?) ?(?:[(\[](.*)[)\]]|[ _](utc|gmt|local|unix|iso|[mun]?s|%))")
_NOTE_ON_FORMAT = re.compile(r"local.*|unix.*|epoch.*|iso.*|[mμun]?s|(?:milli|nano)?sec(?:ond)?s?|[-dmyhs/:. ]*")
CLOCK_ALONE = re.compile(r"\s*\d\d?:")
_MIDNIGHT = re.compile(r"[ T]0?0:00(?::00)?(?:\.0+)?$")


class More(NamedTuple):
    activity: Any = ""
    end: Any = ""
    end_zone: Any = ""
    surface: Any = ""
    position: Any = ""
    seen_from: Any = ""


def missing_fields(titles: Sequence[str], *, has_person: bool = False) -> list[str]:
    """`has_person` says that the caller knows whose the log is."""
    fields = {_meaning(title)[1] for title in titles}
    missing = [field for field in REQUIRED if field not in fields and not (field == "time" and "date" in fields)]
    if fields & _OF_ONE_ALONE and (has_person or fields & {"person", "item", "activity"}):
        return [field for field in missing if field == "time" or title_like(field, titles)]
    return missing


def title_like(field: str, titles: Sequence[str]) -> str | None:
    """An unknown title that may be meant as this field. Passing it over would take each hold for one seen alone."""
    likenesses = _LIKENESSES.get(field, "").split()
    for title in (each for each in titles if not _meaning(each)[1]):
        words = re.findall(r"[^\W_]+", name_key(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", visible(title))))
        # A `full name` is somebody's, and a `file name` is not.
        whole = re.sub("^(full|first|last|given)(?=name)", "", "".join(words))
        telling = [whole, *(word for word in words if word != "name")]
        if any(get_close_matches(word, likenesses, 1, 0.75) for word in telling):
            return title.strip()
    return None


class Columns:
    """`pick` makes a row of the cells under these titles, which must be followed by one empty cell."""

    def __init__(self, titles: Sequence[str]) -> None:
        at = _positions(titles)
        if "time" not in at:
            at["time"] = at.pop("date")
        self.time_at, self.fields = at["time"], at.keys()
        self.may_be_of_one_alone = not _OF_ONE_ALONE.isdisjoint(at)
        self.left_out = {title.strip() for n, title in enumerate(titles) if n not in at.values()} - {""}
        notes = {field: _meaning(titles[n])[2] for field, n in at.items()}
        self._zone = _zone_in_title(notes["time"]) or _zone_in_title(notes.get("date", ""))
        self._end_zone = _zone_in_title(notes.get("end", ""))
        self._in_percent = notes.get("confidence") == "%"

        def cells_of(*fields: str) -> Callable[[list[Any]], Any]:
            return itemgetter(*(at.get(field, -1) for field in fields))

        self._plain, self._parts_of_time = cells_of(*FIELDS, "nothing"), cells_of("date", "nanoseconds")
        self._has_more = not at.keys().isdisjoint([*MORE_FIELDS, *_AXES])
        self._words = cells_of("activity", "end", "surface")
        self._points = [cells_of(point) if point in at else cells_of(*axes) for point, axes in _AXES.items()]
        is_plain = not (self._zone or self._in_percent or self._has_more or "date" in at or "nanoseconds" in at)
        self.pick: Callable[[list[Any]], Row] = self._plain if is_plain else self._assembled

    def _assembled(self, cells: list[Any]) -> Row:
        time, *names, confidence, sensor, zone, more = self._plain(cells)
        date, nanoseconds = (str(part or "").strip() for part in self._parts_of_time(cells))
        if date and CLOCK_ALONE.match(str(time)):
            time = f"{_MIDNIGHT.sub('', date)} {time}"
        elif nanoseconds and str(time).strip().isdecimal():
            time = f"{time.strip()}.{nanoseconds.zfill(9)}"
        if self._in_percent and str(confidence).strip()[-1:].isdecimal():
            confidence = f"{confidence}%"
        if self._has_more:
            activity, end, surface = self._words(cells)
            position, seen_from = (point(cells) for point in self._points)
            more = More(activity, end, self._end_zone, surface, position, seen_from)
        return time, *names, confidence, sensor, self._zone or zone, more


def _positions(titles: Sequence[str]) -> dict[str, int]:
    positions: dict[str, int] = {}
    for at, title in sorted(enumerate(titles), key=lambda column: _meaning(column[1])[0]):
        field = _meaning(title)[1]
        if field in positions and name_key(title) == name_key(titles[positions[field]]) == field:
            raise InputError(f"{field!r} is given twice; remove one")
        if field:
            positions.setdefault(field, at)
    for point, axes in _AXES.items():
        # An x and a y with no z are more likely pixels.
        if point in positions or not positions.keys() >= set(axes):
            positions = {field: at for field, at in positions.items() if field not in axes}
    return positions


@lru_cache(maxsize=1024)
def _meaning(title: str) -> tuple[int, str, str]:
    """A title's rank among those for one field, that field if any, and the note in `Time (UTC)` or `time_ms`."""
    name, note = _ROS_PREFIX.sub("", name_key(visible(title))), ""
    if noted := _NOTE.fullmatch(name):
        name, note = noted[1], (noted[2] or noted[3] or "").strip()
    rank, field = _MEANINGS.get(re.sub(r"[^\w%]|_", "", name), (0, ""))
    if note and field not in (*REQUIRED, "date", "end", "confidence") and not (note == "m" and field in _IN_METRES):
        return 0, "", ""  # `Location (x)` is no place.
    return -1 if name_key(title) == field else rank + len(_MEANINGS) * bool(note), field, note


def _zone_in_title(note: str) -> str:
    """A title stands over winter and summer, so its `CET` is the region and not one offset."""
    if _NOTE_ON_FORMAT.fullmatch(note):
        return ""
    return {"cet": "Europe/Brussels", "eet": "Europe/Athens", "wet": "Europe/Lisbon"}.get(note, note)
