"""Saying what to install when an optional part is missing."""

from collections.abc import Iterator
from contextlib import contextmanager

from whose.errors import ModelError


@contextmanager
def needing_vision() -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        advice = (
            "install OpenCV's system libraries (on Debian and Ubuntu: apt install libgl1 libglib2.0-0)"
            if ".so" in str(error)
            else 'in a clone of whose, run: pip install ".[vision]"'
        )
        raise ModelError(f"seeing needs the vision extra ({error}); {advice}") from error
