"""DETR, the detector that comes with whose."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from whose.errors import ModelError
from whose.perception.detections import Detection
from whose.perception.geometry import Box, Floats, Image
from whose.perception.networks import WEIGHTS, Network, loading

_WEAKEST = 0.5
_NAMED_BUT_NEVER_TRAINED = frozenset(
    {"N/A", "street sign", "hat", "shoe", "eye glasses", "plate", "mirror", "window", "desk", "door", "blender"}
)
"""COCO numbers these classes, and has no picture of them."""


class Detr:
    enough = 0.87
    """Its probabilities run high: most finds under this are false."""

    def __init__(self, name: str) -> None:
        with loading(name, "WHOSE_DETECTOR") as folder:
            model = _load_detr(folder)
            # Boxes in 16 bits would be off by pixels.
            self._network = Network(model, folder, coarse_part=model.model.backbone)
        names = model.config.id2label
        untrained = _NAMED_BUT_NEVER_TRAINED if "N/A" in names.values() else ()
        self._labels = {number: label for number, label in names.items() if label not in untrained}

    def __call__(self, pictures: Sequence[Image]) -> list[list[Detection]]:
        output = self._network(pictures)
        scores, boxes = output.logits.softmax(-1)[..., :-1].numpy(), output.pred_boxes.numpy()
        return [self._detections(*each) for each in zip(scores, boxes, strict=True)]

    def _detections(self, scores: Floats, boxes: Floats) -> list[Detection]:
        found = []
        for query in np.flatnonzero(scores.sum(axis=1) > _WEAKEST):
            centre, extent = boxes[query].reshape(2, 2)
            if named := {
                label: float(scores[query, n]) for n, label in self._labels.items() if scores[query, n] > 0.01
            }:
                found.append(Detection(Box.around(np.stack([centre - extent / 2, centre + extent / 2])), named))
        return found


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
