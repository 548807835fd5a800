"""Models from `transformers`, as stages that take bytes of RGB and give plain tensors."""

import inspect
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import torch
from transformers.utils import logging

from whose.errors import ModelError
from whose.perception.networks.files import PREPROCESSING, WEIGHTS

if TYPE_CHECKING:
    from whose.perception.networks.network import Task

_ANY_SIZE = "interpolate_pos_encoding"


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


def load_stages(folder: Path, task: "Task") -> list[torch.nn.Module]:
    """Each feeds the next. The first may run in 16 bits; boxes would be off by pixels, so they get a second."""
    from transformers import AutoModel, AutoModelForImageClassification

    with quietly():
        if task == "classifier":
            return [_FromPixels(AutoModelForImageClassification.from_pretrained(folder), ["logits"], folder).eval()]
        if task == "embedder":
            outputs = ["last_hidden_state", "pooler_output"]
            return [_FromPixels(AutoModel.from_pretrained(folder), outputs, folder).eval()]
        detr = _load_detr(folder)
    backbone, detr.model.backbone.model = detr.model.backbone.model, _AlreadyFeatures()
    return [_FromPixels(backbone, ["feature_maps"], folder).eval(), _Stage(detr, ["logits", "pred_boxes"]).eval()]


class _Stage(torch.nn.Module):
    def __init__(self, model: Any, outputs: Sequence[str]) -> None:
        super().__init__()
        self.model, self._outputs = model, outputs
        self._options = dict.fromkeys({_ANY_SIZE} & inspect.signature(model.forward).parameters.keys(), True)

    def forward(self, values: torch.Tensor) -> tuple[torch.Tensor, ...]:
        made = self.model(pixel_values=values, **self._options)
        return tuple(made[name][-1] if name == "feature_maps" else made[name] for name in self._outputs)


class _FromPixels(_Stage):
    """The library's own image processors would need torchvision."""

    def __init__(self, model: Any, outputs: Sequence[str], folder: Path) -> None:
        super().__init__(model, outputs)
        preprocessing = json.loads((folder / PREPROCESSING).read_bytes())
        normalises = preprocessing.get("do_normalize", True)
        mean, spread = (preprocessing["image_mean"], preprocessing["image_std"]) if normalises else ([0] * 3, [1] * 3)
        self.mean, self.spread = (torch.nn.Buffer(255.0 * torch.tensor(each).view(3, 1, 1)) for each in (mean, spread))

    def forward(self, values: torch.Tensor) -> tuple[torch.Tensor, ...]:
        return super().forward((values.permute(0, 3, 1, 2).float() - self.mean) / self.spread)


class _AlreadyFeatures(torch.nn.Module):
    def forward(self, features: torch.Tensor) -> list[torch.Tensor]:
        return [features]


def _load_detr(folder: Path) -> Any:
    from safetensors.torch import load_file
    from transformers import AutoConfig, DetrForObjectDetection, ResNetConfig

    config = AutoConfig.from_pretrained(folder)
    if config.model_type != "detr":
        raise ModelError(f"{folder} holds a {config.model_type} model; set WHOSE_DETECTOR to a DETR")
    weights = load_file(folder / WEIGHTS)
    if config.backbone_config.model_type == "timm_backbone":
        # The same ResNet is built into transformers, which spares users timm and torchvision.
        weights = {_without_timm(key) if "backbone" in key else key: value for key, value in weights.items()}
        third_stage = {match[1] for key in weights if (match := re.search(r"stages\.2\.layers\.(\d+)", key))}
        config.backbone_config = ResNetConfig(depths=[3, 4, len(third_stage), 3], out_features=["stage4"])
    model, report = DetrForObjectDetection.from_pretrained(
        None, config=config, state_dict=weights, output_loading_info=True
    )
    if report["missing_keys"]:
        raise ModelError(f"{folder} lacks some of DETR's weights; set WHOSE_DETECTOR to a DETR on a ResNet")
    return model


def _without_timm(key: str) -> str:
    parts = {"conv": "convolution", "bn": "normalization"}
    key = re.sub(r"model\.(conv|bn)1\.", lambda m: f"model.embedder.embedder.{parts[m[1]]}.", key)
    key = re.sub(r"layer(\d)\.(\d+)\.", lambda m: f"encoder.stages.{int(m[1]) - 1}.layers.{m[2]}.", key)
    key = re.sub(r"\.(conv|bn)(\d)\.", lambda m: f".layer.{int(m[2]) - 1}.{parts[m[1]]}.", key)
    return key.replace("downsample.0", "shortcut.convolution").replace("downsample.1", "shortcut.normalization")
