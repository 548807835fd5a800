"""From heard text to the published goal, beside a bare echo node, while a camera streams into the node.

Run it with `make benchmark-ros`. It prints a table of docs/figures.md. The argument is the seconds for each row.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager
from itertools import count, cycle
from pathlib import Path
from statistics import median, quantiles

import cv2
import numpy as np
from rclpy.qos import qos_profile_sensor_data
from std_msgs.msg import String

import whose
from whose.adapters.generated import household_items, write_household_log

from record import FIRST_DAY, PEOPLE
from tables import table

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from footage import frames_of
from ros_robot import LARGE_PICTURES, Robot, wait_until
from staging import bags

DAYS, RATE, WARM_UP = 90, 30, 8
PICTURES, DEPTHS = "/camera/image_raw", "/camera/depth/image_raw"
OWNED = [(owner, item) for item, owner in household_items(PEOPLE).items() if owner]
ECHO = """
import rclpy
from rclpy.qos import qos_profile_sensor_data
from std_msgs.msg import String
rclpy.init()
node = rclpy.create_node("echo")
node.create_subscription(String, "/echo/in", node.create_publisher(String, "/echo/out", 100).publish, 100)
rclpy.spin(node)
"""


def stream():
    """Real footage of somebody with a cup, raw and best-effort at 640x480, with depth, camera info and transforms."""
    footage = [cv2.resize(frame, (640, 480)) for frame in frames_of("coffee.mp4")]
    metres = np.full((480, 640), 1500, np.uint16)
    with Robot(listens=False) as robot:
        robot.play("/tf_static", "TFMessage", bags.mounted(0).serialised())
        began = time.time_ns()
        for number, picture in zip(count(), cycle(footage + footage[::-1])):
            time.sleep(max(began + number * bags.SECOND // RATE - time.time_ns(), 0) / bags.SECOND)
            now = time.time_ns()
            images = bags.image(now, metres, "16UC1", DEPTHS), bags.image(now, picture, "bgr8", PICTURES)
            for each in (*bags.standing(now, 2, 1, 0), bags.info(now, 640, 480, 520)):
                robot.play(each.topic, each.type, each.serialised())
            for each in images:
                robot.play(each.topic, each.type, each.serialised(), qos_profile_sensor_data)


@contextmanager
def running(*arguments, **environment):
    with subprocess.Popen([sys.executable, *arguments], env=os.environ | environment) as process:
        try:
            yield
        finally:
            process.kill()


class Probe:
    """The time of an answer is taken in its callback."""

    def __init__(self, robot, there, back):
        self._answered, self._answer = threading.Event(), (0, "")
        robot.node.create_subscription(String, back, self._receive, 100)
        self._publisher = robot.publisher(there)
        wait_until(lambda: self._publisher.publish(String(data="go to the kitchen")) or self._answered.wait(1))

    def round_trip(self, text, expected):
        message = String(data=text)
        self._answered.clear()
        began = time.perf_counter()
        self._publisher.publish(message)
        assert self._answered.wait(30)
        assert expected in self._answer[1], self._answer
        return 1000 * (self._answer[0] - began)

    def _receive(self, message):
        self._answer = time.perf_counter(), message.data
        self._answered.set()


def row(title, robot, probes, seconds):
    """By turns, so that both meet the same load, and at odd moments, so that neither keeps step with the camera."""
    robot.all("focus")
    (echo, node), times, ends = probes, ([], []), time.monotonic() + seconds
    for owner, item in cycle(OWNED):
        text = json.dumps({"text": f"bring me my {item.partition('-')[0]}", "speaker": owner})
        for probe, expected, taken in zip((echo, node), (text, item), times, strict=True):
            time.sleep(random.uniform(0.02, 0.06))
            taken.append(probe.round_trip(text, expected))
        if time.monotonic() > ends:
            break
    figures = [f"{figure:.2f}" for each in times for figure in (median(each), quantiles(each, n=20)[-1])]
    looked_at = len(robot.all("focus")) / seconds
    return [title, str(len(times[0])), *figures, f"{2 * median(times[0]) + 2:.2f}", f"{looked_at:.1f}"]


def main(seconds):
    remaps = "-r", f"whose/image:={PICTURES}", "-r", f"whose/depth:={DEPTHS}"
    with tempfile.TemporaryDirectory() as folder, Robot() as robot, running("-c", ECHO):
        with (log := Path(folder, "log.csv")).open("w", newline="") as file:
            write_household_log(file, PEOPLE, FIRST_DAY, DAYS)
        with whose.KnowledgeBase(home := Path(folder, "home"), create=True) as kb:
            kb.ingest(log)
        with robot.beside_whose(home, *remaps):
            probes = Probe(robot, "/echo/in", "/echo/out"), Probe(robot, "/whose/heard", "/whose/goal")
            with running(__file__, "stream", **LARGE_PICTURES):
                for _ in range(WARM_UP):
                    robot.next("focus")
                rows = [row(f"{RATE} RGB-D frames a second", robot, probes, seconds)]
            time.sleep(3)  # The last pictures are still being looked at.
            rows.append(row("no camera", robot, probes, seconds / 3))
    times = [f"{what}, {figure} (ms)" for what in ("echo", "goal") for figure in ("median", "95%")]
    table(["streaming in", "sentences", *times, "target (ms)", "frames looked at a second"], rows)


if __name__ == "__main__":
    stream() if sys.argv[1:] == ["stream"] else main(float(sys.argv[1]) if sys.argv[1:] else 45)
