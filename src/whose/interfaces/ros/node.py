"""Starting the node, and stopping it so that nothing that it has seen is lost."""

import logging
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import TypeVar

import rclpy
from rclpy.exceptions import InvalidParameterTypeException
from rclpy.signals import SignalHandlerOptions

from whose import InputError, KnowledgeBase, ModelError
from whose.interfaces.ros.changes import Changes
from whose.interfaces.ros.maps import Maps
from whose.interfaces.ros.plansys2 import ProblemExpert
from whose.interfaces.ros.talk import Talk
from whose.interfaces.ros.wires import Wires
from whose.interfaces.ros.work import Work
from whose.knowledge.extras import needing

try:
    # It spends a twentieth of the other's time on a message.
    from rclpy.experimental import EventsExecutor as Executor
except ImportError:
    from rclpy.executors import SingleThreadedExecutor as Executor

T = TypeVar("T")

_TURN_SECONDS = 0.0001
"""How long a thread that computes keeps Python from one that has a sentence to answer. Python's own choice is 5 ms."""
_NOTICED_WITHIN_SECONDS = 0.2

_log = logging.getLogger(__name__)


class Node:
    """`arguments` are ROS's own. They are checked on entering, before any home is opened."""

    def __init__(self, arguments: Sequence[str] = ()) -> None:
        self._arguments, self._context = list(arguments), rclpy.Context()

    def __enter__(self) -> "Node":
        with ExitStack() as opened:
            try:
                # ROS's handlers would shut it down before the last sightings are published.
                rclpy.init(args=self._arguments, context=self._context, signal_handler_options=SignalHandlerOptions.NO)
                opened.callback(self._context.try_shutdown)
                self._node = rclpy.create_node("whose", context=self._context)
            except (RuntimeError, ValueError) as error:
                raise InputError(f"ROS cannot start ({error}); write -r FROM:=TO and -p NAME:=VALUE") from None
            opened.callback(self._node.destroy_node)
            self._place, self._map_frame = self._parameter("place", ""), self._parameter("map_frame", "map")
            self._has_a_camera = self._parameter("camera", True)
            self._pddl = self._parameter("domain", ""), self._parameter("mapping", "")
            self._expert = ProblemExpert(self._node) if self._parameter("plansys2", False) else None
            self._close = opened.pop_all().close
        return self

    def __exit__(self, *_: object) -> None:
        self._close()

    def run(self, kb: KnowledgeBase, until: threading.Event) -> None:
        sys.setswitchinterval(_TURN_SECONDS)
        wires = Wires(self._node, self._map_frame)
        talk = Talk(wires, kb)
        Work(wires, kb, talk, self._expert, *self._pddl)
        Maps(wires, kb)
        jobs = [Changes(wires, kb).run, *self._seeing(wires, kb)]
        with ExitStack() as running:
            _start(self._spin, running)
            # What was seen is stored before the wait for PlanSys2 or a look, for which a launcher may lack patience.
            running.callback(wires.close)
            for job in jobs:
                _start(job, running)
            _log.info("The node %s is listening.", self._node.get_fully_qualified_name())
            # A signal that reaches another thread does not end this one's wait.
            while not until.wait(_NOTICED_WITHIN_SECONDS):
                pass

    def _parameter(self, name: str, default: T) -> T:
        try:
            value: T = self._node.declare_parameter(name, default).value
        except InvalidParameterTypeException:
            kind = "true or false" if isinstance(default, bool) else "text, in quotes if it looks like a number"
            raise InputError(f"the parameter {name} is of the wrong type; give {kind}") from None
        return value

    def _seeing(self, wires: Wires, kb: KnowledgeBase) -> list[Callable[[threading.Event], None]]:
        if not self._has_a_camera:
            return []
        try:
            with needing("vision"):
                from whose.interfaces.ros.sight import Sight
        except ModelError as error:
            _log.warning("Going on without the camera: %s.", error)
            return []
        return [Sight(wires, kb, self._place).run]

    def _spin(self, until: threading.Event) -> None:
        executor = Executor(context=self._context)
        executor.add_node(self._node)
        while not until.is_set():
            try:
                executor.spin_once(_NOTICED_WITHIN_SECONDS)
            except Exception as error:  # Such as a text that is not UTF-8.
                _log.warning("Passed over a message: %s", error)
        executor.shutdown()


def _start(job: Callable[[threading.Event], None], running: ExitStack) -> None:
    """The last that was started is the first to be stopped."""
    until = threading.Event()
    thread = threading.Thread(target=job, args=[until], name="whose-ros")
    thread.start()
    running.callback(thread.join)
    running.callback(until.set)
