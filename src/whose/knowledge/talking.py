"""The robot's conversations, one with each speaker."""

import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from whose.errors import InputError, StoreError
from whose.knowledge.answers import Answers
from whose.knowledge.goals.dispatch import Dispatch
from whose.knowledge.goals.searching import Search
from whose.knowledge.heard import Heard
from whose.knowledge.learning import Learner
from whose.knowledge.overruling import Overruling
from whose.knowledge.private.opted_out import OptedOut
from whose.ontology import times
from whose.ontology.days import Period
from whose.ontology.documents import from_json, to_json
from whose.ontology.names import name_key
from whose.ontology.scenes import Look, Sight
from whose.ontology.statements import Alias
from whose.ontology.times import Milliseconds
from whose.ontology.values import Goal, Reply
from whose.query.conversation import Conversation
from whose.query.dialogue import reply_to, urgent_reply, wanted_for
from whose.query.english.meaning import Signal
from whose.query.referring import speakers
from whose.query.referring.lexicon import Lexicon
from whose.query.turn import Home
from whose.store import conversations
from whose.store.journal.jobs import SOMEBODY
from whose.store.journal.requests import NOT_KEPT
from whose.store.record.directory import Entity
from whose.store.store import Store

if TYPE_CHECKING:
    from whose.reasoning.routines.diary import Diary

_MOST_BELIEFS = 20
"""Kept with one command."""
_MOST_GOALS = 100
_UNNAMED = ""
"""The key of the conversation with whoever the caller does not name."""

_log = logging.getLogger(__name__)


