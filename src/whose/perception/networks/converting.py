"""A program that converts a model for OpenVINO. Its arguments are the model's folder, its task, and a new folder."""

import sys
from pathlib import Path

from whose.perception.networks.network import Task

# Merely importing OpenVINO reports to Google Analytics, unless it finds its telemetry missing.
sys.modules.setdefault("openvino_telemetry", None)  # type: ignore[arg-type]

import openvino as openvino  # noqa: E402

RECIPE = 2
"""Changes with what `load_stages` gives."""


def convert(folder: Path, task: Task, to: Path) -> None:
    import torch

    from whose.perception.networks.pretrained import load_stages

    example = torch.zeros((2, 224, 224, 3), dtype=torch.uint8)
    with torch.no_grad():
        for number, stage in enumerate(load_stages(folder, task)):
            any_size = [-1, example.shape[1], -1, -1] if number else [-1, -1, -1, 3]
            converted = openvino.convert_model(stage, example_input=example, input=any_size)
            # Weights stored in 16 bits spare 200 MB of memory. They are computed with in 32.
            openvino.save_model(converted, to / f"{number}.xml", compress_to_fp16=True)
            example = stage(example)[0]


if __name__ == "__main__":
    try:
        convert(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3]))  # type: ignore[arg-type]
    except Exception as error:
        sys.exit(str(error).strip().partition("\n")[0])
