"""Finding people and things in a picture with DETR."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from whose.errors import ModelError
from whose.perception.geometry import Box, Floats, Image, cut_out, fitted
from whose.perception.networks import WEIGHTS, Network, loading

PERSON = "person"

_FRAME_SIZE = 640
_CROP_SIZE = 256
_CROPS_AT_ONCE = 4
_WEAKEST = 0.5
_NAMED_BUT_NEVER_TRAINED = frozenset(
    {"N/A", "street sign", "hat", "shoe", "eye glasses", "plate", "mirror", "window", "desk", "door", "blender"}
)
"""COCO numbers these classes, and has no picture of them."""


@dataclass(frozen=True, eq=False)
class Detection:
    box: Box
    scores: dict[str, float]
    """The probability of each label worth a mention."""

    @property
    def label(self) -> str:
        return max(self.scores, key=self.scores.__getitem__)

    @property
    def certainty(self) -> float:
        """That something is there, whatever it is."""
        return sum(self.scores.values())


class Detector:
    def __init__(self, name: str) -> None:
        with loading(name, "WHOSE_DETECTOR") as folder:
            model = _load_detr(folder)
            self._network = Network(model, folder)
        names = model.config.id2label
        untrained = _NAMED_BUT_NEVER_TRAINED if "N/A" in names.values() else ()
        self._labels = {number: label for number, label in names.items() if label not in untrained}

    @property
    def labels(self) -> list[str]:
        return list(self._labels.values())

    def in_picture(self, image: Image) -> list[Detection]:
        return self._detect([fitted(image, _FRAME_SIZE)], [Box.of(image)], Box.of(image))[0]

    def in_squares(self, image: Image, squares: Sequence[Box]) -> list[list[Detection]]:
        """Look closely at each square. Boxes come back in the picture's own pixels."""
        found = []
        for at in range(0, len(squares), _CROPS_AT_ONCE):
            batch = squares[at : at + _CROPS_AT_ONCE]
            found += self._detect([cut_out(image, square, _CROP_SIZE) for square in batch], batch, Box.of(image))
        return found

    def _detect(self, crops: list[Image], regions: Sequence[Box], picture: Box) -> list[list[Detection]]:
        output = self._network(crops)
        scores, boxes = output.logits.softmax(-1)[..., :-1].numpy(), output.pred_boxes.numpy()
        return [self._detections(*each, picture) for each in zip(scores, boxes, regions, strict=True)]

    def _detections(self, scores: Floats, boxes: Floats, region: Box, picture: Box) -> list[Detection]:
        found = []
        for query in np.flatnonzero(scores.sum(axis=1) > _WEAKEST):
            centre, extent = boxes[query].reshape(2, 2)
            box = Box.around(region.place(np.stack([centre - extent / 2, centre + extent / 2]))).clipped(picture)
            named = {label: float(scores[query, n]) for n, label in self._labels.items() if scores[query, n] > 0.01}
            if named and box.area >= 16:
                found.append(Detection(box, named))
        return found


@cache
def load_detector(name: str) -> Detector:
    return Detector(name)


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
