"""Video files of what is shown."""

import os
import shutil
from contextlib import closing
from pathlib import Path
from typing import Any

import cv2
from PIL import Image as Pillow
from PIL import ImageOps

from whose.adapters.showing.marks import as_bgr
from whose.adapters.sources.captures import Capture, configure_opencv, is_utf8
from whose.errors import InputError, StoreError
from whose.ontology.times import SECOND, Milliseconds
from whose.perception.geometry import Image
from whose.store.folder import is_a_store

_RATE = 10
_LONGEST_STILL = 3 * SECOND
_FORMATS = ".mp4", ".mkv", ".avi", ".mov"
_SPARE_BYTES = 20_000_000


def film_paths(save: str | os.PathLike[str], count: int) -> list[Path]:
    path = Path(save).expanduser().absolute()
    if path.suffix.lower() not in _FORMATS:
        raise InputError(f"cannot save a video as {save}; end its name with {' or '.join(_FORMATS)}")
    if not is_utf8(path):
        raise InputError(f"the name {str(path)!a} is not valid UTF-8; choose another")
    if any(map(is_a_store, path.parent.resolve().joinpath("video").parents[:2])):
        raise InputError(f"{save} is inside a knowledge base's folder; write it somewhere else")
    return [path] if count == 1 else [path.with_stem(f"{path.stem}-{n}") for n in range(1, count + 1)]


class Film:
    """A video file has a steady rate, so each picture is repeated until the next is due."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._writer: Any = None
        self._picture: Image | None = None
        self._time, self._length, self._written, self._is_closed = 0, 0, 0, False
        try:
            self._check_room()
            path.touch(0o600, exist_ok=False)
        except FileExistsError:
            raise InputError(f"{path} is there already; choose another name") from None
        except StoreError:
            raise
        except OSError as error:
            raise InputError(f"cannot write {path} ({error.strerror}); check the folder") from None

    def add(self, time: Milliseconds, picture: Pillow.Image) -> None:
        if self._picture is None:
            self._open(picture.size)
        else:
            self._check_room()
            self._length += min(max(time - self._time, 0), _LONGEST_STILL)
            while self._written < round(self._length * _RATE / SECOND):
                self._write()
            if picture.size != (size := (self._picture.shape[1], self._picture.shape[0])):
                picture = ImageOps.pad(picture, size)
        self._time, self._picture = time, as_bgr(picture)

    def close(self) -> None:
        if self._is_closed:
            return
        self._is_closed = True
        if self._picture is None:
            self._path.unlink(missing_ok=True)
            return
        self._write()
        self._writer.release()
        self._picture = None
        # OpenCV does not say when a write fails. Ctrl-C may have come between a write and its count.
        with closing(Capture.of_video(str(self._path))) as saved:
            if (saved.total or 0) < self._written and self._path.exists():
                raise self._unwritable()

    def _open(self, size: tuple[int, int]) -> None:
        configure_opencv()
        # OpenCV's wheels have no H.264 encoder.
        self._writer = cv2.VideoWriter(str(self._path), cv2.CAP_FFMPEG, cv2.VideoWriter.fourcc(*"mp4v"), _RATE, size)
        if not self._writer.isOpened():
            raise self._unwritable()

    def _write(self) -> None:
        self._writer.write(self._picture)
        self._written += 1

    def _check_room(self) -> None:
        """It stops while there is still room to finish the file, and for the store to keep what was seen."""
        if shutil.disk_usage(self._path.parent).free < _SPARE_BYTES:
            raise StoreError(f"cannot write more of {self._path}, as its disk is full; make room, or save elsewhere")

    def _unwritable(self) -> StoreError:
        return StoreError(f"could not write all of {self._path}; check its disk's space")
