"""Reading a bag's file from its start, with no index: all that is left of one that was cut off or damaged."""

import io
import sqlite3
import struct
from collections.abc import Generator
from contextlib import closing, suppress
from pathlib import Path
from typing import BinaryIO

from rosbags.rosbag1 import reader as ros1
from rosbags.rosbag2 import storage_mcap as mcap
from rosbags.typesys.msg import normalize_msgtype

from whose.adapters.ros.messages import Message

Recorded = Generator[tuple[str, Message], None, None]
"""Messages, each after its topic."""

ROS1_MAGIC, MCAP_MAGIC, SQLITE_MAGIC = b"#ROSBAG V2.0\n", b"\x89MCAP0\r\n", b"SQLite format 3\0"

_SCHEMA, _CHANNEL, _MESSAGE, _CHUNK = 3, 4, 5, 6
"""The kinds of record, https://mcap.dev/spec."""
_LARGEST_RECORD = 2**30


def from_ros1(path: Path) -> Recorded:
    connections: dict[int, tuple[str, str]] = {}

    def read(file: BinaryIO) -> Recorded:
        # Libraries report damage with errors of every kind. What follows a damaged chunk is still read.
        with suppress(Exception):
            while True:
                header, size = ros1.Header.read(file), ros1.read_uint32(file)
                kind, body = header.get_uint8("op"), file.read(min(size, _LARGEST_RECORD))
                with suppress(Exception):
                    if kind == ros1.RecordType.CHUNK:
                        yield from read(io.BytesIO(ros1.decompressors[header.get_string("compression")](body)))
                    elif kind == ros1.RecordType.CONNECTION:
                        about = ros1.Header.read(io.BytesIO(struct.pack("<I", size) + body))
                        topic, form = header.get_string("topic"), normalize_msgtype(about.get_string("type"))
                        connections[header.get_uint32("conn")] = topic, form
                    elif kind == ros1.RecordType.MSGDATA and len(body) == size:
                        topic, form = connections[header.get_uint32("conn")]
                        yield topic, Message(form, body, header.get_time("time"), is_ros1=True)

    with path.open("rb") as file:
        file.seek(len(ROS1_MAGIC))
        yield from read(file)


def from_mcap(path: Path) -> Recorded:
    schemas: dict[int, str] = {}
    channels: dict[int, tuple[str, str, bool]] = {}

    def read(file: BinaryIO) -> Recorded:
        while len(head := file.read(9)) == 9 and (size := int.from_bytes(head[1:], "little")) <= _LARGEST_RECORD:
            kind, record = head[0], io.BytesIO(file.read(size))
            with suppress(Exception):
                if kind == _SCHEMA:
                    (number,) = struct.unpack("<H", record.read(2))
                    schemas[number] = normalize_msgtype(mcap.read_string(record))
                elif kind == _CHANNEL:
                    number, schema = struct.unpack("<HH", record.read(4))
                    channels[number] = mcap.read_string(record), schemas[schema], mcap.read_string(record) == "ros1"
                elif kind == _MESSAGE and len(record.getbuffer()) == size:
                    channel, logged = struct.unpack("<H4xQ8x", record.read(22))
                    topic, form, is_ros1 = channels[channel]
                    yield topic, Message(form, record.read(), logged, is_ros1)
                elif kind == _CHUNK:
                    unpacked_size, checksum = struct.unpack("<16xQI", record.read(28))
                    compression, packed = mcap.read_string(record), record.read()[8:]
                    is_cut = not compression and len(packed) < unpacked_size
                    unpacked = packed if is_cut else mcap.decompress(packed, compression, unpacked_size, checksum)
                    yield from read(io.BytesIO(unpacked))

    with path.open("rb") as file:
        file.seek(len(MCAP_MAGIC))
        yield from read(file)


def from_sqlite(path: Path) -> Recorded:
    address = f"{path.absolute().as_uri()}?{'mode=ro' if has_a_log(path) else 'immutable=1'}"
    with suppress(sqlite3.Error), closing(sqlite3.connect(address, uri=True)) as database:
        # Only so does SQLite open a file that is shorter than its header says. Nothing can be written.
        database.execute("PRAGMA writable_schema = ON")
        topics = {number: named for number, *named in database.execute("SELECT id, name, type FROM topics")}
        for number, logged, data in database.execute("SELECT topic_id, timestamp, data FROM messages ORDER BY id"):
            if number in topics and isinstance(data, bytes) and isinstance(logged, int):
                yield topics[number][0], Message(topics[number][1], data, logged)


def has_a_log(database: Path) -> bool:
    """A recorder that was killed leaves its last messages beside the database."""
    return database.with_name(f"{database.name}-wal").exists()
