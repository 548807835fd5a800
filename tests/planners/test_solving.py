"""Fast Downward and pyperplan solve the problems, and unified-planning checks their plans."""

import re

import pytest
from unified_planning.engines import SequentialPlanValidator, ValidationResultStatus
from unified_planning.io import PDDLReader

import whose
from whose.adapters.pddl import solutions

from support import ROOT, use

TIAGO = {"domain": ROOT / "examples/tiago.pddl", "mapping": ROOT / "examples/tiago.map"}
both = pytest.mark.parametrize("planner", ["fast-downward", "pyperplan"])


@pytest.fixture
def solve(monkeypatch):
    """Gives a plan's steps as text, once the validator has accepted what the planner wrote and refused less."""
    read, written = solutions.read, []
    monkeypatch.setattr(solutions, "read", lambda text, plan, **how: written.append(text) or read(text, plan, **how))

    def solved(kb, *command, **options):
        plan, reader = kb.plan(*command, **options), PDDLReader()
        assert plan.status == "solved", plan.say
        problem, lines = reader.parse_problem_string(plan.domain, plan.problem), re.findall(r"(?m)^\(.*", written[-1])
        assert not problem.kind.has_negative_conditions()
        verdicts = [
            SequentialPlanValidator().validate(problem, reader.parse_plan_string(problem, "\n".join(some))).status
            for some in (lines, lines[1:])
        ]
        assert verdicts == [ValidationResultStatus.VALID, ValidationResultStatus.INVALID]
        return [" / ".join([step.action, *step.arguments]) for step in plan.steps], plan

    return solved


@both
def test_every_action_in_the_order_said(home, solve, planner):
    home.set_rooms(ROOT / "examples/flat.txt")
    command = "go to the study, find Bob, bring me my hat and phone, find cup-2, put my cup in the study, follow me"
    steps, plan = solve(home, f"{command}, take my hat", speaker="ann", start="kitchen", planner=planner)
    assert steps[:3] == ["move / kitchen / hallway", "move / hallway / living room", "move / living room / study"]
    assert [step for step in steps if not step.startswith("move")] == [
        "arrive / study",
        "meet / bob / study",
        "pick_up / hat-1 / hallway",
        "hand_over / hat-1 / ann / bedroom",
        "pick_up / phone-1 / bedroom",
        "hand_over / phone-1 / ann / bedroom",
        "look_at / cup-2 / study",
        "pick_up / cup-1 / kitchen",
        "put_down / cup-1 / study",
        "follow / ann / bedroom",
        "pick_up / hat-1 / bedroom",
    ]
    home.claim("tiago")
    for step in (step for step in plan.steps if step.report):
        home.report(step.goal, step.report, robot="tiago", place=step.place)
    assert [errand.state for errand in home.goals(finished=True)] == ["done"] * 8


@both
def test_awkward_names_resolve_to_the_right_things(kb, solve, planner):
    use(kb, "Mary-Jane", "notebook", range(3), place="2nd floor")
    use(kb, "Mary Jane", "object", range(3), place="and", category="cup")
    use(kb, "Zoë", "a) (b", range(3), place="move", category="hat")
    use(kb, "李明", "phone-1", range(3), place="厨房")
    command = "bring Mary-Jane the cup, bring 李明 the hat, bring Zoë the notebook, bring me the phone"
    steps, _ = solve(kb, command, speaker="Mary Jane", planner=planner)
    assert [step for step in steps if step.startswith("hand_over")] == [
        "hand_over / object / Mary-Jane / 2nd floor",
        "hand_over / a) (b / 李明 / 厨房",
        "hand_over / notebook / Zoë / move",
        "hand_over / phone-1 / Mary Jane / and",
    ]


@both
def test_a_room_with_no_door_has_no_plan(home, planner):
    home.set_rooms({"hallway": ["study"], "kitchen": []})
    plan = home.plan("take my cup", speaker="ann", start="study", planner=planner)
    assert (plan.status, plan.steps) == ("unsolvable", [])


def test_a_home_with_no_places_and_a_robot_that_has_the_item(kb, solve):
    kb.observe("ann", "cup-1")
    kb.claim("tiago", kb.ask("bring me my cup", speaker="ann").goal_ids[0])
    kb.report(1, "picked-up", robot="tiago")
    steps, plan = solve(kb, "take my cup", speaker="ann", planner="pyperplan")
    assert (steps, plan.steps[0].report) == (["hold / cup-1"], "picked-up")
    steps, plan = solve(kb, goal=1, planner="pyperplan")
    assert (steps, plan.steps[0].place) == (["hand_over / cup-1 / ann / somewhere"], None)


@both
def test_a_domain_of_ones_own_gets_one_goal_at_a_time(home, solve, planner):
    steps, plan = solve(home, "bring me my cup and my hat", speaker="ann", start="kitchen", planner=planner, **TIAGO)
    assert steps[:2] == ["grasp / tiago1 / cup-1 / kitchen", "drive / tiago1 / kitchen / bedroom"]
    given = whose.Step("give", ["tiago1", "cup-1", "ann", "bedroom"], "cup-1", "ann", "bedroom", 1, "delivered")
    assert (plan.steps[2:], plan.goal_ids, plan.reply.goal_ids) == ([given], [1], [1, 2])
    assert [step.report for step in plan.steps[:2]] == ["picked-up", None]
    there = home.plan("go to the study", speaker="ann", start="study", planner=planner, **TIAGO)
    assert there.steps == [whose.Step("nothing", [], goal=3, report="done")]


def test_a_domains_constant_is_the_homes_place_of_that_name(home, solve, tmp_path):
    domain = TIAGO["domain"].read_text().replace("(:predicates", "(:constants Kitchen - room)\n(:predicates")
    (tmp_path / "own.pddl").write_text(domain)
    own = TIAGO | {"domain": tmp_path / "own.pddl"}
    steps, _ = solve(home, "take my cup", speaker="ann", start="kitchen", planner="fast-downward", **own)
    assert steps == ["grasp / tiago1 / cup-1 / kitchen"]


def test_a_planners_complaint_is_passed_on(home, tmp_path):
    (tmp_path / "own.pddl").write_text(TIAGO["domain"].read_text().replace("(and (charged ?r)", "(and (awake ?r)"))
    with pytest.raises(whose.InputError, match=r"pyperplan failed.*awake"):
        home.plan("take my cup", speaker="ann", planner="pyperplan", **TIAGO | {"domain": tmp_path / "own.pddl"})
