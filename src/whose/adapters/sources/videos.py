"""Video files."""

import logging
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

from whose.adapters.sources.captures import Capture, is_utf8
from whose.adapters.sources.frames import Shot, Shots
from whose.adapters.sources.source import Source
from whose.errors import InputError
from whose.ontology.times import SECOND, Milliseconds

_log = logging.getLogger(__name__)


class Video(Source):
    """Without a `start`, it `ended` when its file was last changed. So watching it again adds no sighting."""

    def __init__(
        self, name: str, capture: Callable[[], Capture], start: Milliseconds | None, ended: Milliseconds, advice: str
    ) -> None:
        self._capture = capture
        # It is opened again when its turn comes, as there may be hundreds.
        with closing(capture()) as video:
            if not video.grab():
                raise InputError(f"{name} is not a video that can be read; {advice}")
            length = round((video.total or 0) / video.rate * SECOND)
            super().__init__(name, max(ended - length, 0) if start is None else start, video.total)

    def _shots(self) -> Shots:
        with closing(self._capture()) as video:
            count, rate = 0, video.rate
            while video.grab():
                yield Shot((self.start or 0) + round(video.position or count / rate * SECOND), video.develop)
                count += 1
        if count < 0.9 * (self.total or 1):
            _log.warning("%s breaks off after %d of its %s frames.", self.name, count, self.total or "many")


def video_file(path: Path, start: Milliseconds | None) -> Video:
    if not is_utf8(location := str(path.absolute())):
        raise InputError(f"the name {location!a} is not valid UTF-8; rename it")
    ended = path.stat().st_mtime_ns // 1_000_000
    return Video(str(path), partial(Capture.of_video, location), start, ended, "convert it to MP4")
