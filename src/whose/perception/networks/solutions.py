"""Running mediapipe's models: one call at a time, and without their chatter."""

import os
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

import numpy as np

from whose.perception.geometry import Floats, Image

_ONE_AT_A_TIME = threading.RLock()
"""For all the models together: each call swaps the process's warning filters, and may swap its standard error."""


class Solution:
    def __init__(self, build: Callable[[], Any]) -> None:
        self._has_found = False
        with _ONE_AT_A_TIME, _native_log_hidden():
            self._model = build()
            self(np.zeros((64, 64, 3), np.uint8))

    def __call__(self, image: Image) -> Any:
        with _ONE_AT_A_TIME, warnings.catch_warnings(), nullcontext() if self._has_found else _native_log_hidden():
            warnings.filterwarnings("ignore", module="google.protobuf")
            found = self._model.process(image)
            self._has_found |= bool(getattr(found, found._fields[0]))
            return found


def fractions(landmarks: Any) -> Floats:
    """Landmarks as fractions of the picture that they were found in."""
    return np.array([(each.x, each.y) for each in landmarks.landmark], np.float32)


@contextmanager
def _native_log_hidden() -> Iterator[None]:
    """mediapipe's C++ writes notes to standard error at start-up and at its first find, with no switch."""
    saved = os.dup(2)
    try:
        with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
