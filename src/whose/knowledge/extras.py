"""Importing an optional part: with its telemetry off, and saying what to install if it is missing."""

import os
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from whose.errors import ModelError


@contextmanager
def needing_vision() -> Iterator[None]:
    _configure_libraries()
    try:
        yield
    except ImportError as error:
        advice = 'in a clone of whose, run: pip install ".[vision]"'
        if sys.version_info >= (3, 13):
            advice = f"it needs Python 3.10 to 3.12. With one of those, {advice}"
        elif ".so" in str(error):
            advice = "install OpenCV's system libraries (on Debian and Ubuntu: apt install libgl1 libglib2.0-0)"
        raise ModelError(f"seeing needs the vision extra ({error}); {advice}") from error


def needing_speech() -> AbstractContextManager[None]:
    return _needing("speech", "hearing")


def needing_voice() -> AbstractContextManager[None]:
    return _needing("voice", "speaking")


def needing_mcp() -> AbstractContextManager[None]:
    return _needing("mcp", "serving MCP, on Python 3.11 or later,")


def needing_trees() -> AbstractContextManager[None]:
    return _needing("trees", "a behaviour tree")


@contextmanager
def _needing(extra: str, purpose: str) -> Iterator[None]:
    _configure_libraries()
    try:
        yield
    except ImportError as error:
        raise ModelError(
            f'{purpose} needs the {extra} extra ({error}); in a clone of whose, run: pip install ".[{extra}]"'
        ) from error


def _configure_libraries() -> None:
    """Each variable is read when its library is first imported."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    # ONNX Runtime, which runs Piper, would report to Microsoft.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    # PyTorch's threads would spin while they wait, which is far slower beside a robot's other programs.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
