"""The program that has the windows. It says when it is ready, and when the user has quit."""

import os
import pickle
import sys
import threading
from contextlib import suppress
from queue import Empty, Queue

import cv2

from whose.perception.geometry import Image, fitted

READY, QUIT = b"ready\n", b"quit\n"

_LARGEST_WINDOW = 960
_QUIT_KEYS = ord("q"), ord("Q"), 27


def _serve_windows() -> None:
    cv2.namedWindow("trial")
    cv2.destroyWindow("trial")
    os.write(sys.stdout.fileno(), READY)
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
    os.write(sys.stdout.fileno(), QUIT)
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
