"""What `watch` sees, in windows and in video files. Run as a module, it is the process that has the windows."""

import io
import os
import pickle
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from queue import Empty, Queue
from typing import Any

import cv2
import numpy as np
from PIL import Image as Pillow
from PIL import ImageOps

from whose.adapters.drawings import COLOURS, Canvas
from whose.adapters.sources.captures import Capture, configure_opencv, is_utf8
from whose.adapters.sources.frames import Frame
from whose.errors import InputError, StoreError
from whose.ontology import times
from whose.ontology.processes import child_environment
from whose.ontology.times import SECOND, Milliseconds
from whose.perception.geometry import Box, Floats, Image, fitted
from whose.store.folder import is_a_store

_WIDTH, _HEIGHT, _DARK = 640, 480, 32
_LARGEST_WINDOW = 960
_RATE = 10
_LONGEST_STILL = 3 * SECOND
_FORMATS = ".mp4", ".mkv", ".avi", ".mov"
_SPARE_BYTES = 20_000_000
_QUIT_KEYS = ord("q"), ord("Q"), 27
_READY, _QUIT = b"ready\n", b"quit\n"

_Labelled = Sequence[tuple[Box, str, int]]
_Focus = Floats | Sequence[float] | None


class Monitor:
    """Entering it checks the display and the files. With neither `show` nor `save` it does nothing."""

    def __init__(self, show: bool, save: str | os.PathLike[str] | None, names: Sequence[str]) -> None:
        self._wants_windows, self._save, self._names = show, save, list(names)
        self._windows: _Windows | None = None
        self._films: list[_Film] = []
        self._shapes: dict[int, tuple[int, ...]] = {}
        self._notices: dict[int, str] = {}
        self._opened = ExitStack()

    def __enter__(self) -> "Monitor":
        with ExitStack() as opened:
            if self._save is not None:
                for path in _targets(self._save, len(self._names)):
                    self._films.append(opened.enter_context(closing(_Film(path))))
            if self._wants_windows:
                self._windows = opened.enter_context(closing(_Windows()))
            self._opened = opened.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._opened.close()

    @property
    def is_on(self) -> bool:
        return bool(self._windows or self._films)

    def draw(
        self, index: int, frame: Frame, labelled: _Labelled = (), window: Box | None = None, focus: _Focus = None
    ) -> None:
        """Boxes with a label and a colour's number, where the detector looked, and the point that attention is on."""
        if self.is_on:
            self._shapes[index] = frame.image.shape
            self._notices.pop(index, None)
            self._put(index, frame.time, _drawn(frame, labelled, window, focus))

    def blank(self, index: int, time: Milliseconds, text: str) -> None:
        """For a private or broken moment. It stays until the next frame, and repeating it adds nothing to a video."""
        if self.is_on and self._notices.get(index) != text:
            self._notices[index] = text
            canvas = Canvas(np.full(self._shapes.get(index, (_HEIGHT, _WIDTH, 3)), _DARK, np.uint8), _WIDTH)
            canvas.caption(text, 0.5, 0.5)
            self._put(index, time, canvas)

    def end(self, index: int) -> None:
        """Finishes one source's video and closes its window, so that a long list of files holds few open."""
        if self._films:
            self._films[index].close()
        if self._windows:
            self._windows.show(index, "", None)

    def _put(self, index: int, time: Milliseconds, canvas: Canvas) -> None:
        _stamp(canvas, time)
        # Only a real frame can tell a video its size.
        if self._films and index in self._shapes:
            self._films[index].add(time, canvas.picture)
        if self._windows:
            self._windows.show(index, f"whose: {self._names[index]}", _bgr(canvas.picture))


def as_jpeg(frame: Frame, labelled: _Labelled, window: Box | None, focus: _Focus) -> bytes:
    """What `Monitor.draw` would show."""
    _stamp(canvas := _drawn(frame, labelled, window, focus), frame.time)
    canvas.picture.save(file := io.BytesIO(), "jpeg", quality=80)
    return file.getvalue()


def _drawn(frame: Frame, labelled: _Labelled, window: Box | None, focus: _Focus) -> Canvas:
    canvas = Canvas(frame.image, _WIDTH)
    if window is not None:
        canvas.outline(window)
    for box, _, colour in labelled:
        canvas.box(box, COLOURS[colour % len(COLOURS)])
    for box, label, colour in labelled:
        if label:
            canvas.label(label, box, COLOURS[colour % len(COLOURS)])
    if focus is not None:
        canvas.ring(np.asarray(focus, np.float32))
    return canvas


