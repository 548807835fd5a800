"""The robot's claims and reports on its goals, and PDDL for them."""

from functools import partial

import msgspec

from whose import KnowledgeBase, Reply
from whose.interfaces.ros.plansys2 import ProblemExpert
from whose.interfaces.ros.talk import Talk
from whose.interfaces.ros.wires import Wires, read
from whose.ontology.errands import Errand
from whose.ontology.values import Outcome

_UNDER_WAY = "claimed", "carrying"


class _Claim(msgspec.Struct, forbid_unknown_fields=True):
    robot: str
    goal: int | None = None


class _Report(msgspec.Struct, forbid_unknown_fields=True):
    goal: int
    outcome: Outcome
    robot: str
    place: str | None = None
    person: str | None = None
    request: str | None = None


class _Cancel(msgspec.Struct, forbid_unknown_fields=True):
    goal: int


class _Plan(msgspec.Struct, forbid_unknown_fields=True):
    goal: int
    start: str | None = None


class Work:
    """`domain` and `mapping` are files, as for `KnowledgeBase.plan`."""

    def __init__(
        self, wires: Wires, kb: KnowledgeBase, talk: Talk, expert: ProblemExpert | None, domain: str, mapping: str
    ) -> None:
        self._wires, self._kb, self._talk, self._expert = wires, kb, talk, expert
        self._domain, self._mapping = domain or None, mapping or None
        self._assignment, self._errand, self._problem = map(wires.json_out, ("assignment", "errand", "problem"))
        wires.text_in("claim", self._claim)
        wires.text_in("report", self._report)
        wires.text_in("cancel", lambda text: self._errand(kb.cancel(read(text, _Cancel, "goal").goal)))
        wires.text_in("plan", lambda text: wires.later("plan", self._plan, read(text, _Plan, "goal")))
        if expert:
            talk.listeners.append(self._plan_if_idle)

    def _claim(self, text: str) -> None:
        claim = read(text, _Claim, "robot")
        assignment = self._kb.claim(claim.robot, claim.goal)
        self._assignment(assignment)
        if assignment.goals:
            self._head_for(assignment.goals[0])

    def _report(self, text: str) -> None:
        errand = self._kb.report(**msgspec.structs.asdict(read(text, _Report)))
        self._errand(errand)
        self._talk.say(errand.say)
        self._head_for(errand)

    def _head_for(self, errand: Errand) -> None:
        if errand.state == "claimed":
            self._talk.head_for(errand.goal)

    def _plan_if_idle(self, reply: Reply) -> None:
        """The problem expert holds one problem, and that of another command under way must stay."""

        def plan() -> None:
            if not any(each.state in _UNDER_WAY and each.id not in reply.goal_ids for each in self._kb.goals()):
                self._plan(_Plan(reply.goal_ids[0]))

        if reply.goal_ids:
            self._wires.later("plan", plan)

    def _plan(self, wish: _Plan) -> None:
        start = wish.start or self._wires.place
        pose = partial(self._kb.plan, goal=wish.goal, start=start, domain=self._domain, mapping=self._mapping)
        plan = pose()
        if self._expert and plan.problem:
            self._expert.replace_problem(plan.problem)
            if (by_now := pose()).status == "ended":  # It was stopped while PlanSys2 took its time.
                self._expert.clear()
                plan = by_now
        self._problem(plan)
