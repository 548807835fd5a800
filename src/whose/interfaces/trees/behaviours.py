"""The leaves. A constructor only configures, and whatever may take time runs beside the tick."""

import logging
import time
import uuid
from abc import abstractmethod
from collections.abc import Callable
from functools import partial
from typing import Any, Generic, TypeVar

from py_trees.behaviour import Behaviour
from py_trees.common import Status

from whose import Assignment, Errand, Plan, Reply, Step, WhoseError
from whose.interfaces.trees.calls import Call
from whose.interfaces.trees.mission import Mission
from whose.ontology.values import Outcome, Planner

_T = TypeVar("_T")
_BETWEEN_LOOKS = 0.2
"""Seconds."""

_log = logging.getLogger(__name__)


class _Calling(Behaviour, Generic[_T]):
    """It is RUNNING while its call is. An error is a FAILURE, with the message as the feedback."""

    def __init__(self, mission: Mission, name: str | None = None, *, patience: float = 30) -> None:
        super().__init__(name or type(self).__name__)
        self.mission, self._patience = mission, patience
        self._call: Call[_T] | None = None

    @abstractmethod
    def _begin(self) -> Status:
        """While there is no call: start one, or say why none is needed."""

    @abstractmethod
    def _take(self, result: _T) -> Status: ...

    def update(self) -> Status:
        if self._call is None:
            return self._begin()
        if not self._call.is_done:
            return self._meanwhile()
        call, self._call = self._call, None
        try:
            result = call.result()
        except WhoseError as error:
            _log.warning("%s failed: %s.", self.name, error)
            return self._fail(str(error))
        return self._take(result)

    def terminate(self, new_status: Status) -> None:
        self.shutdown()

    def shutdown(self) -> None:
        if self._call:
            self._call.abandon()
            self._call = None

    def _meanwhile(self) -> Status:
        return Status.RUNNING

    def _start(self, work: Callable[[], _T], after: float = 0) -> Status:
        self._call = Call(work, patience=self._patience, after=after)
        return self._meanwhile()

    def _fail(self, why: str) -> Status:
        self.feedback_message = why
        return Status.FAILURE


class Resolve(_Calling[Reply]):
    """Waits until the mission hears something, and says the reply. SUCCESS if that has goals."""

    def initialise(self) -> None:
        self.mission.reply, self.mission.goals = None, {}

    def _begin(self) -> Status:
        if self.mission.waiting:
            self.mission.reply = self.mission.waiting.popleft()
            return Status.SUCCESS
        return self._ask(*self.mission.heard.popleft()) if self.mission.heard else Status.RUNNING

    def _ask(self, text: str, speaker: str | None) -> Status:
        self.mission.speaker = speaker
        return self._start(partial(self.mission.kb.ask, text, speaker=speaker, request=uuid.uuid4().hex))

    def _take(self, result: Reply) -> Status:
        self.mission.reply, self.feedback_message = result, result.say
        self.mission.say(result.say)
        return Status.SUCCESS if result.goals else Status.FAILURE


class AskBack(Resolve):
    """After a question, waits up to `patience` seconds for each answer. SUCCESS once there are goals."""

    def initialise(self) -> None:
        self._gives_up = time.monotonic() + self._patience

    def _begin(self) -> Status:
        mission = self.mission
        if not (mission.reply and mission.reply.status == "clarify"):
            return self._fail("there is no question")
        if not mission.heard:
            return Status.RUNNING if time.monotonic() < self._gives_up else self._fail("nobody answered")
        text, speaker = mission.heard.popleft()
        return self._ask(text, speaker or mission.speaker)

    def _take(self, result: Reply) -> Status:
        status = super()._take(result)
        self.initialise()
        return Status.RUNNING if result.status == "clarify" else status


class Claim(_Calling[Assignment]):
    """Claims the reply's goals, or with no reply the oldest that are free. It waits while an item is busy."""

    def initialise(self) -> None:
        self._gives_up, self._pause = time.monotonic() + self._patience, 0.0
        self.mission.goals, self.mission.steps, self.mission.setback = {}, [], None

    def _begin(self) -> Status:
        mission = self.mission
        if mission.reply and not mission.reply.goal_ids:
            return self._fail("the reply has no goal to claim")
        goal = mission.reply.goal_ids[0] if mission.reply else None
        return self._start(partial(mission.kb.claim, mission.robot, goal), after=self._pause)

    def _take(self, result: Assignment) -> Status:
        self.mission.goals, self.feedback_message = {errand.id: errand for errand in result.goals}, result.say
        if result.status == "busy" and time.monotonic() < self._gives_up:
            self._pause = _BETWEEN_LOOKS
            return Status.RUNNING
        return Status.SUCCESS if result.goals else Status.FAILURE


