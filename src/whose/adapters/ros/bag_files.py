"""One file of a bag: ROS 1's, or ROS 2's SQLite or MCAP, also compressed."""

import logging
import sys
from collections.abc import Collection, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from rosbags import rosbag1, rosbag2

from whose.adapters.ros import salvage
from whose.adapters.ros.messages import CAMERA_INFO, COMPRESSED_IMAGE, IMAGE, TRANSFORMS, Message, Nanoseconds
from whose.adapters.ros.salvage import Recorded
from whose.errors import InputError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_READERS = {
    salvage.ROS1_MAGIC: salvage.from_ros1,
    salvage.MCAP_MAGIC: salvage.from_mcap,
    salvage.SQLITE_MAGIC: salvage.from_sqlite,
}
_OF_USE = IMAGE, COMPRESSED_IMAGE, CAMERA_INFO, *TRANSFORMS
_BLOCK = 2**16

_log = logging.getLogger(__name__)


@dataclass
class Topic:
    name: str
    first: Message
    count: int
    ends: Nanoseconds
    """When its last message was recorded, or the file's last."""


class BagFile:
    def __init__(self, path: Path, name: str) -> None:
        self._path, self._name = path, name
        with path.open("rb") as file:
            magic = file.read(32)
        if not (scan := next((reader for start, reader in _READERS.items() if magic.startswith(start)), None)):
            raise InputError(f"{name} is not a ROS bag or an MCAP file; check the file")
        self._scan, self._is_ros1 = scan, scan is salvage.from_ros1
        self._is_read_by_index = scan is not salvage.from_mcap or b"ros2" in magic
        """If it is whole. rosbags takes no MCAP of another profile, such as ROS 1's."""

    def topics(self) -> list[Topic]:
        """Those that have messages, of the types that a camera is made of."""
        found: dict[str, Topic] = {}
        with suppress(Exception), self._indexed() as reader:
            for name, about in reader.topics.items():
                if about.msgcount and about.msgtype in _OF_USE:
                    with closing(self._by_the_index(reader, [name])) as messages:
                        found[name] = Topic(name, _unpacked(next(messages)[1]), about.msgcount, reader.end_time - 1)
            return list(found.values())
        found.clear()
        for name, message in self._scan(self._path):
            if message.type in _OF_USE:
                topic = found.get(name) or found.setdefault(name, Topic(name, _unpacked(message), 0, 0))
                topic.count, topic.ends = topic.count + 1, message.arrived
        return list(found.values())

    def messages(self, topics: Collection[str]) -> Recorded:
        reached = -1
        # Libraries report damage with errors of every kind.
        with suppress(Exception), self._indexed() as reader:
            for topic, message in self._by_the_index(reader, topics):
                reached = message.arrived
                yield topic, _unpacked(message)
            return
        for topic, message in self._scan(self._path):
            if topic in topics and message.arrived > reached:
                yield topic, _unpacked(message)
        if self._is_read_by_index:
            _log.warning("%s is damaged or was not closed. What could be read of it was watched.", self._name)

    @contextmanager
    def _indexed(self) -> Iterator[Any]:
        if salvage.has_a_log(self._path):
            raise InputError("its index lacks the last messages")
        with (rosbag1 if self._is_ros1 else rosbag2).Reader(self._path) as reader:
            yield reader

    def _by_the_index(self, reader: Any, topics: Collection[str]) -> Recorded:
        if connections := [each for each in reader.connections if each.topic in topics]:
            for connection, logged, data in reader.messages(connections):
                yield connection.topic, Message(connection.msgtype, data, logged, self._is_ros1)


@contextmanager
def opened(path: Path) -> Iterator[BagFile]:
    with ExitStack() as temporary:
        plain = path
        if is_compressed(path):
            plain = Path(temporary.enter_context(TemporaryDirectory(prefix="whose-bag-")), path.stem)
            _unpack(path, plain)
        yield BagFile(plain, str(path))


def is_compressed(path: Path) -> bool:
    return path.suffix.lower() == ".zstd"


def _unpack(packed: Path, plain: Path) -> None:
    """As far as it goes."""
    try:
        with suppress(EOFError, zstd.ZstdError), plain.open("wb") as target, zstd.open(packed) as source:
            while block := source.read(_BLOCK):
                target.write(block)
    except OSError as error:
        raise InputError(f"cannot unpack {packed} ({error.strerror}); set TMPDIR to a folder with room") from None


def _unpacked(message: Message) -> Message:
    """ROS 2 can compress each message by itself."""
    if not message.is_ros1 and message.data.startswith(_ZSTD_MAGIC):
        with suppress(zstd.ZstdError):
            return message._replace(data=zstd.decompress(message.data))
    return message
