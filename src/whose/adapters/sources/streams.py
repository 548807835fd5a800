"""Live video that FFmpeg reads from the network."""

import time
from contextlib import closing

from whose.adapters.sources import cameras
from whose.adapters.sources.addresses import Address
from whose.adapters.sources.cameras import Camera, Connection
from whose.adapters.sources.captures import Capture
from whose.adapters.sources.frames import Shot
from whose.adapters.sources.refusals import for_status
from whose.ontology import times
from whose.ontology.times import SECOND

_MOST_BAD_PACKETS = 300


def decoded(address: Address, camera: Camera, status: int = 200) -> Connection:
    """`status` is what the server said to us. OpenCV does not tell why it fails."""
    with closing(Capture.of_video(address.with_login, is_remote=True)) as capture:
        if not capture.is_open:
            raise for_status(address, status)
        patience = cameras.OPENING_SECONDS
        while _grab(capture, camera, patience):
            yield Shot(times.now(), capture.develop)
            patience = cameras.SILENCE_SECONDS


def played(address: Address, camera: Camera) -> Connection:
    """A live playlist comes some seconds at a time, and is spread out again."""
    with closing(Capture.of_video(address.with_login, is_remote=True)) as capture:
        due, position = time.monotonic(), 0.0
        while _grab(capture, camera, cameras.SILENCE_SECONDS):
            step, position = (capture.position - position) / SECOND, capture.position
            due += step if 0 <= step <= 1 else 0
            camera.feed.stopping.wait(due - time.monotonic())
            yield Shot(times.now(), capture.develop)


def _grab(capture: Capture, camera: Camera, patience: float) -> bool:
    """OpenCV fails alike at the end and on a packet that cannot be decoded, such as those before a key frame."""
    deadline = time.monotonic() + patience
    for _ in range(_MOST_BAD_PACKETS):
        if camera.feed.stopping.is_set() or time.monotonic() >= deadline:
            break
        if capture.grab():
            # When a wait times out, FFmpeg gives up the old frame that it held back.
            return time.monotonic() < deadline
    return False
