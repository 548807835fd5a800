"""Folding the sightings of one person with one item into episodes.

The result depends on the set of sightings alone, not on their order or on repeats: every field of an
episode is a minimum, a maximum or a count of distinct sightings.
"""

import json
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain, compress, count, pairwise
from operator import itemgetter, sub
from typing import Any, NamedTuple

from whose.ontology.times import MINUTE, Milliseconds
from whose.ontology.values import Relation

GAP = 5 * MINUTE
"""Sightings further apart than this are different episodes."""

_PACK = 64
"""The store keeps every literal it ever held, so adding a sighting must rewrite a short one."""
_COLUMNS = ("sensor", "reported", "relation", "category", "place", "confidence", "location")
_USUALLY_EMPTY = {"reported": "", "location": ""}
NEVER_NAMED = (-1, "")
_encode = json.JSONEncoder(separators=(",", ":"), ensure_ascii=False).encode

Row = tuple[Milliseconds, str, str, Relation, str, str, float | None, str]
"""A sighting without its person and item: its time, then `_COLUMNS`.

`reported` is empty, or for a corrected sighting the person and the item that it came with, a line each.
`location` is the text of `locations.as_text`.
"""
Mention = tuple[Milliseconds, str]


class Episode(NamedTuple):
    start: Milliseconds
    end: Milliseconds
    sightings: int
    relation: Relation
    category: Mention
    place: Mention
    """The last one named, with its time."""
    packs: frozenset[str]
    location: str
    """Of its last sighting."""


def fold(known: Iterable[Episode], rows: Iterable[Row]) -> Iterator[tuple[list[Episode], Episode]]:
    """Each episode that the rows touch, with the known episodes that it takes the place of."""
    spans: list[tuple[Milliseconds, Milliseconds, Any]] = [(some[0][0], some[-1][0], some) for some in _unbroken(rows)]
    spans += [(episode.start, episode.end, episode) for episode in known]
    spans.sort(key=itemgetter(0))
    for run in _runs(spans):
        if new := [part for part in run if type(part) is not Episode]:
            old = [part for part in run if type(part) is Episode]
            yield old, _joined(old, list(chain.from_iterable(new)))


def unpack(pack: str) -> list[Row]:
    columns = _USUALLY_EMPTY | json.loads(pack)
    times = list(accumulate(columns["time"]))
    others = (column if type(column := columns[name]) is list else [column] * len(times) for name in _COLUMNS)
    return list(zip(times, *others, strict=True))


def is_corrected(episode: Episode) -> bool:
    return any(',"reported":' in pack for pack in episode.packs)


def places_in(pack: str) -> list[str]:
    column = json.loads(pack)["place"]
    return column if type(column) is list else [column]


def _unbroken(rows: Iterable[Row]) -> list[list[Row]]:
    """In order, cut at each gap."""
    rows = sorted(rows, key=itemgetter(0))
    times = list(map(itemgetter(0), rows))
    cuts = compress(count(1), map(GAP.__lt__, map(sub, times[1:], times)))
    return [rows[start:end] for start, end in pairwise([0, *cuts, len(rows)])] if rows else []


def _runs(spans: list[tuple[Milliseconds, Milliseconds, Any]]) -> Iterator[list[Any]]:
    run: list[Any] = []
    reach = -1
    for start, end, part in spans:
        if run and start > reach:
            yield run
            run = []
        run.append(part)
        reach = max(reach, end + GAP)
    if run:
        yield run


def _joined(old: list[Episode], new: list[Row]) -> Episode:
    packs = sorted((pack for episode in old for pack in episode.packs), key=_first_time)
    untouched = sum(_first_time(pack) < new[0][0] for pack in packs[1:])
    reopened = [row for pack in packs[untouched:] for row in unpack(pack)]
    rows = _distinct(reopened + new)
    repacked = [_pack(rows[at : at + _PACK]) for at in range(0, len(rows), _PACK)]
    times, _, _, relations, categories, places, _, locations = zip(*rows, strict=True)
    return Episode(
        start=min([times[0], *(episode.start for episode in old)]),
        end=times[-1],
        sightings=sum(episode.sightings for episode in old) + len(rows) - len(reopened),
        relation=max([*relations, *(episode.relation for episode in old)]),
        category=max([_last_named(times, categories), *(episode.category for episode in old)]),
        place=max([_last_named(times, places), *(episode.place for episode in old)]),
        packs=frozenset(packs[:untouched] + repacked),
        location=max(locations[bisect_left(times, times[-1]) :]),
    )


def _distinct(rows: list[Row]) -> list[Row]:
    """One row for each time, sensor and report. Where two reports of it differ, each field keeps the fuller one."""
    if len(set(map(itemgetter(0), rows))) == len(rows):
        return sorted(rows)
    found: dict[tuple[Milliseconds, str, str], Any] = {}
    for row in rows:
        if (other := found.setdefault(row[:3], row)) != row:
            found[row[:3]] = tuple(map(_fuller, row, other))
    return sorted(found.values())


def _fuller(one: Any, other: Any) -> Any:
    return max((value for value in (one, other) if value is not None), default=None)


def _last_named(times: Sequence[Milliseconds], names: Sequence[str]) -> Mention:
    if names[-1] and times[-2:-1] != times[-1:]:
        return times[-1], names[-1]
    return max(filter(itemgetter(1), zip(times, names, strict=True)), default=NEVER_NAMED)


def _pack(rows: list[Row]) -> str:
    """Columns of JSON. Times after the first are steps, and a column of equal values is one value."""
    times, *others = zip(*rows, strict=True)
    columns: dict[str, Any] = {"time": list(map(sub, times, (0, *times)))}
    for name, column in zip(_COLUMNS, others, strict=True):
        if column.count(column[0]) < len(column):
            columns[name] = column
        elif column[0] or name not in _USUALLY_EMPTY:
            columns[name] = column[0]
    return _encode(columns)


def _first_time(pack: str) -> Milliseconds:
    return int(pack[len('{"time":[') : 32].replace("]", ",").partition(",")[0])
