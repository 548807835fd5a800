"""Importing an optional part: with its telemetry off, and saying what to install if it is missing."""

import os
from collections.abc import Iterator
from contextlib import contextmanager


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
