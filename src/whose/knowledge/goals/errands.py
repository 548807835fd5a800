"""The life of goals: how each stands, who may claim it, and how it ends."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from whose.errors import InputError
from whose.knowledge.answers import Answers, checked_limit
from whose.knowledge.goals.searching import Search
from whose.knowledge.learning import Learner
from whose.ontology.days import local
from whose.ontology.errands import Assignment, Errand
from whose.ontology.names import Kind, name_key
from whose.ontology.statements import HouseRule
from whose.ontology.times import Milliseconds, now
from whose.ontology.values import Goal, GoalState, required_name
from whose.query.approaches import with_approach
from whose.query.rules import Rules
from whose.query.saying import progress
from whose.reasoning.whereabouts import whereabouts
from whose.store.journal.jobs import Job
from whose.store.record.directory import Entity
from whose.store.store import Store

_MOVING = ("take", "bring", "put")


class Errands:
    """The home serves one caller at a time, so nothing comes between the check of a claim and its write."""

    def __init__(self, store: Store, learner: Learner, answers: Answers, search: Search) -> None:
        self._store, self._jobs, self._directory = store, store.jobs, store.directory
        self._learner, self._answers, self._search = learner, answers, search

    def job(self, number: int) -> Job:
        if (job := self._jobs.get(number)) is None:
            raise InputError(f"there is no goal {number}; `whose goals` lists them")
        return next(each for each in self._command(job) if each.number == number)

    def left_of(self, number: int) -> list[Job]:
        """The unfinished goals of its command."""
        return [job for job in self._command(self.job(number)) if job.is_unfinished]

    def listed(self, finished: bool, limit: int) -> list[Errand]:
        limit = checked_limit(limit)
        jobs = self._jobs.newest(limit) if finished else self._jobs.unfinished()[-limit:]
        return [self.shown(job) for job in (self.job(each.number) for each in jobs) if finished or job.is_unfinished]

    def claim(self, robot: str, number: int | None) -> Assignment:
        """With no number: what the robot is already at, or else the oldest command that it can take."""
        wanted = None if number is None else self.job(number)  # A wrong number must enlist no robot.
        robot = self._enlisted(robot)
        self._jobs.expire()
        if wanted:
            return self._claim(robot, self.left_of(wanted.number)) or Assignment("nothing", self.shown(wanted).say)
        waiting = [job for job in self._jobs.unfinished() if job.robot in (robot, None)]
        commands = {job.command: job for job in sorted(waiting, key=lambda job: job.robot is None)}
        outcome = Assignment("nothing", "There is nothing to do.")
        for job in commands.values():
            outcome = self._claim(robot, self.left_of(job.number)) or outcome
            if outcome.goals:
                break
        return outcome

    def cancel(self, number: int) -> Errand:
        self._jobs.put(job.becoming("stopped") for job in self.left_of(number))
        return self.shown(self.job(number))

    def renew(self, *changed: Job) -> list[Job]:
        """Store these goals of one command, and give all that is left of it more time."""
        command = {job.number: job for job in (*self._jobs.of_command(changed[0]), *changed)}.values()
        until = now() + changed[0].lasts
        for job in command:
            self._go_on_carrying(job, until)
        renewed = [job._replace(expires=until) for job in command if job.is_unfinished or job in changed]
        self._jobs.put(renewed)
        return renewed

    def end(self, job: Job, state: GoalState, cause: progress.Cause) -> None:
        """The steps after it go too."""
        later = (each for each in self._jobs.of_command(job) if each.is_unfinished and each.number > job.number)
        self._jobs.put([job.becoming(state, cause), *(each.becoming("stopped", "earlier") for each in later)])

    def carrier_of(self, item: str | None) -> str | None:
        is_possible = item and self._store.handlings.robots and self._directory.find("item", item)
        return whereabouts(self._learner.record(item)).carried_by if item and is_possible else None

    def shown(self, job: Job) -> Errand:
        def name(kind: Kind, key: str | None) -> str | None:
            entity = self._directory.find(kind, key) if key else None
            return entity.name if entity else key

        def places(search: Callable[[str, Job], list[str]], sought: str | None) -> list[str]:
            found = search(sought, job) if sought and job.is_unfinished else ()
            return [place.name for each in found if (place := self._directory.find("place", each))]

        person, carrier = name("person", job.person), self.carrier_of(job.item)
        to = person or name("place", job.place)
        goal = Goal(job.action, name("item", job.item), name("place", job.source), to, job.spot)
        if job.is_unfinished and job.item and (item := self._directory.find("item", job.item)):
            goal = with_approach(self._store, item.id, goal, job.given)
        look_in = [] if carrier else places(self._search.for_item, job.item)
        errand = Errand(
            job.number,
            goal,
            job.state,
            "",
            name("person", job.speaker),
            job.robot,
            local(job.expires),
            person,
            carrier,
            look_in,
            places(self._search.for_person, job.person),
        )
        return replace(errand, say=progress.said(errand, None if job.state == "expired" else job.progress.cause))

    def _enlisted(self, robot: str) -> str:
        robot = required_name(robot, "robot")
        if name_key(robot) not in self._store.handlings.robots and self._directory.find("person", robot):
            raise InputError(
                f"{robot} is a person's name; give the robot another, or if that person is the robot, forget them"
            )
        return self._store.handlings.enlist(robot)

    def _claim(self, robot: str, jobs: Sequence[Job]) -> Assignment | None:
        """All of a command goes to one robot, as its steps may depend on each other."""
        if not jobs or any(robot in job.progress.given_up_by for job in jobs):
            return None
        for job in jobs:
            if job.robot not in (None, robot):
                return Assignment("busy", f"{job.robot} has claimed goal {job.number}.")
            if other := {self.carrier_of(job.item), *(each.robot for each in self._rivals(job))} - {None, robot}:
                return Assignment("busy", f"{other.pop()} is busy with {self.shown(job).goal.item}.")
        claimed = [job._replace(robot=robot).becoming("claimed") if job.state == "open" else job for job in jobs]
        errands = list(map(self.shown, self.renew(*claimed)))
        self._store.journal.save()
        return Assignment("claimed", errands[0].say, errands)

    def _go_on_carrying(self, job: Job, until: Milliseconds) -> None:
        """Sightings of what its robot holds must stay out for as long as the command lives."""
        if job.item and job.robot and self.carrier_of(job.item) == job.robot:
            record = self._learner.record(job.item)
            *earlier, (start, _) = record.handling.carries
            self._store.handlings.put(record.item, record.handling._replace(carries=(*earlier, (start, until))))

    def _rivals(self, job: Job) -> list[Job]:
        """The goals for the same item that other robots are at."""
        id_for = self._directory.id_for
        return [
            each
            for each in (self._jobs.under_way() if job.item else ())
            if each.robot != job.robot and each.item and id_for("item", each.item) == id_for("item", job.item or "")
        ]

    def _command(self, member: Job) -> list[Job]:
        """Its goals, once those that may no longer be carried out have been ended."""
        jobs = self._jobs.of_command(member)
        for job in jobs:
            if job.is_unfinished and (cause := self._obstacle(job)):
                self.end(job, "stopped", cause)
                return self._jobs.of_command(member)
        return jobs

    def _obstacle(self, job: Job) -> progress.Cause | None:
        """What has come up since it was given: an undo, a new house rule, or another robot that is at the item."""
        if job.item is None:
            return None
        if (item := self._directory.find("item", job.item)) is None:
            return "gone"
        if job.robot and self.carrier_of(job.item) not in (None, job.robot):  # Its own goal had ended.
            return "rival"
        if job.robot and any(each.number < job.number for each in self._rivals(job)):  # After a merge.
            return "rival"
        return "rule" if job.action in _MOVING and self._breaks_a_rule(job, item) else None

    def _breaks_a_rule(self, job: Job, item: Entity) -> bool:
        def person(key: str | None) -> Entity:
            return self._directory.find("person", key or "") or Entity("person", "", "")

        if not self._store.statements.about(item.id, HouseRule):
            return False
        ownership = self._answers.ownership(item.id)
        rules = Rules(self._store, item.id, [ownership.owner] if ownership.owner else ownership.sharers)
        return bool(rules.broken_by(person(job.speaker), person(job.person) if job.person else None))