class MakePlan(_Calling[Plan]):
    """SUCCESS at once while steps are left. `options` are those of `KnowledgeBase.plan`, such as `domain`."""

    def __init__(self, mission: Mission, planner: Planner, name: str | None = None, **options: Any) -> None:
        super().__init__(mission, name)
        self._options = {"planner": planner, **options}

    def _begin(self) -> Status:
        mission = self.mission
        if mission.steps:
            return Status.SUCCESS
        if not mission.unfinished:
            return self._fail("no goal is claimed")
        return self._start(
            partial(mission.kb.plan, goal=mission.unfinished[0].id, start=mission.place, **self._options)
        )

    def _take(self, result: Plan) -> Status:
        self.mission.steps = list(result.steps)
        if result.steps:
            return Status.SUCCESS
        self.mission.say(result.say)
        return self._fail(result.say)


class Perform(Behaviour):
    """Carries out the next step. Write `act`, and to halt the robot when it is interrupted, `terminate`."""

    def __init__(self, mission: Mission, name: str | None = None) -> None:
        super().__init__(name or type(self).__name__)
        self.mission = mission

    @abstractmethod
    def act(self, step: Step) -> Status | Outcome:
        """Called on each tick: RUNNING, SUCCESS, or what went wrong, such as "not-there". FAILURE is "unreachable"."""

    def update(self) -> Status:
        if not self.mission.steps:
            self.feedback_message = "there is no step"
            return Status.FAILURE
        result = self.act(self.mission.steps[0])
        if result == Status.RUNNING:
            return Status.RUNNING
        self.mission.setback = (
            result if isinstance(result, str) else None if result == Status.SUCCESS else "unreachable"
        )
        return Status.SUCCESS


class Report(_Calling[Errand]):
    """Reports how the step went, or else this `outcome`. After a setback the rest of the plan is dropped."""

    def __init__(self, mission: Mission, outcome: Outcome | None = None, name: str | None = None) -> None:
        super().__init__(mission, name)
        self._outcome = outcome

    def _begin(self) -> Status:
        mission, step = self.mission, next(iter(self.mission.steps), Step("", []))
        setback, mission.setback = mission.setback, None
        mission.steps = [] if setback else mission.steps[1:]
        outcome = self._outcome or setback or step.report
        is_held_up = outcome == "unreachable" and not step.item
        if step.place and not is_held_up:
            mission.place = step.place
        if not outcome:
            return Status.SUCCESS
        if not (goal := step.goal or next((errand.id for errand in mission.unfinished), None)):
            return self._fail("no goal is claimed")
        # A robot that could not get through a door, or had no step to take, has not seen the item where it stands.
        place = None if is_held_up or step.action == "nothing" else mission.place
        return self._start(
            partial(mission.kb.report, goal, outcome, robot=mission.robot, place=place, request=uuid.uuid4().hex)
        )

    def _take(self, result: Errand) -> Status:
        self.mission.goals[result.id], self.feedback_message = result, result.say
        self.mission.say(result.say)
        return Status.SUCCESS


class _Guard(_Calling[_T]):
    """It is SUCCESS, and lets the robot go on, while its call runs over several ticks."""

    def terminate(self, new_status: Status) -> None:
        if new_status != Status.SUCCESS:
            self.shutdown()

    def _meanwhile(self) -> Status:
        return Status.SUCCESS


class Listen(_Guard[Reply]):
    """Answers while the robot is busy, and keeps new commands for later. FAILURE when it is told to stop.

    The "stop" of a bystander, who has no goals to end, ends this robot's.
    """

    def _begin(self) -> Status:
        if not self.mission.heard:
            return Status.SUCCESS
        return self._start(partial(self._ask, *self.mission.heard.popleft(), uuid.uuid4().hex))

    def _ask(self, text: str, speaker: str | None, request: str) -> Reply:
        reply = self.mission.kb.ask(text, speaker=speaker, request=request)
        # Here and not in a tick, as the errand may end before the next.
        if reply.goal_ids and set(self.mission.goal_ids).isdisjoint(reply.goal_ids):
            self.mission.waiting.append(reply)
        return reply

    def _take(self, result: Reply) -> Status:
        mission, event, ours = self.mission, result.event, self.mission.goal_ids
        mission.say(result.say)
        if not (ours and event and event.kind == "stop") or (event.goal_ids and set(ours).isdisjoint(event.goal_ids)):
            return Status.SUCCESS
        Call(partial(mission.kb.cancel, ours[0]), patience=self._patience)
        return super()._fail("told to stop")

    def _fail(self, why: str) -> Status:
        """A sentence that cannot be used is no reason to stop."""
        self.feedback_message = why
        return Status.SUCCESS


class StillWanted(_Guard[Errand]):
    """FAILURE once it learns that the goal was stopped elsewhere, or has expired. It looks five times a second."""

    def _begin(self) -> Status:
        if not (left := self.mission.unfinished):
            return Status.SUCCESS
        return self._start(partial(self.mission.kb.goal, left[0].id), after=_BETWEEN_LOOKS)

    def _take(self, result: Errand) -> Status:
        if result.state not in ("stopped", "expired") or result.id not in self.mission.goals:
            return Status.SUCCESS
        self.mission.goals[result.id] = result
        self.mission.say(result.say)
        return self._fail(result.say)
