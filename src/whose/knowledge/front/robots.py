"""The part of `KnowledgeBase` that robots and their planners call: plans, claims and reports."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

from whose.adapters import files
from whose.errors import InputError
from whose.knowledge.access.operations import Front, operation
from whose.knowledge.heard import Heard
from whose.ontology.values import Event, Outcome, Planner, Reply, optional_name

if TYPE_CHECKING:
    from whose.knowledge.access.link import Link
    from whose.ontology.errands import Assignment, Errand, Plan

_Path = str | os.PathLike[str]


class ForRobots(Front):
    def __init__(self, link: "Link") -> None:
        super().__init__(link)
        self._listeners: list[Callable[[Event], object]] = []

    def on_event(self, listener: Callable[[Event], object]) -> None:
        """Have `listener` called with each call for help and each stop, before `ask` returns."""
        self._listeners.append(listener)

    def plan(
        self,
        text: str | None = None,
        *,
        speaker: str | None = None,
        goal: int | None = None,
        request: str | None = None,
        start: str | None = None,
        domain: _Path | None = None,
        mapping: _Path | None = None,
        planner: Planner | None = None,
        timeout: float = 30,
        out: _Path | None = None,
    ) -> "Plan":
        """The PDDL for a command, which is given as by `ask`, or for what is left of the command with this `goal`.

        `start` is where the robot is. `domain` and `mapping` are files, for a domain of your own. A `planner` gets
        `timeout` seconds to solve it, and `out` is a folder to write it to.
        """
        from whose.adapters.pddl import folders, planners

        program = None if planner is None else planners.find(planner, timeout)
        own = [None if path is None else files.text_of(path) for path in (domain, mapping)]
        folder = None if out is None else folders.prepare(out)
        plan = self._plan(text, speaker, goal, request, start, *own)
        if plan.reply:
            self._announce(plan.reply)
        if folder:
            folders.write(plan, folder)
        return program.solve(plan) if program and plan.problem else plan

    @operation("reads")
    def preview(self, text: str, *, speaker: str | None = None) -> Reply:
        """What `ask` would reply to this sentence on its own. Nothing is stored, and its goals are not given."""
        with self._turn() as home:
            return home.talking.preview(text, optional_name(speaker, "speaker") or None)

    @operation("reads")
    def goals(self, *, finished: bool = False, limit: int = 50) -> "list[Errand]":
        """The newest goals that are still to be done, oldest first. With `finished`, also those that have ended."""
        with self._turn() as home:
            return home.errands.listed(finished, limit)

    @operation("reads")
    def goal(self, id: int) -> "Errand":
        """How one goal stands, and where to look next."""
        with self._turn() as home:
            return home.errands.shown(home.errands.job(id))

    @operation("writes")
    def claim(self, robot: str, goal: int | None = None) -> "Assignment":
        """Take on the command with this goal, or else the oldest that is free. No other robot then gets its items."""
        with self._turn() as home:
            return home.errands.claim(robot, goal)

    @operation("writes")
    def report(
        self,
        goal: int,
        outcome: Outcome,
        *,
        robot: str,
        place: str | None = None,
        person: str | None = None,
        request: str | None = None,
    ) -> "Errand":
        """Say what has happened to a claimed goal, and where. `person` is who said "that's not mine"."""
        from whose.knowledge.goals.reports import report

        with self._turn() as home:
            return report(home, goal, outcome, robot, place, person, request)

    @operation("writes")
    def cancel(self, goal: int) -> "Errand":
        """Stop all that is left of the command with this goal."""
        with self._turn() as home:
            return home.errands.cancel(goal)

    @operation("reads")
    def rooms(self) -> dict[str, list[str]]:
        """The floor plan: each room, with those that it has a door to."""
        from whose.knowledge.goals.places import Places

        with self._turn(learned=False) as home:
            return Places(home).floor_plan()

    def set_rooms(self, doors: Mapping[str, Sequence[str]] | _Path) -> dict[str, list[str]]:
        """Replace the floor plan, from a file or a mapping of rooms to their neighbours. A door works both ways."""
        from whose.adapters import floor_plans

        if not isinstance(doors, Mapping):
            return self._set_rooms(floor_plans.read(doors))
        return self._set_rooms({room: [to] if isinstance(to, str) else list(to) for room, to in doors.items()})

    @operation("writes")
    def _set_rooms(self, doors: dict[str, list[str]]) -> dict[str, list[str]]:
        """Replace the floor plan. A door works both ways."""
        from whose.knowledge.goals.places import Places

        with self._turn(learned=False) as home:
            (places := Places(home)).describe(doors)
            return places.floor_plan()

    @operation("writes")
    def _plan(
        self,
        text: str | None = None,
        speaker: str | None = None,
        goal: int | None = None,
        request: str | None = None,
        start: str | None = None,
        domain: str | None = None,
        mapping: str | None = None,
    ) -> "Plan":
        """The PDDL for a command, or for what is left of the one with this `goal`. `domain` and `mapping` are text."""
        from whose.knowledge.goals.planning import pose

        wish = goal if text is None else Heard.checked(text, speaker, request=request)
        if wish is None or (text is not None and goal is not None):
            raise InputError("give a command or a goal's id, and not both")
        with self._turn() as home:
            return pose(home, wish, start, domain, mapping)

    def _announce(self, reply: Reply) -> None:
        if reply.event:
            for listener in self._listeners:
                listener(reply.event)