def _stamp(canvas: Canvas, time: Milliseconds) -> None:
    canvas.caption(f"{times.to_datetime(time).astimezone():%Y-%m-%d %H:%M:%S}", 0, 1)


def _targets(save: str | os.PathLike[str], count: int) -> list[Path]:
    path = Path(save).expanduser().absolute()
    if path.suffix.lower() not in _FORMATS:
        raise InputError(f"cannot save a video as {save}; end its name with {' or '.join(_FORMATS)}")
    if not is_utf8(path):
        raise InputError(f"the name {str(path)!a} is not valid UTF-8; choose another")
    if any(map(is_a_store, path.parent.resolve().joinpath("video").parents[:2])):
        raise InputError(f"{save} is inside a knowledge base's folder; write it somewhere else")
    return [path] if count == 1 else [path.with_stem(f"{path.stem}-{n}") for n in range(1, count + 1)]


class _Film:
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
        self._time, self._picture = time, _bgr(picture)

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


class _Windows:
    """They are in a process of their own, because Qt aborts without a display, and freezes during inference."""

    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=Path(__file__).parents[2],
            env=child_environment(),
            start_new_session=True,
        )
        self._were_quit, self._is_over = threading.Event(), threading.Event()
        self._can_signal = threading.current_thread() is threading.main_thread()
        assert self._process.stdout
        if _READY not in self._process.stdout:
            self._process.communicate()
            raise InputError(
                "cannot open a window; check that there is a display (DISPLAY, or ssh -X) and, on Debian and Ubuntu, "
                "that libsm6 is installed. Or save a video instead"
            )
        threading.Thread(target=self._wait_for_quit, name="whose-windows", daemon=True).start()

    def show(self, index: int, title: str, picture: Image | None) -> None:
        if picture is not None and self._were_quit.is_set() and not self._is_over.is_set():
            self._is_over.set()
            raise KeyboardInterrupt
        assert self._process.stdin
        with suppress(BrokenPipeError):
            pickle.dump((index, title, picture), self._process.stdin, pickle.HIGHEST_PROTOCOL)
            self._process.stdin.flush()

    def close(self) -> None:
        self._is_over.set()
        self._process.kill()
        self._process.wait()
        assert self._process.stdin
        with suppress(BrokenPipeError):
            self._process.stdin.close()

    def _wait_for_quit(self) -> None:
        """If the display is lost, watching goes on."""
        assert self._process.stdout
        with self._process.stdout as said:
            if _QUIT not in said:
                return
        self._were_quit.set()
        # While all sources are broken, no frame comes by to carry the interrupt.
        if not self._is_over.wait(1) and self._can_signal and callable(signal.getsignal(signal.SIGINT)):
            self._is_over.set()
            os.kill(os.getpid(), signal.SIGINT)


def _bgr(picture: Pillow.Image) -> Image:
    return np.frombuffer(picture.tobytes("raw", "BGR"), np.uint8).reshape(picture.height, picture.width, 3)


def _serve_windows() -> None:
    cv2.namedWindow("trial")
    cv2.destroyWindow("trial")
    os.write(sys.stdout.fileno(), _READY)
    sent: Queue[tuple[int, str, Image | None]] = Queue(maxsize=16)

    def receive() -> None:
        try:
            while True:
                sent.put(pickle.load(sys.stdin.buffer))
        finally:
            os._exit(0)

    threading.Thread(target=receive, daemon=True).start()
    shown: set[str] = set()
    while cv2.pollKey() not in _QUIT_KEYS and all(map(_is_visible, shown)):
        with suppress(Empty):
            messages = [sent.get(timeout=0.05), *(sent.get() for _ in range(sent.qsize()))]
            for name, (title, picture) in {str(index): (title, picture) for index, title, picture in messages}.items():
                _update_window(name, title, picture, shown)
    os.write(sys.stdout.fileno(), _QUIT)
    os._exit(0)


def _update_window(name: str, title: str, picture: Image | None, shown: set[str]) -> None:
    if picture is None:
        if name in shown:
            cv2.destroyWindow(name)
            shown.remove(name)
        return
    if name not in shown:
        # A window that is resized as it appears sometimes stays unpainted.
        cv2.namedWindow(name, cv2.WINDOW_AUTOSIZE | cv2.WINDOW_GUI_NORMAL)
        cv2.setWindowTitle(name, title.encode(errors="replace").decode())
        shown.add(name)
    cv2.imshow(name, fitted(picture, min(max(picture.shape), _LARGEST_WINDOW)))


def _is_visible(window: str) -> bool:
    try:
        return cv2.getWindowProperty(window, cv2.WND_PROP_VISIBLE) >= 1
    except cv2.error:
        return False


if __name__ == "__main__":
    _serve_windows()
