"""Reading a plan as planners print it, back into the home's names."""

import re
from collections.abc import Iterator
from dataclasses import replace

from whose.adapters.pddl.syntax import Domain, declared_objects
from whose.errors import InputError
from whose.ontology.errands import Meaning, Plan, Step
from whose.ontology.names import visible

_LINE = re.compile(
    r"""
    (?: (?:step \s+)? (?P<time> \d+ (?:\.\d+)? ) \s* [:.)] \s* )?  # POPF, PlanSys2 and FF number their lines.
    (?P<bracket> \( \s* )?
    (?P<call> [a-z] [\w\s,(-]*? ) \s* \)?                          # `move a b`, or unified-planning's `move(a, b)`.
    (?: \s* \[ [\d.\s]+ \] | \s+ \( \d+ \) )?                      # A duration, or Fast Downward's cost.
    """,
    re.VERBOSE,
)
_LONGEST_LINE = 1000


def read(solution: str, plan: Plan, *, may_be_empty: bool = False) -> list[Step]:
    """Lines that are no steps are taken for the planner's log."""
    if not (plan.domain and plan.problem):
        raise InputError(f"this plan has no problem to solve, as its status is {plan.status}; check that first")
    domain = Domain.read(plan.domain)
    actions, objects = domain.actions, {*declared_objects(plan.problem), *domain.constants}
    calls: list[list[str]] = []
    for number, is_first, (action, *arguments) in _calls(solution, actions):
        if len(arguments) != actions.get(action):
            cause = f"takes {actions[action]} arguments" if action in actions else "is no action of the domain"
            raise InputError(f"line {number} of the plan: {action} {cause}; give the plan for this problem")
        if unknown := [each for each in arguments if each not in objects]:
            raise InputError(
                f"line {number} of the plan: {unknown[0]} is not in the problem; give the plan for this one"
            )
        calls = [*([] if is_first else calls), [action, *arguments]]
    if not (calls or may_be_empty):
        raise InputError(
            "there is no step in this; check that the planner found a plan, and give the file that it wrote"
        )
    # A goal that already holds must still be reported.
    steps = [_step(action, arguments, plan.names) for action, *arguments in calls] or [Step("nothing", [])]
    return _with_goals(steps if any(step.report for step in steps) else _with_reports(steps, plan), plan)


def _calls(solution: str, actions: dict[str, int]) -> Iterator[tuple[int, bool, list[str]]]:
    """Each with its line, and whether a plan begins there: some planners go on to print better ones."""
    latest = 0.0
    for number, written in enumerate(visible(solution).lower().splitlines(), 1):
        line = " ".join(written.partition(";")[0].split())
        match = _LINE.fullmatch(line[:_LONGEST_LINE])
        words = re.findall(r"[\w-]+", match["call"] if match else line)
        if match and (match["bracket"] or words[0] in actions):
            time = float(match["time"] or latest)
            yield number, time < latest, words
            latest = time
        elif any(word in actions for word in re.findall(r"\(\s*([\w-]+)", line)):
            raise InputError(
                f"line {number} of the plan cannot be read; write one step a line, like `(move hall study)`"
            )


def _step(action: str, symbols: list[str], names: dict[str, Meaning]) -> Step:
    """Stages are bookkeeping: the first tells the goal, and none is an argument."""
    meanings = {symbol: names.get(symbol, Meaning()) for symbol in symbols}
    stages = [each for each in meanings.values() if "goal" in each]
    things = [(symbol, meanings[symbol]) for symbol in symbols if "goal" not in meanings[symbol]]
    arguments = [each.get("item") or each.get("person") or each.get("place") or symbol for symbol, each in things]
    last = Meaning()
    for each in [*(meaning for _, meaning in things), *stages[:1]]:
        last.update(each)
    item, person, place = last.get("item"), last.get("person"), last.get("place")
    return Step(action, arguments, item, person, place, last.get("goal"), last.get("report"))


def _with_reports(steps: list[Step], plan: Plan) -> list[Step]:
    """In a domain with no stages, the last step ends the goal."""
    stages = [each for each in plan.names.values() if "report" in each]
    reports = {action: stage["report"] for stage in stages for action in stage.get("by", ())}
    earlier = (replace(step, report=reports.get(step.action) if step.item else None) for step in steps[:-1])
    return [*earlier, replace(steps[-1], report=stages[-1]["report"])]


def _with_goals(steps: list[Step], plan: Plan) -> list[Step]:
    """A move serves the goal of the step that follows it."""
    goal = plan.goal_ids[-1]
    for at in reversed(range(len(steps))):
        goal = steps[at].goal or goal
        steps[at] = replace(steps[at], goal=goal)
    return steps
