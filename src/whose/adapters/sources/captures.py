"""OpenCV's video reader, kept quiet and cheap."""

import atexit
import ctypes
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import cv2

from whose.adapters.sources import cameras
from whose.adapters.sources.frames import Frame, capped
from whose.ontology.times import SECOND, Milliseconds

_USUAL_RATE = 30
_MOST_PIXELS_FOR_ONE_THREAD = 1920 * 1088
_AS_MANY_AS_CORES = 0
_QUIET = -8

_inside_opencv: set[threading.Thread] = set()


class Capture:
    """For one thread at a time."""

    def __init__(self, source: int | str, *settings: Any) -> None:
        configure_opencv()
        with _waiting():
            self._capture = cv2.VideoCapture(source, *settings)

    @classmethod
    def of_video(cls, location: str, *, is_remote: bool = False) -> "Capture":
        """An absolute path or an address. FFmpeg lets a file refer only to files, so a playlist fetches nothing."""
        opening, silence = (round(each * SECOND) for each in (cameras.OPENING_SECONDS, cameras.SILENCE_SECONDS))
        timeouts = [cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, opening, cv2.CAP_PROP_READ_TIMEOUT_MSEC, silence] * is_remote
        # More threads cost more CPU in all, and each holds a frame back.
        video = cls(location, cv2.CAP_FFMPEG, [*timeouts, cv2.CAP_PROP_N_THREADS, 1])
        if video._pixels > _MOST_PIXELS_FOR_ONE_THREAD:
            video.close()
            video = cls(location, cv2.CAP_FFMPEG, [*timeouts, cv2.CAP_PROP_N_THREADS, _AS_MANY_AS_CORES])
        video._capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        return video

    @property
    def is_open(self) -> bool:
        return self._capture.isOpened()

    @property
    def total(self) -> int | None:
        return max(int(self._capture.get(cv2.CAP_PROP_FRAME_COUNT)), 0) or None

    @property
    def rate(self) -> float:
        return self._capture.get(cv2.CAP_PROP_FPS) or _USUAL_RATE

    @property
    def position(self) -> float:
        """Of the grabbed frame, in milliseconds. It is 0 if the video does not say."""
        return self._capture.get(cv2.CAP_PROP_POS_MSEC)

    @property
    def _pixels(self) -> float:
        return self._capture.get(cv2.CAP_PROP_FRAME_WIDTH) * self._capture.get(cv2.CAP_PROP_FRAME_HEIGHT)

    def grab(self) -> bool:
        with _waiting():
            return self._capture.grab()

    def develop(self, time: Milliseconds) -> Frame | None:
        picture: Any = self._capture.retrieve()[1]
        if picture is None:
            return None
        image: Any = cv2.cvtColor(picture, cv2.COLOR_BGR2RGB)
        return capped(time, image)

    def close(self) -> None:
        with _waiting():
            self._capture.release()


def configure_opencv() -> None:
    """For the whole process, as OpenCV has no other way. Its messages and FFmpeg's would show passwords."""
    cv2.setLogLevel(0)
    if os.environ.get("OPENCV_FFMPEG_LOGLEVEL") != str(_QUIET):
        os.environ["OPENCV_FFMPEG_LOGLEVEL"] = str(_QUIET)
    # That is read at the first video only, which the program that calls us may have opened already.
    with suppress(AttributeError, OSError):
        ctypes.CDLL(cv2._native.__file__).av_log_set_level(_QUIET)  # type: ignore[attr-defined]
    os.environ.setdefault("OPENCV_FFMPEG_CAPTURE_OPTIONS", "rtsp_transport;tcp|allowed_media_types;video")
    # Else one lock is held while any video opens, and a camera that hangs keeps the others from reconnecting.
    os.environ.setdefault("OPENCV_FFMPEG_IS_THREAD_SAFE", "1")


def is_utf8(path: str | os.PathLike[str]) -> bool:
    """OpenCV crashes on a name that is not."""
    return not any("\ud800" <= letter <= "\udfff" for letter in os.fspath(path))


@contextmanager
def _waiting() -> Iterator[None]:
    _inside_opencv.add(thread := threading.current_thread())
    try:
        yield
    finally:
        _inside_opencv.discard(thread)


@atexit.register
def _outwait_opencv() -> None:
    """A thread that came back from OpenCV while Python shuts down would abort the process."""
    for thread in _inside_opencv.copy() - {threading.current_thread()}:
        thread.join(2 * cameras.OPENING_SECONDS)