class Talking:
    def __init__(
        self,
        store: Store,
        learner: Learner,
        overruling: Overruling,
        answers: Answers,
        search: Search,
        diary: Callable[[str, Milliseconds], "Diary"],
    ) -> None:
        self._store, self._learner, self._overruling, self._answers = store, learner, overruling, answers
        self._talks = {key: Conversation.from_json(saved) for key, saved in conversations.take(store.folder).items()}
        self._stops = 0
        self._lexicon: tuple[object, Lexicon] | None = None
        self._dispatch, self._search, self._diary = Dispatch(store), search, diary

    @property
    def lexicon(self) -> Lexicon:
        grounds = self._store.directory.writes, self._store.statements.of_form(Alias)
        if self._lexicon is None or self._lexicon[0] != grounds:
            self._lexicon = grounds, Lexicon(self._store)
        return self._lexicon[1]

    def look_for(self, heard: Heard) -> Look | None:
        """What must be found out about the picture before the reply. It changes nothing."""
        with suppress(InputError):
            if heard.request is not None and self._earlier_reply(heard.request, heard):
                return None
        me = self.lexicon.speaker(heard.speaker) if heard.speaker else None
        talk = self._talks.get(_key_of(me))
        talk = talk if talk and not talk.is_over(heard.time) else Conversation(heard.time)
        wanted = wanted_for(heard.text, heard.speaker, heard.time, self._home(may_learn=False), talk, heard.sight)
        return Look(wanted, self._stops) if wanted else None

    def reply(self, heard: Heard) -> Reply:
        text, speaker, now = heard.text, heard.speaker, heard.time
        try:
            if heard.request is not None and (earlier := self._earlier_reply(heard.request, heard)):
                return earlier
        except InputError:
            # A bad key must not silence a stop or a call for help.
            if not urgent_reply(text, speaker):
                raise
            heard = heard._replace(request=None)
        if heard.sight.stops not in (None, self._stops) and (utterance := self.lexicon.parse(text)) and utterance.steps:
            return Reply("noted", "I was told to stop while I was looking, so I'll leave that.")
        heard = heard._replace(sight=self._as_far_as_allowed(heard.sight))
        home = self._home(may_learn=heard.may_learn)
        me = home.lexicon.speaker(speaker) if speaker else None
        talk = self._conversation(heard, me)
        before, reply = talk.goals, reply_to(text, speaker, now, home, talk, heard.sight)
        self._stops += bool(reply.event)
        me = me or (home.lexicon.speaker(talk.speaker) if talk.speaker else None)
        is_private = OptedOut(self._store).have_a_part_in(me.name if me else None, f"{text} {reply.say}")
        try:
            with self._store.journal.one_commit():
                # A guest who has opted out is served, but not by name.
                asker = (me.id or (SOMEBODY if is_private else me.name)) if me else None
                numbered = self._with_ids(reply, heard, home, asker, talk, before, is_private)
                if heard.request is not None:
                    kept = NOT_KEPT if is_private else to_json(numbered)
                    self._store.requests.add(heard.request, heard.sentence, kept)
                self._enter(heard, me.name if me else None, home, numbered, talk, is_private)
            return numbered
        except StoreError as error:
            # A call for help must not fail for want of disk space.
            _log.warning("This command is not in the history, and its goals have no ids: %s.", error)
            return replace(reply, goal_ids=[])

    def preview(self, text: str, speaker: str | None) -> Reply:
        now = times.now()
        reply = reply_to(text, speaker, now, self._home(may_learn=False), Conversation(now))
        if reply.event:
            return Reply("refused", "This is only a preview, so nothing was stopped and nobody was alerted.")
        return reply

    def save(self) -> None:
        talks, self._talks = self._talks, {}
        is_private = OptedOut(self._store).have_a_part_in
        kept = {
            key: talk
            for key, talk in talks.items()
            if not is_private(key, talk.request.sentence if talk.request else "")
        }
        conversations.keep(self._store.folder, {key: talk.to_json() for key, talk in kept.items()})

    def _as_far_as_allowed(self, sight: Sight) -> Sight:
        """A pause or a forget may have come during the look, or not yet have reached the camera."""
        if not (scene := sight.scene):
            return sight
        if sight.source == "live" and self._store.privacy.in_force().forbids(scene.place or "", times.now()):
            return Sight()
        people = [self._store.directory.find("person", name) if name else None for name in scene.people]
        return replace(sight, scene=replace(scene, people=[each.name if each else None for each in people]))

    def _conversation(self, heard: Heard, me: Entity | None) -> Conversation:
        now, unnamed = heard.time, self._talks.get(_UNNAMED)
        self._talks = {key: talk for key, talk in self._talks.items() if not talk.is_over(now)}
        if unnamed and unnamed.is_over(now) and (ids := self._unfinished(unnamed.all_goal_ids)):
            self._talks[_UNNAMED] = Conversation(now, all_goal_ids=ids)
        talk = self._talks.setdefault(_key_of(me), Conversation(now))
        unnamed = self._talks.get(_UNNAMED)
        if me and unnamed and not talk.asked and speakers.answered(heard.text, me, self.lexicon, unnamed) == me:
            # The caller has come to know who is speaking since the robot asked.
            talk.request, talk.asked, unnamed.request, unnamed.asked = unnamed.request, unnamed.asked, None, None
        return talk

    def _unfinished(self, ids: list[int]) -> list[int]:
        return [job.number for job in map(self._store.jobs.get, dict.fromkeys(ids)) if job and job.is_unfinished]

    def _earlier_reply(self, request: str, heard: Heard) -> Reply | None:
        written = self._store.requests.result_of(request, heard.sentence)
        if written == NOT_KEPT:
            return urgent_reply(*heard.sentence) or Reply("noted", "I have heard that already.")
        return from_json(written, Reply) if written else None

    def _with_ids(
        self,
        reply: Reply,
        heard: Heard,
        home: Home,
        asker: str | None,
        talk: Conversation,
        before: list[Goal],
        is_private: bool,
    ) -> Reply:
        """A "stop" ends all of the speaker's goals, also after their conversation. A "no" ends only the last."""
        if reply.event and reply.event.kind == "stop":
            utterance = self.lexicon.parse(heard.text)
            is_a_stop = bool(utterance and Signal("stop") in utterance.clauses)
            ids = [*talk.goal_ids, *(talk.all_goal_ids if is_a_stop else ())]
            stopped = self._dispatch.stop(ids, asker, all_theirs=is_a_stop)
            reply = replace(reply, event=replace(reply.event, goal_ids=stopped))
        if reply.goals:
            if not self._dispatch.renew(talk.goal_ids, before, reply.goals, heard, asker):
                talk.goal_ids = self._dispatch.give(reply.goals, home.for_places, heard, asker, is_private)
            reply.goal_ids.extend(talk.goal_ids)
            if not heard.speaker:
                talk.all_goal_ids = [*talk.all_goal_ids, *talk.goal_ids][-_MOST_GOALS:]
        return reply

    def _enter(
        self, heard: Heard, speaker: str | None, home: Home, reply: Reply, talk: Conversation, is_private: bool
    ) -> None:
        history, directory = self._store.history, self._store.directory
        if reply.event and reply.event.goals and talk.command:
            history.mark_stopped(talk.command)
        if is_private:
            talk.command = None if reply.goals else talk.command
            return
        meant = [item for item in talk.items if item in home.considered]
        items = [item for item in dict.fromkeys([*meant, *home.considered]) if directory.find("item", item)]
        believed = list(map(self._answers.remembered_ownership, items[:_MOST_BELIEFS]))
        number = history.add(heard.time, speaker, heard.text, believed, reply)
        if reply.goals:
            talk.command = number

    def _home(self, *, may_learn: bool) -> Home:
        return Home(
            self._store,
            self._learner.vocabulary,
            self.lexicon,
            claim=self._claim,
            withdraw=lambda person, item: self._overruling.withdraw(person, item, Period()),
            why=lambda item: self._answers.why(item).say,
            catch_up=self._learner.catch_up,
            search=self._search,
            diary=self._diary,
            concepts=self._learner.concepts,
            may_learn=may_learn,
        )

    def _claim(self, item: str, people: Sequence[str], holds: bool, time: Milliseconds) -> None:
        """What is said now goes before all that was said earlier, whatever time the speaker's clock shows."""
        said = (claim.time for claim in self._learner.claims(item))
        self._overruling.claim(item, people, not people, holds, times.to_datetime(min(max([time, *said]), times.now())))


def _key_of(speaker: Entity | None) -> str:
    return (speaker.id or name_key(speaker.name)) if speaker else _UNNAMED
