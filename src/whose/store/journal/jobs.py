"""Every goal that was given, and how far it has come. They are in the journal, so that giving one is quick."""

import json
import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from whose.ontology.names import name_key
from whose.ontology.times import Milliseconds, now
from whose.ontology.values import GoalState
from whose.store.journal.database import Journal
from whose.store.record.directory import Entity

MOST_KEPT = 10_000
SOMEBODY = "somebody"
"""Stands for a person whose name may not be kept."""

_BETWEEN_PRUNINGS = 100
_UNDER_WAY = "state IN ('claimed', 'carrying')"


class Progress(NamedTuple):
    searched: Sequence[str] = ()
    """The places where the item was not."""
    called_at: Sequence[str] = ()
    """Those where the person was not."""
    given_up_by: Sequence[str] = ()
    last_report: Sequence[str | None] = ()
    cause: str | None = None
    """Of the latest setback."""


class Job(NamedTuple):
    """A goal as it is stored, with ids. A guest has none, and goes by their name."""

    number: int
    position: int
    """Among the goals of its command, whose numbers follow each other."""
    state: GoalState
    given: Milliseconds
    lasts: Milliseconds
    expires: Milliseconds
    speaker: str | None
    action: str
    item: str | None
    source: str | None
    person: str | None
    place: str | None
    """It goes to this or to the person."""
    spot: str | None
    robot: str | None = None
    progress: Progress = Progress()

    @property
    def command(self) -> int:
        """The number of its command's first goal."""
        return self.number - self.position

    @property
    def is_unfinished(self) -> bool:
        return self.state in ("open", "claimed", "carrying")

    def becoming(self, state: GoalState, cause: str | None = None) -> "Job":
        return self._replace(state=state).noting(cause=cause)

    def noting(self, **progress: Any) -> "Job":
        return self._replace(progress=self.progress._replace(**progress))


_INSERT = f"INSERT INTO goals VALUES ({'?, ' * (len(Job._fields) - 2)}NULL, NULL)"
_REPLACE = f"REPLACE INTO goals VALUES ({', '.join('?' * len(Job._fields))})"


class Jobs:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal

    def numbers(self, count: int) -> range:
        """For the goals of a new command. None is ever given twice."""
        self._latest += count
        return range(self._latest - count + 1, self._latest + 1)

    def add(self, jobs: Sequence[Job]) -> None:
        with self._journal.transaction(can_wait=True) as database:
            for job in jobs:
                database.execute(_INSERT, job[:-2])
                if job.number % _BETWEEN_PRUNINGS == 0:
                    prune = f"DELETE FROM goals WHERE number <= ? AND NOT ({_UNDER_WAY} AND expires > ?)"
                    database.execute(prune, [job.number - MOST_KEPT, job.given])

    def put(self, jobs: Iterable[Job]) -> None:
        with self._journal.transaction(can_wait=True) as database:
            database.executemany(_REPLACE, ((*job[:-1], json.dumps(job.progress, ensure_ascii=False)) for job in jobs))

    def give_again(self, number: int, time: Milliseconds, lasts: Milliseconds, source: str | None) -> None:
        with self._journal.transaction(can_wait=True) as database:
            update = "UPDATE goals SET given = ?, lasts = ?, expires = ?, source = ? WHERE number = ?"
            database.execute(update, [time, lasts, time + lasts, source, number])

    def get(self, number: int) -> Job | None:
        return next(iter(self._where("number = ?", number)), None) if 0 < number < 2**63 else None

    def of_command(self, job: Job) -> list[Job]:
        end = "coalesce((SELECT min(number) FROM goals WHERE number > ? AND position = 0), 1e19)"
        return self._where(f"number >= ? AND number < {end} AND number - position = ?", *[job.command] * 3)

    def unfinished(self) -> list[Job]:
        return self._where(f"(state = 'open' OR {_UNDER_WAY}) AND expires > ?", now())

    def under_way(self) -> list[Job]:
        return [job for job in self._where(_UNDER_WAY) if job.is_unfinished]

    def all(self) -> list[Job]:
        return self._where("true")

    def newest(self, limit: int) -> list[Job]:
        return self._where("number IN (SELECT number FROM goals ORDER BY number DESC LIMIT ?)", limit)

    def expire(self) -> None:
        """For good, so that a clock which is set back cannot revive a claim that was passed over."""
        with self._journal.transaction(can_wait=True) as database:
            database.execute(f"UPDATE goals SET state = 'expired' WHERE {_UNDER_WAY} AND expires <= ?", [now()])

    def erase(self, entities: Sequence[Entity], mention: re.Pattern[str]) -> None:
        """Every command that names them. A robot that is at work must still be able to say where it leaves an item."""
        ids = {each.id for each in entities}

        def names_them(job: Job) -> bool:
            parts = job.speaker, job.item, job.source, job.person, job.place, job.spot, *job.progress.last_report
            names = list(filter(None, parts))
            return not ids.isdisjoint(names) or any(mention.search(name_key(name)) for name in names)

        places = {each.id for each in entities if each.kind == "place"}
        jobs = self.all()
        commands = {job.command for job in jobs if names_them(job)}
        theirs = [job for job in jobs if job.command in commands]
        stopped = [_anonymous(job) for job in theirs if job.robot and job.is_unfinished]
        searches = [job for job in jobs if not places.isdisjoint([*job.progress.searched, *job.progress.called_at])]
        self._keep_count()
        with self._journal.one_commit(), self._journal.transaction(can_wait=True) as database:
            self.put(_without(job, places) for job in searches)
            database.executemany("DELETE FROM goals WHERE number = ?", [[job.number] for job in theirs])
            self.put(job for job in stopped if not names_them(job))

    def go_on_from(self, living: "Jobs") -> None:
        """For a backup that is being restored: what was done since must not be done again, nor a number reused."""
        self._latest = max(self._latest, living._latest)
        self._keep_count()
        self.put(living.all())

    @cached_property
    def _latest(self) -> int:
        with self._journal.transaction(can_wait=True) as database:
            query = "SELECT max(user_version, coalesce((SELECT max(number) FROM goals), 0)) FROM pragma_user_version"
            return int(database.execute(query).fetchone()[0])

    def _keep_count(self) -> None:
        """For when the newest goal may be missing. AUTOINCREMENT would do this for each goal, and slow `ask`."""
        with self._journal.transaction() as database:
            database.execute(f"PRAGMA user_version = {self._latest}")

    def _where(self, condition: str, *values: object) -> list[Job]:
        with self._journal.transaction(can_wait=True) as database:
            rows = database.execute(f"SELECT * FROM goals WHERE {condition}", values).fetchall()
        time = now()
        jobs = (Job._make([*row[:-1], Progress(*json.loads(row[-1])) if row[-1] else Progress()]) for row in rows)
        return sorted(
            job._replace(state="expired") if job.is_unfinished and job.expires <= time else job for job in jobs
        )


def _anonymous(job: Job) -> Job:
    nameless = job._replace(speaker=None, source=None, person=job.person and SOMEBODY, place=None, spot=None)
    return nameless._replace(state="stopped", progress=Progress())


def _without(job: Job, places: set[str]) -> Job:
    searched, called_at = ([each for each in some if each not in places] for some in job.progress[:2])
    return job.noting(searched=searched, called_at=called_at, last_report=())
