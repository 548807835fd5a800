"""What the networks from `transformers` share: loading one from a folder, and feeding it pictures."""

import inspect
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import torch
from torch.utils._pytree import tree_map_only
from transformers.utils import logging

from whose.errors import ModelError
from whose.perception.models import model_folder

if TYPE_CHECKING:  # Hearing loads a network too, and has no OpenCV.
    from whose.perception.geometry import Image

WEIGHTS = "model.safetensors"
_PREPROCESSING = "preprocessor_config.json"
_ANY_SIZE = "interpolate_pos_encoding"


@contextmanager
def loading(name: str, setting: str, more_files: Sequence[str] = ()) -> Iterator[Path]:
    """The model's folder. While the block runs, `transformers` is quiet and its failures are ours."""
    folder = model_folder(name, ["config.json", WEIGHTS, _PREPROCESSING, *more_files], setting)
    try:
        with quietly():
            yield folder
    except ModelError:
        raise
    except Exception as error:
        cause = str(error).strip().partition("\n")[0][:160]
        raise ModelError(f"cannot load {name} ({cause}); set {setting} to a model of the right kind") from error


@contextmanager
def quietly() -> Iterator[None]:
    verbosity, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if had_bars:
            logging.enable_progress_bar()


class Network:
    """Runs a model on pictures of one size. The library's own image processors would need torchvision."""

    def __init__(self, model: Any, folder: Path, coarse_part: Any = None) -> None:
        """`coarse_part` runs in 16 bits on a CPU that has instructions for them. By default it is the whole model."""
        preprocessing = json.loads((folder / _PREPROCESSING).read_text())
        normalises = preprocessing.get("do_normalize", True)
        self._mean = torch.tensor(preprocessing["image_mean"] if normalises else [0.0] * 3).view(3, 1, 1)
        self._spread = torch.tensor(preprocessing["image_std"] if normalises else [1.0] * 3).view(3, 1, 1)
        self._model = model.eval().to(memory_format=torch.channels_last)
        self._options = dict.fromkeys({_ANY_SIZE} & inspect.signature(model.forward).parameters.keys(), True)
        if torch.cpu._is_avx512_bf16_supported():
            _run_in_16_bits(coarse_part or model)

    def __call__(self, images: Sequence["Image"]) -> Any:
        pixels = torch.from_numpy(np.stack(images)).permute(0, 3, 1, 2) / 255
        with torch.inference_mode():
            return self._model(pixel_values=(pixels - self._mean) / self._spread, **self._options)


def _run_in_16_bits(part: Any) -> None:
    """What goes in and what comes out stays in 32 bits."""

    def cast(values: Any, to: torch.dtype) -> Any:
        return tree_map_only(torch.Tensor, lambda each: each.to(to) if each.is_floating_point() else each, values)

    part.to(torch.bfloat16)
    part.register_forward_pre_hook(lambda _, *given: cast(given, torch.bfloat16), with_kwargs=True)
    part.register_forward_hook(lambda _, __, made: cast(made, torch.float32))
