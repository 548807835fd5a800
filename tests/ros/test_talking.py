"""The node with no camera, and with none of the vision extra's libraries."""

import re
import signal
import struct
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from rclpy.qos import qos_profile_sensor_data
from std_msgs.msg import String

import whose

from ros_robot import MAIN, WITHOUT_VISION, wait_until
from support import ROOT, run

AS_IN_HUMBLE = "sys.modules['rclpy.experimental'] = None; "


@pytest.fixture
def folder(tmp_path):
    with whose.KnowledgeBase(tmp_path / "home", create=True) as kb:
        kb.ingest(ROOT / "examples/sightings.csv")
    return tmp_path / "home"


@pytest.fixture
def node(robot, folder):
    with robot.beside_whose(folder, program=WITHOUT_VISION + MAIN) as process:
        yield process


@pytest.mark.usefixtures("node")
def test_from_a_sentence_to_a_goal_and_on_to_its_report(robot):
    reply = robot.ask("bring me my cup", speaker="ann", request="r1", confidence=0.9)
    assert (reply["status"], reply["goal_ids"], reply["request"]) == ("goal", [1], "r1")
    assert robot.next("goal") == {"id": 1, **reply["goals"][0]}
    assert [reply["goals"][0][field] for field in ("item", "from", "to")] == ["cup-1", "kitchen", "ann"]
    assert robot.next("say").data == "Getting your cup from the kitchen."

    robot.send("claim", "tiago")
    assert [each["id"] for each in robot.next("assignment")["goals"]] == [1]
    robot.send("report", goal=1, outcome="not-there", robot="tiago", place="kitchen")
    assert robot.next("errand")["look_in"][0] == "living room"
    assert robot.next("say").data == "Looking for cup-1 in the living room."
    robot.send("plan", goal=1, start="kitchen")
    assert "(item_at cup_1 living_room)" in robot.next("problem")["problem"]

    robot.ask("stop", speaker="ann")
    assert robot.next("event")["goal_ids"] == [1]
    robot.ask("help, I have fallen")
    assert robot.next("event")["kind"] == "help"
    assert robot.ask("whose is cup-1?")["answer"] == ["ann"]
    robot.send("cancel", str(robot.ask("go to the study")["goal_ids"][0]))
    assert robot.next("errand")["state"] == "stopped"


@pytest.mark.usefixtures("node")
def test_it_asks_who_it_is_and_does_not_answer_itself(robot):
    assert robot.ask("bring me my cup")["say"] == "Who is asking?"
    robot.send("heard", "who's asking")
    reply = robot.ask("it's Ann")
    assert (reply["heard"], reply["goals"][0]["item"]) == ("it's Ann", "cup-1")
    robot.send("heard", "getting your cop from the kitchen")
    assert robot.ask("getting your cup from the kitchen stop")["event"]["goal_ids"] == [1]


@pytest.mark.usefixtures("node")
def test_other_programs_work_through_it_and_their_changes_are_published(robot, folder):
    with whose.KnowledgeBase(folder, wait=0) as guest:
        guest.state("cup-1", "bob")
        robot.give_map(np.zeros((20, 30), np.int8), 0.1)
        assert wait_until(lambda: guest.layout().map).resolution == 0.1
    change = robot.next("change")
    assert (change["item"], change["before"]["owner"], change["after"]["owner"]) == ("cup-1", "ann", "bob")


def test_bad_messages_are_answered_and_end_nothing(robot, node):
    for topic, text, cause in [
        ("heard", '{"text": ', "cannot be read"),
        ("heard", '{"speaker": "ann"}', "`text`"),
        ("heard", '{"text": "go to the study", "at": "teatime"}', "teatime"),
        ("heard", "cup " * 50_000, "send at most"),
        ("heard", '{"text": "hello", "more": ' + "[" * 90_000, "cannot be read"),
        ("report", '{"goal": 1, "outcome": "eaten", "robot": "tiago"}', "eaten"),
        ("report", '{"goal": 77, "outcome": "done", "robot": "tiago"}', "77"),
        ("claim", "", "robot"),
        ("plan", "9" * 30, "9"),
    ]:
        robot.send(topic, text)
        error = robot.next("error")
        assert (error["topic"], cause in error["error"] or error) == (topic, True)
    robot.give_map(np.zeros((2, 2), np.int8), 0.0)
    assert "resolution" in robot.next("error")["error"]
    robot.give_map(np.zeros((2, 2), np.int8), 0.1, "odom")
    assert "map_frame" in robot.next("error")["error"]
    robot.publisher("whose/heard").publish(b"\0\1\0\0" + struct.pack("<I", 4) + b"\xff\xfe\xfd\0")
    robot.send("heard", " ")
    robot.send("heard", "who owns cup-1?")
    wait_until(lambda: any(reply["answer"] == ["ann"] for reply in robot.all("reply")))
    node.send_signal(signal.SIGINT)
    assert node.wait(60) == 0


