"""Importing an optional part: with its telemetry off, and saying what to install if it is missing."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from whose.errors import ModelError


@contextmanager
def needing_vision() -> Iterator[None]:
    # The hub's client reads this when it is first imported.
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    try:
        yield
    except ImportError as error:
        advice = (
            "install OpenCV's system libraries (on Debian and Ubuntu: apt install libgl1 libglib2.0-0)"
            if ".so" in str(error)
            else 'in a clone of whose, run: pip install ".[vision]"'
        )
        raise ModelError(f"seeing needs the vision extra ({error}); {advice}") from error
