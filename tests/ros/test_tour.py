"""A staged bag, played into the real node with perception at work in it."""

import importlib.util
import math
import queue
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from rosbags.rosbag2 import Reader

import whose
from whose.ontology.times import milliseconds

from ros_robot import MAIN, wait_until
from staging import FACES, Actor, Prop, Walk
from staging.bags import OPTICAL, SECOND, write_bag
from staging.tours import CELL, DEPTHS, OUTLINES, PICTURES, Tour, occupancy
from support import MONDAY, shared

FACE_MODEL = str(Path(importlib.util.find_spec("face_recognition_models").origin).with_name("models"))
ANN, BOB = Actor(face=0, outfit=2), Actor(face=1, outfit=1)
BEGINS = round(MONDAY.timestamp()) * SECOND + 123
UNHURRIED = """
from whose.adapters.sources import relays
from whose.knowledge.watch import live
live._FRESH_SECONDS = relays.SILENCE_SECONDS = float("inf")
"""
"""The camera stands still between the player's pictures, however long a busy machine takes to get to the next."""


class Player:
    """It waits until each picture has been looked at, so the machine's speed changes nothing."""

    def __init__(self, robot):
        self._robot = robot

    def warm_up(self):
        """The camera runs while the node loads its models."""
        early = Tour(BEGINS - 3600 * SECOND)
        early.watch(looks=1)
        self._robot.play(early.mount.topic, early.mount.type, early.mount.serialised())

        def is_looking():
            for each in early.frames[-1]:
                self._robot.play(each.topic, each.type, each.serialised())
            early.watch(looks=1)
            with suppress(queue.Empty):
                return self._robot.next("focus", 1)

        wait_until(is_looking)

    def play(self, messages):
        """Each is a topic, a type, a time and the bytes."""
        for topic, form, time, data in messages:
            self._robot.play(topic, form, data)
            if topic == PICTURES:
                next(each for each in self._robot.each("focus") if milliseconds(each["time"]) == time // 10**6)

    def go_on(self, tour, played):
        self.play(
            (each.topic, each.type, each.time, each.serialised()) for frame in tour.frames[played:] for each in frame
        )


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "outlines.txt").write_text(OUTLINES)
    with whose.KnowledgeBase(tmp_path / "home", create=True, models=whose.Models(faces=FACE_MODEL)) as kb:
        kb.set_layout(tmp_path / "outlines.txt")
        for name, actor in (("ann", ANN), ("bob", BOB)):
            kb.enroll(name, sorted(shared(f"data/faces/lfw/{FACES[actor.face]}").iterdir())[1:4])
    return tmp_path / "home"


def stamp_of(message):
    return message.header.stamp.sec * SECOND + message.header.stamp.nanosec


def test_bring_me_my_cup(robot, folder, tmp_path):
    tour = Tour(BEGINS)
    anns = tour.watch(Walk(ANN, Prop("cup5"), 220, 420, view=3, turning=False))
    tour.wait(15)
    tour.drive_to("study", looks=5)
    bobs = tour.watch(Walk(BOB, Prop("cup4"), 370, 250))
    tour.wait(60)
    tour.watch(Walk(ANN, None, 310, 330), looks=3)
    bag = write_bag(tmp_path / "tour", tour.published, "mcap")

    remaps = "-r", f"whose/image:={PICTURES}", "-r", f"whose/depth:={DEPTHS}"
    node = robot.beside_whose(folder, *remaps, program=UNHURRIED + MAIN, WHOSE_FACE_MODEL=FACE_MODEL)
    with node, Reader(bag) as reader:
        player = Player(robot)
        robot.give_map(occupancy(), CELL)
        player.warm_up()
        with whose.KnowledgeBase(folder) as guest:
            wait_until(lambda: guest.layout().map)
        player.play((line.topic, line.msgtype, time, data) for line, time, data in reader.messages())

        # Ann faces the robot, in the study.
        reply, sightings = robot.ask("bring me my cup"), robot.all("sighting")
        assert reply["status"] == "goal", sightings
        goal, stand = robot.next("goal"), robot.next("goal_pose")
        assert (goal["action"], goal["from"], goal["to"]) == ("bring", "kitchen", "ann")
        last_held = {each["person"]: milliseconds(each["time"]) for each in sightings if "relation" in each}
        anns_cup, bobs_cup = anns[last_held["ann"]], bobs[last_held["bob"]]
        assert math.dist(goal["position"], anns_cup) < 0.1
        at, turn = stand.pose.position, stand.pose.orientation
        assert (stand.header.frame_id, at.x, at.y) == ("map", goal["pose"]["x"], goal["pose"]["y"])
        assert math.dist((at.x, at.y), anns_cup[:2]) < 1
        towards_it = math.atan2(anns_cup[1] - at.y, anns_cup[0] - at.x)
        assert 2 * math.atan2(turn.z, turn.w) == pytest.approx(towards_it, abs=0.3)

        (his,) = robot.ask("bring me my cup", speaker="bob")["goals"]
        assert (his["from"], his["to"], his["item"] == goal["item"]) == ("study", "bob", False)
        assert math.dist(his["position"], bobs_cup) < 0.1

        handled = {(each["person"], each["item"], each["place"]) for each in sightings if "relation" in each}
        assert handled == {("ann", goal["item"], "kitchen"), ("bob", his["item"], "study")}
        assert any(each["item"] == his["item"] and each["after"]["owner"] == "bob" for each in robot.each("change"))
        attention = next(each for each in robot.each("attention") if stamp_of(each) == tour.stamp)
        assert attention.header.frame_id == "map"
        assert 4 < attention.point.x < 8

        # Somebody with their back to the robot, too much later to be taken for Ann.
        played = len(tour.frames)
        tour.wait(900)
        for _ in range(5):
            tour.wait(1)
            tour.watch(Walk(Actor(face=0, outfit=0), None, 320, facing=False), looks=1)
        player.go_on(tour, played)
        beyond = robot.next("best_view").pose.position
        assert beyond.y > 2.7
        assert 1 < math.dist((beyond.x, beyond.y), (6, 2.2)) < 2
        assert robot.ask("where is my cup?")["say"] == "Who is asking?"
        assert "kitchen" in robot.ask("it's Ann")["say"]

        # Bob again, after localisation is lost.
        played = len(tour.frames)
        tour.wait(60)
        *_, (x, y, z) = tour.watch(Walk(BOB, Prop("cup4"), 300, 320), looks=2, is_localised=False).values()
        player.go_on(tour, played)
        robot.send("locate", item=his["item"], request="r1")
        located, position, mask, box = map(robot.next, ["located", "located/position", "located/mask", "located/box"])
        assert [located[field] for field in ("status", "holder", "place", "request")] == ["found", "bob", None, "r1"]
        assert (position.header.frame_id, stamp_of(position), stamp_of(mask)) == (OPTICAL, tour.stamp, tour.stamp)
        assert math.dist([position.point.x, position.point.y, position.point.z], [x - 6, 1.1 - z, y - 0.6]) < 0.1
        row, column = np.argwhere(np.reshape(mask.data, (mask.height, mask.width))).mean(axis=0)
        assert (0 < column - box.x_offset < box.width, 0 < row - box.y_offset < box.height) == (True, True)

        robot.send("locate", goal["item"])
        assert robot.next("located")["status"] == "absent"
        seen = robot.ask("what do you see?", speaker="ann")["say"]
        assert ("Bob" in seen, "cup" in seen) == (True, True), seen
        assert robot.all("error") == []
