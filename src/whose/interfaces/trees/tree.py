"""The behaviours, put together."""

from typing import Any

from py_trees.behaviour import Behaviour
from py_trees.common import Status
from py_trees.composites import Selector, Sequence
from py_trees.decorators import Decorator

from whose.interfaces.trees.behaviours import AskBack, Claim, Listen, MakePlan, Perform, Report, Resolve, StillWanted
from whose.interfaces.trees.mission import Mission
from whose.ontology.values import Planner


class UntilOver(Decorator):
    """Runs its child again and again: SUCCESS when every goal is done, and FAILURE when one has ended otherwise."""

    def __init__(self, mission: Mission, child: Behaviour, name: str = "UntilOver") -> None:
        super().__init__(name, child)
        self.mission = mission

    def update(self) -> Status:
        if self.decorated.status != Status.SUCCESS:
            return self.decorated.status
        if self.mission.has_failed:
            return Status.FAILURE
        return Status.RUNNING if self.mission.unfinished else Status.SUCCESS


def errand_tree(perform: Perform, planner: Planner, **options: Any) -> Behaviour:
    """Carries out one command of `perform`'s mission, and plans again after each setback."""
    mission = perform.mission
    understand = Selector("Understand", memory=True, children=[Resolve(mission), AskBack(mission)])
    plan = MakePlan(mission, planner, **options)
    one_step = Sequence("One step", memory=True, children=[plan, perform, Report(mission)])
    # With no plan, the item must not stay claimed until the goal expires.
    attempt = Selector("Attempt", memory=True, children=[one_step, Report(mission, "unreachable", "Give up")])
    carry_out = Sequence("Carry out", memory=False, children=[StillWanted(mission), UntilOver(mission, attempt)])
    take_on = Sequence("Take on", memory=True, children=[Claim(mission), carry_out])
    # A claim may have to wait, and a "stop" or a call for help cannot.
    attend = Sequence("Attend", memory=False, children=[Listen(mission), take_on])
    return Sequence("Errand", memory=True, children=[understand, attend])
