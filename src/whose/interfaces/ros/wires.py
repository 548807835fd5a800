"""The node's topics, with what they all share: JSON in and out, and failures that end nothing."""

import logging
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

import msgspec
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rclpy.subscription import SubscriptionEventCallbacks
from sensor_msgs.msg import Image
from std_msgs.msg import Header, String

from whose.errors import InputError, WhoseError
from whose.ontology.documents import to_json

T = TypeVar("T")

LONGEST_MESSAGE = 100_000
RELIABLE = QoSProfile(depth=100)

_MOST_SLOW_JOBS = 16
_STAYS_SECONDS = 5
_RAW_PICTURES_ARE_LOST = (
    "pictures over 512 kB are lost over Fast DDS, unless it runs with whose_ros's large_pictures.xml"
)

_log = logging.getLogger(__name__)


def _best_effort(depth: int) -> QoSProfile:
    """A subscriber with it hears every kind of publisher."""
    return QoSProfile(depth=depth, reliability=ReliabilityPolicy.BEST_EFFORT)


def latched(depth: int) -> QoSProfile:
    """A subscriber with it also hears what was published before it came."""
    return QoSProfile(depth=depth, durability=DurabilityPolicy.TRANSIENT_LOCAL)


def read(text: str, form: type[T], shorthand: str | None = None) -> T:
    """A JSON object. Any other text is the value of the field `shorthand`."""
    if len(text) > LONGEST_MESSAGE:
        raise InputError(f"it has {len(text):,} characters; send at most {LONGEST_MESSAGE:,}")
    try:
        if shorthand and not text.lstrip().startswith("{"):
            return msgspec.convert({shorthand: text.strip()}, form, strict=False)
        return msgspec.json.decode(text, type=form, strict=False)
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        fields = ", ".join(each.name for each in msgspec.structs.fields(form))  # type: ignore[arg-type]
        raise InputError(f"it cannot be read ({error}); send a JSON object with {fields}") from None


class Wires:
    """Topics are named without the `whose/` that is before them all."""

    def __init__(self, node: Any, map_frame: str) -> None:
        self.node, self.map_frame = node, map_frame
        self._whereabouts: tuple[str | None, float] = None, 0
        self._lanes: dict[str, _Lane] = defaultdict(_Lane)
        self._error = self.json_out("error")

    @property
    def place(self) -> str | None:
        """The robot's, if it has just looked. It drives on while its camera is paused or broken."""
        place, noted = self._whereabouts
        return place if time.monotonic() - noted < _STAYS_SECONDS else None

    @place.setter
    def place(self, place: str | None) -> None:
        self._whereabouts = place, time.monotonic()

    def out(self, topic: str, kind: type) -> Callable[[Any], None]:
        publish: Callable[[Any], None] = self.node.create_publisher(kind, f"whose/{topic}", RELIABLE).publish
        return publish

    def text_out(self, topic: str) -> Callable[[str], None]:
        publish = self.out(topic, String)
        return lambda text: publish(String(data=text))

    def json_out(self, topic: str) -> Callable[[object], None]:
        publish = self.text_out(topic)
        return lambda value: publish(to_json(value))

    def text_in(self, topic: str, take: Callable[[str], object]) -> None:
        def receive(message: Any) -> None:
            with self.guarded(topic):
                take(message.data)

        self.subscribe(String, f"whose/{topic}", receive, RELIABLE.depth)

    def subscribe(self, kind: type, name: str, receive: Callable[[Any], None], depth: int, raw: bool = False) -> None:
        """Reliably, or a "stop" may be lost and large pictures are, until a publisher comes who cannot do so."""
        subscribe = partial(self.node.create_subscription, kind, name, receive, raw=raw)

        def make_do(_: object) -> None:
            if self.node.destroy_subscription(reliable):
                loss = _RAW_PICTURES_ARE_LOST if kind is Image else "messages there may be lost"
                _log.warning("A publisher on %s is best-effort, so %s.", name, loss)
                subscribe(_best_effort(depth))

        events = SubscriptionEventCallbacks(incompatible_qos=make_do)
        reliable = subscribe(QoSProfile(depth=depth), event_callbacks=events)

    def later(self, topic: str, job: Callable[..., object], *arguments: object) -> None:
        """For what would hold up a sentence. A topic's jobs are done in order, and wait for no other topic's."""

        def do() -> None:
            with self.guarded(topic):
                job(*arguments)

        self._lanes[topic].add(do)

    @contextmanager
    def guarded(self, topic: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            _log.warning("On the topic %s: %s", topic, error, exc_info=not isinstance(error, WhoseError))
            self._error({"topic": topic, "error": str(error)})

    def header(self) -> Any:
        """For a place on the map, as it is now."""
        return Header(stamp=self.node.get_clock().now().to_msg(), frame_id=self.map_frame)

    def close(self) -> None:
        for lane in [*self._lanes.values()]:
            lane.close()


class _Lane:
    def __init__(self) -> None:
        self._worker = ThreadPoolExecutor(1, "whose-ros-slow")
        self._room = threading.Semaphore(_MOST_SLOW_JOBS)

    def add(self, job: Callable[[], None]) -> None:
        if not self._room.acquire(blocking=False):
            raise InputError("too many requests are waiting; wait for an answer before the next")
        self._worker.submit(job).add_done_callback(lambda _: self._room.release())

    def close(self) -> None:
        self._worker.shutdown(cancel_futures=True)
