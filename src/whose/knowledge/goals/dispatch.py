"""What a sentence does to goals: it gives them their ids, or it stops them."""

from collections.abc import Set
from operator import attrgetter

from whose.knowledge.heard import Heard
from whose.ontology.names import Kind
from whose.ontology.times import now
from whose.ontology.values import Goal
from whose.store.journal.jobs import SOMEBODY, Job
from whose.store.store import Store

_wish = attrgetter("action", "item", "to", "spot")


class Dispatch:
    """A speaker is given as in a `Job`. If a sentence `is_private`, somebody who opted out has a part in it."""

    def __init__(self, store: Store) -> None:
        self._jobs, self._directory = store.jobs, store.directory

    def give(
        self, goals: list[Goal], for_places: Set[Goal], heard: Heard, speaker: str | None, is_private: bool
    ) -> list[int]:
        numbers, time = self._jobs.numbers(len(goals)), now()
        jobs = []
        for position, goal in enumerate(goals):
            item, source = self._id("item", goal.item), self._id("place", goal.from_)
            life = time, heard.lasts, time + heard.lasts
            # SQLite refuses the stand-ins for bytes that a terminal could not decode.
            spot = goal.spot.encode(errors="replace").decode() if goal.spot and not is_private else None
            to = *self._destination(goal.to, goal in for_places, is_private), spot
            jobs.append(Job(numbers[position], position, "open", *life, speaker, goal.action, item, source, *to))
        self._jobs.add(jobs)
        return list(numbers)

    def renew(self, ids: list[int], before: list[Goal], goals: list[Goal], heard: Heard, speaker: str | None) -> bool:
        """Whether the goals are those from before. Whoever repeats a command while they wait wants it done once."""
        if list(map(_wish, before)) != list(map(_wish, goals)):
            return False
        jobs = [job for job in map(self._jobs.get, ids) if job and job.is_unfinished and job.speaker == speaker]
        if len(jobs) != len(goals) or any(job.progress.given_up_by for job in jobs):
            return False
        time = now()
        for job, goal in zip(jobs, goals, strict=True):
            self._jobs.give_again(job.number, time, heard.lasts, self._id("place", goal.from_))
        return True

    def stop(self, ids: list[int], speaker: str | None, *, all_theirs: bool) -> list[int]:
        """Gives those that were unfinished."""

        def is_meant(job: Job) -> bool:
            return job.number in ids or (all_theirs and self._id("person", job.speaker) == self._id("person", speaker))

        stopped = list(filter(is_meant, self._jobs.unfinished()))
        self._jobs.put(job.becoming("stopped") for job in stopped)
        return [job.number for job in stopped]

    def _destination(self, name: str | None, is_a_place: bool, is_private: bool) -> tuple[str | None, str | None]:
        """A person or a place. A person whom the home does not know is a guest."""
        if name is None:
            return None, None
        if is_a_place:
            return None, self._directory.id_for("place", name)
        person = self._directory.find("person", name)
        return person.id if person else SOMEBODY if is_private else name, None

    def _id(self, kind: Kind, name: str | None) -> str | None:
        return name and self._directory.id_for(kind, name)