@pytest.mark.usefixtures("node")
def test_a_best_effort_recogniser_is_heard(robot):
    publisher = robot.publisher("whose/heard", String, qos_profile_sensor_data)
    replies = wait_until(lambda: publisher.publish(String(data="whose is cup-1?")) or robot.all("reply"))
    assert replies[0]["answer"] == ["ann"]


def test_a_problem_is_handed_to_a_stand_in_for_plansys2(robot, folder):
    refusals = []
    calls = robot.stand_in_for_plansys2(refusals)
    files = [f"domain:={ROOT}/examples/tiago.pddl", "-p", f"mapping:={ROOT}/examples/tiago.map"]
    with robot.beside_whose(folder, "-p", "camera:=false", "-p", "plansys2:=true", "-p", *files):
        robot.ask("bring me my cup", speaker="ann")
        plan = robot.next("problem")
        assert calls == ["clear", plan["problem"]]
        assert plan["names"]["cup_1"] == {"item": "cup-1"}
        assert "tiago1" in plan["problem"]

        robot.send("claim", "tiago")
        robot.next("assignment")
        robot.ask("go to the study", speaker="bob")
        refusals.append("Problem not valid")
        robot.send("plan", "1")
        assert "Problem not valid" in robot.next("error")["error"]
        assert calls[2:] == ["clear"]


def test_the_launch_files_arguments_are_the_nodes(robot, folder, tmp_path):
    """ROS's launch system is not in the build that is tested, so the file is read here."""
    launch = ElementTree.parse(ROOT / "whose_ros/launch/whose.launch.xml")
    values = {each.get("name"): each.get("default") for each in launch.iter("arg")}
    values |= {"heard": "/speech/text", "use_sim_time": "true"}

    def filled(text):
        return re.sub(r"\$\(var (\w+)\)", lambda found: values[found[1]], text)

    remaps = [("-r", filled(f"{each.get('from')}:={each.get('to')}")) for each in launch.iter("remap")]
    parameters = [("-p", filled(f"{each.get('name')}:={each.get('value')}")) for each in launch.iter("param")]
    arguments = [word for pair in (("-r", "__node:=whose"), *parameters, *remaps) for word in pair]
    with robot.beside_whose(folder, *arguments, program=f"{WITHOUT_VISION}{AS_IN_HUMBLE}{MAIN}"):
        robot.send("/speech/text", "whose is cup-1?")
        assert robot.next("reply")["answer"] == ["ann"]


def test_it_answers_about_routines(robot, tmp_path):
    with whose.KnowledgeBase(tmp_path / "home", create=True) as kb:
        kb.ingest(ROOT / "examples/routine.csv")
    with robot.beside_whose(tmp_path / "home", program=WITHOUT_VISION + MAIN):
        reply = robot.ask("what do I usually do after breakfast?", speaker="ann", at="2026-03-12T07:10")
    assert (reply["status"], "brushing teeth" in reply["say"]) == ("answer", True)


def test_the_package_builds_as_in_a_workspace(tmp_path):
    paths = [f"-DCMAKE_PREFIX_PATH={sys.prefix}", f"-DPython3_EXECUTABLE={sys.executable}"]
    configure = ["cmake", "-S", ROOT / "whose_ros", "-B", tmp_path / "build", *paths]
    subprocess.run([*configure, f"-DCMAKE_INSTALL_PREFIX={tmp_path}"], check=True)
    subprocess.run(["cmake", "--install", tmp_path / "build"], check=True)
    assert (tmp_path / "share/whose_ros/launch/whose.launch.xml").exists()
    assert (tmp_path / "share/whose_ros/config/large_pictures.xml").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--plaec", "hall"], "after --ros-args"),
        (["--ros-args", "-r", "image"], "write -r FROM:=TO"),
        (["--ros-args", "-p", "camera:=7"], "true or false"),
    ],
)
def test_bad_arguments_make_no_home(tmp_path, arguments, cause):
    done = run("-c", MAIN, "--db", tmp_path / "new", "ros", *arguments, program=sys.executable)
    assert (bool(done.returncode), cause in done.stderr, "Traceback" in done.stderr) == (True, True, False)
    assert not (tmp_path / "new").exists()
