"""The rest of a robot, around a real `whose ros`."""

import json
import os
import queue
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import rclpy
from geometry_msgs.msg import PointStamped, PoseStamped
from nav_msgs.msg import OccupancyGrid
from plansys2_msgs.srv import AddProblem, ClearProblemKnowledge
from rclpy.executors import SingleThreadedExecutor
from rclpy.qos import DurabilityPolicy, QoSProfile
from sensor_msgs.msg import CameraInfo, CompressedImage, Image, RegionOfInterest
from std_msgs.msg import String
from tf2_msgs.msg import TFMessage

from ros_network import is_isolated

PATIENCE = 180
LATCHED = QoSProfile(depth=10, durability=DurabilityPolicy.TRANSIENT_LOCAL)
MAIN = "from whose.interfaces.cli import main; main()"
LARGE_PICTURES = {
    "FASTDDS_DEFAULT_PROFILES_FILE": str(Path(__file__).parents[1] / "whose_ros/config/large_pictures.xml")
}
WITHOUT_VISION = "import sys; sys.modules.update(dict.fromkeys('cv2 PIL rosbags scipy torch'.split())); "

_KINDS = {each.__name__: each for each in (CameraInfo, CompressedImage, Image, TFMessage)}
_JSON = "reply", "event", "goal", "assignment", "errand", "problem", "change", "sighting", "focus", "located", "error"
_OTHERS = {"say": String, "goal_pose": PoseStamped, "best_view": PoseStamped, "attention": PointStamped}
_OTHERS |= {"located/box": RegionOfInterest, "located/mask": Image, "located/position": PointStamped}


class Robot:
    """It keeps all that is published under whose/, if it `listens`."""

    def __init__(self, *, listens=True):
        self._publishers = {}
        self._inboxes = {topic: queue.SimpleQueue() for topic in (*_OTHERS, *_JSON) if listens}

    def __enter__(self):
        assert is_isolated(), "run this through tests/ros/isolated"
        self.context = rclpy.Context()
        rclpy.init(args=[], context=self.context)
        self.node = rclpy.create_node("robot", context=self.context)
        self.executor = SingleThreadedExecutor(context=self.context)
        self.executor.add_node(self.node)
        for topic, inbox in self._inboxes.items():
            self.node.create_subscription(_OTHERS.get(topic, String), f"whose/{topic}", inbox.put, 1000)
        self._is_over, self._spinning = False, threading.Thread(target=self._spin)
        self._spinning.start()
        return self

    def __exit__(self, *_):
        self._is_over = True
        self._spinning.join()
        self.executor.shutdown()
        self.node.destroy_node()
        self.context.try_shutdown()

    @contextmanager
    def beside_whose(self, folder, *arguments, program=MAIN, **environment):
        """The node must end cleanly when it is told to."""
        command = [sys.executable, "-c", program, "ros", "--ros-args", *arguments]
        with subprocess.Popen(command, env={**os.environ, "WHOSE_DB": str(folder), **environment}) as process:
            try:
                self._greet(process)
                yield process
                process.terminate()
                assert process.wait(PATIENCE) == 0
            finally:
                process.kill()

    def publisher(self, topic, kind=String, quality=10):
        """Once somebody listens."""
        if topic not in self._publishers:
            self._publishers[topic] = self.node.create_publisher(kind, topic, quality)
            wait_until(self._publishers[topic].get_subscription_count)
        return self._publishers[topic]

    def send(self, topic, plain=None, **fields):
        """A topic without a slash is under whose/."""
        name = topic if "/" in topic else f"whose/{topic}"
        self.publisher(name).publish(String(data=json.dumps(fields) if plain is None else plain))

    def ask(self, text, **fields):
        self.send("heard", json.dumps({"text": text, **fields}) if fields else text)
        return self.next("reply")

    def play(self, topic, form, data, quality=10):
        publisher = self.publisher(topic, _KINDS[form.rpartition("/")[2]], LATCHED if "static" in topic else quality)
        publisher.publish(bytes(data))

    def give_map(self, cells, resolution, frame="map"):
        message = OccupancyGrid(data=cells.ravel().tolist())
        message.header.frame_id, message.info.resolution = frame, resolution
        message.info.height, message.info.width = cells.shape
        self.publisher("map", OccupancyGrid, LATCHED).publish(message)

    def stand_in_for_plansys2(self, refusals=()):
        """Gives the list of its calls. It accepts them while `refusals` is empty."""
        calls = []

        def answer(request, response):
            calls.append(getattr(request, "problem", "clear"))
            response.success, response.error_info = not refusals, "".join(refusals)
            return response

        self.node.create_service(AddProblem, "problem_expert/add_problem", answer)
        self.node.create_service(ClearProblemKnowledge, "problem_expert/clear_problem_knowledge", answer)
        return calls

    def next(self, topic, patience=PATIENCE):
        message = self._inboxes[topic].get(timeout=patience)
        return json.loads(message.data) if topic in _JSON else message

    def each(self, topic):
        while True:
            yield self.next(topic)

    def all(self, topic):
        """That have come so far."""
        return [self.next(topic) for _ in range(self._inboxes[topic].qsize())]

    def _greet(self, process):
        """An answer shows that the node has found this one's subscriptions."""
        greeter = self.node.create_publisher(String, "whose/cancel", 10)

        def is_answered():
            assert process.poll() is None
            if greeter.get_subscription_count():
                greeter.publish(String(data="hello"))
                time.sleep(0.2)
            return self.all("error")

        wait_until(is_answered)
        greeter.publish(String(data='{"goodbye": 0}'))
        while "goodbye" not in self.next("error")["error"]:
            pass

    def _spin(self):
        while not self._is_over:
            self.executor.spin_once(0.05)


def wait_until(condition):
    gives_up = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < gives_up
        time.sleep(0.02)
    return result
