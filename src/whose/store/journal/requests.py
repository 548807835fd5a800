"""The requests that were carried out, by the keys that their senders gave them, so that a retry does nothing again."""

import hashlib
import json

from whose.errors import InputError
from whose.ontology.names import tidy_name
from whose.store.journal.database import Journal

MOST_KEPT = 10_000
NOT_KEPT = ""
"""In the place of a result that may have named somebody who is forgotten."""


class Requests:
    """Only digests of the keys and of what was asked are kept."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal

    def result_of(self, key: str, asked: object) -> str | None:
        """None if the key is new."""
        with self._journal.transaction(can_wait=True) as database:
            row = database.execute("SELECT asked, result FROM requests WHERE key = ?", [_digest(key)]).fetchone()
        if row and row[0] != _digest(key, asked):
            raise InputError(f"the request {key!r} was already used for something else; give each a key of its own")
        return str(row[1]) if row else None

    def add(self, key: str, asked: object, result: str = NOT_KEPT) -> None:
        with self._journal.transaction(can_wait=True) as database:
            row = _digest(key), _digest(key, asked), result
            number = database.execute("INSERT INTO requests VALUES (NULL, ?, ?, ?)", row).lastrowid or 0
            database.execute("DELETE FROM requests WHERE number <= ?", [number - MOST_KEPT])

    def erase_results(self) -> None:
        with self._journal.transaction() as database:
            database.execute("UPDATE requests SET result = ?", [NOT_KEPT])

    def go_on_from(self, living: "Requests") -> None:
        """For a backup that is being restored."""
        with living._journal.transaction() as database:
            rows = database.execute("SELECT key, asked, result FROM requests ORDER BY number").fetchall()
        with self._journal.transaction() as database:
            database.executemany("REPLACE INTO requests VALUES (NULL, ?, ?, ?)", rows)


def _digest(key: str, asked: object = None) -> bytes:
    return hashlib.sha256(json.dumps([tidy_name(key, "request"), asked]).encode()).digest()
