"""What the family did on the page that is no statement. It is kept so that it lasts, and can be undone."""

from collections.abc import Collection
from typing import Literal, NamedTuple

from whose.ontology.snaps import Subject
from whose.ontology.times import Milliseconds, now
from whose.store.journal.database import Journal

About = Literal["name", "sameness", "owner", "dispute"]
"""What a question asks."""
Gist = Literal["skipped", "different", "renamed", "named"]
"""`named` is the renaming of somebody who would have been forgotten in time."""


class Remark(NamedTuple):
    number: int
    time: Milliseconds
    gist: Gist
    about: About
    kind: Subject
    subject: str
    other: str
    """The id of the second item, or the name from before."""


class Remarks:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self.writes = 0

    def all(self) -> list[Remark]:
        with self._journal.transaction() as database:
            return list(map(Remark._make, database.execute("SELECT * FROM remarks ORDER BY number")))

    def add(self, gist: Gist, about: About, kind: Subject, subject: str, other: str = "") -> Remark:
        row = now(), gist, about, kind, subject, other
        with self._journal.transaction() as database:
            number = database.execute("INSERT INTO remarks VALUES (NULL, ?, ?, ?, ?, ?, ?)", row).lastrowid or 0
        self.writes += 1
        return Remark(number, *row)

    def remove(self, remarks: Collection[Remark]) -> None:
        with self._journal.transaction() as database:
            database.executemany("DELETE FROM remarks WHERE number = ?", [(each.number,) for each in remarks])
        self.writes += 1

    def erase(self, kind: str, ids: Collection[str]) -> None:
        self.remove(
            [
                each
                for each in self.all()
                if each.kind == kind and (each.subject in ids or (each.about == "sameness" and each.other in ids))
            ]
        )
