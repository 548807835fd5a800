"""Running a network in PyTorch as it is: on a GPU, or on the CPU as the measure of the other runtime."""

from pathlib import Path

import torch

from whose.perception.geometry import Floats, Image
from whose.perception.networks.network import Task
from whose.perception.networks.pretrained import load_stages


class OnTorch:
    def __init__(self, folder: Path, task: Task, device: str) -> None:
        self._stages, self._device = [stage.to(device) for stage in load_stages(folder, task)], device

    def __call__(self, pictures: Image) -> list[Floats]:
        values = (torch.from_numpy(pictures).to(self._device),)
        with torch.inference_mode():
            for stage in self._stages:
                values = stage(*values)
        return [each.cpu().numpy() for each in values]
