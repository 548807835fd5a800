"""What takes long holds up neither a stop nor the other slow things."""

import threading

import numpy as np
import pytest
import rclpy

from whose.adapters.sources import Frame
from whose.interfaces.ros import plansys2
from whose.interfaces.ros.sight import Sight
from whose.interfaces.ros.talk import Talk
from whose.interfaces.ros.wires import Wires
from whose.interfaces.ros.work import Work
from whose.knowledge.watch import live
from whose.ontology.times import now

from ros_robot import PATIENCE, wait_until
from support import ROOT


class Gate:
    """It makes a method wait until it is opened."""

    def __init__(self, owner, name):
        self.is_reached, self.is_open, self._method = threading.Event(), threading.Event(), getattr(owner, name)
        setattr(owner, name, self._pass)

    def _pass(self, *arguments, **options):
        self.is_reached.set()
        assert self.is_open.wait(PATIENCE)
        return self._method(*arguments, **options)


@pytest.fixture
def expert(robot, kb, monkeypatch):
    """That of a node in this process. PlanSys2 has not been started."""
    monkeypatch.setattr(plansys2, "_PATIENCE_SECONDS", PATIENCE)
    kb.ingest(ROOT / "examples/sightings.csv")
    node = rclpy.create_node("whose", context=robot.context)
    wires, expert = Wires(node, "map"), plansys2.ProblemExpert(node)
    Work(wires, kb, Talk(wires, kb), expert, "", "")
    Sight(wires, kb, "")
    wait_until(lambda: all(each.get_subscription_count() for each in node.publishers if "/whose/" in each.topic_name))
    robot.executor.add_node(node)
    yield expert
    wires.close()
    robot.executor.remove_node(node)
    node.destroy_node()


def test_while_plansys2_is_absent(robot, expert):
    handing_over = Gate(expert, "replace_problem")
    handing_over.is_open.set()
    robot.ask("bring me my cup", speaker="ann")
    assert handing_over.is_reached.wait(PATIENCE)
    robot.send("locate", "cup-1")
    assert "no camera is looking" in robot.next("error")["error"]
    assert robot.ask("stop", speaker="ann")["event"]["goal_ids"] == [1]

    calls = robot.stand_in_for_plansys2()
    assert robot.next("problem")["status"] == "ended"
    assert calls[-1] == "clear"


@pytest.mark.usefixtures("expert")
def test_a_command_that_is_claimed_at_once_is_still_handed_over(robot, kb):
    calls, checking = robot.stand_in_for_plansys2(), Gate(kb, "goals")
    robot.ask("bring me my cup", speaker="ann")
    kb.claim("tiago")
    checking.is_open.set()
    assert robot.next("problem")["problem"] == calls[-1]


@pytest.mark.usefixtures("expert")
def test_a_stop_overtakes_a_look_at_the_scene(robot, kb, monkeypatch):
    monkeypatch.setattr(live, "_FRESH_SECONDS", float("inf"))
    kb._link.live.show(
        0, live.View(Frame(now(), np.zeros((48, 64, 3), np.uint8)), "hall", [live.Bystander("bob", True)])
    )
    looking = Gate(kb, "_scene")
    robot.send("heard", text="who do you see?", speaker="ann", request="r1")
    assert looking.is_reached.wait(PATIENCE)
    assert robot.ask("stop", speaker="ann")["event"]["kind"] == "stop"
    looking.is_open.set()
    reply = robot.next("reply")
    assert (reply["request"], reply["answer"]) == ("r1", ["bob"])
