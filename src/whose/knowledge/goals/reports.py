"""What a robot's report does to its goal, and to what is known of the item."""

from typing import get_args

from whose.errors import InputError
from whose.knowledge.goals.places import Places
from whose.knowledge.home import Home
from whose.ontology.errands import Errand
from whose.ontology.handling import Handling
from whose.ontology.names import as_words, name_key
from whose.ontology.times import now
from whose.ontology.values import GoalState, Outcome, optional_name, required_name
from whose.query.saying.progress import Cause
from whose.reasoning.whereabouts import whereabouts
from whose.store.journal.jobs import Job

_OUTCOMES: dict[str, Outcome] = {as_words(each): each for each in get_args(Outcome)}
_FOR_ANY_GOAL = ("not-there", "unreachable")
_FITTING = {
    **dict.fromkeys(("take", "bring", "put"), ("picked-up", "put-down", "delivered", "not-mine", *_FOR_ANY_GOAL)),
    **dict.fromkeys(("go", "follow"), ("done", *_FOR_ANY_GOAL)),
    "find": ("done", "not-mine", *_FOR_ANY_GOAL),
}
_CARRIES_KEPT = 8


def report(
    home: Home, goal: int, outcome: str, robot: str, place: str | None, person: str | None, request: str | None
) -> Errand:
    """The graph is written before the goal, so that a retry after a crash between the two finishes the work."""
    store, errands, asked = home.store, home.errands, [goal, outcome, robot, place, person]
    job = errands.job(goal)
    if request is not None and store.requests.result_of(request, asked) is not None:
        return errands.shown(job)
    with store.journal.one_commit():
        _Report(home, job, _fitting(outcome, job), robot, place, person).take()
        if request is not None:
            store.requests.add(request, asked)
    home.catch_up()
    return errands.shown(errands.job(goal))


def _fitting(written: str, job: Job) -> Outcome:
    outcome, fitting = _OUTCOMES.get(as_words(written)), _FITTING[job.action]
    if outcome is None or outcome not in fitting or (outcome == "not-mine" and not job.item):
        choices = ", ".join(each for each in fitting if job.item or each != "not-mine")
        raise InputError(f"{written!r} is no report on a goal to {job.action}; choose from {choices}")
    return outcome


