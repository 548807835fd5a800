"""Changes of owner and place, numbered, so that a listener can go on from where it was."""

import sqlite3
from collections.abc import Iterator, Mapping
from dataclasses import replace

from whose.ontology.days import local
from whose.ontology.documents import from_json, to_json
from whose.ontology.happenings import Change, Standing
from whose.ontology.times import now
from whose.store.journal.database import MOST_KEPT, Journal

_UNKNOWN = Standing(None, False, (), None)


class Changes:
    """They are found by comparing with the standings last seen, so that a crash delays one and never loses it."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal

    def note(self, standings: Mapping[str, Standing], *, are_all: bool) -> None:
        """By the items' names."""
        with self._journal.transaction() as database:
            for item, standing in standings.items():
                row = database.execute("SELECT standing FROM standings WHERE item = ?", [item]).fetchone()
                if row != (written := to_json(standing),):
                    database.execute("REPLACE INTO standings VALUES (?, ?)", [item, written])
                    _append(database, *_differences(item, row and from_json(row[0], Standing), standing))
            for item, written in database.execute("SELECT * FROM standings").fetchall() if are_all else ():
                if item not in standings:
                    database.execute("DELETE FROM standings WHERE item = ?", [item])
                    _append(database, Change(0, local(now()), "gone", item, from_json(written, Standing)))

    def reset(self, after: int = 0) -> None:
        """Delete them all. Numbers go on from the latest, or from `after` if that is later."""
        with self._journal.transaction() as database:
            number = max(after, _latest(database)) + 1
            database.execute("DELETE FROM changes")
            database.execute("DELETE FROM standings")
            database.execute("INSERT INTO changes VALUES (?, ?)", [number, to_json(_reset(number))])

    def latest(self) -> int:
        with self._journal.transaction() as database:
            return _latest(database)

    def after(self, number: int, limit: int) -> list[Change]:
        with self._journal.transaction() as database:
            rows = database.execute("SELECT * FROM changes WHERE number > ? ORDER BY number LIMIT ?", [number, limit])
            found: list[Change] = [from_json(written, Change) for _, written in rows]
            if found and found[0].number > number + 1 and found[0].kind != "reset":
                return [_reset(_latest(database))]
            return found if found or number <= (latest := _latest(database)) else [_reset(latest)]


def _differences(item: str, before: Standing | None, after: Standing) -> Iterator[Change]:
    if before is None or replace(before, place=None) != replace(after, place=None):
        yield Change(0, local(now()), "owner", item, before, after)
    if (before or _UNKNOWN).place != after.place:
        yield Change(0, local(now()), "place", item, before, after)


def _append(database: sqlite3.Connection, *changes: Change) -> None:
    for number, change in enumerate(changes, _latest(database) + 1):
        database.execute("INSERT INTO changes VALUES (?, ?)", [number, to_json(replace(change, number=number))])
        database.execute("DELETE FROM changes WHERE number <= ?", [number - MOST_KEPT])


def _latest(database: sqlite3.Connection) -> int:
    return int(database.execute("SELECT max(number) FROM changes").fetchone()[0] or 0)


def _reset(number: int) -> Change:
    return Change(number, local(now()), "reset")
