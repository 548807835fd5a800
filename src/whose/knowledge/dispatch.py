"""What a sentence does to goals: it gives them their ids, or it stops them."""

from dataclasses import replace
from operator import attrgetter

from whose.knowledge.heard import Heard
from whose.ontology.times import now
from whose.ontology.values import Goal, Reply
from whose.query.conversation import Conversation
from whose.query.english.meaning import Signal
from whose.query.lexicon import Lexicon
from whose.query.turn import SPEAKER
from whose.store.directory import Entity
from whose.store.jobs import SOMEBODY, Job
from whose.store.store import Store

_wish = attrgetter("speaker", "action", "item", "person", "place", "spot")


class Dispatch:
    def __init__(self, store: Store) -> None:
        self._jobs, self._directory = store.jobs, store.directory

    def follow(
        self, reply: Reply, heard: Heard, me: Entity | None, lexicon: Lexicon, talk: Conversation, *, is_private: bool
    ) -> Reply:
        """If it `is_private`, somebody who opted out has a part in it, and no guest's name is kept."""
        speaker = me and (me.id or (SOMEBODY if is_private else me.name))
        if reply.event and reply.event.kind == "stop":
            utterance = lexicon.parse(heard.text)
            stops_all = bool(utterance and Signal("stop") in utterance.clauses)
            reply = replace(reply, event=replace(reply.event, goal_ids=self._stop(talk, speaker, stops_all)))
        if not reply.goals:
            return reply
        if not speaker and talk.request:
            speaker = next(iter(talk.request.accepted.get(SPEAKER, ())), None)
        time = now()
        blank = Job(0, 0, "open", time, heard.lasts, time + heard.lasts, speaker, "", None, None, None, None, None)
        jobs = [self._job(blank, position, goal, is_private) for position, goal in enumerate(reply.goals)]
        talk.goal_ids = self._said_again(jobs, talk) or self._jobs.add(jobs)
        return replace(reply, goal_ids=list(talk.goal_ids))

    def _stop(self, talk: Conversation, speaker: str | None, stops_all: bool) -> list[int]:
        """A "stop" ends all of the speaker's goals, also after their conversation. A "no" ends only the last."""

        def is_meant(job: Job) -> bool:
            return job.number in talk.goal_ids or (stops_all and self._key(job.speaker) == self._key(speaker))

        stopped = list(filter(is_meant, self._jobs.unfinished()))
        self._jobs.put(job._replace(state="stopped").noting(cause=None) for job in stopped)
        return [job.number for job in stopped]

    def _said_again(self, jobs: list[Job], talk: Conversation) -> list[int]:
        """Whoever repeats their last command while they wait does not want it done twice."""
        if len(talk.goal_ids) != len(jobs):
            return []
        earlier = [job for job in map(self._jobs.get, talk.goal_ids) if job and job.is_unfinished]
        if list(map(_wish, earlier)) != list(map(_wish, jobs)) or any(job.progress.given_up_by for job in earlier):
            return []
        self._jobs.put(
            old._replace(given=new.given, lasts=new.lasts, expires=new.expires, source=new.source)
            for old, new in zip(earlier, jobs, strict=True)
        )
        return talk.goal_ids

    def _job(self, blank: Job, position: int, goal: Goal, is_private: bool) -> Job:
        id_for = self._directory.id_for
        person, place = self._destination(goal, is_private)
        return blank._replace(
            position=position,
            action=goal.action,
            item=goal.item and id_for("item", goal.item),
            source=goal.from_ and id_for("place", goal.from_),
            person=person,
            place=place,
            spot=None if is_private else goal.spot,
        )

    def _destination(self, goal: Goal, is_private: bool) -> tuple[str | None, str | None]:
        """A person or a place. A name that is neither is a guest's."""
        if goal.to is None:
            return None, None
        person, place = self._directory.find("person", goal.to), self._directory.find("place", goal.to)
        is_for_a_person = goal.action == "follow" or (goal.action == "find" and not goal.item)
        if place and not is_for_a_person and (not person or goal.action == "put"):
            return None, place.id
        return person.id if person else SOMEBODY if is_private else goal.to, None

    def _key(self, person: str | None) -> str | None:
        return person and self._directory.id_for("person", person)