class _Report:
    """A goal that has ended stays so. What its robot then does with the item is still news."""

    def __init__(
        self, home: Home, job: Job, outcome: Outcome, robot: str, place: str | None, person: str | None
    ) -> None:
        self._home, self._store, self._errands, self._job, self._outcome = home, home.store, home.errands, job, outcome
        self._robot = home.store.handlings.robots.get(name_key(required_name(robot, "robot")), robot)
        self._where = Places(home).called(named) if (named := optional_name(place, "place")) else None
        self._place = self._where.id if self._where else None
        if person is not None and outcome != "not-mine":
            raise InputError("only not-mine takes a person, the one who said it; leave the person out")
        self._objector = None if person is None else home.overruling.entity(person, "person").id
        self._item = home.store.directory.find("item", job.item or "")
        self._carrier = self._errands.carrier_of(job.item)
        self._has_it = self._carrier == self._robot

    def take(self) -> None:
        job, summary = self._job, [self._robot, self._outcome, self._place, self._objector]
        # Whether these are news depends on what has been seen or said since.
        has_it_again = self._outcome == "picked-up" and job.is_unfinished and not self._has_it
        if list(job.progress.last_report) == summary and not (self._outcome == "not-there" or has_it_again):
            return
        if job.robot != self._robot:
            holder = f"{job.robot} has claimed it" if job.robot else "claim it first"
            raise InputError(f"{self._robot} cannot report on goal {job.number}; {holder}")
        is_about_what_came_after = self._outcome == "not-mine" or (self._has_it and self._outcome != "picked-up")
        if job.state == "done" and not is_about_what_came_after:
            return
        self._job = job.noting(last_report=summary)
        {
            "picked-up": self._picked_up,
            "put-down": self._put_down,
            "delivered": self._delivered,
            "not-there": self._not_there,
            "unreachable": self._unreachable,
            "not-mine": self._not_mine,
            "done": self._done,
        }[self._outcome]()

    def _picked_up(self) -> None:
        self._note(robot=self._robot)
        self._advance("done" if self._job.action == "take" else "carrying")

    def _put_down(self) -> None:
        # After a restore, the destination may be a place that the home no longer knows.
        destination = self._store.directory.find("place", self._job.place or "")
        if not (place := self._place or (destination.id if destination else None)):
            raise InputError("say where it was put down; give the place")
        self._note(place=place)
        self._advance("done" if place == self._job.place else "claimed")

    def _delivered(self) -> None:
        if self._job.place:
            self._put_down()
            return
        taker = self._store.directory.find("person", self._job.person or self._job.speaker or "")
        self._note(place=self._place, person=taker.id if taker else None)
        self._advance("done")

    def _done(self) -> None:
        self._note_that_it_lies_there()
        self._advance("done")

    def _not_there(self) -> None:
        job, search = self._job, self._home.search
        if self._item and not self._has_it:
            left = self._still_to_try(search.for_item(self._item.id, job))
            if self._place:
                self._note_miss(self._place)
                self._job = job.noting(searched=sorted({*job.progress.searched, self._place}))
            cause: Cause = "no item"
        elif job.person:
            left, cause = self._still_to_try(search.for_person(job.person, job)), "no person"
            self._job = job.noting(called_at=sorted({*job.progress.called_at, *filter(None, [self._place])}))
        else:
            raise InputError(f"goal {job.number} has nothing and nobody left to look for; report unreachable")
        if left:
            self._advance(job.state)
        else:
            self._fail(cause)

    def _unreachable(self) -> None:
        """Another robot may have a longer arm."""
        self._note_that_it_lies_there()
        job = self._job.noting(given_up_by=[*self._job.progress.given_up_by, self._robot], cause="unreachable")
        left = self._errands.left_of(job.number)
        holds_something = any(self._errands.carrier_of(each.item) for each in left)
        others = {*self._store.handlings.robots.values()} - {*job.progress.given_up_by}
        if not (job.is_unfinished and left) or holds_something or not others:
            self._fail("unreachable")
            return
        released = (job if each.number == job.number else each for each in left)
        self._errands.renew(*(each._replace(state="open", robot=None) for each in released))

    def _not_mine(self) -> None:
        job = self._job
        objector = self._store.directory.find("person", self._objector or job.person or job.speaker or "")
        if objector and self._item:
            last = self._home.learner.claims(self._item.id)[-1:]
            if not any(
                not claim.holds and claim.people == (objector.id,) and claim.time >= job.given for claim in last
            ):
                self._home.overruling.claim(self._item.id, objector.id, shared=False, holds=False, at=None)
        if job.state == "done":
            self._job = job._replace(state="claimed")
        self._fail("not mine")

    def _still_to_try(self, places: list[str]) -> list[str]:
        if places and not self._place:
            raise InputError("say where the robot looked; give the place")
        return [place for place in places if place != self._place]

    def _advance(self, state: GoalState) -> None:
        self._keep_the_place()
        if self._job.is_unfinished:
            self._errands.renew(self._job._replace(state=state))
        else:
            self._store.jobs.put([self._job])

    def _fail(self, cause: Cause) -> None:
        self._keep_the_place()
        if self._job.is_unfinished:
            self._errands.end(self._job, "failed", cause)
        else:
            self._store.jobs.put([self._job])

    def _keep_the_place(self) -> None:
        if self._where and not self._store.directory.find("place", self._where.id):
            self._store.put(self._where)

    def _note_that_it_lies_there(self) -> None:
        if self._place and not self._has_it:
            self._note(place=self._place)

    def _note(self, *, robot: str | None = None, place: str | None = None, person: str | None = None) -> None:
        """Who or what has the item now. It goes before all earlier evidence, whatever another clock has shown."""
        # A late report on a goal that has ended takes nothing from another robot's hand.
        if not self._item or self._carrier not in (None, self._robot):
            return
        self._keep_the_place()
        record, time = self._home.learner.record(self._item.id), now()
        carries = [(start, min(end, time)) for start, end in record.handling.carries]
        if robot:
            # A robot that is never heard from again must not hide the item for ever.
            carries.append((time, time + self._job.lasts))
        newest = max(time, whereabouts(record).time + 1, record.handling.latest + 1)
        self._store.handlings.put(
            self._item.id, Handling(newest, robot, place, person, (), (*carries[-_CARRIES_KEPT:],))
        )

    def _note_miss(self, place: str) -> None:
        assert self._item
        self._keep_the_place()
        record = self._home.learner.record(self._item.id)
        misses = {**dict(record.handling.misses), place: max(now(), whereabouts(record).time)}
        self._store.handlings.put(self._item.id, record.handling._replace(misses=tuple(misses.items())))
