"""Video files and webcams, as timed frames."""

import logging
import os
import threading
from collections.abc import Generator
from pathlib import Path
from queue import Queue
from typing import Any

import cv2

from whose.errors import InputError
from whose.ontology import times
from whose.ontology.times import SECOND, Milliseconds
from whose.perception.geometry import Box, Image, fitted

Frame = tuple[Milliseconds, Image]
Frames = Generator[Frame, None, None]

_LARGEST_FRAME = 1920
_USUAL_RATE = 30

_log = logging.getLogger(__name__)


def video_source(source: str | os.PathLike[str] | int, start: Milliseconds | None) -> "Recording | Webcam":
    """A number, or a device such as /dev/video0, is a webcam. Anything else is a file, never an address."""
    is_number = isinstance(source, int) or (isinstance(source, str) and source.isdecimal())
    if not is_number and not Path(str(source)).is_char_device():
        return Recording(Path(str(source)), start)
    if start is not None:
        raise InputError("a webcam shows the present; leave out the start time")
    return Webcam(int(str(source)) if is_number else str(source))


class Recording:
    """Without a `start`, it ended when its file was last changed. So watching it again adds no sighting."""

    is_live = False

    def __init__(self, path: Path, start: Milliseconds | None = None) -> None:
        self._path, self._start = path, start
        self.frames_read = 0
        self.total: int | None = None

    def frames(self, per_second: float) -> Frames:
        """Opens the file at once, so that a bad one is reported before any model is loaded."""
        if not self._path.is_file():
            raise InputError(f"there is no video {self._path}; check the path")
        capture = _open(str(self._path.absolute()), cv2.CAP_FFMPEG)
        capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        if not capture.grab():
            raise InputError(f"{self._path} is not a video that can be read; convert it to MP4")
        self.total = max(int(capture.get(cv2.CAP_PROP_FRAME_COUNT)), 0) or None
        return self._read(capture, round(SECOND / per_second))

    def _read(self, capture: Any, interval: Milliseconds) -> Frames:
        rate = capture.get(cv2.CAP_PROP_FPS) or _USUAL_RATE
        ended = self._path.stat().st_mtime_ns // 1_000_000
        start = max(ended - round((self.total or 0) / rate * SECOND), 0) if self._start is None else self._start
        due = 0
        try:
            while True:
                offset = round(capture.get(cv2.CAP_PROP_POS_MSEC) or self.frames_read / rate * SECOND)
                self.frames_read += 1
                if offset >= due and (picture := capture.retrieve()[1]) is not None:
                    due = offset - offset % interval + interval
                    yield start + offset, _rgb(picture)
                if not capture.grab():
                    break
        finally:
            capture.release()
        if self.frames_read < 0.9 * (self.total or 0):
            _log.warning("%s breaks off after %d of its %d frames.", self._path, self.frames_read, self.total)


class Webcam:
    """Reads on a thread of its own and hands over only the newest frame, so that it never lags."""

    is_live = True
    total = None

    def __init__(self, device: int | str) -> None:
        self._device = device
        self.frames_read = 0

    def frames(self, per_second: float) -> Frames:
        capture = _open(self._device, cv2.CAP_ANY)
        if not capture.isOpened():
            raise InputError(f"cannot open camera {self._device}; check that it is plugged in and not in use")
        return self._read(capture, round(SECOND / per_second))

    def _read(self, capture: Any, interval: Milliseconds) -> Frames:
        wanted, stopping = threading.Event(), threading.Event()
        handed: Queue[Frame | None] = Queue()

        def keep_up() -> None:
            due = 0
            try:
                while not stopping.is_set() and capture.grab():
                    self.frames_read += 1
                    now = times.now()
                    if wanted.is_set() and now >= due and (picture := capture.retrieve()[1]) is not None:
                        wanted.clear()
                        due = now + interval
                        handed.put((now, _rgb(picture)))
            finally:
                capture.release()
                handed.put(None)

        reader = threading.Thread(target=keep_up, daemon=True)
        reader.start()
        try:
            wanted.set()
            while frame := handed.get():
                yield frame
                wanted.set()
        finally:
            stopping.set()
            reader.join(timeout=5)
        raise InputError(f"camera {self._device} stopped sending; what it saw is kept. Check its cable")


def _open(source: int | str, backend: int) -> Any:
    """Our messages take the place of those that OpenCV and FFmpeg would print."""
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    level = cv2.setLogLevel(0)
    try:
        return cv2.VideoCapture(source, backend)
    finally:
        cv2.setLogLevel(level)


def _rgb(picture: Any) -> Image:
    image: Any = cv2.cvtColor(picture, cv2.COLOR_BGR2RGB)
    return fitted(image, _LARGEST_FRAME) if Box.of(image).size > _LARGEST_FRAME else image
