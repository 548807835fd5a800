"""From a camera's topics over DDS to frames, with no model at work."""

import itertools
import math
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from functools import partial

import cv2
import numpy as np
import pytest
import rclpy
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import Image

from whose.adapters.ros.messages import TRANSFORMS
from whose.adapters.sources import Frame, Gap, relays, together
from whose.interfaces.ros import wires
from whose.interfaces.ros.sight import Sight
from whose.ontology import times

from ros_robot import LARGE_PICTURES, PATIENCE
from staging import bags
from staging.bags import OPTICAL, SECOND

PICTURE = np.full((30, 40, 3), (200, 100, 50), np.uint8)
DRIVER = """
import array, time, rclpy, rclpy.qos, rclpy.serialization, sensor_msgs.msg as kinds
rclpy.init()
publisher = rclpy.create_node("driver").create_publisher(kinds.Image, "/large", rclpy.qos.qos_profile_sensor_data)
picture = rclpy.serialization.serialize_message(kinds.Image(data=array.array("B", bytes(1920 * 1080 * 3))))
while not time.sleep(0.1):
    publisher.publish(picture)
"""


def raw(stamp):
    metres = np.full((15, 20), 2.5, ">f4")
    return [bags.image(stamp, metres, "32FC1", "/eye/depth"), bags.image(stamp, PICTURE, topic="/eye/image", padding=8)]


def packed(stamp):
    depth = bytes(12) + cv2.imencode(".png", np.full((30, 40), 2500, np.uint16))[1].tobytes()
    return [
        bags.compressed(stamp, depth, "16UC1; compressedDepth png", "/eye/depth/compressedDepth"),
        bags.compressed(stamp, cv2.imencode(".png", PICTURE[..., ::-1])[1], "png", "/eye/image/compressed"),
    ]


@pytest.mark.parametrize("form", [raw, packed])
def test_a_simulators_best_effort_camera(robot, kb, monkeypatch, form):
    depths, pictures = (each.topic for each in form(0))
    remaps = f"whose/image:={pictures}", f"whose/depth:={depths}", "whose/camera_info:=/lens", "/tf:=/tiago/tf"
    arguments = ["--ros-args", *(word for remap in remaps for word in ("-r", remap))]
    node = rclpy.create_node("whose", context=robot.context, cli_args=arguments)
    relay = Sight(wires.Wires(node, "map"), kb, "").relay
    robot.executor.add_node(node)
    is_lost, is_over, has_ended = (threading.Event() for _ in range(3))

    play = partial(robot.play, quality=qos_profile_sensor_data)

    def drive():
        """Each picture is followed by a damaged one, and by transforms of a moment before and after it."""
        play("/tf_static", TRANSFORMS[0], bags.mounted(0).serialised())
        for stamp in itertools.count(SECOND + 7, SECOND // 5):
            for each in (bags.info(stamp, 80, 60, 100, "/lens"), *form(stamp)):
                play(each.topic, each.type, each.serialised())
            play(each.topic, each.type, each.serialised()[:32])
            for at in (stamp - SECOND // 20, stamp + SECOND // 20):
                for each in bags.standing(at, at / SECOND, 3, math.pi / 2, is_localised=not is_lost.is_set()):
                    play("/tiago/tf", each.type, each.serialised())
            if is_over.wait(0.02):
                return

    camera = relays.Relayed(relay)
    with ThreadPoolExecutor() as pool, closing(together([camera], 10)) as watched, ExitStack() as stack:
        stack.callback(is_over.set)
        pool.submit(drive)
        pool.submit(lambda: has_ended.wait(PATIENCE) or camera.stop())
        stack.callback(has_ended.set)
        placed = (frame for _, frame in watched if isinstance(frame, Frame) and frame.viewpoint)
        found = next(frame for frame in placed if frame.depth and frame.viewpoint.is_localised)
        stamp, calibration = relay.clock.stamp_at(found.time), found.viewpoint.calibration
        assert np.array_equal(found.image, PICTURE)
        assert abs(found.time - times.now()) < times.HOUR
        assert (stamp % 1000, found.depth.metres.shape, found.depth.focal_length) == (7, (30, 40), 50)
        ahead = calibration.to_room(np.array([[19.5, 14.5]]), found.depth.metres[15, 20:21])
        assert np.allclose(ahead, [stamp / SECOND, 5.5, 1], atol=1e-3)

        is_lost.set()
        assert next(frame for frame in placed if not frame.viewpoint.is_localised).viewpoint.frame_id == OPTICAL

        is_over.set()
        monkeypatch.setattr(relays, "SILENCE_SECONDS", 1)
        assert any(isinstance(each, Gap) for _, each in watched)
    robot.executor.remove_node(node)
    node.destroy_node()


def test_large_pictures_arrive_from_a_best_effort_driver_with_the_profile(robot):
    has_arrived = threading.Event()
    robot.node.create_subscription(Image, "/large", lambda _: has_arrived.set(), qos_profile_sensor_data, raw=True)
    with subprocess.Popen([sys.executable, "-c", DRIVER], env=os.environ | LARGE_PICTURES) as driver:
        try:
            assert has_arrived.wait(PATIENCE)
        finally:
            driver.kill()


def test_a_robot_that_no_longer_looks_is_not_where_it_last_did(robot, monkeypatch):
    wired = wires.Wires(robot.node, "map")
    wired.place = "hall"
    for seconds, place in ((math.inf, "hall"), (0, None)):
        monkeypatch.setattr(wires, "_STAYS_SECONDS", seconds)
        assert wired.place == place
