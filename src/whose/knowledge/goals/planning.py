"""From a command, or what is left of one, to a PDDL problem."""

from dataclasses import replace

from whose.adapters.pddl import problems
from whose.adapters.pddl.dialects import dialect_of
from whose.errors import InputError, StoreError
from whose.knowledge.goals.places import Places
from whose.knowledge.heard import Heard
from whose.knowledge.home import Home
from whose.ontology.errands import Plan
from whose.query.saying import wording


def pose(home: Home, wish: Heard | int, start: str | None, domain: str | None, mapping: str | None) -> Plan:
    """`wish` is a sentence or a goal's id."""
    dialect, places = dialect_of(domain, mapping), Places(home)
    here, floor_plan = None if start is None else places.called(start).name, places.floor_plan()
    reply, goal = None, wish
    if isinstance(goal, Heard):
        reply = home.talking.reply(goal)
        if not reply.goals:
            return Plan(reply.status, reply.say, reply)
        if not reply.goal_ids:
            raise StoreError("the goals could not be stored; check the disk's space")
        home.catch_up()
        goal = reply.goal_ids[0]
    errands = list(map(home.errands.shown, home.errands.left_of(goal)))
    if not errands:
        return Plan("ended", home.errands.shown(home.errands.job(goal)).say, reply)
    task = problems.Task(errands if dialect.keeps_order else errands[:1], floor_plan, here)
    plan = Plan("ready", reply.say if reply else errands[0].say, reply, [errand.id for errand in task.errands])
    if astray := task.places_off_the_floor_plan():
        rooms = wording.listing(list(map(wording.place, astray)), "or")
        return replace(plan, status="unsolvable", say=f"I know no way to {rooms}: it is not on the floor plan.")
    try:
        problem, names = dialect.write(task)
    except InputError:
        if reply and not errands[0].robot:  # Its caller gets no id to cancel it by.
            home.errands.cancel(goal)
        raise
    return replace(plan, domain=dialect.domain.text, problem=problem, names=names)
