"""The behaviours, ticked by py_trees on a real home."""

import sys
import threading
import time

from py_trees.common import Status
from py_trees.display import ascii_tree

import whose
from whose.interfaces.trees import AskBack, Claim, Mission, Perform, Report, Resolve, errand_tree

from servers import free_port
from support import ROOT, run
from web import TOKEN


class Robot(Perform):
    """It does each step at once, but for those of the action that it is `stuck_in`."""

    def __init__(self, kb, stuck_in=None):
        self.said, self.done, self.halts, self.stuck_in = [], [], 0, stuck_in
        super().__init__(Mission(kb, "tiago", say=self.said.append, place="study"))
        self.tree = errand_tree(self, "pyperplan")

    def act(self, step):
        if step.action == self.stuck_in:
            return Status.RUNNING
        self.done.append((step.action, step.item))
        return Status.SUCCESS

    def terminate(self, new_status):
        self.halts += self.status == Status.RUNNING and new_status == Status.INVALID


def tick(behaviour, until=lambda: False):
    for _ in range(10_000):
        behaviour.tick_once()
        if behaviour.status != Status.RUNNING or until():
            return behaviour.status
        time.sleep(0.005)
    raise AssertionError(ascii_tree(behaviour, show_status=True))


def under_way(kb):
    robot = Robot(kb, stuck_in="pick_up")
    robot.mission.hear("bring me my cup", "bob")
    assert tick(robot.tree, until=lambda: robot.status == Status.RUNNING) == Status.RUNNING
    return robot


def test_the_example_looks_fails_replans_and_delivers():
    printed = run(ROOT / "examples/fetch.py", program=sys.executable).stdout
    assert "Looking for cup-1 in the living room" in printed
    assert f"```text\n{printed}```" in (ROOT / "docs/planning.md").read_text()


def test_it_asks_back_and_goes_on_with_the_answer(home):
    robot = Robot(home)
    robot.mission.hear("take the cup", "ann")
    tick(robot.tree, until=lambda: robot.said)
    assert robot.said[0].startswith("Which one")
    robot.mission.hear("the one in the study")
    assert (tick(robot.tree), robot.done, home.goal(1).state) == (Status.SUCCESS, [("pick_up", "cup-2")], "done")


def test_a_question_that_nobody_answers_fails():
    mission = Mission(None, "tiago", reply=whose.Reply("clarify", "Which one?"))
    assert tick(asking := AskBack(mission, patience=0)) == Status.FAILURE
    assert asking.feedback_message == "nobody answered"


def test_a_stop_elsewhere_halts_the_robot(home):
    robot = under_way(home)
    home.ask("stop", speaker="bob")
    assert (tick(robot.tree), robot.halts, robot.said[-1]) == (Status.FAILURE, 1, "This was stopped.")


def test_a_bystanders_stop_halts_it_and_a_command_meanwhile_comes_next(home):
    robot = under_way(home)
    robot.mission.hear("go to the kitchen", "ann")
    robot.mission.hear("stop!", "cy")
    assert (tick(robot.tree), robot.halts) == (Status.FAILURE, 1)
    assert (tick(robot.tree), robot.done[-1]) == (Status.SUCCESS, ("arrive", None))
    assert [errand.state for errand in home.goals(finished=True)] == ["stopped", "done"]


def test_with_no_way_there_it_gives_the_goal_up(home):
    home.set_rooms({"study": [], "kitchen": []})
    robot = Robot(home)
    robot.mission.hear("take my cup", "ann")
    assert (tick(robot.tree), robot.done, home.goal(1).state) == (Status.FAILURE, [], "failed")


def test_it_waits_for_an_item_that_another_robot_has(home):
    home.claim("spot", home.ask("take cup-1", speaker="bob").goal_ids[0])
    claim = Claim(Mission(home, "tiago", reply=home.ask("take cup-1", speaker="ann")))
    assert tick(claim, until=lambda: claim.feedback_message) == Status.RUNNING
    home.cancel(1)
    assert (tick(claim), list(claim.mission.goals)) == (Status.SUCCESS, [2])


def test_it_hears_a_stop_while_it_waits_for_an_item(home):
    home.claim("spot", home.ask("take cup-1", speaker="bob").goal_ids[0])
    robot = Robot(home)
    robot.mission.hear("take cup-1", "ann")
    robot.mission.hear("stop", "ann")
    assert (tick(robot.tree), home.goal(2).state) == (Status.FAILURE, "stopped")


def test_a_goal_that_already_holds_does_not_move_the_item_to_the_robot(home):
    home.claim("tiago", home.ask("put my cup in the kitchen", speaker="ann").goal_ids[0])
    mission = Mission(home, "tiago", len, "study", steps=[whose.Step("nothing", [], goal=1, report="put-down")])
    assert (tick(Report(mission)), home.goal(1).state) == (Status.SUCCESS, "done")


def test_a_tick_returns_while_the_service_is_down_and_the_command_is_given_once(home):
    port, threads = free_port(), set(threading.enumerate())
    with whose.KnowledgeBase(f"http://127.0.0.1:{port}", token=TOKEN) as remote:
        resolve = Resolve(Mission(remote, "tiago", say=len))
        assert set(threading.enumerate()) <= threads, "a constructor only configures"
        resolve.mission.hear("take my cup", "ann")
        ticks = iter(range(20))
        assert tick(resolve, until=lambda: next(ticks) == 19) == Status.RUNNING
        with whose.Service(home, port=port, token=TOKEN):
            assert (tick(resolve), len(home.history())) == (Status.SUCCESS, 1)
