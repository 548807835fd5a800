"""Importing an optional part: with its telemetry off, and saying what to install if it is missing."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager


def needing_vision() -> AbstractContextManager[None]:
    return needing("vision")


def needing_speech() -> AbstractContextManager[None]:
    return needing("speech")


def needing_voice() -> AbstractContextManager[None]:
    return needing("voice")


def needing_mcp() -> AbstractContextManager[None]:
    return needing("mcp")


def needing_trees() -> AbstractContextManager[None]:
    return needing("trees")


@contextmanager
def needing(extra: str) -> Iterator[None]:
    _configure_libraries()
    try:
        yield
    except ImportError as error:
        from whose.ontology.installing import missing_extra

        raise missing_extra(extra, error) from error


def _configure_libraries() -> None:
    """Each variable is read when its library is first imported."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    # ONNX Runtime, which runs Piper, would report to Microsoft.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    # PyTorch's threads would spin while they wait, which is far slower beside a robot's other programs.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
