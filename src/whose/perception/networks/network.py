"""A network by its name, on the runtime that suits the machine."""

import ctypes
import json
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal

import numpy as np

from whose.errors import ModelError
from whose.perception.geometry import Floats, Image
from whose.perception.models import fingerprint
from whose.perception.networks.files import CONFIG, WEIGHTS, loading

Task = Literal["detector", "classifier", "embedder"]
Run = Callable[[Image], Sequence[Floats]]
"""From a batch of RGB pictures to the network's outputs."""


class Network:
    """A detector gives logits and boxes, a classifier logits, and an embedder its patches and its pooled output."""

    def __init__(self, name: str, task: Task) -> None:
        with loading(name, f"WHOSE_{task.upper()}") as folder:
            names = json.loads((folder / CONFIG).read_bytes()).get("id2label", {})
            self.labels: dict[int, str] = {int(number): label for number, label in names.items()}
            self.fingerprint = fingerprint(folder / WEIGHTS)
            self._run = _on_the_chosen_runtime(folder.absolute(), task)

    def __call__(self, pictures: Sequence[Image]) -> Sequence[Floats]:
        """The pictures are of one size."""
        return self._run(np.stack(pictures))


def chosen_runtime() -> str:
    runtime = os.environ.get("WHOSE_RUNTIME", "").strip().lower() or ("cuda" if _has_cuda() else "openvino")
    if runtime not in ("openvino", "cuda", "torch"):
        raise ModelError(f"there is no runtime {runtime!r}; set WHOSE_RUNTIME to openvino, cuda or torch, or unset it")
    if runtime == "cuda" and not _has_cuda():
        raise ModelError("PyTorch finds no CUDA device; install its CUDA build and the driver, or unset WHOSE_RUNTIME")
    return runtime


def _on_the_chosen_runtime(folder: Path, task: Task) -> Run:
    runtime = chosen_runtime()
    if runtime == "openvino":
        from whose.perception.networks.on_openvino import OnOpenVino

        return OnOpenVino(folder, task)
    from whose.perception.networks.on_torch import OnTorch

    return OnTorch(folder, task, "cuda" if runtime == "cuda" else "cpu")


def _has_cuda() -> bool:
    """The driver is asked first, as PyTorch takes seconds to load."""
    try:
        ctypes.CDLL("libcuda.so.1")
    except OSError:
        return False
    import torch

    return torch.cuda.is_available()
